//! Days that a question names by the calendar: "12월 25일", "last Monday", "from Dec 20 to 25".

use std::ops::Range;
use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use regex::{Captures, Regex};
use smartfarm_language::pattern;

const MONTHS: &str = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const WEEKDAYS: [&str; 7] =
    ["mon|월", "tues|화", "wednes|수", "thurs|목", "fri|금", "satur|토", "sun|일"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Day {
    /// What is left out is that of the last such day.
    Date {
        year: Option<i16>,
        month: Option<i8>,
        day: i8,
    },
    Ago(i16),
    /// From 0 for Monday: in the week so many weeks back, or else the last one.
    Weekday {
        index: i8,
        weeks_back: Option<i8>,
        /// "Last Saturday" is never today.
        is_past: bool,
    },
}

impl Day {
    /// None for a day that no calendar has.
    pub fn on(self, today: Date) -> Option<Date> {
        let before = |days: i64| today.checked_sub(days.days()).ok();
        match self {
            Self::Date { year: Some(year), month, day } => Date::new(year, month?, day).ok(),
            Self::Date { month, day, .. } => (0..1462)
                .filter_map(before)
                .find(|own| own.day() == day && month.is_none_or(|month| own.month() == month)),
            Self::Ago(days) => before(days.into()),
            Self::Weekday { index, weeks_back, is_past } => {
                let since = i64::from(today.weekday().to_monday_zero_offset() - index);
                let latest = (since - i64::from(is_past)).rem_euclid(7) + i64::from(is_past);
                before(weeks_back.map_or(latest, |weeks| since + 7 * i64::from(weeks)))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Days {
    One(Day),
    /// With both.
    Between(Day, Day),
    Since(Day),
    Month {
        year: Option<i16>,
        month: i8,
    },
}

fn month_of(name: &str) -> Option<i8> {
    name.parse()
        .ok()
        .or_else(|| Some(MONTHS.split('|').position(|own| name.starts_with(&own[..3]))? as i8 + 1))
}

fn part<'a>(found: &Captures<'a>, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| found.name(name)).map(|own| own.as_str())
}

/// The first, and where. A bare "25" or "25일" counts only if it `may_be_bare`.
fn day_in(text: &str, may_be_bare: bool) -> Option<(Day, Range<usize>)> {
    const OF_A_SPAN: [&str; 8] = ["대한", "대해", "관한", "관해", "비해", "비하", "걸쳐", "걸친"];
    static DAY: LazyLock<Regex> = LazyLock::new(|| {
        let (day, year, th) = ("[0-9]{1,2}", "20[0-9]{2}", "(?:st|nd|rd|th)");
        pattern(&[
            format!(r"(?:(?<y1>{year}) ?년 ?)?(?<m1>{day}) ?월 ?(?<d1>{day}) ?일(?:날|자)?"),
            format!(r"(?<y2>{year})[-./] ?(?<m2>{day})[-./] ?(?<d2>{day})"),
            format!(r"\b(?<m3>{MONTHS})\.? (?:the )?(?<d3>{day}){th}?\b(?:,? (?<y3>{year}))?"),
            format!(r"(?:the )?\b(?<d4>{day}){th}? (?:of )?(?<m4>{MONTHS})\b(?:,? (?<y4>{year}))?"),
            format!(r"(?-u:\b)(?<m5>{day})/(?<d5>{day})(?-u:\b)"),
            format!(r"(?:the )?\b(?<d6>{day}){th}\b"),
            format!(r"지난 ?(?<d7>{day}) ?일(?:날에?|에\b)"),
            r"(?<ago>[0-9]{1,3}|이틀|사흘|나흘|닷새) ?(?:days? ago|일? ?전)".into(),
            format!(r"(?:(?<week>this|last week'?s?(?: on)?|이번 ?주|지난 ?주|저번 ?주) ?|(?<past>last |지난 ?|저번 ?))?(?<weekday>{})(?:day\b|요일)(?<later> last week)?", WEEKDAYS.join("|")),
            r"(?<yesterday>yesterday|어제)|(?<today>today|now|오늘|지금)".into(),
            format!(r"(?-u:\b)(?<bare>{day})(?: ?일|\b)"),
        ].join("|"))
    });
    DAY.captures_iter(text).find_map(|found| {
        let of = |names: &[&str]| part(&found, names);
        // "지난 7일에 대한" is of the last seven days.
        let after = text[found.get_match().end()..].trim_start();
        if of(&["d7"]).is_some() && OF_A_SPAN.iter().any(|word| after.starts_with(word)) {
            return None;
        }
        let day = match (
            of(&["d1", "d2", "d3", "d4", "d5", "d6", "d7", "bare"]),
            of(&["ago"]),
            of(&["weekday"]),
        ) {
            _ if of(&["bare", "yesterday", "today"]).is_some() && !may_be_bare => return None,
            (Some(day), ..) => {
                let (month, day) =
                    (of(&["m1", "m2", "m3", "m4", "m5"]).and_then(month_of), day.parse().ok()?);
                // Month first, unless that cannot be.
                let (month, day) = if month > Some(12) && of(&["m5"]).is_some() {
                    (Some(day), month?)
                } else {
                    (month, day)
                };
                Day::Date {
                    year: of(&["y1", "y2", "y3", "y4"]).and_then(|own| own.parse().ok()),
                    month,
                    day,
                }
            }
            (_, Some(count), _) => {
                let spelled = ["이틀", "사흘", "나흘", "닷새"].iter().position(|own| *own == count);
                Day::Ago(count.parse().ok().or(spelled.map(|at| at as i16 + 2))?)
            }
            (.., Some(name)) => Day::Weekday {
                index: WEEKDAYS.iter().position(|own| own.split('|').any(|own| own == name))? as i8,
                weeks_back: of(&["week", "later"])
                    .map(|week| i8::from(!week.starts_with(['t', '이']))),
                is_past: of(&["past"]).is_some(),
            },
            _ => Day::Ago(of(&["yesterday"]).map_or(0, |_| 1)),
        };
        Some((day, found.get_match().range()))
    })
}

impl Days {
    pub fn find(text: &str) -> Option<(Self, Range<usize>)> {
        static WORDS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
            [
                r"^ ?(?:to|through|thru|until|till|부터|에서|[~–-]|(?<and>and)) ?",
                r"^ ?(?:부터|이후로?|이래)",
                r"(?:since|from|(?<between>between)) $",
                r"^ ?(?:까지|사이|동안)",
                &format!(r"(?:(?<y1>20[0-9]{{2}}) ?년 ?)?(?-u:\b)(?<m1>[0-9]{{1,2}}) ?월(?: ?(?:1|한)? ?달)?|\b(?:in|for|during|of|over) (?<m2>{MONTHS})\b(?: (?<y2>20[0-9]{{2}}))?|\b(?<m3>(?:janu|febru)ary|april|june|july|august|(?:septem|octo|novem|decem)ber)\b"),
            ].map(pattern)
        });
        let [joint, onward, lead, closing, month] = &*WORDS;
        // "어제부터" and "20 to 25 December" start with what is no date by itself.
        let starts = |(_, span): &(Day, Range<usize>)| {
            let rest = &text[span.end..];
            let next = joint
                .find(rest)
                .and_then(|own| day_in(&rest[own.end()..], false))
                .filter(|(_, next)| next.start == 0);
            next.is_some()
                || (text[span.clone()].ends_with(['제', '일', 'y'])
                    && (onward.is_match(rest) || text[..span.start].ends_with("since ")))
        };
        let Some((first, span)) = day_in(text, true).filter(starts).or_else(|| day_in(text, false))
        else {
            let found = month.captures(text)?;
            let year = part(&found, &["y1", "y2"]).and_then(|own| own.parse().ok());
            return Some((
                Self::Month { year, month: month_of(part(&found, &["m1", "m2", "m3"])?)? },
                found.get_match().range(),
            ));
        };
        let before = lead.captures(&text[..span.start]);
        let start = before.as_ref().map_or(span.start, |own| own.get_match().start());
        let is_between = before.as_ref().is_some_and(|own| own.name("between").is_some());
        let joined =
            joint.captures(&text[span.end..]).filter(|own| own.name("and").is_none() || is_between);
        let at = joined.map(|own| span.end + own.get_match().end());
        if let Some((at, (last, second))) = at
            .and_then(|at| Some((at, day_in(&text[at..], true).filter(|(_, own)| own.start == 0)?)))
        {
            let end =
                at + second.end + closing.find(&text[at + second.end..]).map_or(0, |own| own.end());
            return Some((Self::Between(first, last), start..end));
        }
        match onward.find(&text[span.end..]) {
            Some(own) => Some((Self::Since(first), start..span.end + own.end())),
            None if text[start..].starts_with("since") => {
                Some((Self::Since(first), start..span.end))
            }
            None => Some((Self::One(first), span)),
        }
    }

    /// By the calendar, and not by counting back from today.
    pub fn is_dated(self) -> bool {
        use Day::Date;
        matches!(self, Self::One(Date { .. }) | Self::Between(Date { .. }, _) | Self::Month { .. })
    }

    /// The first day and the last.
    pub fn on(self, today: Date) -> Option<(Date, Date)> {
        match self {
            Self::One(day) => day.on(today).map(|own| (own, own)),
            Self::Since(day) => Some((day.on(today)?, today)),
            Self::Between(
                first @ Day::Date { month: Some(_), .. },
                Day::Date { month: None, day, .. },
            ) => {
                let first = first.on(today)?;
                Some((first, first.series(1.day()).take(62).find(|own| own.day() == day)?))
            }
            Self::Between(
                first @ (Day::Date { .. } | Day::Weekday { weeks_back: None, .. }),
                last,
            ) => {
                let last = last.on(today)?;
                Some((first.on(last)?, last)).filter(|(first, last)| first <= last)
            }
            Self::Between(first, Day::Weekday { index, weeks_back: None, .. }) => {
                let first = first.on(today)?;
                Some((
                    first,
                    first
                        .series(1.day())
                        .find(|own| own.weekday().to_monday_zero_offset() == index)?,
                ))
            }
            Self::Between(first, last) => {
                Some((first.on(today)?, last.on(today)?)).filter(|(first, last)| first <= last)
            }
            Self::Month { year, month } => {
                let first = Day::Date { year, month: Some(month), day: 1 }.on(today)?;
                Some((first, first.last_of_month()))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_are_the_last_that_fit() {
        let thursday = jiff::civil::date(2026, 1, 8);
        for (text, days) in [
            ("12월 25일 최저온도", "2025-12-25 2025-12-25"),
            ("on the 3rd of january", "2026-01-03 2026-01-03"),
            ("2024-02-29", "2024-02-29 2024-02-29"),
            ("12월 30일부터 2일까지", "2025-12-30 2026-01-02"),
            ("from dec 20 to dec 25", "2025-12-20 2025-12-25"),
            ("between 20 and 25 december", "2025-12-20 2025-12-25"),
            ("since monday", "2026-01-05 2026-01-08"),
            ("지난주 금요일", "2026-01-02 2026-01-02"),
            ("3일 전", "2026-01-05 2026-01-05"),
            ("어제부터", "2026-01-07 2026-01-08"),
            ("in november", "2025-11-01 2025-11-30"),
            ("2월 30일", "never"),
            ("between 15 and 25 degrees today", "none"),
        ] {
            let found = Days::find(text).map(|(own, _)| {
                own.on(thursday).map_or("never".into(), |(a, b)| format!("{a} {b}"))
            });
            assert_eq!(found.as_deref().unwrap_or("none"), days, "{text}");
        }
    }
}
