# What smartfarm says in Korean, as Fluent (projectfluent.org). en.ftl has the same messages.
# PARTICLE($word, "은", "는") gives the word with the form that fits its last syllable.

## What is measured

metric-air_temperature = 온도
metric-soil_temperature = 지온
metric-water_temperature = 수온
metric-leaf_temperature = 엽온
metric-dew_point = 이슬점
metric-relative_humidity = 습도
metric-humidity_deficit = 수분 부족분
metric-soil_moisture = 토양 수분
metric-co2 = 이산화탄소 농도
metric-ec = EC
metric-ph = pH
metric-vpd = VPD
metric-air_pressure = 기압
metric-illuminance = 조도
metric-solar_radiation = 일사량
metric-radiation_sum = 적산 일사량
metric-leaf_wetness = 엽면 습윤도
metric-ppfd = PPFD
metric-daily_light_integral = 일적산광량
metric-growing_degree_days = 적산온도
metric-heating_setpoint = 난방 설정온도
metric-vent_setpoint = 환기 설정온도
metric-cooling_setpoint = 냉방 설정온도
outside = 외부 { $metric }
subject = { $place } { $metric }
simulated-subject = { $place } 모의 { $metric }

## Times and ranges

minutes = { $count }분
hours = { $count }시간
days = { $count }일
ago = { $length } 전
just-now = 방금
ahead-of-clock = 시각이 현재보다 앞서 있으니 시간대를 확인하세요
strftime = %-m월 %-d일 %H:%M
range = { $from } ~ { $to }
or-more = { $value } 이상
or-less = { $value } 이하

## Figures

is-beyond = { $side ->
    [above] { PARTICLE($subject, "이", "가") } { $limit }보다 높습니다
   *[below] { PARTICLE($subject, "이", "가") } { $limit }보다 낮습니다
}
has-been-beyond = { $side ->
    [above] { PARTICLE($subject, "이", "가") } { $length }째 { $limit }보다 높습니다
   *[below] { PARTICLE($subject, "이", "가") } { $length }째 { $limit }보다 낮습니다
}
was-beyond = { $side ->
    [above] { PARTICLE($subject, "은", "는") } { $length } 동안 { $limit }보다 높았습니다
   *[below] { PARTICLE($subject, "은", "는") } { $length } 동안 { $limit }보다 낮았습니다
}
derived = 온도 { $air }, 습도 { $damp }에서 { PARTICLE($name, "은", "는") } { $value }입니다.
derived-from-nonsense = 온도 { $air }, 습도 { $damp }는 있을 수 없는 값이니 수치를 확인하세요.
no-such-readings = { $place }에는 { $name } 측정값이 없습니다.
stale = { PARTICLE($subject, "은", "는") } 오래된 값뿐이며, 마지막 측정값은 { $age } { $value }입니다 ({ $time }).
implausible = { PARTICLE($subject, "은", "는") } { $value }로 나오지만 있을 수 없는 값이니 센서를 점검하세요 ({ $age }).
stuck = { PARTICLE($subject, "은", "는") } 반나절 넘게 { $value } 그대로여서 센서가 멈췄을 수 있습니다 ({ $age }).
latest = { PARTICLE($subject, "은", "는") } { $value }입니다 ({ $age }, { $time }).
mean = { PARTICLE($subject, "은", "는") } 평균 { $value }였습니다
sum = { PARTICLE($subject, "은", "는") } 합계 { $sum }입니다
spread = { PARTICLE($subject, "은", "는") } 최저 { $low }, 최고 { $high }, 평균 { $mean }였습니다
highest = { PARTICLE($subject, "은", "는") } { $time }에 최고 { $value }였습니다
lowest = { PARTICLE($subject, "은", "는") } { $time }에 최저 { $value }였습니다
no-readings-then = 그 기간에는 측정값이 없습니다 ({ $window }). { $latest }
readings-expired = { $day } 이전은 { $place }의 시간별 평균, 최저, 최고만 남아 있어 계산할 수 없습니다.
with-basis = { $said } ({ $window }; { $count }개 값, 마지막 { $age }).
ends-early = { $told } 마지막 측정값이 { $age }의 오래된 값입니다.
which-zone = 어느 구역인가요? ({ $zones })
no-readings-yet = 이 농장에는 아직 측정값이 없습니다.

