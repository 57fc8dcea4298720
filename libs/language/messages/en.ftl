# What smartfarm says in English, as Fluent (projectfluent.org). ko.ftl has the same messages.

## What is measured

metric-air_temperature = temperature
metric-soil_temperature = soil temperature
metric-water_temperature = water temperature
metric-leaf_temperature = leaf temperature
metric-dew_point = dew point
metric-relative_humidity = humidity
metric-humidity_deficit = humidity deficit
metric-soil_moisture = soil moisture
metric-co2 = CO2
metric-ec = EC
metric-ph = pH
metric-vpd = VPD
metric-air_pressure = air pressure
metric-illuminance = light level
metric-solar_radiation = radiation
metric-radiation_sum = radiation sum
metric-leaf_wetness = leaf wetness
metric-ppfd = PPFD
metric-daily_light_integral = daily light integral
metric-growing_degree_days = sum of growing degree days
metric-heating_setpoint = heating setpoint
metric-vent_setpoint = vent setpoint
metric-cooling_setpoint = cooling setpoint
outside = outside { $metric }
subject = The { $metric } in { $place }
simulated-subject = The simulated { $metric } in { $place }

## Times and ranges

minutes = { $count ->
    [one] 1 minute
   *[other] { $count } minutes
}
hours = { $count ->
    [one] 1 hour
   *[other] { $count } hours
}
days = { $count ->
    [one] 1 day
   *[other] { $count } days
}
ago = { $length } ago
just-now = just now
ahead-of-clock = dated ahead of the clock: check the zone's timezone
strftime = %-d %b %H:%M
range = { $from } to { $to }
or-more = { $value } or more
or-less = { $value } or less

## Figures

is-beyond = { $side ->
    [above] { $subject } is above { $limit }
   *[below] { $subject } is below { $limit }
}
has-been-beyond = { $side ->
    [above] { $subject } has been above { $limit } for { $length }
   *[below] { $subject } has been below { $limit } for { $length }
}
was-beyond = { $side ->
    [above] { $subject } was above { $limit } for { $length }
   *[below] { $subject } was below { $limit } for { $length }
}
derived = At { $air } and { $damp } humidity, the { $name } is { $value }.
derived-from-nonsense = No greenhouse has { $air } with { $damp } humidity: check the figures.
no-such-readings = There are no { $name } readings for { $place }.
stale = { $subject } is stale: its last reading was { $value }, { $age } ({ $time }).
implausible = { $subject } reads { $value }, which is implausible: check the probe ({ $age }).
stuck = { $subject } has read exactly { $value } for half a day or more, so the probe may be stuck ({ $age }).
latest = { $subject } is { $value } ({ $age }, { $time }).
mean = { $subject } averaged { $value }
sum = { $subject } added up to { $sum }
spread = { $subject } ranged from { $low } to { $high } and averaged { $mean }
highest = { $subject } was highest at { $value }, on { $time }
lowest = { $subject } was lowest at { $value }, on { $time }
no-readings-then = There are no readings for that time ({ $window }). { $latest }
readings-expired = I cannot work that out for the time before { $day }, since { $place } keeps only the mean, lowest and highest of each hour from then.
with-basis = { $said } ({ $window }; { $count ->
    [one] 1 reading,
   *[other] { $count } readings, the last
} { $age }).
ends-early = { $told } The readings end early and are stale: the last was { $age }.
which-zone = Which zone do you mean: { $zones }?
no-readings-yet = This farm has no readings yet.

## Values held against the manuals

given-value = A { $metric } of { $value }
by-day = {" "}by day
at-night = {" "}at night
given-is-beyond = { $side ->
    [above] { $name } is above { $limit }{ $when }.
   *[below] { $name } is below { $limit }{ $when }.
}
open-advisory = An advisory is open: { $message }
given-is-fine = { $name } is fine{ $when }.
given-is-unknown = { $name } cannot be judged from the manuals{ $when }.
no-readings = There are no readings for { $place }.
all-within = Nothing is outside the manuals' ranges.
no-ranges = I cannot tell: the manuals give no range for this crop and these readings.
manual-advises = advises { $range }
manual-favours = says that favours { $trouble }
manual-favours-disease = says that favours disease
manual-harms = says that harms the crop
trouble-and-remedy = ; it can bring { $trouble }, against which { $name } helps
remedy = ; the remedy is { $name }
manual = “{ $title }”

## Advisories

