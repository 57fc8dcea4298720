//! Writes a transcript as it would be typed: numbers in digits, and letters that were spelled out as one word.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use smartfarm_language::pattern;

const ONES: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
                    fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const SINO: &str = "영일이삼사오육칠팔구";
const NATIVE_ONES: [&str; 9] = ["한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉"];

const REWORDINGS: [(&str, &str); 54] = [
    (r"\bh([0-9]{1,2})\b", "house $1"),
    (r"\b(house|zone|bay|tunnel) ?(#|no\.) ?([0-9])", "$1 $3"),
    // "The last day we sprayed" is not the last 24 hours.
    (r"\blast day (we|i|you|that|when)\b", "last time $1"),
    (r"\b(at )?this time yesterday|\byesterday at this time", "24 hours ago"),
    (r"어제 ?(이 ?시간|이맘 ?때)(에는?|쯤)?", "24시간 전"),
    (r"\b(a|one|1) week ago", "7 days ago"),
    (r"일주일 ?전", "7일 전"),
    (r"\bchristmas eve\b", "dec 24"),
    (r"\b(on|since|at) christmas( day)?\b", "$1 dec 25"),
    (r"\bnew year'?s eve\b", "dec 31"),
    (r"\bwk\b", "week"),
    (r"\bhrs?\b", "hours"),
    (r"\b(of (sun|light|radiation)\w*) per (square met(re|er)|m[2²])", "$1"),
    (
        r"\b((while|when) the sun (is|was) (up|out)|sunlit hours)|해 ?(가 ?)?(떠 ?있[을는]|뜬) ?(때|동안|시간)\S*",
        " daytime ",
    ),
    (
        r"\b((while|when) (the sun (is|was) down|it (is|was) dark)|nights only)|해 ?(가 ?)?(진 ?[뒤후]|지고( 나서)?)\S*",
        " night ",
    ),
    (r"\b(daytime|day)s? only\b", "daytime"),
    (r"외기 ?온도?", "외부 온도"),
    (r"야온", "야간 온도"),
    (r"\b(\w+day) of (last|this) week", "$2 week $1"),
    (
        r"\b(1 |one )?(row|line|figure)s? (per|a|for each) day|per-day|break (.*) down by day",
        "daily $4",
    ),
    (
        r"\b(with a |over a )?base( temp\w*)?( of)? (10|ten)( ?°? ?c\b| degrees)?|기준 ?온도 ?(10|십) ?도\S*( 해서)?",
        " ",
    ),
    (r"thermal time", "degree days"),
    (r"\btop (temp|humid|co2|reading)", "highest $1"),
    (r"아주심기", "정식"),
    (r"\b(\w+)-wise\b", "$1"),
    (r"\bweek[ -](on|over|to)[ -]week\b", "this week vs last week"),
    (
        r"\bthis (week|month)(.*\b(than|to|on|with|against|vs|versus|and)) last\b( *[^ a-z]| *$| (in|for|on)\b)",
        "this $1$2 last $1$4",
    ),
    (r"\bday (temp|humid|mean|average|co2|high|low|max|min)", "daytime $1"),
    (r"\b(the )?days( been| were)? (than|and|vs|versus) (the )?nights\b", "day-night"),
    (r"열흘", "10일"),
    (r"\b(한|1) ?달", "1개월"),
    (r"\b(두|2) ?주(일)?", "2주"),
    (r"\b(세 ?개?|두 ?개?|3 ?개|2 ?개) ?(동|하우스)( ?(다|모두|전부|중에서|중에|중))?", "모든 동"),
    (r"(보일러|온풍기|히터|난방기)", "난방"),
    (r"(맞춰 ?|잡혀 ?)(져|놨|있|놓)\S*", "설정"),
    (
        r"\b(?:green)?houses? ([0-9]+), ([0-9]+),? (?:and|or) ([0-9]+)\b",
        "house $1, house $2 and house $3",
    ),
    (r"\b([0-9]), ?([0-9]) ?동", "${1}동, ${2}동"),
    (r"\bc\.? ?o\.? ?(two|2)\b|씨오 ?투|시오 ?투", "co2"),
    (r"\bv\.? p\.? d\b|브이 ?피 ?디", "vpd"),
    (r"\b([pr])\.? h\b", "${1}h"),
    (r"\be\.? c\b", "ec"),
    (r"온습도", "온도 습도"),
    (r"\bfreezing\b", "0 degrees"),
    (r"영하(로|였|권)", "0도 아래"),
    (
        r"\bminus ([0-9]|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty)",
        "-$1",
    ),
    (r"보름", "15일"),
    (r"\b젤 ", "제일 "),
    (r"\b(noon|midday)\b", "12 pm"),
    (r"\bmidnight\b", "12 am"),
    (r"\bfirst (green)?house", "house 1"),
    (r"\bsecond (green)?house", "house 2"),
    (r"\bthird (green)?house", "house 3"),
    (r"\bwill (.+) be (ok|okay|fine|all ?right)\b", "$1 ok"),
    (r"(should( i| we)?( be)?|need to) (worry|worried|concerned)", "worry"),
];
/// "Should I vent?" asks whether all is well. "When should I vent?" asks the manuals.
const NEEDS_TO_ACT: [(&str, &str); 2] = [
    (
        r"(?<manner>\b(when|why|(how|what)( \w+){0,2}) )?(do (i|we) need to|should (i|we)) (vent(ilate)?|heat)( up)?\b",
        "ok",
    ),
    (
        r"(?<manner>(언제|어떻게|왜|얼마나|몇 ?[도시번분퍼프]).*)?(환기|난방)[를을]? ?(해야|할까|필요)\S*( ?(돼|되|하|해)\S*)?",
        "괜찮아",
    ),
];