## Values held against the manuals

given-value = { $metric } { $value }
by-day = {" "}(낮)
at-night = {" "}(밤)
given-is-beyond = { $side ->
    [above] { $name }는 { $limit }보다 높습니다{ $when }.
   *[below] { $name }는 { $limit }보다 낮습니다{ $when }.
}
open-advisory = 주의보: { $message }
given-is-fine = { $name }는 괜찮습니다{ $when }.
given-is-unknown = { $name }는 문서로 판단할 수 없습니다{ $when }.
no-readings = { $place }에는 측정값이 없습니다.
all-within = 문서의 범위를 벗어난 값은 없습니다.
no-ranges = 이 작물과 측정값에 맞는 기준이 문서에 없어 판단할 수 없습니다.
manual-advises = 권장 범위는 { $range }입니다
manual-favours = { PARTICLE($trouble, "이", "가") } 생기기 쉽습니다
manual-favours-disease = 병이 생기기 쉽습니다
manual-harms = 작물에 해롭습니다
trouble-and-remedy = ; { $trouble } 우려가 있고 대책은 { $name }입니다
remedy = ; 대책은 { $name }입니다
manual = 「{ $title }」에 따르면

## Advisories

passed-and-recovered = 기준 { $limit }를 벗어나 { $worst }까지 갔고, 회복까지 { $length } 걸렸습니다.
recovered = 회복까지 { $length } 걸렸습니다.
all-clear = { $subject } 주의보가 해제되었습니다. { $past }
probe = { $place }의 { $device } { $metric }({ $column }) 센서
probe-implausible = { $name }가 { $length }째 있을 수 없는 값을 보냅니다 ({ $value }). 점검하세요.
probe-stuck = { $name }가 { $length }째 { $value }에 멈춰 있습니다. 점검하세요.
probe-missing = { $name }가 { $length }째 값을 보내지 않습니다. 점검하세요.
probe-sound = { $name }가 다시 작동합니다.
doubt-outside = 외부 공기
doubt-fraction = 비율
held-back = { $place }의 { $device }에서 오는 { $column } 열은 { $guess } 값으로 보여 감시하지 않습니다. 구역 설정에서 무엇인지 알려 주세요.
silent = { $place }의 { $device } 센서가 { $length }째 값을 보내지 않습니다.
heard-again = { $place }의 { $device } 센서 주의보가 해제되었습니다.
withdrawn = 감시를 마친 주의보: { $message }
advisory = 주의보

## Warnings before the harm

side-of = { $side ->
    [above] { $limit } 초과
   *[below] { $limit } 미만
}
either = { $first } 또는 { $second }
with-also = , { $metric } { $range }
tally-within = { $subject } { $limits }{ $also } 상태가 지난 { $hours }시간 중 { $length }이었습니다.
tally-unbroken = { $subject } { $limits }{ $also } 상태가 { $length }째 이어지고 있습니다.
ahead = { $side ->
    [above] { PARTICLE($subject, "이", "가") } { $value }이고 시간당 { $rate }씩 올라, 약 { $length } 뒤 { $limit }에 이를 것으로 보입니다.
   *[below] { PARTICLE($subject, "이", "가") } { $value }이고 시간당 { $rate }씩 떨어져, 약 { $length } 뒤 { $limit }에 이를 것으로 보입니다.
}
ahead-over = { PARTICLE($subject, "이", "가") } { $limit }에 이를 우려가 없어졌습니다.
under-setpoint = { PARTICLE($subject, "이", "가") } { $value }로, { $length }째 난방 설정온도 { $setpoint }보다 많이 낮습니다.
at-setpoint = { $place } 온도가 난방 설정온도 가까이 회복되었습니다.
dew-on-leaves = { $place } 작물에 이슬이 맺히고 있거나 곧 맺힙니다: 엽온 { $surface }, 이슬점 { $dew }입니다.
dew-on-fruit = { $place } 작물에 이슬이 맺히고 있을 수 있습니다: 과실 온도는 약 { $surface }, 이슬점은 { $dew }입니다.
dew-over = { $place } 작물 온도가 다시 이슬점보다 높아졌습니다.
frost-forecast = { $place }에 서리가 예보되었습니다: { $time } 외부 온도 { $value }입니다.
frost-forecast-over = { $place }에 더는 서리 예보가 없습니다.
no-forecast = { $place }의 예보를 받지 못해 서리를 미리 알릴 수 없습니다 ({ $cause }).
forecast-again = { $place }의 예보를 다시 받고 있습니다.

