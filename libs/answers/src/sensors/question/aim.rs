//! What a question wants done with the readings.

use smartfarm_schemas::log::Period;
use smartfarm_schemas::query::{Grouping, SUMS};

use super::cues::CUES;
use super::{Aim, SensorQuestion};
use crate::sensors::{Window, blank, take};

/// As "the daytime mean minus the night mean" does.
fn sets_day_against_night(text: &str) -> bool {
    let are_nights =
        Vec::from_iter(CUES.period.captures_iter(text).map(|own| own.name("night").is_some()));
    are_nights.contains(&true)
        && are_nights.contains(&false)
        && (CUES.compare.is_match(text) || CUES.less.is_match(text))
}

impl SensorQuestion {
    /// `text` is the question with its metrics and values, and `rest` without. Blanks out of `rest` what it uses.
    pub(super) fn take_aim(
        &mut self,
        text: &str,
        rest: &mut String,
        values: Vec<(&'static str, f64)>,
        asks_which: bool,
    ) -> Option<()> {
        let value = |of| values.iter().find(|(metric, _)| *metric == of).map(|(_, value)| *value);
        let is_derived = |metric: &&str| ["vpd", "dew_point"].contains(metric);
        let derived = value("air_temperature").zip(value("relative_humidity"));
        self.aim = match derived.filter(|_| self.metrics.iter().any(is_derived)) {
            Some((celsius, humidity)) => {
                self.metrics.retain(is_derived);
                Aim::Derived { celsius, humidity }
            }
            None => self.aim_of(text, rest, values, asks_which)?,
        };
        if self.aim.wants_figures() {
            self.take_shape(text, rest, asks_which);
            let is_of_hours = matches!(self.aim, Aim::TimeBeyond { .. } | Aim::TimeInRange { .. });
            let is_measured = !self.metrics.iter().any(|own| own.ends_with("setpoint"));
            let lost =
                [(&CUES.occasions, is_of_hours), (&CUES.setting, is_measured), (&CUES.drain, true)];
            for (cue, is_lost) in lost {
                self.unread
                    .extend(cue.find(text).filter(|_| is_lost).map(|own| own.as_str().into()));
            }
        }
        for cue in
            [&CUES.check, &CUES.how_long, &CUES.highest, &CUES.lowest, &CUES.mean, &CUES.warmth]
        {
            take(rest, cue);
        }
        Some(())
    }

    fn aim_of(
        &mut self,
        text: &str,
        rest: &mut String,
        values: Vec<(&'static str, f64)>,
        asks_which: bool,
    ) -> Option<Aim> {
        let cues = [
            &CUES.check,
            &CUES.how_long,
            &CUES.highest,
            &CUES.lowest,
            &CUES.mean,
            &CUES.above,
            &CUES.below,
            &CUES.sum,
        ];
        let [check, how_long, highest, lowest, mean, is_above, is_below, sum] =
            cues.map(|cue| cue.is_match(text.trim_end()));
        let is_past = self.windows.iter().any(|own| {
            !matches!(own, Window::Now | Window::Hour { .. } | Window::HourOf(..) | Window::Ago(_))
        });
        let says = |all: &[&str]| all.iter().any(|words| text.contains(words));
        let asks_how =
            !self.zones.is_empty() && says(&["how is", "how's", "hows", "어때", "어떤가", "어떻"]);
        let adds_up = !self.metrics.is_empty()
            && self.metrics.iter().all(|metric| SUMS.iter().any(|(own, _)| own == metric));
        let is_daily = adds_up && self.metrics != ["solar_radiation"];
        Some(match values[..] {
            [(_, limit)] if (is_above || is_below) && (how_long || (is_past && !check)) => {
                self.is_inclusive = CUES.inclusive.is_match(text);
                take(rest, &CUES.inclusive);
                self.unread.extend(CUES.negated.find(text).map(|own| own.as_str().to_owned()));
                Aim::TimeBeyond { limit, is_above: !is_below }
            }
            [(first, a), (second, b)] if how_long && first == second => {
                let word = CUES
                    .out_of_range
                    .captures(text)
                    .and_then(|own| own.iter().skip(1).flatten().next());
                word.iter().for_each(|own| blank(rest, own.range()));
                self.unread.extend(CUES.negated.find(text).map(|own| own.as_str().to_owned()));
                let is_outside = word.is_some()
                    || (is_above
                        && is_below
                        && !CUES.inclusive.is_match(text)
                        && (text.contains(" or ") || text.contains('나')));
                Aim::TimeInRange { min: a.min(b), max: a.max(b), is_within: !is_outside }
            }
            [] if check || (self.metrics.is_empty() && asks_how) => Aim::Check,
            // "It is below zero outside" tells why it is asked.
            [_] if check && CUES.outside.is_match(text) && self.is_placed() => {
                self.metrics.retain(|metric| *metric != "air_temperature" || text.contains("온도"));
                Aim::Check
            }
            _ if check => Aim::CheckValues(values),
            [] if take(rest, &CUES.daily_range).is_some() => Aim::DailyRange,
            [] if take(rest, &CUES.day_night).is_some() => {
                // "Day and night temperatures" are two figures.
                let is_difference = CUES.difference.is_match(text) || CUES.compare.is_match(text);
                let both = CUES.day_night.find(text).filter(|_| !is_difference);
                self.unread.extend(both.map(|own| own.as_str().to_owned()));
                Aim::DayNightDifference
            }
            [] if sets_day_against_night(text) && !(highest || lowest) => {
                take(rest, &CUES.period);
                take(rest, &CUES.less);
                Aim::DayNightDifference
            }
            [] if adds_up && !mean && !(highest || lowest) && (sum || is_daily && is_past) => {
                Aim::Sum
            }
            [] if adds_up && asks_which && !mean => Aim::Sum,
            [] if mean && asks_which => Aim::Mean,
            [] if highest && lowest && (mean || !says(&["차이", "differ"])) => Aim::Figures,
            [] if mean && (highest || lowest) => {
                // "The mean of the daily highs" is neither of the two.
                let cues = [&CUES.mean, &CUES.highest, &CUES.lowest];
                let mut named =
                    Vec::from_iter(cues.iter().filter_map(|cue| cue.find(text.trim_end())));
                named.sort_by_key(|own| own.start());
                let between = text.get(named[0].end()..named[named.len() - 1].start());
                if !between.is_some_and(|own| CUES.joint.is_match(own)) {
                    self.unread
                        .push(Vec::from_iter(named.iter().map(|own| own.as_str())).join(" "));
                }
                Aim::Figures
            }
            [] if highest && lowest => Aim::DailyRange,
            [] if mean => Aim::Mean,
            [] if lowest => Aim::Lowest,
            [] if highest => Aim::Highest,
            [] if says(&["how far"]) && says(&[" rise", " climb", " up"]) => Aim::Highest,
            [] if says(&["how far"]) => Aim::Lowest,
            [] if is_past && says(&["how hot", "how warm"]) && !CUES.compare.is_match(text) => {
                Aim::Highest
            }
            [] if is_past && says(&["how cold", "how cool"]) && !CUES.compare.is_match(text) => {
                Aim::Lowest
            }
            [] => Aim::Figures,
            _ => return None,
        })
    }

    /// Its grouping, and what it compares.
    fn take_shape(&mut self, text: &str, rest: &mut String, asks_which: bool) {
        let groupings = CUES.groupings.iter().zip([Grouping::Day, Grouping::Week, Grouping::Month]);
        if rest.contains("each night")
            || rest.contains("night by night")
            || rest.contains("every night")
        {
            self.period = Some(Period::Night);
        }
        // "By day" may be for each day, or in the daytime.
        if rest.contains("by day")
            && !["day by day", "table", "list", "break"].iter().any(|word| text.contains(word))
        {
            self.unread.push("by day".into());
        }
        self.group_by =
            groupings.filter(|(cue, _)| take(rest, cue).is_some()).map(|(_, by)| by).last();
        let is_of_limit = matches!(
            self.aim,
            Aim::TimeBeyond { .. }
                | Aim::TimeInRange { .. }
                | Aim::DayNightDifference
                | Aim::DailyRange
        );
        let says_so = take(rest, &CUES.compare).is_some();
        if matches!(self.aim, Aim::Sum | Aim::TimeBeyond { .. } | Aim::TimeInRange { .. })
            || self.metrics.contains(&"growing_degree_days")
        {
            take(rest, &CUES.sum);
        }
        if asks_which {
            take(rest, &CUES.which_zone);
        }
        if let ([only], true) = (
            &self.windows[..],
            says_so
                && !is_of_limit
                && self.zones.len() < 2
                && !self.is_of_all
                && self.metrics.len() < 2,
        ) {
            self.windows.splice(..0, only.present());
        }
        self.compares = asks_which
            || self.windows.len() > 1
            || self.zones.len() > 1
            || (says_so && !is_of_limit);
        // Two times with nothing between them are one that was not understood.
        let are_alike = self.windows.iter().all(|own| own.is_calendar_span());
        if self.windows.len() > 1 && !says_so && !CUES.joint.is_match(text) && !are_alike {
            self.windows.truncate(1);
            self.unread.push("…".into());
        }
    }
}