struct Patterns {
    rewordings: [Regex; 54],
    needs_to_act: [Regex; 2],
    english: Regex,
    mixed: Regex,
    sino: Regex,
    native: Regex,
    house: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let word = format!("{ONES} {TENS} hundred thousand").replace(' ', "|");
    let digit = "[일이삼사오육칠팔구]";
    // These syllables are also in 오이 and 하십니까, so what follows must show that they count.
    let counted = "도|일간|일 ?동안|리터|배(?:[로액면인]|\\b)|평[에이 ]|그램|킬로|프로|퍼센트|피피엠|시간|밖에|찍|나[오와왔]|이면|이야|인데|넘|이상|이하|미만";
    Patterns {
        rewordings: REWORDINGS.map(|(words, _)| pattern(words)),
        needs_to_act: NEEDS_TO_ACT.map(|(words, _)| pattern(words)),
        english: pattern(&format!(r"\b(?:{word})(?:(?:[ -]| and | point )(?:{word}))*\b")),
        // "2천배" and "천 500배", but not "인천 25도".
        mixed: pattern(&format!(
            r"(?<number>(?:[0-9]{{1,2}}[십백천]|\b[백천])(?: ?(?:[0-9]|{digit})[십백]|[십백])*(?: ?[0-9]{{1,3}})?)(?<after> ?(?:{counted}|(?:말|평)\b|말[에이]|(?:l|kg|g|ml|cc|ppm)(?-u:\b)))"
        )),
        sino: pattern(&format!(
            r"(?<whole>영|{digit}?십{digit}?|{digit}) ?점 ?(?<tenths>{digit})|(?<number>(?:{digit}?[십백천])+{digit}?|\b{digit} )(?<after> ?(?:{counted}))"
        )),
        native: pattern(&format!(
            r"\b(?<tens>열|스[물무]|서른|마흔)? ?(?<ones>{})?(?<after> ?(?:도|시))",
            NATIVE_ONES.join("|")
        )),
        house: pattern(
            r"\b([일이삼사오]) ?(?:동|번 ?하우스)(?<moving> ?(?:시\b|[할후때중전]|하[는려면]))?",
        ),
    }
});

pub fn as_typed(transcript: &str) -> String {
    let mut text = transcript.to_lowercase().replace('’', "'");
    for (words, (_, typed)) in PATTERNS.rewordings.iter().zip(REWORDINGS) {
        text = words.replace_all(&text, typed).into_owned();
    }
    text = with_second_house(&text);
    for (words, (_, typed)) in PATTERNS.needs_to_act.iter().zip(NEEDS_TO_ACT) {
        let reworded = |found: &Captures<'_>| {
            if found.name("manner").is_some() { &found[0] } else { typed }.to_owned()
        };
        text = words.replace_all(&text, reworded).into_owned();
    }
    let text = PATTERNS.english.replace_all(&text, |found: &Captures<'_>| english(&found[0]));
    let counting =
        |found: &Captures<'_>| format!("{}{}", sino(&found["number"]), found["after"].trim());
    let text = PATTERNS.mixed.replace_all(&text, counting);
    let text = PATTERNS.sino.replace_all(&text, |found: &Captures<'_>| match found.name("whole") {
        Some(whole) => format!("{}.{}", sino(whole.as_str()), sino(&found["tenths"])),
        None => counting(found),
    });
    let text = PATTERNS.native.replace_all(&text, native);
    // 이동 is "house 2", and also "moving".
    let house = |found: &Captures<'_>| match found.name("moving").filter(|_| &found[1] == "이") {
        Some(_) => found[0].to_owned(),
        None => found[0].replacen(&found[1], &sino(&found[1]).to_string(), 1),
    };
    PATTERNS.house.replace_all(&text, house).into_owned()
}