## Disease risk

risk = { $level ->
    [high] { $place } { $disease } 위험이 높습니다.
    [moderate] { $place } { $disease } 위험은 보통입니다.
   *[low] { $place } { $disease } 위험은 모형상 낮지만, 생기지 않는다는 뜻은 아닙니다.
}
risk-wet-hours = 지난 일주일 동안 습도 90% 이상이 { $length }이었습니다 (측정 기간 { $covered }).
risk-mild-hours = 지난 일주일 동안 온도 21 °C ~ 30 °C가 { $length }이었습니다 (측정 기간 { $covered }).
risk-bulger = 최근 나흘 중 가장 나빴던 때는 { $value }에서 { $length }으로, 감염 지수는 { $index }이고 0.70부터 높음입니다 (Bulger, Ellis, Madden 1987, 딸기 기준).
risk-wallin = 발병 심각도 합계는 { $severity }이고 5부터 높음입니다 (Krause, Massie, Hyre 1975, 감자 기준).
risk-gubler = 위험 지수는 { $index }이고 60부터 높음입니다 (Gubler, Rademacher, Vasquez 1999, 포도 기준).
risk-over = { $place } { $disease } 위험이 다시 낮아졌습니다.
risk-unknown = { $place } { $disease } 위험은 판단할 수 없습니다. 지난 일주일의 온도와 습도가 필요합니다.
manual-remedy = 「{ $title }」에 따르면 { $trouble } 대책은 { $name }입니다.

## What to do

act-cold = 난방기와 연료, 전원을 확인하고 창과 커튼을 닫으세요.
act-heat = 창을 열고 차광막을 치고, 팬과 전원을 확인하세요.
act-damp = 난방을 유지하면서 조금씩 환기해 습도를 낮추고, 잎을 적시지 마세요.
act-disease = 작물을 살펴 병든 부분을 없애고, 잎이 젖지 않게 하세요.
act-sensors = 센서의 전원과 연결을 확인하고, 복구될 때까지 온실을 직접 살펴보세요.
act-probe = 센서를 닦거나 다시 연결하거나 교체하고, 그때까지 온실을 직접 살펴보세요.
act-held = 구역 설정에서 그 열이 무엇을 어떤 단위로 재는지 알려 주세요.
act-forecast = 해 지기 전에 난방기와 연료를 점검하고, 온실을 닫거나 작물을 덮으세요.
act-no-forecast = 구역의 위치와 인터넷 연결을 확인하고, 일기예보를 직접 살펴보세요.
act-other = 온실을 살펴보고, 다른 계측기로 값을 확인하세요.
act-delivery = 그 수신자의 설정을 확인하고 시험 메시지를 보내세요. 그때까지는 경보를 직접 전해 주세요.

## Findings and the brief

extreme = { $side ->
    [above] { PARTICLE($subject, "이", "가") } { $time }에 { $value }까지 올라,{ $spell } { $limit }보다 높았습니다.
   *[below] { PARTICLE($subject, "이", "가") } { $time }에 { $value }까지 떨어져,{ $spell } { $limit }보다 낮았습니다.
}
extreme-spell = {" "}{ $length } 동안
extreme-once = {" "}한 차례
past-advisory = { $from }부터 { $to }까지 주의보가 있었습니다: { $message }
few-readings = { PARTICLE($subject, "은", "는") } 그 기간 중 { $length }만 측정되었습니다.
one-reading = { PARTICLE($subject, "은", "는") } 그 기간에 한 번만 측정되었습니다.
covers = 살펴본 기간: { $window }.
source-forecast = 일기예보 (기본값 Open-Meteo.com, CC BY 4.0)
report-all = 전체 사항
lesser-findings = 그 밖에 덜 급한 사항이 { $count }건 있습니다.
not-judged = 문서에도 규칙에도 기준이 없어 판단하지 못한 항목: { $names }.
more-doubts = 판단하지 못한 사항이 { $count }건 더 있습니다.
none-beyond = 확인할 수 있었던 값 가운데 기준을 벗어난 것은 없습니다.
week-of-zone = { $place } 온도: 최저 { $low }, 최고 { $high }, 평균 { $mean }{ $before }.
week-before = , 지난주 평균 { $mean }

