//! Times as loggers write them.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, date};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;
use smartfarm_language::pattern;
use smartfarm_schemas::readings::DateOrder;
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"[0-9]{1,2}(?::[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]+)?)?|시(?: ?[0-9]+분)?(?: ?[0-9]+초)?)",
    )
});
static OFFSET: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^ ?|gmt ?|utc ?|m )([+−-])([0-9]{1,2}):?([0-9]{2})?"));
static ZONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^z$|\b(utc|gmt|kst)\b"));

/// In hours. CST and IST are left out, since each names several zones.
const NAMED_OFFSETS: [(&str, i32); 10] = [
    ("est", -5),
    ("edt", -4),
    ("cdt", -5),
    ("mst", -7),
    ("mdt", -6),
    ("pst", -8),
    ("pdt", -7),
    ("cet", 1),
    ("cest", 2),
    ("jst", 9),
];
/// In years. Of two orders that fit as well, one that makes a log older than this gives way.
const LIKELY_AGE: i16 = 5;

/// A time as it is written, before it is known which of its numbers is the day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Written {
    numbers: [i16; 3],
    /// None where the writing leaves it open.
    order: Option<DateOrder>,
    has_long_year: bool,
    /// Milliseconds since midnight. None for a bare date.
    pub clock: Option<i64>,
    /// Seconds east of UTC.
    pub offset: Option<i32>,
    /// With slashes or a twelve-hour clock.
    looks_american: bool,
}

impl Written {
    fn at(time: DateTime, offset: Option<i32>) -> Self {
        let clock = time.time().duration_since(jiff::civil::Time::midnight()).as_millis() as i64;
        let numbers = [time.year(), time.month().into(), time.day().into()];
        Self {
            numbers,
            order: Some(DateOrder::Ymd),
            has_long_year: true,
            clock: Some(clock),
            offset,
            looks_american: false,
        }
    }

    /// With the time of day of another cell.
    pub fn with_clock(self, cell: &str) -> Option<Self> {
        Some(Self { clock: Some(time_of_day(cell)?), ..self })
    }

    pub fn from_unix(milliseconds: i64) -> Option<Self> {
        Some(Self::at(
            Offset::UTC.to_datetime(Timestamp::from_millisecond(milliseconds).ok()?),
            Some(0),
        ))
    }

    pub fn wall_clock(&self, otherwise: DateOrder) -> Option<DateTime> {
        let ([first, second, third], order) = (self.numbers, self.order.unwrap_or(otherwise));
        let (year, month, day) = match order {
            DateOrder::Ymd if self.order.is_none() && self.has_long_year => return None,
            DateOrder::Ymd => (first, second, third),
            DateOrder::Dmy => (third, second, first),
            DateOrder::Mdy => (third, first, second),
        };
        let date = Date::new(
            if year < 100 { 2000 + year } else { year },
            month.try_into().ok()?,
            day.try_into().ok()?,
        )
        .ok()?;
        date.at(0, 0, 0, 0).checked_add(SignedDuration::from_millis(self.clock.unwrap_or(0))).ok()
    }
}

/// Milliseconds since 1970: the earlier and the later, which differ in an hour that the clocks repeat.
pub fn instants(time: DateTime, offset: Option<i32>, zone: &TimeZone) -> Option<[i64; 2]> {
    let stamps = match offset {
        Some(seconds) => [Offset::from_seconds(seconds).ok()?.to_timestamp(time).ok()?; 2],
        None => {
            let local = zone.to_ambiguous_timestamp(time);
            [local.compatible().ok()?, local.later().ok()?]
        }
    };
    Some(stamps.map(Timestamp::as_millisecond))
}

fn figure(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok()
}

/// As a part of a day, a clock's time or a whole hour.
fn time_of_day(text: &str) -> Option<i64> {
    let part = figure(text).filter(|part| *part < 1.0);
    part.map(|part| (part * 86_400.0).round() as i64 * 1000)
        .or_else(|| clock_of(text))
        .or_else(|| since_midnight(&[text], ""))
}

/// A number is a time only in a column that is named as one.
pub fn parse(text: &str) -> Option<Written> {
    // The German weather service's radiation is dated so: 2026123110:11.
    if let Some((hour, minute)) = text.split_once(':').filter(|(own, _)| own.len() == 10)
        && let Ok(number) = format!("{hour}{minute}").parse::<u64>()
    {
        return from_number(number as f64);
    }
    match text.split_once(' ').map(|(day, clock)| (figure(day), clock)) {
        Some((Some(day), clock)) if day > 9999.0 => from_number(day)?.with_clock(clock),
        _ if text.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) => {
            figure(text).map_or_else(|| parse_words(text), from_number)
        }
        _ => parse_words(text),
    }
}

