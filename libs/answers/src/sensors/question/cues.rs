//! The words by which a question about readings is known.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;

/// The narrower come first.
pub const METRICS: [(&str, &str); 20] = [
    (
        "heating_setpoint",
        r"(heat(ing|er)?|boiler) (in +)?(temp\w* )?(set[ -]?point|setting|set to|set at|target)s?( temp\w*)?|set[ -]?point for (the )?heating|heating temp\w*|난방기? ?(설정|세팅|셋팅|목표)(값| ?온도)?|난방 ?온도( ?(설정|세팅|셋팅)값?)?|난방[은이는가]? +(몇 ?도로 |얼마로 )?(설정|세팅)\S*",
    ),
    (
        "vent_setpoint",
        r"vent(s|ing|ilation)? (temp\w* )?(set[ -]?point|setting|set to|set at)s?( temp\w*)?|set[ -]?point for (the )?vent\w*|vent(ilation)? temp\w*|환기창? ?(설정|세팅|셋팅)(값| ?온도)?|환기 ?온도( ?(설정|세팅|셋팅)값?)?|환기[는가]? +(몇 ?도로 |얼마로 )?(설정|세팅)\S*",
    ),
    ("cooling_setpoint", r"cooling (set[ -]?point|setting)s?( temp\w*)?|냉방 ?(설정 ?)?온도"),
    // With no other word, a house's set temperature is that of its heating.
    (
        "heating_setpoint",
        r"\bset temp\w*|temp\w* (set[ -]?point|setting)s?|temp\w* +(in +)?set (to|at)|(설정|세팅|셋팅) ?온도|온도[는가]? +(몇 ?도로 |얼마로 )?(설정|세팅)\S*",
    ),
    (
        "growing_degree_days",
        r"(growing )?degree[ -]days?|(?-u:\b)gdd(?-u:\b)|(heat|temperature) (sum|units)|(유효 ?)?(적산|누적) ?온도|생육 ?도일",
    ),
    (
        "daily_light_integral",
        r"daily light integral|(?-u:\b)dli(?-u:\b)|how much (sun)?light|(moles?|mol) of light|light (sum|integral|total)|(total|sum of|accumulated) light|(일 ?)?(적산|누적) ?광량|광량",
    ),
    ("solar_radiation", r"(solar )?radiation|how sunny|\bsun(shine|light)?\b|일사량?|햇[빛볕]"),
    ("illuminance", r"light level|how bright|조도"),
    ("humidity_deficit", r"(humidity|moisture) deficit|수분 ?부족분?"),
    ("dew_point", r"dew ?point|이슬점( ?온도)?|노점"),
    (
        "soil_temperature",
        r"(soil|root[ -]zone|slab|substrate) temp\w*|how (warm|hot|cold) (is|was|are) the (soil|root[ -]zone|slabs?)|지온|(토양|배지|근권) ?온도",
    ),
    ("water_temperature", r"(water|solution) temp\w*|수온|(물|양액) ?온도"),
    (
        "soil_moisture",
        r"(soil |substrate |slab )?(moisture|water content)|(how (wet|dry|moist) (is|was|are|were)|driest|wettest) the (soil|substrate|slabs?)|(토양|배지|흙)[에의]? ?(수분|습도|함수[율량])|함수[율량]|지습",
    ),
    ("leaf_temperature", r"(leaf|canopy) temp\w*|엽온"),
    (
        "relative_humidity",
        r"(relative )?humid(ity)?|\b(rh|damp(er)?|muggy|drier)\b|(상대 ?)?습도|습[해했한하]\S*|건조[해했한]\S*",
    ),
    ("co2", r"co[2₂]( ?농도| level)?|carbon dioxide|(이산화탄소|탄산 ?가스)( ?농도)?"),
    ("vpd", r"vpd|vapou?r pressure deficit|포차"),
    ("ec", r"(?-u:\b)ec(?-u:\b)|conductivity|전기 ?전도도|이씨"),
    ("ph", r"(?-u:\b)ph(?-u:\b)|산도|피에이치"),
    ("air_temperature", r"(air )?\btemp(erature)?s?\b|온도|기온"),
];