## Alarms, when asked about

no-alarm = 지난 하루 동안 주의보는 없었습니다.
acknowledged = 경보 { $count }건을 다시 알리지 않지만, 다음 문제는 아직 그대로입니다:
snoozed = { $length } 동안 알림을 멈추고, 그때도 다음 문제가 그대로면 다시 알려 드립니다:
nothing-to-silence = 확인을 기다리는 경보가 없습니다.
silence-elsewhere = 이 구역에는 확인을 기다리는 경보가 없습니다. 다른 구역의 경보는 구역 이름과 함께 말씀해 주세요: { $zones }.

## Messages to people

title-emergency = 긴급
title-warning = 주의
title-notice = 알림
title-over = 해제
title-missed = 지난 경보
title-repeat = { $title }, 계속됨
title-escalated = { $title }, 아직 응답 없음
title-brief = 아침 브리핑
title-report = 주간 보고서
title-test = 시험
cause = { $cause ->
    [Cold] 저온
    [Heat] 고온
    [Damp] 과습
    [Disease] 병해 위험
    [Sensors] 센서
   *[Delivery] 메시지 전송
}
since = { $time }부터입니다.
and-more = 그 밖에 { $count }건이 더 있습니다.
what-to-do = 할 일: { $action }
source = 출처: { $sources }
source-page = { $document } { $page }쪽
source-rule = 구역의 측정값과 규칙 { $rule }
source-sensors = 구역의 센서
acknowledge = 확인
snooze = 1시간 뒤 다시
answer-at = 확인하거나 미루기: { $link }
reaction-taken = 처리했습니다.
reaction-too-late = 이미 끝난 경보입니다.
test-message = { $farm } 농장에서 보낸 시험 메시지입니다. 경보는 이곳으로 옵니다.
delivery-fails = { $recipient }에게 메시지가 전달되지 않고 있습니다 ({ $cause }).
delivery-works = { $recipient }에게 메시지가 다시 전달됩니다.
delivery-removed = 수신자 { $recipient } 삭제로 주의보를 마칩니다.

## The weekly report's page

report-matters = 주요 사항
report-zone = 구역
report-lowest = 최저
report-mean = 평균
report-highest = 최고
report-mean-before = 지난주 평균
report-change = 변화
report-advisories = 주의보
report-this-week = 이번 주
report-week-before = 지난주
report-chart = 날마다 최저부터 최고까지와 평균입니다. 회색은 지난주입니다.

## Queries

