//! A house that its heating does not keep warm, and water that condenses on the crop.

use smartfarm_language::say;
use smartfarm_schemas::advice::{Advisory, Cause, Severity};
use smartfarm_schemas::time::{HOUR, MINUTE};
use smartfarm_sensors::series::{
    AIR_SETPOINT, HEATING_SETPOINT, ProbeSamples, Sample, beside, dew_point, of_metric, run_start,
    setpoints_of,
};

use super::Look;
use super::signs::{Guards, Sign, guard};
use crate::guards::{CONDENSATION, HEATING};

const AIR: &str = "air_temperature";
const HUMIDITY: &str = "relative_humidity";
/// In °C: how far below its setpoint a house is too cold, and how near it has recovered.
const SHORTFALL: (f64, f64) = (3.0, 1.5);
/// Longer than a house takes to follow its setpoint's step in the morning.
const SHORT_FOR: i64 = 45 * MINUTE;
/// In °C above the dew point: where a leaf is about to be wet, and where any surface is drying.
const DEW_MARGINS: (f64, f64) = (0.5, 1.5);
const WET_FOR: i64 = 15 * MINUTE;
/// The time constant with which a fruit follows the air.
const FRUIT_LAG: f64 = HOUR as f64;

/// The lowest, if there are several. It holds until it is sent again.
fn heating_setpoint(setpoints: &[&ProbeSamples], time: i64) -> Option<f64> {
    let own = setpoints.iter();
    own.filter_map(|(_, own)| Some(own[..own.partition_point(|(set, _)| *set <= time)].last()?.1))
        .reduce(f64::min)
        .filter(|celsius| *celsius <= 35.0)
}

/// The last hours, which are all that these watches need.
fn lately(samples: &[Sample]) -> &[Sample] {
    let end = samples.last().map_or(0, |(time, _)| *time);
    &samples[samples.partition_point(|(time, _)| *time < end - 8 * HOUR)..]
}

fn lagging(air: &[Sample]) -> Vec<Sample> {
    let follow = |fruit: &mut Sample, &(time, celsius): &Sample| {
        let kept = (-((time - fruit.0) as f64) / FRUIT_LAG).exp();
        *fruit = (time, celsius + (fruit.1 - celsius) * kept);
        Some(*fruit)
    };
    air.first().into_iter().flat_map(|first| air.iter().scan(*first, follow)).collect()
}

impl Look<'_> {
    pub(super) fn of_heating(
        &self,
        guards: &Guards,
        sound: &[ProbeSamples],
    ) -> Option<(String, Vec<Advisory>)> {
        let (named, key) = (guard(guards, HEATING)?, format!("guard:{HEATING}"));
        let setpoints =
            setpoints_of(HEATING_SETPOINT, of_metric(sound, AIR_SETPOINT).collect(), |own| &own.0);
        let sign = self.sign_of_each(of_metric(sound, AIR).map(|(_, own)| lately(own)), |air| {
            let (time, value) = air[air.len() - 1];
            let Some(setpoint) = heating_setpoint(&setpoints, time) else { return Sign::Unseen };
            if setpoint - value <= SHORTFALL.1 {
                return Sign::Good;
            }
            let short =
                |(time, own): &Sample| Some((*time, heating_setpoint(&setpoints, *time)? - own));
            let since =
                run_start(&Vec::from_iter(air.iter().filter_map(short)), |own| own > SHORTFALL.0);
            let Some(since) = since.filter(|since| time - since >= SHORT_FOR) else {
                return Sign::Unchanged;
            };
            let advisory =
                Advisory { limit: Some(setpoint), ..self.raised_by(&key, &named, AIR, since) };
            Sign::Bad(Box::new(self.worded(advisory, Cause::Cold, |words| {
                let [value, setpoint] = [value, setpoint].map(|own| words.value(AIR, own));
                let (subject, length) = (self.subject(words, AIR), words.length(time - since));
                say!(words, "under-setpoint", subject, value, setpoint, length)
            })))
        });
        Some(self.follow(key, sign, HOUR, |words, _| {
            say!(words, "at-setpoint", place = self.place(words))
        }))
    }

    /// By a leaf's thermometer where there is one. Otherwise a fruit's temperature is estimated, and it is only a notice.
    pub(super) fn of_condensation(
        &self,
        guards: &Guards,
        sound: &[ProbeSamples],
    ) -> Option<(String, Vec<Advisory>)> {
        let (named, key) = (guard(guards, CONDENSATION)?, format!("guard:{CONDENSATION}"));
        let of_probe = |(probe, humidities): &ProbeSamples| {
            let (air, leaf) = (beside(sound, probe, AIR), beside(sound, probe, "leaf_temperature"));
            let is_measured = leaf.at(humidities[humidities.len() - 1].0).is_some();
            let (mut temperatures, mut dew_points) = (Vec::new(), Vec::new());
            for &(time, humidity) in lately(humidities) {
                temperatures.extend(air.at(time).map(|celsius| (time, celsius)));
                dew_points.extend(air.at(time).map(|celsius| dew_point(celsius, humidity)));
            }
            let above_dew = |((time, fruit), dew): (Sample, &f64)| {
                Some((time, if is_measured { leaf.at(time)? } else { fruit } - dew))
            };
            let margins = Vec::from_iter(
                lagging(&temperatures).into_iter().zip(&dew_points).filter_map(above_dew),
            );
            self.sign_of(&margins, || {
                let ((time, margin), dew) =
                    (margins[margins.len() - 1], dew_points[dew_points.len() - 1]);
                let wet_at = if is_measured { DEW_MARGINS.0 } else { 1e-6 };
                let since = run_start(&margins, |own| own <= wet_at)
                    .filter(|since| time - since >= WET_FOR);
                let Some(since) = since else {
                    return if margin >= DEW_MARGINS.1 { Sign::Good } else { Sign::Unchanged };
                };
                let severity = Some(if is_measured { Severity::Warning } else { Severity::Notice });
                let advisory =
                    Advisory { severity, ..self.raised_by(&key, &named, HUMIDITY, since) };
                Sign::Bad(Box::new(self.worded(advisory, Cause::Damp, |words| {
                    let [surface, dew] = [dew + margin, dew].map(|own| words.value(AIR, own));
                    let place = self.place(words);
                    match is_measured {
                        true => say!(words, "dew-on-leaves", place, surface, dew),
                        false => say!(words, "dew-on-fruit", place, surface, dew),
                    }
                })))
            })
        };
        let sign = Sign::worst(of_metric(sound, HUMIDITY).map(of_probe));
        Some(self.follow(key, sign, 12 * HOUR, |words, _| {
            say!(words, "dew-over", place = self.place(words))
        }))
    }
}
