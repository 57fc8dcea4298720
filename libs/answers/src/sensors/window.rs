//! The stretch of time that a question names.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use regex::Regex;
use smartfarm_language::pattern;
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};
use smartfarm_schemas::zones::Zone;
use smartfarm_sensors::series::Daylight;

use super::dates::{Day, Days};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Window {
    Now,
    LastNight,
    /// It is empty by day.
    Tonight,
    ThisMorning,
    Today,
    Yesterday,
    DayBeforeYesterday,
    /// The hour that began then, on the last day that had it or on the one before.
    Hour {
        clock: Clock,
        is_yesterday: bool,
    },
    ThisWeek,
    LastWeek,
    ThisMonth,
    LastMonth,
    ThisYear,
    LastYear,
    /// So many milliseconds, up to now.
    Past(i64),
    /// The half hour around so many milliseconds ago.
    Ago(i64),
    WeekBeforeLast,
    SincePlanting,
    /// From that one's start until now.
    Since(&'static Window),
    Days(Days),
    HourOf(Day, Clock),
}

/// A time of day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    hour: i8,
    minute: i8,
    /// No word says that it is before noon.
    may_be_pm: bool,
}

static NAMED: [(Window, &str); 15] = [
    (Window::WeekBeforeLast, r"(the )?week before( last)?|[지저]{2}[난번] ?주|전전 ?주|그 ?전 ?주"),
    (
        Window::SincePlanting,
        r"(counting )?(since|from|after) (the |we |i |it was |they were |the \w+ (was|were) )?((trans)?plant(ing|ed)?( date| day)?( them| it| out)?|\w+ went in)|(정식|심은|심고)(한|하고|일|날)? ?((날|때)?로?부터|(나서|뒤|이?후|이래|지|기준)(부터|로)?)|(모종 )?심고|이번 ?작기",
    ),
    (
        Window::LastNight,
        r"last night|(어젯|어제 ?|지난 ?|간)밤|(오늘 ?)?(밤 ?사이|밤새|새벽)|(엊|어제 ?)저녁",
    ),
    (Window::Tonight, r"tonight|오늘 ?밤"),
    (Window::ThisMorning, r"this morning|오늘 ?(아침|오전)"),
    (Window::Today, r"today|오늘"),
    (Window::DayBeforeYesterday, r"(the )?day before yesterday|그저께|그제"),
    (Window::Yesterday, r"yesterday|어제"),
    (Window::ThisWeek, r"this week('s)?|이번 ?주|금주"),
    (Window::LastWeek, r"last week('s)?|(the )?previous week|(지난|저번|전) ?주"),
    (Window::ThisMonth, r"this month|이번 ?달"),
    (Window::LastMonth, r"last month|(지난|저번) ?달"),
    (Window::ThisYear, r"this year|올해"),
    (Window::LastYear, r"last year|작년|지난 ?해"),
    (
        Window::Now,
        r"(right )?\bnow\b|\bcurrent(ly)?\b|at (the moment|present)|\blatest\b|지금|현재|방금",
    ),
];
/// These count days.
const COUNTS: [&str; 5] = ["하루", "이틀", "사흘", "나흘", "닷새"];
const UNITS: [(&str, i64); 6] = [
    ("min(?:ute)?s?|분", MINUTE),
    ("hours?|hrs?|시간", HOUR),
    ("weeks?|일주일|주일?", 7 * DAY),
    ("days?|일", DAY),
    ("months?|개월|달", 30 * DAY),
    ("years?|년", 365 * DAY),
];