strftime-day = %-m월 %-d일
now = 지금
period = { $is_night ->
    [true] 야간
   *[false] 낮
}
subject-in-period = { $is_night ->
    [true] 야간의 { $subject }
   *[false] 낮 동안의 { $subject }
}
aggregate = { $kind ->
    [Min] 최저값
    [Max] 최고값
    [Sum] 합계
    [DayNightDifference] 주야간 차이
    [DailyRange] 일교차
    [HoursWithin] 범위 안 시간
    [HoursOutside] 범위 밖 시간
   *[Mean] 평균
}
degree-days = { PARTICLE($subject, "은", "는") } 기준온도 10 °C로 { $value }입니다
day-night = { $subject }의 주야간 차이는 낮 평균에서 밤 평균을 뺀 { $value }였습니다
daily-range = { $subject }의 일교차는 평균 { $value }였습니다
was-within = { PARTICLE($subject, "은", "는") } { $length } 동안 { $range }에 있었습니다
was-outside = { PARTICLE($subject, "은", "는") } { $length } 동안 { $range } 범위를 벗어났습니다
row-of-spread = 최저 { $low }, 최고 { $high }, 평균 { $mean }
comparison = { PARTICLE($what, "은", "는") } { $higher } 쪽이 { $high }로 가장 높고 { $lower } 쪽이 { $low }로 가장 낮아, { $difference } 차이입니다.
not-understood = “{ $unread }” 부분을 이해하지 못해 수치를 드리지 않습니다. 그 부분을 빼면 이렇게 이해했습니다: { $understood }. 다른 말로 다시 물어봐 주시겠어요?
no-planting-date = { $place } 정식일이 언제인가요? 구역에 설정하거나 시작 날짜를 말씀해 주세요.
not-of-later = 지금 상태입니다. 그 시간의 측정값은 아직 없습니다.
not-of-tonight = 지금 상태입니다. 오늘 밤의 측정값은 아직 없습니다.
no-such-day = 어느 날짜인가요? 아직 오지 않았거나 달력에 없는 날입니다.
from-when = 언제부터인가요? 시작 날짜도 말씀해 주세요.
too-many-rows = 표가 너무 길어집니다. 주별이나 월별로, 또는 더 짧은 기간으로 물어봐 주시겠어요?
compare-with-what = 어느 동이나 기간과 비교할까요?
advice-question = { $side ->
    [above] { PARTICLE($metric, "이", "가") } 너무 높을 때는 어떻게 하나요?
   *[below] { PARTICLE($metric, "이", "가") } 너무 낮을 때는 어떻게 하나요?
}

## The journal and holds

work = { $kind ->
    [spray] 방제
    [feed] 시비
    [scouting] 예찰
    [harvest] 수확
   *[planting] 정식
}
entry = { $time } { $place } { $work }
dilution = { $parts }배
hold-harvest = { PARTICLE($place, "은", "는") } { $until }까지 수확하면 안 됩니다: { $sprayed }에 { PARTICLE($product, "을", "를") } 썼습니다.
hold-reentry = { $place }에는 { $until }까지 들어가면 안 됩니다: { $sprayed }에 { PARTICLE($product, "을", "를") } 썼습니다.
hold-harvest-unknown = { $place }에서 언제부터 수확할 수 있는지 알 수 없습니다: { $sprayed }에 쓴 { $product }의 안전사용기간이 약제 목록에 없습니다. 라벨을 확인하세요.
hold-reentry-unknown = { $place }에 언제부터 들어갈 수 있는지 알 수 없습니다: { $sprayed }에 쓴 { $product }의 출입 제한 시간이 약제 목록에 없습니다. 라벨을 확인하세요.
no-because = 안 됩니다. { $line }
no-hold = { $kind ->
    [harvest] 일지상 { $place }에는 수확 제한이 없습니다. 마지막 방제: { $last }.
    [reentry] 일지상 { $place }에는 출입 제한이 없습니다. 마지막 방제: { $last }.
   *[any] 일지상 { $place }에는 제한이 없습니다. 마지막 방제: { $last }.
}
no-spray = 일지에 { $place } 방제 기록이 없어 제한이 없습니다. 일지에 적힌 것만 알 수 있습니다.
journal-none = 일지에 해당 기록이 없습니다: { $scope }.
journal-last = 마지막 기록은 { $age }입니다. { $entry }.
journal-count = { $scope } 기록은 { $count }건{ $totals }입니다.
journal-totals = , 모두 { $totals }
journal-totals-of-mixture = , 희석액으로 모두 { $totals }
journal-has-no-types = 일지는 살균제와 살충제를 구분하지 못하므로 모든 방제를 기준으로 했습니다.
journal-not-understood = 일지의 약제, 작업, 구역, 기간 가운데 “{ $unread }”에 해당하는 것을 찾지 못했습니다. 다른 말로 다시 물어봐 주시겠어요?
planted-on = { $place } 정식일은 { $date }입니다.
read-back = { $entry }. 이대로 기록할까요?
entered = 일지에 기록했습니다. { $entry }.
not-entered = 기록하지 않았습니다.
not-entered-yet = 아직 기록하지 않았으니 문장 전체를 다시 말씀해 주세요.
may-not-enter = 일지에 쓰려면 write 역할의 토큰이 필요해 기록하지 않았습니다. 웹 앱을 이용하세요.
which-product = 어떤 약제인가요? 한 문장에 하나씩 말씀해 주세요.
which-day = 어느 날이었나요?
which-amount = 모두 얼마였나요? 한 문장에 양을 하나만 말씀해 주세요.