fn from_number(number: f64) -> Option<Written> {
    let digits = format!("{number:.0}");
    if digits.starts_with("20") && [8, 10, 12, 14].contains(&digits.len()) {
        let pairs: Vec<&str> = (4..digits.len()).step_by(2).map(|at| &digits[at..at + 2]).collect();
        return parse_words(&format!("{} {}", &digits[..4], pairs.join(" ")));
    }
    if (20_000.0..80_000.0).contains(&number) {
        let since = SignedDuration::from_secs((number * 86_400.0).round() as i64);
        let written = Written::at(date(1899, 12, 30).at(0, 0, 0, 0).checked_add(since).ok()?, None);
        return Some(Written { clock: written.clock.filter(|clock| *clock > 0), ..written });
    }
    // Seconds, milliseconds, microseconds or nanoseconds since 1970.
    let milliseconds = [1e3, 1.0, 1e-3, 1e-6]
        .map(|scale| number * scale)
        .into_iter()
        .find(|value| (9e11..4e12).contains(value))?;
    Written::from_unix(milliseconds.round() as i64)
}

fn digit_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty())
}

/// Of a cell that holds a time of day and no date.
pub fn clock_of(text: &str) -> Option<i64> {
    let found =
        CLOCK.find(text).filter(|found| digit_runs(&text[..found.start()]).next().is_none())?;
    since_midnight(&digit_runs(found.as_str()).collect::<Vec<_>>(), &text.to_lowercase())
}

fn since_midnight(parts: &[&str], around: &str) -> Option<i64> {
    let part =
        |at: usize| parts.get(at).map_or(Some(0), |part| part.parse::<u8>().ok().map(i64::from));
    // Some write no more of "pm" than its first letter.
    let letter = around.trim_end().rsplit(|c: char| c.is_ascii_digit()).next().map(str::trim);
    let has = |marks: [&str; 3]| {
        marks.iter().any(|mark| around.contains(mark)) || letter == Some(&marks[0][..1])
    };
    let hour = match part(0)? {
        hour @ 0..=12 if has(["pm", "p.m", "오후"]) => hour % 12 + 12,
        hour @ 0..=12 if has(["am", "a.m", "오전"]) => hour % 12,
        hour => hour,
    };
    let thousandths: i64 =
        parts.get(3).map_or(Some(0), |digits| format!("{digits:0<3.3}").parse().ok())?;
    let (minute, second) = (part(1)?, part(2)?);
    (hour <= 24 && minute < 60 && second <= 60)
        .then(|| hour * HOUR + minute * MINUTE + second * 1000 + thousandths)
        .filter(|clock| *clock <= DAY)
}

/// In four digits.
pub fn has_year(text: &str) -> bool {
    static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"(^|[ /.])(19|20)[0-9]{2}\b"));
    YEAR.is_match(text)
}

/// Its hour or its offset must not be taken for the year.
pub fn lacks_year(text: &str) -> bool {
    static DAY_AND_MONTH: LazyLock<Regex> = LazyLock::new(|| {
        let (day, month) = ("[0-9]{1,2}", format!("(?:{})[a-z]*", MONTHS.join("|")));
        let date =
            format!(r"{day}[./-]{day}\.?|{day}월 ?{day}일|{day}[ .-]+{month}|{month}\.? {day}");
        let clock = format!(r"{day}(?:[:.시]| ?[ap]\.?m)|오[전후]");
        pattern(&format!(r"^(?:[a-z]+,? )?(?:{date})(?:$|,? +(?:{clock}))"))
    });
    DAY_AND_MONTH.is_match(text) && !has_year(text) && text.parse::<f64>().is_err()
}

/// Why it is no time.
pub fn fault_of(text: &str) -> String {
    let date = text.rsplit_once(' ').map_or(text, |(date, _)| date);
    match !has_year(text) && (lacks_year(text) || lacks_year(date)) {
        true => format!("{text:?} has no year: add it to the dates"),
        false => format!("{text:?} is not a date and time"),
    }
}