/// In "house 1 and 2" the 2 is a house, and in "house 1 with 2 kg" it is not.
fn with_second_house(text: &str) -> String {
    static PAIR: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(?:green)?houses? ([0-9]+) (and|or|vs\.?|versus|with|to|against) ([0-9])\b(?<unit>[.,:][0-9]| ?([%°]|(k?g|m?l|lit\w+|kilo\w*|grams?|gal\w*|lbs?|oz|bags?|tanks?|degrees?)\b))?",
        )
    });
    let named = |found: &Captures<'_>| match found.name("unit") {
        Some(_) => found[0].to_owned(),
        None => format!("house {} {} house {}", &found[1], &found[2], &found[3]),
    };
    PAIR.replace_all(text, named).into()
}

fn english(words: &str) -> String {
    let value = |word: &str| {
        let place = |names: &str| names.split(' ').position(|name| name == word);
        place(ONES).or(place(TENS).map(|at| 20 + 10 * at))
    };
    if let Some((whole, fraction)) = words.split_once(" point ") {
        let digits = fraction.split([' ', '-']).filter_map(value).map(|digit| digit.to_string());
        return format!("{}.{}", english(whole), digits.collect::<String>());
    }
    let joins = |before: &str| before.ends_with("hundred") || before.ends_with("thousand");
    if let Some((first, second)) = words.split_once(" and ").filter(|(first, _)| !joins(first)) {
        return format!("{} and {}", english(first), english(second));
    }
    let (mut thousands, mut rest) = (0usize, 0usize);
    for word in words.split([' ', '-']) {
        match (word, value(word)) {
            ("thousand", _) => (thousands, rest) = (rest.max(1), 0),
            ("hundred", _) => rest = rest.max(1).saturating_mul(100),
            // "Two eighty".
            (_, Some(tens @ 10..)) if (1..20).contains(&rest) => rest = rest * 100 + tens,
            (_, own) => rest = rest.saturating_add(own.unwrap_or(0)),
        }
    }
    thousands.saturating_mul(1000).saturating_add(rest).to_string()
}

fn sino(syllables: &str) -> usize {
    let (mut sum, mut digit) = (0, None);
    for syllable in syllables.chars().filter(|own| *own != ' ') {
        match "십백천".chars().position(|unit| unit == syllable) {
            Some(power) => sum += digit.take().unwrap_or(1) * [10, 100, 1000][power],
            None => {
                let typed = syllable.to_digit(10).map(|own| digit.unwrap_or(0) * 10 + own as usize);
                digit = typed.or(SINO.chars().position(|own| own == syllable));
            }
        }
    }
    sum + digit.unwrap_or(0)
}

fn native(found: &Captures<'_>) -> String {
    let tens = found.name("tens").map_or(0, |tens| match tens.as_str() {
        "열" => 10,
        "서른" => 30,
        "마흔" => 40,
        _ => 20,
    });
    let ones = found
        .name("ones")
        .and_then(|ones| NATIVE_ONES.iter().position(|name| *name == ones.as_str()));
    match tens + ones.map_or(0, |at| at + 1) {
        0 => found[0].to_owned(),
        number => format!(" {number}{}", found["after"].trim()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spoken_numbers_become_digits_and_other_words_stay() {
        for (spoken, typed) in [
            ("eighty-five percent", "85 percent"),
            ("c o two at two eighty", "co2 at 280"),
            ("one thousand two hundred and five", "1205"),
            ("between twenty and thirty", "between 20 and 30"),
            ("three point two five", "3.25"),
            ("습도구십이프로", "습도92프로"),
            ("팔십이상", "80이상"),
            ("2천배 5백리터", "2000배 500리터"),
            ("1천 500배로 천5백 리터", "1500배로 1500리터"),
            ("이천배 오백리터", "2000배 500리터"),
            ("2천오백배", "2500배"),
            ("인천 25도에 천창", "인천 25도에 천창"),
            ("칠 점 이", "7.2"),
            ("지난 열두 시간", "지난 12시간"),
            ("이동 온도", "2동 온도"),
            ("오이 모종 이동할 때 어떻게 하십니까", "오이 모종 이동할 때 어떻게 하십니까"),
        ] {
            assert_eq!(Vec::from_iter(as_typed(spoken).split_whitespace()).join(" "), typed);
        }
    }
}