## Doses

dose = { $rate } 기준으로 { $whole }에는 { $result }입니다. 계산은 { $sum }입니다.
dose-of-season = { $rate }: 한 번에 주는 양이 아니라 한 작기 전체의 양이며, { $whole }에는 작기 동안 { $result }입니다. 계산은 { $sum }입니다.
dose-solid-or-liquid = 가루면 { $solid }, 액체면 { $liquid }
dose-pure = 함량 100% 기준 { $solid }
dose-of-water = { $rate } 기준으로 { $whole }에는 물 { $result }입니다. 계산은 { $sum }입니다.
dose-not-understood = “{ $unread }” 부분은 계산에 넣지 못해 양을 드리지 않습니다. 전체 물 양이나 면적을 숫자 하나로 말씀해 주세요.
no-area = { $place } 면적이 얼마인가요? 구역에 설정하거나 질문에 함께 말씀해 주세요.

## First aid

call = 지금 바로 { $number }에 전화하세요.
call-your-number = 지금 바로 119에 전화하세요.

## Answers from the manuals

sources-differ = 자료마다 수치가 다릅니다:
which-crop = 어느 작물인가요: { $first }, { $second }?
overview = 이 농장의 문서가 가장 많이 다루는 것은 다음과 같습니다.
not-found = 이 농장의 문서에서는 답을 찾지 못했습니다.
original = 원문:
see-remedy = { $name } 대책도 같은 문서에 있습니다.
not-sure = 확실한 답을 찾지 못했습니다. 이 농장의 문서에서 가장 가까운 쪽을 확인해 보세요.
still-reading = 문서 { $count }개를 아직 읽고 있으니 잠시 뒤에 다시 물어보세요.
follow-the-label = 이 농장의 문서에서는 그 작물과 병해충, 제품에 맞는 답을 찾지 못했습니다. 그 작물에 등록된 제품의 라벨을 따르세요.

## Photos

look-alikes = 사진과 비슷해 보이는 그림입니다. 닮았다는 뜻일 뿐 진단이 아닙니다. 서로 다른 병해충도 비슷해 보일 수 있으니 방제하기 전에 확인받으세요.
untitled-picture = 설명이 없는 그림
nothing-alike = 이 농장의 문서에는 사진과 닮은 그림이 없습니다.
no-image-model = 그림 모델이 없어 사진을 비교할 수 없습니다.

## For a language model

name-in-english = Korean
prompt-lead-in = 위 자료에 따르면,

## Speech

spoken-degree-days = { $figure }도일
spoken-degrees = { $figure }도
spoken-fahrenheit = { $figure }도 화씨
spoken-percent = { $figure }퍼센트
spoken-ppm = { $figure }피피엠
spoken-ds-per-m = { $figure }데시지멘스
spoken-kpa = { $figure }킬로파스칼
spoken-watts = { $figure }와트
spoken-micromoles = { $figure }마이크로몰
spoken-moles = { $figure }몰
spoken-grams-per-m3 = { $figure }그램
spoken-lux = { $figure }럭스
spoken-square-metres = { $figure }제곱미터
spoken-millilitres = { $figure }밀리리터
spoken-millimetres = { $figure }밀리미터
spoken-centimetres = { $figure }센티미터
spoken-kilograms = { $figure }킬로그램
spoken-grams = { $figure }그램
spoken-litres = { $figure }리터
spoken-range = { $from }에서 { $to }
spoken-failed = 질문을 처리하지 못했습니다. 다시 말씀해 주세요.
spoken-other-language = 답은 영어로 된 문서에 있습니다. 앱에서 확인해 주세요.
spoken-other-language-page = 답은 영어로 된 문서의 { $page }쪽에 있습니다. 앱에서 확인해 주세요.
spoken-minus = 영하 { $figure }