/// Only a time with a date that is written out, which no other cell looks like.
pub fn parse_words(text: &str) -> Option<Written> {
    // JavaScript names the zone in brackets at the end, and Korean the weekday in the middle.
    let text = text
        .split_once(" (")
        .filter(|(_, rest)| rest.ends_with(')'))
        .map_or(text, |(time, _)| time)
        .to_lowercase();
    if lacks_year(&text) {
        return None;
    }
    let found = CLOCK.find(&text);
    let (before, after) =
        found.map_or((text.as_str(), ""), |found| (&text[..found.start()], &text[found.end()..]));
    let mut numbers: Vec<&str> = digit_runs(before).collect();
    let month = MONTHS.iter().position(|month| text.contains(month));
    let wanted = if month.is_some() { 2 } else { 3 };
    if numbers.len() < wanted {
        numbers.extend(digit_runs(after).take(wanted - numbers.len()));
    }
    let clock = match (found, numbers.get(wanted..)?) {
        (Some(found), []) => {
            Some(since_midnight(&digit_runs(found.as_str()).collect::<Vec<_>>(), &text)?)
        }
        (None, []) => None,
        (None, parts) if parts.len() <= 3 => Some(since_midnight(parts, &text)?),
        _ => return None,
    };
    let is_code =
        month.is_none() && found.is_none() && before.contains(|c: char| c.is_ascii_alphabetic());
    if is_code || numbers.iter().any(|number| number.len() == 3 || number.len() > 4) {
        return None;
    }
    let (value, starts_with_year) = (
        |at: usize| numbers[at].parse::<i16>().ok(),
        numbers[0].len() == 4 || before.contains('년'),
    );
    let (numbers_in_order, order) = match month {
        Some(month) if starts_with_year => {
            ([value(0)?, month as i16 + 1, value(1)?], Some(DateOrder::Ymd))
        }
        Some(month) => ([value(1)?, month as i16 + 1, value(0)?], Some(DateOrder::Ymd)),
        None => ([value(0)?, value(1)?, value(2)?], starts_with_year.then_some(DateOrder::Ymd)),
    };
    Some(Written {
        numbers: numbers_in_order,
        order,
        has_long_year: numbers.iter().any(|number| number.len() == 4),
        clock,
        offset: offset_in(after).or_else(|| {
            let is_named = |name: &&str| after.split(' ').any(|word| word == *name);
            NAMED_OFFSETS.iter().find(|(name, _)| is_named(name)).map(|(_, hours)| hours * 3600)
        }),
        looks_american: before.contains('/') || after.trim_end().ends_with('m'),
    })
}

/// Of the end of a time, or of a header such as "Date Time, GMT-06:00".
pub fn offset_in(text: &str) -> Option<i32> {
    if text.is_empty() {
        return None;
    }
    let Some(parts) = OFFSET.captures(text) else {
        return ZONE
            .find(text)
            .map(|zone| if zone.as_str().eq_ignore_ascii_case("kst") { 9 * 3600 } else { 0 });
    };
    let part = |at: usize| {
        parts.get(at).and_then(|digits| digits.as_str().parse::<i32>().ok()).unwrap_or(0)
    };
    Some((part(2) * 3600 + part(3) * 60) * if &parts[1] == "+" { 1 } else { -1 })
}

/// Of a header such as "Time (dd/mm/yyyy)".
pub fn order_in(header: &str) -> Option<DateOrder> {
    static FORMATS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [r"\bdd?[-/.]mm?[-/.]y", r"\bmm?[-/.]dd?[-/.]y", r"y[-/.]mm?[-/.]d"].map(pattern)
    });
    FORMATS.iter().position(|format| format.is_match(header)).map(|at| DateOrder::ALL[at])
}

