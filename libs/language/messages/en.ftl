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
metric-ppfd = PPFD
metric-daily_light_integral = daily light integral
metric-growing_degree_days = sum of growing degree days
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
sum = { $subject } was { $sum }
spread = { $subject } ranged from { $low } to { $high } and averaged { $mean }
highest = { $subject } was highest at { $value }, on { $time }
lowest = { $subject } was lowest at { $value }, on { $time }
no-readings-then = There are no readings for that time ({ $window }). { $latest }
with-basis = { $said } ({ $window }; { $count } readings, the last { $age }).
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
spoken-minus = minus { $figure }