pub struct Cues {
    pub metrics: [Regex; 20],
    /// It asks what ought to be, or why.
    pub for_manuals: Regex,
    pub definition: Regex,
    pub degrees: Regex,
    /// It speaks of warmth with no word for the temperature.
    pub warmth: Regex,
    pub outside: Regex,
    pub check: Regex,
    pub highest: Regex,
    pub lowest: Regex,
    pub mean: Regex,
    pub how_long: Regex,
    pub above: Regex,
    pub below: Regex,
    pub period: Regex,
    pub house: Regex,
    /// By day, by week and by month.
    pub groupings: [Regex; 3],
    pub day_night: Regex,
    pub daily_range: Regex,
    pub sum: Regex,
    pub compare: Regex,
    pub which_zone: Regex,
    pub every_zone: Regex,
    pub joint: Regex,
    pub inclusive: Regex,
    /// Its one group that matches is the word itself, which elsewhere means outdoors.
    pub out_of_range: Regex,
    pub negated: Regex,
    pub what_to_do: Regex,
    pub clause_end: Regex,
    pub exception: Regex,
    pub less: Regex,
    pub difference: Regex,
    /// It asks how often or when a limit was passed, which no aggregate tells.
    pub occasions: Regex,
    pub setting: Regex,
    /// No probe is known to be in it.
    pub drain: Regex,
    pub filler: Regex,
}