impl Window {
    /// The first that the text names, and where.
    pub(crate) fn find(text: &str) -> Option<(Self, Range<usize>)> {
        static NAMES: LazyLock<[Regex; 15]> =
            LazyLock::new(|| NAMED.map(|(_, words)| pattern(words)));
        static PAST: LazyLock<Regex> = LazyLock::new(|| {
            let groups = |all: &[&str]| {
                all.iter().map(|words| format!("({words})")).collect::<Vec<_>>().join("|")
            };
            let units = groups(&UNITS.map(|(words, _)| words));
            pattern(&format!(
                r"(?<lead>the last|the past|last|past|지난|최근)? *(?:([0-9]{{1,4}})|{})?[ -]*(?:{units})?(?<span> ?동안|간| ?평균| average)?(?<ago> ago| ?전에?)?",
                groups(&COUNTS)
            ))
        });
        let past = PAST.captures_iter(text).find_map(|parts| {
            let spelled =
                (0..COUNTS.len()).find(|at| parts.get(3 + at).is_some()).map(|at| at as i64 + 1);
            let count = parts.get(2).and_then(|digits| digits.as_str().parse().ok()).or(spelled);
            let unit = (0..UNITS.len())
                .find(|at| parts.get(3 + COUNTS.len() + at).is_some())
                .map(|at| UNITS[at].1);
            // "Last week" is the calendar's, and "the last week" is seven days. 이틀 holds its own unit.
            if parts.name("ago").is_some() {
                let age = count? * unit.filter(|unit| *unit < DAY)?;
                return Some((Self::Ago(age), parts.get_match().range()));
            }
            let is_rolling = match parts.name("lead").map(|lead| lead.as_str()) {
                Some("last" | "지난") => {
                    count.is_some() || unit == Some(HOUR) || parts[0].contains('일')
                }
                Some(_) => true,
                None => {
                    parts.name("span").is_some()
                        && (count.is_some() || parts[0].contains("일주"))
                        && spelled != Some(1)
                }
            };
            let length =
                count.unwrap_or(1) * unit.or(spelled.map(|_| DAY)).filter(|_| is_rolling)?;
            let mean = parts.name("span").filter(|span| !span.as_str().contains(['안', '간']));
            let whole = parts.get_match();
            Some((Self::Past(length), whole.start()..mean.map_or(whole.end(), |mean| mean.start())))
        });
        let named = NAMES
            .iter()
            .zip(NAMED)
            .filter_map(|(words, (window, _))| Some((window, words.find(text)?.range())));
        let dated = Days::find(text).map(|(days, span)| (Self::Days(days), span));
        dated
            .or(Self::hour_in(text))
            .or(past.into_iter().chain(named).min_by_key(|(_, span)| span.start))
    }

