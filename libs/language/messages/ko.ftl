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
metric-ppfd = PPFD
metric-daily_light_integral = 일적산광량
metric-growing_degree_days = 적산온도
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
sum = { PARTICLE($subject, "은", "는") } { $sum }입니다
spread = { PARTICLE($subject, "은", "는") } 최저 { $low }, 최고 { $high }, 평균 { $mean }였습니다
highest = { PARTICLE($subject, "은", "는") } { $time }에 최고 { $value }였습니다
lowest = { PARTICLE($subject, "은", "는") } { $time }에 최저 { $value }였습니다
no-readings-then = 그 기간에는 측정값이 없습니다 ({ $window }). { $latest }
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
spoken-minus = 영하 { $figure }