pub static CUES: LazyLock<Cues> = LazyLock::new(|| {
    Cues {
    metrics: METRICS.map(|(_, words)| pattern(words)),
    for_manuals: pattern(
        r"\b(should|needs?|best|ideal|optim\w+|recommend\w*|keep|why|mean by|how (do|to|can|often)|surviv\w+|tolerat\w+|requir\w+|forecast|tomorrow|will)\b|적정|적온|최적|알맞|적당|좋[나은을아]|[해어아춰]야|유지[하해]|맞[추춰]|왜|방법|뜻|견[디뎌딜]|버[티텨틸]|필요|내일|예보|하려|려면",
    ),
    definition: pattern(
        r"^what('s| is| are) (an? )?(vpd|dli|gdd|ec|ph|dew ?point|daily light integral|growing degree days|relative humidity)\??$|(이란|란|[이가] ?뭐)\S*$",
    ),
    degrees: pattern(r"how (hot|warm|cold|cool)|how many degrees|몇 ?도"),
    warmth: pattern(
        r"\b(hott|warm|cold|cool)(er|est)\b|too (hot|cold|warm)|'s (high|low)\b|(overnight|the|daily) (high|low)s?\b|(더[웠운워]|추[웠운워]|덥|춥|따뜻)\S*|일교차|(?-u:\b)dif(?-u:\b)",
    ),
    outside: pattern(
        r"\b(outside|outdoors?)\b|외부|바깥\S*|실외|외기|(^|[^0-9])밖([은의이]|에 +(?:몇|$)|에? *\b)",
    ),
    check: pattern(
        r"\b(ok(ay)?|all? ?(right|good)|fine|wrong|worry|problems?|issues?|bad|normal|safe|trouble|alerts?|alarms?|warnings?|out of range|too (high|low|hot|cold|warm|humid|damp|dry)?|how (is it|are things)|how'?s (it|the (green)?house)|status)\b|괜찮\S*|(문제|이상|탈)[가이는은]? ?[있없]\S*|별일( ?[있없]\S*)?\S*|상태\S*|정상\S*|점검\S*|큰일\S*|위험\S*|어떡\S*|([놔냅] ?둬|이래)도\S*|경보\S*|(기준|범위)[을를]? ?벗어\S*|신경 ?쓸|너무 ?((높|낮|덥|더[운워]|춥|추[운워])\S*)?|(높|낮|덥|춥)(지 ?않|은 ?[거건])\S*",
    ),
    highest: pattern(
        r"highest|\bmax(im(um|a))?s?\b|peak\w*|hottest|warmest|wettest|top(ped)? out|how high|\bhighs?( so far)? *\??$|(the|daily) +highs?\b|\bhighs\b|최고|피크|최[대댓]|(가장|제일) ?(높|더[웠운]|습)\S*|까지 ?올[라랐]\S*",
    ),
    lowest: pattern(
        r"lowest|\bmin(im(um|a))?s?\b|coldest|coolest|driest|bottom(ed)? out|how low|\blows?( so far)? *\??$|(the|daily) +lows?\b|\blows\b|최저|최[소솟]|(가장|제일) ?(낮|추[웠운])\S*|까지 ?(떨어|내려)\S*",
    ),
    mean: pattern(r"average[ds]?|\bavg\b|\bmeans?\b|평균"),
    how_long: pattern(
        r"how (long|many (hours|minutes)|much (time|of))|\b(time|hours)\b|(몇 ?)?시간\S*|얼마나( ?오래)?|얼마 ?동안",
    ),
    above: pattern(
        r"\b(above|over|exceed\w*|(more|higher|warmer|hotter) than)\b|이상|초과|넘|위로|보다 ?높",
    ),
    below: pattern(r"\b(below|under|(less|lower|colder) than)\b|이하|미만|밑|아래|보다 ?낮"),
    period: pattern(r"(?<night>night[ -]?time|nights?|after dark|밤\S*|야간\S*)|day[ -]?time|during (the )?day(light)?( hours)?|in the day|daylight|\bday +$|낮([에만 ]|시간|동안)\S*|낮$|주간"),
    house: pattern(
        r"\b(?:(?:green)?house|zone|bay|tunnel|block|number) ?(?:number )?(?<first>[0-9]+)\b|(?<second>[0-9]+) ?(?:호?동|번 ?(?:하우스|온실|동)|호 ?(?:하우스|온실))",
    ),
    groupings: [
        r"\bdaily\b|(each|every|per) (day|night)|(day|night)[ -]by[ -](day|night)|by (date|day)|(일자?|날짜|요일)별\S*|하루하루|하루씩|하루 ?단위\S*|매일\S*|날마다",
        r"\bweekly\b|(each|every|per) week|week[ -]by[ -]week|by week|주(차|간)?별\S*|주 ?단위\S*|매주",
        r"\bmonthly\b|(each|every|per) month|month[ -]by[ -]month|by month|월별\S*|달마다|매달",
    ]
    .map(pattern),
    day_night: pattern(r"day(time)?([ /–-]| and | to | vs\.? | minus |-to-)night(time)?s?|(?-u:\b)dif(?-u:\b)|주야간?|(낮|주간)(과|이랑|하고)? ?(밤|야간)|밤낮"),
    daily_range: pattern(r"일교차\S*|(daily|diurnal) +(range|swing)"),
    sum: pattern(r"\b(sum(s|med)?|totals?|accumulated|cumulative|integral|altogether|add(ed)? up|how much|megajoules?|moles?)\b|(?-u:\b)(mj|mol)(?-u:\b)\S*|몰\S*|메가줄\S*|(누적|적산|합계|합산|총량?|합|쌓[였인여])\S*"),
    compare: pattern(r"\b(compar\w+|versus|vs|against|than|differ\w*|gap|stack up|side by side|next to|alongside|more|less|fewe(r|st)|most|least|change[ds]?|gone (up|down)|up or down|swing|spread)\b|(비교|대비|차이|편차|보다|비해|올랐|내렸|늘었|줄었|달라[졌진]|달랐|나란히|변화|변했)\S*|\b(차[가는이]?|더|덜)\b"),
    which_zone: pattern(r"\b(which|what) (of (the|my|our) )?((green)?houses?|zones?|1)\b|\bwhich\b|\bwhere\b|(어느|어떤|몇|무슨) ?(동|하우스|온실|구역|쪽)\S*|어디\S*|\b(동|하우스|온실)[은이]\b"),
    every_zone: pattern(r"\b(each|every|all( the| 3| 2)?|both|per|by|across( the)?|the) +((green)?houses|zones)\b|\b(each|every|per|by) ((green)?house|zone)\b|(동|하우스|구역|온실)(별|마다)\S*|(각|모든|전체|전) ?(동|하우스|온실|구역)\S*"),
    joint: pattern(r"\b(and|or|with|to)\b|[,/·&]|랑|[와과]\b|하고|및"),
    inclusive: pattern(r"이상|이하|at (least|most)|or (more|less|above|below|higher|lower|over|under)|at or"),
    out_of_range: pattern(r"\b(?<en>(?:outside|out of)(?: of)?(?: (?:the|an?|my|our|its))?) (?:\w+ )??(?:range|band)|\b(?<bare>(?:outside|out of)(?: of)?(?: (?:the|an?|my|our|its))?) -?[0-9]|(?<left>벗어\S*)|(?:[0-9a-z도%℃]|범위|구간|사이|퍼센트|프로)의? ?(?<ko>밖\S*)"),
    negated: pattern(r"\b안 ?(넘|떨어|내려|올라)\S*|\S*지 ?않\S*|\bno (more|less|higher|lower|warmer|hotter|colder)|\w+n't"),
    clause_end: pattern(r"[.!?,;:] | [–—-] |[는은한인던같]데요? |[어아해돼여라]서요? | so (that )?| because | and (he|she|they) |니까 |거든요? "),
    less: pattern(r"\b(minus|less|subtract\w*)\b|빼면|뺀|\s-\s?"),
    difference: pattern(r"dif|gap|swing|spread|range|minus|\bvs\b|drop|(warm|cold|cool|high|low)er|차|벌어"),
    occasions: pattern(r"how (many (nights|days|times)|often)|^when\b|what time|며칠이|몇 ?[번일회]|언제|몇 ?시에"),
    setting: pattern(r"\bset (to|at)\b|설정"),
    drain: pattern(r"\bdrain\b|배액"),
    exception: pattern(r"\b(ignor|exclud|except|skip|without|leav\w+ out|only|not|apart|unless|when|while|during|if)|빼|제외|말고|[에때]만|동안|경우|[0-9]"),
    what_to_do: pattern(
        r"what (should|do|can|shall) (i|we) do( about (it|that))?|(어떻게|어찌|뭘|뭐) ?(해|하|할)\S*( ?(돼|되|하|해|좋)\S*)?|어떡\S*|대책\S*|조치\S*|(should (i|we)|do (i|we) (need to)?) ?(vent|heat|open|close)\w*( or (vent|heat|open|close)\w*)?|(환기|난방)[를을]? ?(해야|할까|필요)\S*( ?(돼|되|하|해)\S*)?",
    ),
    filler: pattern(
        r"\b(anything|everything|something|things|(green)?houses?|drain|feed|remind|inside|here|there|going|doing|looking|readings?|level|value|sensors?|tell|show|get|got|go|went|drop|reach|stay(ed)?|been|above|over|below|under|than|exceed(s|ed)?|recorded|measured|during|fall|fell|rise|rose|low|high|time|hours?|crop|plants?|right|degrees?|percent|far|many|please|hey|hi|um+|uh|okay|so|give|read|reads|check|let|know|see|say|says|sitting|running|like|much|higher|lower|tunnel|all|any|inclusive|included|band|work|calculate|compute|check|report|fetch|read|send|print|display|share|provide|kindly|cheers|mate|each|them|both|respectively|figure|values?|levels?|exact|actual|average|overall|measured|registered|record(s|ing)?|period|stretch|window|span|spell|altogether|long|many|much|sit|sat|stand|stands|rack(ed)?|clock(ed)?|built|build|got|gotten|end(ed)?|manage[ds]?|see|saw|seen|like|liked|love|mind|possible|also|too|again|then|yet|really|anyway|basically|right|well|across|at|do|put|i|i'?m|i'?d|i'?ve|we'?re|we'?ve|house'?s|'s|of|inside|air|was|were|between|within|range|table|list|chart|graph|breakdown|figures?|numbers?|data|spent|spend|received?|had|have|overall|whole|entire|roughly|about|exactly|thanks?|could|would|want|wondering|curious|need|pull|up|look|find|out|hit|logged|currently|set|just|quick(ly)?|question|actually|rose|climb(ed)?|dip(ped)?|down|stood|came|come|was|ran|run|stay|kept|day|when|(what|it|how|where|that)'?s)\b|(하우스|온실|양액|급액|배액|배지|말씀|실내|농도|어떻|어디|정도|궁금|부탁|확인|봐|보여|말해|몇|뭐|무슨|아니|찍|주세|됩니|되[나니는냐고]|돼|없|있[어나었]|내부|여기|우리|센서|수치|혹시|얼마|어땠|어때|어떤|알려|이상|이하|미만|초과|넘[었은어게]|밑|아래|내려|떨어|올라|높았|낮았|나와|나오|지속|동안|됐|였|이었|이야|인가|인데|예요|이에요|입니|이고|이면|까지|있었|넘|퍼센트|프로|시간|였|예요|측정|값|언제|쪽|둘|쭉|많이|적[게은]|단위|불러|바랍|십시오|합[치쳐]|든|들어|얼마씩|결과|현황|추이|통계|평균|총|대해|관해|대한|해당|기간|중에|가운데|각|같이|함께|따로|바로|빨리|간단|자세|다시|먼저|일단|그냥|도대체|대체|아마|거기|그거|저희|사장|정말|진짜|제일|가장|찼|차있|설정|맞[지죠나]|알|있을|될까|되었|됐었|였었|하루|그날|종일|내내|농장|여태|전반|초과|찍[었은]|갔|표로|표 |정리|그래프|차트|사이|범위|구간|유지|머[물문무]|기록|데이터|자료|전체|전부|모두|각각|대략|대충|정확히|계산|뽑아|보고|싶|볼|줄래|주실|주시|감사|들어왔|받[았은]|되어|돼있|맞춰져|잡혀|놓|기준|그러니까|근데|그런데|그럼|그리고|있잖|말이|거야|건가|거였|거예|얼만|나왔|났|날[은이짜]|높[아은았]|낮[아은았])\S*|\b(야|요|나요|이?랑|하고|은|는|이|가|에|도|면|고|를|을|지|안|다|중에|좀|거|게|어|그|음|저기|줘|해줘|때는?|치[가는를]?|[가-힣]{0,4}(줘요?|주세요|주십시오|주실래요|줄래요?|드립니다|드려요|습니까|입니까|봐요?)|[이가은는도]?고|이?면|인데|[은는이가을를에]?(요|죠|지요|니|냐|까|가요|나요|나|던가|더라)|다|의|로|으로|와|과|에서|에는|만|간|부터|도는|도가|도로|치|인|인지|중|및|날|표|내|저|제|아|한번|일|째|해|해서|된|한|엔|꺼|것|수|씩)\b",
    ),
}
});
