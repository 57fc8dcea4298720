//! The words for a stretch of time.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::pattern;
use smartfarm_schemas::time::{DAY, HOUR, MINUTE};

use super::{Clock, Day, Days, Part, Window};
use crate::sensors::{blank, take};

static NAMED: [(Window, &str); 19] = [
    (Window::WeekBeforeLast, r"(the )?week before( last)?|[지저]{2}[난번] ?주|전전 ?주|그 ?전 ?주"),
    (
        Window::SincePlanting,
        r"(counting )?(since|from|after) (the |we |i |it was |they were |the \w+ (was|were) )?((trans)?plant(ing|ed)?( date| day)?( them| it| out)?|\w+ went in)|(정식|심은|심고)(한|하고|일|날)? ?((날|때)?로?부터|(나서|뒤|이?후|이래|지|기준)(부터|로)?)|(모종 )?심고|이번 ?작기",
    ),
    (Window::LastNight, r"last night|(어젯|어제 ?|지난 ?|간)밤|(오늘 ?)?(밤 ?사이|밤새)"),
    (Window::PartOf(Day::Ago(0), Part::Dawn), r"새벽"),
    (Window::PartOf(Day::Ago(0), Part::Afternoon), r"this afternoon"),
    (Window::PartOf(Day::Ago(0), Part::Evening), r"this evening"),
    (Window::PartOf(Day::Ago(1), Part::Evening), r"last evening|엊저녁"),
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
const PARTS: [(Part, &str); 5] = [
    (Part::Dawn, r"before dawn|새벽"),
    (Part::Morning, r"morning\b|아침|오전"),
    (Part::Afternoon, r"afternoon\b|오후"),
    (Part::Evening, r"evening\b|저녁"),
    (Part::Night, r"night(?: |[^\w-]|$)|밤(?:[^낮]|$)"),
];

/// A window with the words around it.
struct Named {
    window: Window,
    span: Range<usize>,
    /// By "since" or 부터.
    is_onward: bool,
    /// By "until" or 까지.
    is_last: bool,
}

impl Window {
    /// The first that the text names, and where.
    pub(super) fn find(text: &str) -> Option<(Self, Range<usize>)> {
        static NAMES: LazyLock<[Regex; 19]> =
            LazyLock::new(|| NAMED.each_ref().map(|(_, words)| pattern(words)));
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
            .zip(&NAMED)
            .filter_map(|(words, (window, _))| Some((window.clone(), words.find(text)?.range())));
        let dated = Days::find(text).map(|(days, span)| (Self::Days(days), span));
        dated
            .or(Self::hour_in(text))
            .or(past.into_iter().chain(named).min_by_key(|(_, span)| span.start))
    }

    /// Blanks out all that the text names. A day and an hour are one, and so are a time and "so far".
    pub(crate) fn take_all(text: &mut String) -> Vec<Self> {
        static WORDS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
            [
                r"(지금|현재|오늘|여태)까지|(up )?(un)?til+ (now|today)|(up )?to (now|date|today)",
                r"^ ?(?:(?<onward>부터|이후로?|이래)|까지)",
                r"\b(?:(?<onward>since)|(?<reached>g[eo]t |go |went |c[oa]me |climb\w* )?up to|(?:up )?(?:un)?till?|through) $",
                r"chang|compar|differ|\b(vs|up|down|rise|rose|fall|fell|drop\w*)\b",
            ]
            .map(pattern)
        });
        let [so_far, after, before, change] = &*WORDS;
        let (mut all, says_so_far) = (Vec::<Named>::new(), so_far.is_match(text));
        take(text, so_far);
        let said = text.clone();
        while let Some((window, span)) = Self::find(text).filter(|(_, span)| !span.is_empty()) {
            let (window, span) = window.narrowed(text, span);
            let (own, ahead) = (text[span.clone()].trim_end(), &text[..span.start]);
            let lead = before.captures(ahead).filter(|own| own.name("reached").is_none());
            let bounds = [lead, after.captures(&text[span.end..])];
            let is_bounded = |onward| {
                bounds.iter().flatten().any(|word| word.name("onward").is_some() == onward)
            };
            // Without "until now", readings "from last week" are that week's.
            let is_from = ahead.ends_with("from ") || own.starts_with("from ");
            let is_onward = is_bounded(true)
                || own.starts_with("since ")
                || own.ends_with("부터")
                || (says_so_far && is_from);
            let [lead, trail] =
                bounds.each_ref().map(|own| own.as_ref().map_or(0, |own| own[0].len()));
            let (span, is_last) = (span.start - lead..span.end + trail, is_bounded(false));
            blank(text, span.clone());
            all.push(Named { window, span, is_onward, is_last });
        }
        // Beside another time, "overnight" is that time's nights.
        if let Some(at) = text.find("overnight") {
            let span = at..at + "overnight".len();
            text.replace_range(
                span.clone(),
                if all.is_empty() { "         " } else { "    night" },
            );
            let alone = Named { window: Self::LastNight, span, is_onward: false, is_last: false };
            all.extend(all.is_empty().then_some(alone));
        }
        all.sort_by_key(|own| own.span.start);
        all.dedup_by(|a, b| a.window == b.window);
        let joined = <&[Named; 2]>::try_from(&all[..]).ok().and_then(|[first, second]| {
            let between = said.get(first.span.end..second.span.start).unwrap_or_default().trim();
            let is_from_to = said[..first.span.start].ends_with("from ")
                && (second.is_last || between == "to" && !change.is_match(&said));
            if is_from_to || first.is_onward && second.is_last {
                return Some(Self::Between(Box::new(
                    [first, second].map(|own| own.window.clone()),
                )));
            }
            let is_adjacent = ["", ",", "of"].contains(&between);
            let [one, other] = [&first.window, &second.window];
            let whole = one.inside(other, is_adjacent).or(other.inside(one, is_adjacent))?;
            Some(
                whole.bounded(first.is_onward || second.is_onward, first.is_last || second.is_last),
            )
        });
        let each = all.into_iter().map(|own| own.window.bounded(own.is_onward, own.is_last));
        joined.map_or_else(|| each.collect(), |one| vec![one])
    }

    fn day(&self) -> Option<Day> {
        match self {
            Self::Today => Some(Day::Ago(0)),
            Self::Yesterday => Some(Day::Ago(1)),
            Self::DayBeforeYesterday => Some(Day::Ago(2)),
            Self::Days(Days::One(day)) => Some(*day),
            _ => None,
        }
    }

    /// With the part of a day, or the day of a month, that follows it.
    fn narrowed(self, text: &str, span: Range<usize>) -> (Self, Range<usize>) {
        static WORDS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
            PARTS.map(|(_, words)| pattern(&format!("^ ?(?:in the )?(?:{words})")))
        });
        static DAY_OF_MONTH: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^ ?([0-9]{1,2}) ?일(?:날|에|[은의]?\b)"));
        let rest = &text[span.end..];
        let part = self.day().and_then(|day| {
            let mut parts = WORDS.iter().zip(PARTS);
            let (words, part) =
                parts.find_map(|(words, (part, _))| Some((words.find(rest)?.as_str(), part)))?;
            // What follows the night only shows that the word has ended.
            let end = ["night", "밤"].iter().find_map(|own| Some(words.find(own)? + own.len()));
            Some((Self::PartOf(day, part), end.unwrap_or(words.len())))
        });
        let date = || {
            let is_month = matches!(self, Self::ThisMonth | Self::LastMonth);
            let found = DAY_OF_MONTH.captures(rest).filter(|_| is_month)?;
            let day = Day::Date { year: None, month: None, day: found[1].parse().ok()? };
            Some((Self::Within(Days::One(day), Box::new(self.clone())), found[0].len()))
        };
        let (window, more) = part.or_else(date).unwrap_or((self, 0));
        (window, span.start..span.end + more)
    }

    /// An hour of a day, or days of a year or month.
    fn inside(&self, outer: &Self, is_adjacent: bool) -> Option<Self> {
        match (self, outer) {
            (Self::Hour { clock, .. }, Self::PartOf(day, part)) => {
                let is_late = matches!(part, Part::Afternoon | Part::Evening)
                    || (*part == Part::Night && clock.hour >= 6);
                let clock = if is_late { clock.after_noon() } else { *clock };
                // The small hours of a night are those of the next day, or of that day.
                (*part != Part::Night || (is_late && clock.hour > 12))
                    .then_some(Self::HourOf(*day, Clock { may_be_pm: false, ..clock }))
            }
            (Self::PartOf(Day::Ago(0), Part::Dawn), Self::LastNight) => Some(self.clone()),
            (Self::Hour { clock, .. }, _) => Some(Self::HourOf(outer.day()?, *clock)),
            (Self::Days(Days::Since(day)), Self::LastYear | Self::ThisYear) if is_adjacent => {
                Some(Self::Within(Days::One(*day), Box::new(outer.clone())).bounded(true, false))
            }
            (
                Self::Days(days),
                Self::ThisYear | Self::LastYear | Self::ThisMonth | Self::LastMonth,
            ) if is_adjacent && days.is_dated() => {
                Some(Self::Within(*days, Box::new(outer.clone())))
            }
            _ => None,
        }
    }

    fn bounded(self, is_onward: bool, is_last: bool) -> Self {
        match self {
            Self::Now | Self::Tonight | Self::SincePlanting | Self::Past(_) => self,
            Self::Days(Days::Between(..) | Days::Since(_)) => self,
            // These begin at midnight, which is where "until this morning" does.
            Self::ThisMorning | Self::PartOf(Day::Ago(0), Part::Dawn | Part::Morning)
                if !is_onward =>
            {
                self
            }
            Self::Ago(age) if is_onward => Self::Past(age),
            Self::Days(Days::One(day)) if is_onward => Self::Days(Days::Since(day)),
            _ if is_onward => Self::Since(Box::new(self)),
            _ if is_last => Self::Until(Box::new(self)),
            _ => self,
        }
    }

    fn hour_in(text: &str) -> Option<(Self, Range<usize>)> {
        static HOUR_OF_DAY: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?:yesterday |today )?(?:at|since) (?<en>[0-9]{1,2})(?::(?<en_minute>[0-5][0-9]))? ?(?:[ap]\.?m\b\.?|o'clock|this (?:morning|afternoon|evening)|last night|tonight)(?: (?:today|yesterday|this morning|last night|tonight|in the (?:morning|afternoon|evening)))?|(?:(?:오늘|어제) ?)?(?:(?:새벽|아침|오전|낮|오후|저녁|어젯밤|밤)에?)? *(?<ko>[0-9]{1,2}) ?시(?: ?(?<ko_minute>[0-5]?[0-9]) ?분| ?(?<half>반))?(?:[에쯤경 ]|부터|$)",
            )
        });
        let found = HOUR_OF_DAY.captures(text)?;
        let digits = found.name("en").or(found.name("ko"))?.as_str();
        let said: i8 = digits.parse().ok()?;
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
        let may_be_pm = (1..12).contains(&hour) && !is_early && !digits.starts_with('0');
        let clock = Clock { hour, minute, may_be_pm };
        // After midnight, "today at 11 at night" is still the night that is running.
        let window =
            match says(&["today", "오늘", "this afternoon", "this evening"]) && !says(&["밤"]) {
                true => Self::HourOf(Day::Ago(0), clock),
                false => Self::Hour { clock, is_yesterday },
            };
        Some((window, found.get_match().range()))
    }
}
