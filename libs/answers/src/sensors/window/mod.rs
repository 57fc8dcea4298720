//! The stretch of time that a question names.

mod dates;
mod naming;
#[cfg(test)]
mod tests;

use std::ops::Range;

use dates::{Day, Days};
use jiff::ToSpan;
use jiff::civil::Date;
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};
use smartfarm_schemas::zones::Zone;
use smartfarm_sensors::series::Daylight;

/// With no word for it, a later hour than this is taken to be before noon.
const LAST_LIKELY_PM: i8 = 6;

#[derive(Clone, Debug, PartialEq)]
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
    Since(Box<Window>),
    /// From the planting to that one's end. Only degree days are known to start there.
    Until(Box<Window>),
    /// From the start of one to the end of the other.
    Between(Box<[Window; 2]>),
    Days(Days),
    /// As "December last year" is.
    Within(Days, Box<Window>),
    HourOf(Day, Clock),
    PartOf(Day, Part),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// From midnight to sunrise.
    Dawn,
    Morning,
    Afternoon,
    Evening,
    /// The one that begins on that day.
    Night,
}

/// A time of day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    hour: i8,
    minute: i8,
    /// No word says that it is before noon.
    may_be_pm: bool,
}

impl Clock {
    fn after_noon(self) -> Self {
        Self { hour: self.hour + if self.may_be_pm { 12 } else { 0 }, may_be_pm: false, ..self }
    }
}

impl Window {
    /// It is no whole number of days, so a date does not say what it is.
    pub(crate) fn is_of_hours(&self) -> bool {
        use Window::*;
        match self {
            Past(length) => *length < DAY,
            Since(own) | Until(own) => own.is_of_hours(),
            Between(ends) => ends.iter().any(Self::is_of_hours),
            _ => matches!(
                self,
                LastNight | Tonight | ThisMorning | Hour { .. } | Ago(_) | HourOf(..) | PartOf(..)
            ),
        }
    }

    pub(crate) fn is_one_night(&self) -> bool {
        matches!(self, Self::LastNight | Self::Tonight | Self::PartOf(_, Part::Night))
    }

    /// For a metric with one value a day, of which three days would otherwise hold four.
    pub(crate) fn in_whole_days(&self) -> Self {
        let Self::Past(length) = self else { return self.clone() };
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
    pub fn present(&self) -> Option<Self> {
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

    /// The other meaning of "at 3 o'clock".
    pub(crate) fn after_noon(&self) -> Self {
        let mut late = self.clone();
        if let Self::Hour { clock, .. } | Self::HourOf(_, clock) = &mut late {
            *clock = clock.after_noon();
        }
        late
    }

    /// Nights run from sunset to sunrise, and weeks from Monday. It never ends after `now`,
    /// and is empty for a date that no calendar has or a planting that is not known.
    pub fn range(&self, now: Time, settings: &Zone) -> Range<i64> {
        let (daylight, planted) = (Daylight::of(settings), settings.planted_on());
        let zone = &daylight.clock;
        let today = now.local(zone).date();
        let at = |date: Date, hour: i8| {
            zone.to_timestamp(date.at(hour, 0, 0, 0)).map_or(now.0, |time| time.as_millisecond())
        };
        let at_clock = |date, clock: Clock| at(date, clock.hour) + i64::from(clock.minute) * MINUTE;
        let at_likely = |date, clock: Clock| {
            let late = at_clock(date, clock.after_noon());
            if clock.hour <= LAST_LIKELY_PM && late <= now.0 { late } else { at_clock(date, clock) }
        };
        let before = |date: Date, days: i64| date.saturating_sub(days.days());
        let monday = before(today, today.weekday().to_monday_zero_offset().into());
        let (month, year) = (today.first_of_month(), today.first_of_year());
        let never = (now.0, now.0);
        let night_from = |date| {
            let next = before(date, -1);
            let night = daylight.nights(at(date, 12)..at(next, 12)).pop();
            // Under the midnight sun, people still mean the small hours.
            night.map_or((at(next, 0), at(next, 6)), |night| (night.start, night.end))
        };
        let whole = |(first, last): (Date, Date)| (at(first, 0), at(before(last, -1), 0));
        let (start, end) = match *self {
            Self::Now => (now.0, i64::MAX),
            Self::Past(length) => (now.0 - length, i64::MAX),
            Self::Since(ref first) => (first.range(now, settings).start, i64::MAX),
            Self::Until(ref last) => {
                planted.map_or(never, |date| (at(date, 0), last.range(now, settings).end))
            }
            Self::Between(ref ends) => {
                let [first, last] = ends.each_ref().map(|own| own.range(now, settings));
                let is_instant = matches!(ends[1], Self::Hour { .. } | Self::HourOf(..));
                (first.start, if is_instant { last.start } else { last.end })
            }
            Self::Within(days, ref outer) => {
                let outer = outer.range(now, settings);
                let found = days.on(Time(outer.end - 1).local(zone).date()).map(whole);
                found.filter(|(start, _)| outer.contains(start)).unwrap_or(never)
            }
            Self::Ago(age) => (now.0 - age - 15 * MINUTE, now.0 - age + 15 * MINUTE),
            Self::LastNight => night_from(before(today, 1)),
            Self::PartOf(day, part) => day.on(today).map_or(never, |date| match part {
                Part::Dawn => (at(date, 0), night_from(before(date, 1)).1),
                Part::Morning => (at(date, 0), at(date, 12)),
                Part::Afternoon => (at(date, 12), at(date, 18)),
                Part::Evening => (at(date, 18), at(before(date, -1), 0)),
                Part::Night => night_from(date),
            }),
            Self::Tonight => {
                let night = daylight.nights(now.0 - DAY..now.0 + 1).pop();
                night.filter(|own| own.end > now.0).map_or(never, |own| (own.start, own.end))
            }
            Self::ThisMorning => (at(today, 0), at(today, 12)),
            Self::Today => (at(today, 0), i64::MAX),
            Self::Yesterday => (at(before(today, 1), 0), at(today, 0)),
            Self::DayBeforeYesterday => (at(before(today, 2), 0), at(before(today, 1), 0)),
            Self::Hour { clock, is_yesterday } => {
                let days_ago = is_yesterday || at_clock(today, clock) > now.0;
                let start = at_likely(before(today, days_ago.into()), clock);
                (start, start + HOUR)
            }
            Self::ThisWeek => (at(monday, 0), i64::MAX),
            Self::LastWeek => (at(before(monday, 7), 0), at(monday, 0)),
            Self::WeekBeforeLast => (at(before(monday, 14), 0), at(before(monday, 7), 0)),
            Self::SincePlanting => planted.map_or(never, |date| (at(date, 0), i64::MAX)),
            Self::Days(days) => days.on(today).map_or(never, whole),
            Self::HourOf(day, clock) => {
                let start = day.on(today).map(|date| at_likely(date, clock));
                start.map_or(never, |start| (start, start + HOUR))
            }
            Self::ThisMonth => (at(month, 0), i64::MAX),
            Self::LastMonth => (at(before(month, 1).first_of_month(), 0), at(month, 0)),
            Self::ThisYear => (at(year, 0), i64::MAX),
            Self::LastYear => (at(before(year, 1).first_of_year(), 0), at(year, 0)),
        };
        start..end.min(now.0 + 1).max(start)
    }
}
