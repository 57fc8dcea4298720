//! Which metric a number is of, and which side of it is meant.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{Quantity, pattern};
use smartfarm_schemas::log::{Metric, Period};

/// The words that name what is measured. Those with no metric keep a number from being taken for one.
static NAMES: LazyLock<Vec<(Family, Option<Metric>, Regex)>> = LazyLock::new(|| {
    use Family::*;
    use Metric::*;
    let names = [
        (
            Temperature,
            Some(SoilTemperature),
            r"(soil|root[ -]zone|substrate|medium|ground)s? temp|(warm|cool|cold) soils?|soils? (is|are|reach\w*|warm\w*)|지온|지중 ?온|땅 ?온도|(토양|근권부?|배지|상토|뿌리)의? ?온도",
        ),
        (
            Temperature,
            None,
            r"(water|solution|leaf|fruit|compost|pile|heap|body|storage) temp|hot water|수온|(물|양액|배양액|과실)의? ?온도|온탕|엽온",
        ),
        (
            Temperature,
            Some(AirTemperature),
            r"air temp|(day|night)(-?time)? temp|기온|실온|(낮|밤|주간|야간|실내) ?(의 )?온도",
        ),
        (Share, Some(RelativeHumidity), r"humid|\brh\b|습도|적습"),
        (
            Share,
            None,
            r"(soil|substrate) (moisture|humidity)|moisture content|토양 ?(수분|습도)|함수|[율률]|\brate|yield|수량|차광",
        ),
        (Gas, Some(Co2), r"co[2₂]|carbon dioxide|탄산 ?가스|이산화탄소"),
        (Gas, None, r"ammonia|ethylene|암모니아|에틸렌|아질산|아황산|일산화|용액|살포"),
    ];
    names.map(|(family, metric, source)| (family, metric, pattern(source))).into()
});

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Temperature,
    Share,
    Gas,
}

/// A range of one metric, in its own unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    pub metric: Metric,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

/// The words around a number.
pub struct Around<'a> {
    /// The nearest first: its sentence up to it, then its table's labels or its headings.
    pub before: &'a [&'a str],
    /// Back to the number before it.
    pub just_before: &'a str,
    pub after: &'a str,
    /// Whether its unit is the word 도.
    pub is_spelled_out: bool,
}

pub fn measure(quantity: &Quantity, around: &Around<'_>) -> Option<Measure> {
    static PH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)ph(?-u:\b|[0-9]|$)|산도"));
    static EC: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?-u:\b)ec(?-u:\b|[0-9]|$)|전기 ?전도도|conductivity"));
    static VPD: LazyLock<Regex> = LazyLock::new(|| pattern(r"vpd|vapou?r pressure|포차"));
    static HUMID: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(\s*(relative |air )?humidity|\s*rh\b|의? ?(상대|공중)? ?습도)")
    });
    static WARMTH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"temp|warm|cool|cold|hot|heat|온|낮|밤|야간|주간|추[위우]|더[위우]")
    });
    let says = |words: &Regex| around.before.iter().any(|text| words.is_match(text));
    let is_close = |name: &Regex| {
        name.find_iter(around.just_before)
            .last()
            .is_some_and(|found| around.just_before[found.end()..].chars().count() <= 32)
    };
    let is_named =
        |name: &Regex| is_close(name) || (around.before[0].trim().is_empty() && says(name));
    let temperature = || named(Family::Temperature, around).unwrap_or(Some(Metric::AirTemperature));
    // As in "42% of the fruit", though the sentence began with humidity.
    let is_of_another = around.just_before.ends_with("의 ") || around.after.starts_with(" of ");
    let (metric, convert): (_, fn(f64) -> f64) = match quantity.unit {
        Some("°F") => (temperature()?, celsius),
        // 도 is also the degree of an angle.
        Some("°C") if around.is_spelled_out && !says(&WARMTH) => return None,
        Some("°C") => (temperature()?, |value| value),
        // With no scale named, no crop grows at so many degrees Celsius.
        Some("°") if says(&WARMTH) => {
            (temperature()?, if quantity.high > 50.0 { celsius } else { |value| value })
        }
        Some("%") if HUMID.is_match(around.after) => (Metric::RelativeHumidity, |value| value),
        Some("%") if !is_of_another => (named(Family::Share, around)??, |value| value),
        Some("ppm") => (named(Family::Gas, around)??, |value| value),
        Some("dS/m") => (Metric::Ec, |value| value),
        Some("kPa") if says(&VPD) => (Metric::Vpd, |value| value),
        Some("lx") => (Metric::Illuminance, |value| value),
        Some("klx") => (Metric::Illuminance, |value| value * 1000.0),
        None if is_named(&PH) => (Metric::Ph, |value| value),
        None if is_named(&EC) => (Metric::Ec, |value| value),
        _ => return None,
    };
    let (low, high) = (convert(quantity.low), convert(quantity.high));
    let plausible = match metric {
        Metric::AirTemperature | Metric::SoilTemperature => -30.0..=46.0,
        Metric::RelativeHumidity => 10.0..=100.0,
        Metric::Co2 => 100.0..=10_000.0,
        Metric::Ec | Metric::Vpd => 0.0..=20.0,
        Metric::Ph => 3.0..=10.0,
        Metric::Illuminance => 100.0..=200_000.0,
    };
    let (min, max) = bounds(low, high, around);
    (plausible.contains(&low) && plausible.contains(&high)).then_some(Measure { metric, min, max })
}