    /// Blanks out all that the text names. A day and an hour are one, and so are a time and "so far".
    pub(crate) fn take_all(text: &mut String) -> Vec<Self> {
        static SO_FAR: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(지금|현재|오늘|여태)까지|(up )?(un)?til+ (now|today)|(up )?to (now|date|today)",
            )
        });
        static ONWARD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ ?(부터|이후로?|이래)"));
        let (mut all, mut is_onward, says_so_far) = (Vec::new(), false, SO_FAR.is_match(text));
        *text = SO_FAR
            .replace_all(text, |found: &regex::Captures<'_>| " ".repeat(found[0].len()))
            .into_owned();
        while let Some((window, span)) = Self::find(text).filter(|(_, span)| !span.is_empty()) {
            // Without "until now", readings "from last week" are that week's.
            let is_led =
                |word| text[..span.start].ends_with(word) || text[span.clone()].starts_with(word);
            let onward = ONWARD.find(&text[span.end..]).map(|own| own.end());
            is_onward = onward.is_some() || is_led("since ") || (says_so_far && is_led("from "));
            let start = text[..span.start].strip_suffix("since ").map_or(span.start, str::len);
            let span = start..span.end + onward.unwrap_or(0);
            text.replace_range(span.clone(), &" ".repeat(span.len()));
            all.push((span.start, window));
        }
        // Beside another time, "overnight" is that time's nights.
        if let Some(at) = text.find("overnight") {
            text.replace_range(
                at..at + "overnight".len(),
                if all.is_empty() { "         " } else { "    night" },
            );
            all.extend(all.is_empty().then_some((at, Self::LastNight)));
        }
        all.sort_by_key(|(start, _)| *start);
        let mut all = Vec::from_iter(all.into_iter().map(|(_, window)| window));
        all.dedup();
        match all[..] {
            [Self::Days(Days::One(day)), Self::Hour { clock, .. }]
            | [Self::Hour { clock, .. }, Self::Days(Days::One(day))] => {
                vec![Self::HourOf(day, clock)]
            }
            [only] if is_onward => vec![only.onward()],
            _ => all,
        }
    }

    fn onward(self) -> Self {
        match self {
            Self::Now | Self::Tonight | Self::SincePlanting => self,
            Self::Ago(age) => Self::Past(age),
            Self::Days(Days::One(day)) => Self::Days(Days::Since(day)),
            Self::Days(Days::Month { year, month }) => {
                Self::Days(Days::Since(Day::Date { year, month: Some(month), day: 1 }))
            }
            _ => {
                NAMED.iter().find(|(own, _)| *own == self).map_or(self, |(own, _)| Self::Since(own))
            }
        }
    }

    /// For a metric with one value a day, of which three days would otherwise hold four.
    pub(crate) fn in_whole_days(self) -> Self {
        let Self::Past(length) = self else { return self };
        let days_before = i16::try_from((length / DAY).max(1) - 1).unwrap_or(i16::MAX);
        Self::Days(Days::Since(Day::Ago(days_before)))
    }

    /// No such one can be part of another's name, as "Monday" is in "Monday last week".
    pub fn is_calendar_span(&self) -> bool {
        use Window::*;
        matches!(
            self,
            Today
                | Yesterday
                | DayBeforeYesterday
                | ThisWeek
                | LastWeek
                | WeekBeforeLast
                | ThisMonth
                | LastMonth
        )
    }

    /// What "than last week" holds that against.
    pub fn present(self) -> Option<Self> {
        match self {
            Self::Yesterday | Self::DayBeforeYesterday | Self::Days(Days::One(_)) => {
                Some(Self::Today)
            }
            Self::LastWeek | Self::WeekBeforeLast => Some(Self::ThisWeek),
            Self::LastMonth => Some(Self::ThisMonth),
            Self::LastYear => Some(Self::ThisYear),
            _ => None,
        }
    }

    fn hour_in(text: &str) -> Option<(Self, Range<usize>)> {
        static HOUR_OF_DAY: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?:yesterday )?at (?<en>[0-9]{1,2})(?::(?<en_minute>[0-5][0-9]))? ?(?:[ap]\.?m\b\.?|o'clock|this (?:morning|afternoon|evening)|last night|tonight)(?: (?:today|yesterday|this morning|last night|tonight))?|(?:(?:오늘|어제) ?)?(?:새벽|아침|오전|낮|오후|저녁|어젯밤|밤)? *(?<ko>[0-9]{1,2}) ?시(?: ?(?<ko_minute>[0-5]?[0-9]) ?분| ?(?<half>반))?(?:[에쯤경 ]|$)",
            )
        });
        let found = HOUR_OF_DAY.captures(text)?;
        let said: i8 = found.name("en").or(found.name("ko"))?.as_str().parse().ok()?;
        let says = |all: &[&str]| all.iter().any(|words| found[0].contains(words));
        let hour = match said {
            25.. => return None,
            _ if says(&["night", "밤"]) && (6..12).contains(&said) => said + 12,
            _ if says(&["pm", "p.m", "afternoon", "evening", "오후", "저녁"]) => said % 12 + 12,
            ..6 if says(&["낮"]) => said + 12,
            _ if says(&["am", "a.m", "night", "오전", "밤"]) => said % 12,
            _ => said % 24,
        };
        // Yesterday's night ends today.
        let is_yesterday = says(&["yesterday", "어제"]) && !(says(&["밤"]) && hour < 6);
        let minute = match found.name("en_minute").or(found.name("ko_minute")) {
            Some(digits) => digits.as_str().parse().ok()?,
            None => found.name("half").map_or(0, |_| 30),
        };
        let is_early = says(&["am", "a.m", "morning", "night", "새벽", "아침", "오전", "낮", "밤"]);
        let clock = Clock { hour, minute, may_be_pm: (1..12).contains(&hour) && !is_early };
        Some((Self::Hour { clock, is_yesterday }, found.get_match().range()))
    }

    /// The other meaning of "at 3 o'clock".
    pub(crate) fn after_noon(mut self) -> Self {
        if let Self::Hour { clock, .. } | Self::HourOf(_, clock) = &mut self
            && clock.may_be_pm
        {
            *clock = Clock { hour: clock.hour + 12, may_be_pm: false, ..*clock };
        }
        self
    }

    /// Nights run from sunset to sunrise, and weeks from Monday. It never ends after `now`,
    /// and is empty for a date that no calendar has or a planting that is not known.
    pub fn range(self, now: Time, settings: &Zone) -> Range<i64> {
        let (daylight, planted) = (Daylight::of(settings), settings.planted_on());
        let zone = &daylight.clock;
        let today = now.local(zone).date();
        let at = |date: Date, hour: i8| {
            zone.to_timestamp(date.at(hour, 0, 0, 0)).map_or(now.0, |time| time.as_millisecond())
        };
        let at_clock = |date, clock: Clock| at(date, clock.hour) + i64::from(clock.minute) * MINUTE;
        let before = |date: Date, days: i64| date.saturating_sub(days.days());
        let monday = before(today, today.weekday().to_monday_zero_offset().into());
        let (month, year) = (today.first_of_month(), today.first_of_year());
        let (start, end) = match self {
            Self::Now => (now.0, i64::MAX),
            Self::Past(length) => (now.0 - length, i64::MAX),
            Self::Since(first) => (first.range(now, settings).start, i64::MAX),
            Self::Ago(age) => (now.0 - age - 15 * MINUTE, now.0 - age + 15 * MINUTE),
            Self::LastNight => {
                let night = daylight.nights(at(before(today, 1), 12)..at(today, 12)).pop();
                // Under the midnight sun, people still mean the small hours.
                night.map_or((at(today, 0), at(today, 6)), |night| (night.start, night.end))
            }
            Self::Tonight => {
                let night = daylight.nights(now.0 - DAY..now.0 + 1).pop();
                night
                    .filter(|own| own.end > now.0)
                    .map_or((now.0, now.0), |own| (own.start, own.end))
            }
            Self::ThisMorning => (at(today, 0), at(today, 12)),
            Self::Today => (at(today, 0), i64::MAX),
            Self::Yesterday => (at(before(today, 1), 0), at(today, 0)),
            Self::DayBeforeYesterday => (at(before(today, 2), 0), at(before(today, 1), 0)),
            Self::Hour { clock, is_yesterday } => {
                let days_ago = is_yesterday || at_clock(today, clock) > now.0;
                let start = at_clock(before(today, days_ago.into()), clock);
                (start, start + HOUR)
            }
            Self::ThisWeek => (at(monday, 0), i64::MAX),
            Self::LastWeek => (at(before(monday, 7), 0), at(monday, 0)),
            Self::WeekBeforeLast => (at(before(monday, 14), 0), at(before(monday, 7), 0)),
            Self::SincePlanting => planted.map_or((now.0, now.0), |date| (at(date, 0), i64::MAX)),
            Self::Days(days) => days
                .on(today)
                .map_or((now.0, now.0), |(first, last)| (at(first, 0), at(before(last, -1), 0))),
            Self::HourOf(day, clock) => {
                let start = day.on(today).map(|date| at_clock(date, clock));
                start.map_or((now.0, now.0), |start| (start, start + HOUR))
            }
            Self::ThisMonth => (at(month, 0), i64::MAX),
            Self::LastMonth => (at(before(month, 1).first_of_month(), 0), at(month, 0)),
            Self::ThisYear => (at(year, 0), i64::MAX),
            Self::LastYear => (at(before(year, 1).first_of_year(), 0), at(year, 0)),
        };
        start..end.min(now.0 + 1).max(start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_follow_the_zones_own_clock() {
        let now = Time::try_from("2026-03-30T10:00:00+02:00".to_owned()).unwrap();
        for (text, from, to) in [
            ("last night", "03-29T18:10", "03-30T05:20"),
            // The clocks went forward that day.
            ("어제", "03-28T23:00", "03-29T22:00"),
            ("어젯밤에", "03-29T18:10", "03-30T05:20"),
            ("this week", "03-29T22:00", "03-30T08:00"),
            ("지난주", "03-22T23:00", "03-29T22:00"),
            ("in the last week", "03-23T08:00", "03-30T08:00"),
            ("last month", "01-31T23:00", "02-28T23:00"),
            ("최근 3시간", "03-30T05:00", "03-30T08:00"),
            ("지난 이틀 동안", "03-28T08:00", "03-30T08:00"),
            ("past 2 days", "03-28T08:00", "03-30T08:00"),
            ("24시간 평균", "03-29T08:00", "03-30T08:00"),
            ("2시간 전에", "03-30T05:45", "03-30T06:15"),
            ("그저께", "03-27T23:00", "03-28T23:00"),
            ("at 5 this morning", "03-30T03:00", "03-30T04:00"),
            ("at 2:45 pm", "03-29T12:45", "03-29T13:45"),
            ("새벽 3시 반에", "03-30T01:30", "03-30T02:30"),
            ("오늘 밤새", "03-29T18:10", "03-30T05:20"),
            ("어제 밤 12시에", "03-29T22:00", "03-29T23:00"),
            ("지난 25일에", "03-24T23:00", "03-25T23:00"),
            ("from march 28 until now", "03-27T23:00", "03-30T08:00"),
            ("from march 28", "03-27T23:00", "03-28T23:00"),
            ("2월부터 지금까지", "01-31T23:00", "03-30T08:00"),
            ("지난주부터", "03-22T23:00", "03-30T08:00"),
            ("since last night", "03-29T18:10", "03-30T08:00"),
            ("3시간 전부터", "03-30T05:00", "03-30T08:00"),
            ("tonight", "03-30T08:00", "03-30T08:00"),
            ("밤 11시에", "03-29T21:00", "03-29T22:00"),
        ] {
            let zone = Zone { timezone: Some("Europe/Amsterdam".into()), ..Default::default() };
            let range = Window::take_all(&mut text.to_owned())[0].range(now, &zone);
            assert_eq!(
                [range.start, range.end].map(|time| String::from(Time(time))[5..16].to_owned()),
                [from, to],
                "{text}"
            );
        }
    }

    #[test]
    fn three_days_of_a_daily_value_are_today_and_the_two_before() {
        let (today, now) = (20_000 * DAY, 20_000 * DAY + 15 * HOUR);
        let range = Window::Past(3 * DAY).in_whole_days().range(Time(now), &Zone::default());
        assert_eq!(range, today - 2 * DAY..now + 1);
    }

    #[test]
    fn tonight_is_the_night_that_is_running() {
        let (zone, dusk) = (Zone::default(), 20_000 * DAY + 18 * HOUR);
        for now in [dusk + 4 * HOUR, dusk + 9 * HOUR] {
            assert_eq!(Window::find("오늘 밤").unwrap().0.range(Time(now), &zone), dusk..now + 1);
        }
    }
}
