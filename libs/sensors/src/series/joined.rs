//! What other probes said at the time of a sample.

use smartfarm_schemas::zones::Probe;

use crate::series::{Sample, lifetime};

pub type ProbeSamples = (Probe, Vec<Sample>);

pub fn of_metric<'a>(
    all: &'a [ProbeSamples],
    metric: &'a str,
) -> impl Iterator<Item = &'a ProbeSamples> {
    all.iter().filter(move |(probe, samples)| probe.metric == metric && !samples.is_empty())
}

/// Some probes' values, each of which holds until the next or until it is stale.
pub struct Held<'a>(Vec<(&'a [Sample], i64)>);

impl Held<'_> {
    /// From the first probe that has a fresh one.
    pub fn at(&self, time: i64) -> Option<f64> {
        self.0.iter().find_map(|(samples, lifetime)| {
            let (own, value) =
                samples[..samples.partition_point(|(own, _)| *own <= time)].last()?;
            (time - own <= *lifetime).then_some(*value)
        })
    }
}

/// The probes of a metric, those on the same device first.
pub fn beside<'a>(all: &'a [ProbeSamples], probe: &Probe, metric: &'a str) -> Held<'a> {
    let mut others = Vec::from_iter(of_metric(all, metric));
    others.sort_by_key(|(other, _)| other.device != probe.device);
    Held(others.into_iter().map(|(_, samples)| (&samples[..], lifetime(samples))).collect())
}