fn celsius(fahrenheit: f64) -> f64 {
    ((fahrenheit - 32.0) / 1.8 * 10.0).round() / 10.0
}

/// What the nearest name of this family says, if there is one.
fn named(family: Family, around: &Around<'_>) -> Option<Option<Metric>> {
    around.before.iter().find_map(|text| {
        let names = NAMES.iter().filter(|(own, ..)| *own == family);
        // What it is only compared with is not what is measured.
        let is_meant = |found: &regex::Match<'_>| {
            !text[found.end()..].starts_with("보다") && !text[..found.start()].ends_with("than ")
        };
        let found = names.filter_map(|(_, metric, name)| {
            Some((name.find_iter(text).filter(is_meant).last()?, *metric))
        });
        found.max_by_key(|(found, _)| (found.end(), found.len())).map(|(_, metric)| metric)
    })
}

/// Of "above 30 to 35", the bound that is reached first counts.
fn bounds(low: f64, high: f64, around: &Around<'_>) -> (Option<f64>, Option<f64>) {
    static WORDS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        let about = r"( of| is| =| about| around| approximately| ph)* ?$";
        [
            format!(r"(above|over|exceed(s|ing)?|beyond|at least|(higher|greater|warmer|hotter|more) than|minimum( \w+)?|[>≥]){about}|최저\S* ?(\S+ )?$"),
            r"^\S{0,3} ?(이상|초과|넘|보다 ?높)|^(\s*\([^)]*\))? (or|and) (above|over|higher|more|warmer|greater)".into(),
            format!(r"(below|under|up to|at most|(lower|less|colder|cooler) than|maximum( \w+)?|[<≤]){about}|최고\S* ?(\S+ )?$"),
            r"^\S{0,3} ?(이하|미만|이내|밑|아래|보다 ?낮)|^(\s*\([^)]*\))? (or|and) (below|under|lower|less|colder|cooler)".into(),
        ]
        .map(|source| pattern(&source))
    });
    let [above_before, above_after, below_before, below_after] = &*WORDS;
    let (from, up_to) = ((Some(low), None), (None, Some(high)));
    match (around.just_before, around.after) {
        (_, after) if above_after.is_match(after) => from,
        (_, after) if below_after.is_match(after) => up_to,
        (before, _) if before.ends_with("no more than ") || before.ends_with("no higher than ") => {
            up_to
        }
        (before, _) if before.ends_with("no less than ") || before.ends_with("no lower than ") => {
            from
        }
        (before, _) if above_before.is_match(before) => from,
        (before, _) if below_before.is_match(before) => up_to,
        _ => (Some(low), Some(high)),
    }
}

pub fn period(around: &Around<'_>) -> Option<Period> {
    static WORDS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let before = r"(?<night>night|after (sunset|dark)|before dawn|밤|야간|야온|새벽|일몰 ?후|해 ?진 ?[후뒤]|오전 ?[1-5]시)|daytime|day temp|(the|by) day|\bday ?[:(]|^day$|낮([ 에의온동기:,(]|은 [^가-힣]|은 $|$)|주간|오전|오후";
        [before, r"^( ?\([^)]*\))?[ )]*(at|by|in|during|for)( the)? (?:(?<night>night)|day)"]
            .map(pattern)
    });
    let [before, after] = &*WORDS;
    // "… 17℃이며 5℃ 이하에서는 …": a clause that has ended takes its time of day with it.
    let has_ended = ["이며", "이고"].iter().any(|ending| around.just_before.contains(ending));
    let own = if has_ended { around.just_before } else { around.before[0] };
    // 낮은 is "low" here, and not "by day".
    let own = own.trim_end_matches("보다 낮은 ");
    let earlier = std::iter::once(&own).chain(around.before.iter().skip(1).take(2));
    let found = after
        .captures(around.after)
        .or_else(|| earlier.filter_map(|text| before.captures_iter(text).last()).next())?;
    Some(if found.name("night").is_some() { Period::Night } else { Period::Day })
}