passed-and-recovered = It passed { $limit }, reached { $worst } and took { $length } to recover.
recovered = It took { $length } to recover.
all-clear = { $subject } no longer breaks its rule. { $past }
probe = The { $metric } probe of { $device } in { $place } ({ $column })
probe-implausible = { $name } has read implausible values for { $length } ({ $value }). Check it.
probe-stuck = { $name } has been stuck at { $value } for { $length }. Check it.
probe-missing = { $name } has sent nothing for { $length }. Check it.
probe-sound = { $name } works again.
doubt-outside = outside air
doubt-fraction = a fraction
held-back = The column { $column } of { $device } in { $place } is not watched, since it looks like { $guess }. Say what it is in the zone's settings.
silent = The sensor { $device } in { $place } has sent nothing for { $length }.
heard-again = The sensor { $device } in { $place } is no longer missed.
withdrawn = No longer watched: { $message }
advisory = advisory

## Warnings before the harm

side-of = { $side ->
    [above] above { $limit }
   *[below] below { $limit }
}
either = { $first } or { $second }
with-also = , with a { $metric } of { $range },
tally-within = { $subject } was { $limits }{ $also } for { $length } of the last { $hours } hours.
tally-unbroken = { $subject } has been { $limits }{ $also } for { $length }.
ahead = { $side ->
    [above] { $subject } is { $value } and rising by { $rate } an hour, and would reach { $limit } in about { $length }.
   *[below] { $subject } is { $value } and falling by { $rate } an hour, and would reach { $limit } in about { $length }.
}
ahead-over = { $subject } is no longer heading for { $limit }.
under-setpoint = { $subject } is { $value }, and has been well below its heating setpoint of { $setpoint } for { $length }.
at-setpoint = The temperature in { $place } is near its heating setpoint again.
dew-on-leaves = Water is condensing on the crop in { $place }, or is about to: the leaves are at { $surface } and the dew point is { $dew }.
dew-on-fruit = Water is probably condensing on the crop in { $place }: the fruit is at about { $surface } and the dew point is { $dew }.
dew-over = The crop in { $place } is above the dew point again.
frost-forecast = Frost is forecast at { $place }: { $value } outside on { $time }.
frost-forecast-over = No more frost is forecast at { $place }.
no-forecast = There is no forecast for { $place }, so a frost would not be foreseen ({ $cause }).
forecast-again = There is a forecast for { $place } again.

## Disease risk

risk = { $level ->
    [high] The risk of { $disease } in { $place } is high.
    [moderate] The risk of { $disease } in { $place } is moderate.
   *[low] The risk of { $disease } in { $place } is low by its model, which does not rule it out.
}
risk-wet-hours = The humidity was 90% or more for { $length } in the last week (of { $covered } with readings).
risk-mild-hours = The temperature was from 21 °C to 30 °C for { $length } in the last week (of { $covered } with readings).
risk-bulger = The worst spell of the last four days, { $length } at { $value }, gives an infection index of { $index }, where 0.70 is high (Bulger, Ellis and Madden 1987, for strawberry).
risk-wallin = That adds up to a severity of { $severity }, where 5 is high (Krause, Massie and Hyre 1975, for potato).
risk-gubler = That gives an index of { $index }, where 60 is high (Gubler, Rademacher and Vasquez 1999, for grapevine).
risk-over = The risk of { $disease } in { $place } is low again.
risk-unknown = The risk of { $disease } in { $place } cannot be judged: that needs the last week's temperature and humidity.
manual-remedy = “{ $title }” names { $name } against { $trouble }.

## What to do

act-cold = Check the heater, its fuel and its power, and close the vents and screens.
act-heat = Open the vents, draw the shade, and check the fans and their power.
act-damp = Dry the air: vent a little and keep some heat on, and do not wet the leaves.
act-disease = Look over the crop, take out what is infected, and keep the leaves dry.
act-sensors = Check the sensor's power and connection, and look at the house yourself until it is back.
act-probe = Clean, reconnect or replace the probe, and look at the house yourself until it works.
act-held = Open the zone's settings, and say what the column measures and in which unit.
act-forecast = Test the heater and its fuel before dusk, and close the house or cover the crop.
act-no-forecast = Check the zone's position and the internet connection, and look at a forecast yourself.
act-other = Look at the house, and check the reading against another instrument.
act-delivery = Check that recipient's settings and send a test. Until then, pass alarms on yourself.

## Findings and the brief

extreme = { $side ->
    [above] { $subject } rose to { $value } on { $time }, and was above { $limit }{ $spell }.
   *[below] { $subject } fell to { $value } on { $time }, and was below { $limit }{ $spell }.
}
extreme-spell = {" "}for { $length }
extreme-once = {" "}at one reading
past-advisory = From { $from } to { $to } there was an advisory: { $message }
few-readings = { $subject } has readings for only { $length } of that time.
one-reading = { $subject } has only one reading in that time.
covers = That covers { $window }.
source-forecast = the forecast, by default from Open-Meteo.com (CC BY 4.0)
report-all = All findings
lesser-findings = { $count ->
    [one] There is one lesser finding.
   *[other] There are { $count } lesser findings.
}
not-judged = Not judged, since neither the manuals nor a rule give a range: { $names }.
more-doubts = { $count ->
    [one] One more thing could not be judged.
   *[other] { $count } more things could not be judged.
}
none-beyond = Nothing that could be checked went beyond its limits.
week-of-zone = The temperature in { $place } was { $low } to { $high }, with a mean of { $mean }{ $before }.
week-before = {" "}against { $mean } the week before