/// The order in which most of the dates exist, have come and lie closest together, with a warning if another would do too.
pub fn date_order<'a>(
    times: impl Iterator<Item = &'a Written>,
    setting: Option<DateOrder>,
    now: Time,
) -> (DateOrder, Option<String>) {
    let mut open: Vec<&Written> = times.filter(|time| time.order.is_none()).collect();
    open.dedup_by_key(|time| time.numbers);
    let (Some(first), None) = (open.first(), setting) else {
        return (setting.unwrap_or(DateOrder::Ymd), None);
    };
    let usual = if first.looks_american { DateOrder::Mdy } else { DateOrder::Dmy };
    let tomorrow = Time(now.0 + DAY).local(&TimeZone::UTC).date();
    let mut ranked = DateOrder::ALL.map(|order| {
        let dates: Vec<Date> =
            open.iter().filter_map(|time| time.wall_clock(order)).map(|time| time.date()).collect();
        let travel: i64 =
            dates.windows(2).map(|pair| pair[1].duration_since(pair[0]).as_hours().abs()).sum();
        // A few rows ahead are a clock's slip, and say nothing of the order.
        let is_ahead = dates.iter().all(|own| *own > tomorrow);
        let is_old = dates.iter().all(|own| tomorrow.year() - own.year() > LIKELY_AGE);
        let is_unlikely = is_ahead || (is_old && order == DateOrder::Ymd);
        (((open.len() - dates.len(), is_unlikely), travel, is_old, order != usual), order)
    });
    ranked.sort_by_key(|(fit, _)| *fit);
    let [((faults, travel, ..), best), ..] = ranked;
    // Few loggers write the year first in two digits, so that is a doubt only where it fits as well.
    let is_rival =
        |((own_faults, own_travel, ..), order): &(((usize, bool), i64, bool, bool), _)| {
            *own_faults == faults
                && (*order != DateOrder::Ymd || *own_travel == travel)
                && first.wall_clock(*order) != first.wall_clock(best)
        };
    let doubt = first.wall_clock(best).filter(|_| ranked[1..].iter().any(is_rival)).map(|time| {
        format!("day and month cannot be told apart, so the first date was read as {}: the zone's date_order (dmy, mdy or ymd) decides it", time.date())
    });
    (best, doubt)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The start of 2027.
    const NOW: Time = Time(20_819 * DAY);

    #[test]
    fn every_spelling_of_one_time_is_that_time() {
        for (text, offset) in [
            ("2024-05-13 15:30", None),
            ("2024/5/13 3:30:00 PM", None),
            ("2024. 5. 13. 오후 3:30", None),
            ("2024년 5월 13일 15시 30분", None),
            ("13.05.24 15.30.00", None),
            ("5/13/2024 15:30", None),
            ("5/13/24 3:30 p", None),
            ("13-May-24 15:30:00", None),
            ("202405131530", None),
            ("45425.6458333333", None),
            ("45425 0,6458333333", None),
            ("20240513 15:30", None),
            ("1715614200", Some(0)),
            ("1715614200000", Some(0)),
            ("2024-05-13T15:30:00.000Z", Some(0)),
            ("2024-05-13T15:30:00-03:30", Some(-12_600)),
            ("Mon May 13 2024 15:30:00 GMT+0900 (Korean Standard Time)", Some(32_400)),
            ("2024-05-13 15:30 EDT", Some(-14_400)),
            ("2024-05-13 15:30 UTC−05:00", Some(-18_000)),
            ("2024051315:30", None),
            ("Mon May 13 15:30:00 KST 2024", Some(32_400)),
        ] {
            let written = parse(text).unwrap_or_else(|| panic!("{text}"));
            let (order, _) = date_order([written].iter(), None, NOW);
            assert_eq!(
                (written.wall_clock(order), written.offset),
                (Some(date(2024, 5, 13).at(15, 30, 0, 0)), offset),
                "{text}"
            );
        }
        for yearless in ["12월 30일 9시", "Dec 31 10 PM", "31.12. 22.00", "12-31 22:00 +09:00"] {
            assert!(
                parse(yearless).is_none() && fault_of(yearless).contains("no year"),
                "{yearless}"
            );
        }
        for other in ["21.5", "4/5", "ac1f09fffe04", "12:30", "2024-05-13 25:00", ""] {
            assert_eq!(parse(other), None, "{other}");
        }
    }

    #[test]
    fn an_open_order_is_inferred_aloud_and_a_setting_ends_the_doubt() {
        let order = |texts: &[&str], setting| {
            let (order, doubt) = date_order(
                texts.iter().map(|text| parse(text).unwrap()).collect::<Vec<_>>().iter(),
                setting,
                NOW,
            );
            (order, doubt.is_some_and(|doubt| doubt.contains("date_order")))
        };
        assert_eq!(order(&["04.08.21", "04.09.21"], None), (DateOrder::Mdy, true));
        assert_eq!(order(&["04.08.21", "04.09.21"], Some(DateOrder::Dmy)), (DateOrder::Dmy, false));
        assert_eq!(order(&["12/09/2015", "13/09/2015"], None), (DateOrder::Dmy, false));
        assert_eq!(order(&["24.05.30", "24.05.31"], None), (DateOrder::Ymd, false));
        assert_eq!(order(&["27-01-01"], None), (DateOrder::Ymd, true));
        assert_eq!(order(&["01/04/27"], None), (DateOrder::Mdy, true), "and not in 2001");
        assert_eq!(order(&["02/01/2027"], None), (DateOrder::Dmy, false), "February has not come");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn nothing_that_looks_like_a_time_panics(text in r"([0-9]{1,9}|[-/:., +TZ]|시|년|pm|May|İ){0,12}") {
            let time = parse(&text).and_then(|written| written.wall_clock(DateOrder::Dmy));
            prop_assert!(time.is_none_or(|time| time.year() >= 100));
        }
    }
}
