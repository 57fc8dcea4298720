//! When a recipient gets the morning brief and the weekly report.

use jiff::ToSpan;
use jiff::civil::time;
use jiff::tz::TimeZone;
use smartfarm_schemas::recipients::{Post, RecipientRecord};
use smartfarm_schemas::time::{DAY, HOUR, Time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Digest {
    Brief,
    Report,
}

impl Digest {
    pub const ALL: [Self; 2] = [Self::Brief, Self::Report];

    /// When it was to be sent, if it has not been and is still of use.
    pub fn due(self, record: &RecipientRecord, clock: &TimeZone, now: Time) -> Option<Time> {
        let (wishes, post) = (&record.recipient.wishes, &record.post);
        let (at, weekday, sent, of_use) = match self {
            Self::Brief => (wishes.brief_at?.0, None, post.briefed, 8 * HOUR),
            Self::Report => {
                let at = wishes.brief_at.map_or(time(7, 0, 0, 0), |own| own.0);
                (at, Some(wishes.report_on?), post.reported, 2 * DAY)
            }
        };
        let dates = (0..3).map(|back| now.local(clock).date().saturating_sub(back.days()));
        let dates = dates.filter(|date| weekday.is_none_or(|own| own.is_day_of(*date)));
        let mut times = dates.filter_map(|date| {
            Some(Time(clock.to_timestamp(date.to_datetime(at)).ok()?.as_millisecond()))
        });
        times.find(|time| *time > sent && (0..of_use).contains(&(now.0 - time.0)))
    }

    pub fn note_sent(self, post: &mut Post, now: Time) {
        *match self {
            Self::Brief => &mut post.briefed,
            Self::Report => &mut post.reported,
        } = now;
    }
}