## Alarms, when asked about

no-alarm = There has been no advisory in the last day.
acknowledged = { $count ->
    [one] The alarm will not be repeated, but this is not over:
   *[other] { $count } alarms will not be repeated, but this is not over:
}
snoozed = I have snoozed it for { $length }, and will remind you then if this is not over:
nothing-to-silence = No alarm is waiting for an answer.
silence-elsewhere = No alarm is waiting for an answer here. To answer another zone's, name it: { $zones }.

## Messages to people

title-emergency = Emergency
title-warning = Warning
title-notice = Notice
title-over = All clear
title-missed = Over now
title-repeat = { $title }, still open
title-escalated = { $title }, not yet answered
title-brief = Morning brief
title-report = Weekly report
title-test = Test
cause = { $cause ->
    [Cold] cold
    [Heat] heat
    [Damp] damp
    [Disease] disease risk
    [Sensors] sensors
   *[Delivery] messages
}
since = Since { $time }.
and-more = And { $count } more.
what-to-do = What to do: { $action }
source = Source: { $sources }
source-page = { $document }, page { $page }
source-rule = the zone's readings, by its rule { $rule }
source-sensors = the zone's sensors
acknowledge = Acknowledge
snooze = Snooze 1 hour
answer-at = Acknowledge or snooze it: { $link }
reaction-taken = Done.
reaction-too-late = That alarm is over.
test-message = This is a test from the farm { $farm }. Its warnings will reach you here.
delivery-fails = Messages to { $recipient } are not getting through ({ $cause }).
delivery-works = Messages to { $recipient } are getting through again.
delivery-removed = { $recipient } is no longer a recipient.

## The weekly report's page

report-matters = What mattered
report-zone = Zone
report-lowest = Lowest
report-mean = Mean
report-highest = Highest
report-mean-before = Mean, week before
report-change = Change
report-advisories = Advisories
report-this-week = This week
report-week-before = Week before
report-chart = Each day's lowest to highest, with its mean. The week before is grey.

## Queries

strftime-day = %-d %b
now = now
period = { $is_night ->
    [true] at night
   *[false] by day
}
subject-in-period = { $is_night ->
    [true] { $subject } at night
   *[false] { $subject } by day
}
aggregate = { $kind ->
    [Min] lowest value
    [Max] highest value
    [Sum] sum
    [DayNightDifference] day-night difference
    [DailyRange] daily range
    [HoursWithin] time in range
    [HoursOutside] time out of range
   *[Mean] mean
}
degree-days = { $subject } was { $value }, over a base of 10 °C
day-night = { $subject } had a day-night difference of { $value }, as the mean by day less the mean at night
daily-range = { $subject } had a daily range of { $value } on average, from each day's lowest to its highest
was-within = { $subject } was { $range } for { $length }
was-outside = { $subject } was outside { $range } for { $length }
row-of-spread = { $low } to { $high }, mean { $mean }
comparison = The { $what } was highest for { $higher }, at { $high }, and lowest for { $lower }, at { $low }: a difference of { $difference }.
not-understood = I did not understand “{ $unread }”, so I give no figure. Without it I would answer this: { $understood }. Could you ask again in other words?
no-planting-date = When was { $place } planted? Set that in the zone, or name the first day.
not-of-later = That is how things are now. That time of day has no readings yet.
not-of-tonight = That is how things are now. Tonight has no readings yet.
no-such-day = Which day do you mean? That one has not come, or is in no calendar.
from-when = From which day on? Name the first day too.
too-many-rows = That table would be too long. Shall it be by week or by month, or of a shorter time?
compare-with-what = With which house or time shall I compare it?
advice-question = { $side ->
    [above] What should I do when the { $metric } is too high?
   *[below] What should I do when the { $metric } is too low?
}

## The journal and holds

work = { $kind ->
    [spray] spray
    [feed] feed
    [scouting] scouting
    [harvest] harvest
   *[planting] planting
}
entry = { $time }, { $place }, { $work }
dilution = 1:{ $parts }
hold-harvest = Do not pick in { $place } until { $until }: { $product } was applied on { $sprayed }.
hold-reentry = Do not enter { $place } until { $until }: { $product } was applied on { $sprayed }.
hold-harvest-unknown = When { $place } may be picked is not known: { $product } was applied on { $sprayed }, and its harvest interval is not on the product list. Read its label.
hold-reentry-unknown = When { $place } may be entered is not known: { $product } was applied on { $sprayed }, and its re-entry interval is not on the product list. Read its label.
no-because = No. { $line }
no-hold = { $kind ->
    [harvest] The journal shows no hold on picking in { $place }. Its last spray: { $last }.
    [reentry] The journal shows no hold on entering { $place }. Its last spray: { $last }.
   *[any] The journal shows no hold in { $place }. Its last spray: { $last }.
}
no-spray = The journal has no spray for { $place }, so it shows no hold. It knows only what was entered.
journal-none = The journal has no entry for { $scope }.
journal-last = The last entry is from { $age }. { $entry }.
journal-count = { $count ->
    [one] The journal has 1 entry for { $scope }{ $totals }.
   *[other] The journal has { $count } entries for { $scope }{ $totals }.
}
journal-totals = , with { $totals } in all
journal-totals-of-mixture = , with { $totals } of mixture in all
journal-has-no-types = The journal does not know which products are fungicides or insecticides, so this counts every spray.
journal-not-understood = I did not find “{ $unread }” among the journal's products, kinds of work, zones or times. Could you ask again in other words?
planted-on = { $place } was planted on { $date }.
read-back = { $entry }. Shall I enter that in the journal?
entered = It is in the journal. { $entry }.
not-entered = Nothing was entered.
not-entered-yet = Nothing is entered yet, so please say the whole sentence again.
may-not-enter = Nothing was entered, since writing in the journal needs a token with the role write. Use the web app.
which-product = Which product was it? Name one in each sentence.
which-day = On which day was it?
which-amount = How much was it in all? Name one amount in each sentence.

## Doses

dose = At { $rate }, { $whole } takes { $result }. The working is { $sum }.
dose-of-season = { $rate } is for the whole season and not one dressing: over the season, { $whole } takes { $result }. The working is { $sum }.
dose-solid-or-liquid = { $solid } of a solid, or { $liquid } of a liquid
dose-pure = { $solid } of the pure substance, and more of a product that holds only some of it
dose-of-water = At { $rate }, { $whole } goes into { $result } of water. The working is { $sum }.
dose-not-understood = I cannot work “{ $unread }” into the sum, so I give no amount. Name the whole volume or area as one figure.
no-area = What is the area of { $place }? Set it in the zone, or name it in the question.

## First aid

call = Call { $number } now.
call-your-number = Call your emergency number now: 119 in Korea, 112 in Europe, 911 in North America.

## Answers from the manuals

sources-differ = The sources give different figures:
which-crop = Which crop do you mean: { $first } or { $second }?
overview = This farm's documents say most about these:
not-found = I could not find the answer in this farm's documents.
original = In the original:
see-remedy = The same guide says what to do about { $name }.
not-sure = I am not sure. The closest pages of this farm's documents may hold the answer.
still-reading = { $count ->
    [one] One document is still being read, so ask again soon.
   *[other] { $count } documents are still being read, so ask again soon.
}
follow-the-label = I could not find the answer for that very crop and pest or product in this farm's documents. Follow the label of a product that is registered for the crop.

## Photos

look-alikes = These pictures look like your photo. That is a resemblance, not a diagnosis: different troubles can look alike, so have it checked before you treat.
untitled-picture = A picture with no caption
nothing-alike = No picture in this farm's documents looks like your photo.
no-image-model = The photo cannot be compared, because the image model is missing.

## For a language model

name-in-english = English
prompt-lead-in = According to the text above,

## Speech

spoken-degree-days = { $figure } degree days
spoken-degrees = { $figure } degrees
spoken-fahrenheit = { $figure } degrees Fahrenheit
spoken-percent = { $figure } percent
spoken-ppm = { $figure } parts per million
spoken-ds-per-m = { $figure } decisiemens per metre
spoken-kpa = { $figure } kilopascals
spoken-watts = { $figure } watts per square metre
spoken-micromoles = { $figure } micromoles
spoken-moles = { $figure } moles per square metre
spoken-grams-per-m3 = { $figure } grams per cubic metre
spoken-lux = { $figure } lux
spoken-square-metres = { $figure } square metres
spoken-millilitres = { $figure } millilitres
spoken-millimetres = { $figure } millimetres
spoken-centimetres = { $figure } centimetres
spoken-kilograms = { $figure } kilograms
spoken-grams = { $figure } grams
spoken-litres = { $figure } litres
spoken-range = { $from } to { $to }
spoken-failed = I could not take that question. Please ask again.
spoken-other-language = A manual has the answer, but in Korean. Please read it in the app.
spoken-other-language-page = A manual has the answer on page { $page }, but in Korean. Please read it in the app.
spoken-minus = minus { $figure }
