//! From the conditions that the manuals state, along the graph, to each one's trouble and remedy.

use std::collections::{BTreeMap, BTreeSet};

use smartfarm_language::{Glossary, is_trouble};
use smartfarm_ranking::{Edge, StatedCondition, StoredPassage};
use smartfarm_schemas::api::Source;
use smartfarm_schemas::ids::PassageId;
use smartfarm_schemas::log::{EntityKind, Meaning, Metric, Predicate};
use smartfarm_schemas::lookup::{Band, BandList};
use smartfarm_schemas::zones::Zone;

use crate::Disease;
use crate::guidance::{Guidance, Remedy, Setting, reconcile};

/// What a grower can do about the climate. A spray is no answer to a reading.
const REMEDIES: [(Metric, bool, &[&str]); 4] = [
    (Metric::RelativeHumidity, true, &["ventilation", "dehumidification", "heating"]),
    (Metric::RelativeHumidity, false, &["fogging"]),
    (Metric::AirTemperature, true, &["ventilation", "shading", "cooling", "fogging"]),
    (Metric::AirTemperature, false, &["heating", "heat retention"]),
];

const DAMP_AIR: (Metric, bool) = (Metric::RelativeHumidity, true);

pub fn setting_of(zone: &Zone, glossary: &Glossary) -> Setting {
    let stage = |name: &str| {
        let name = name.replace('_', " ");
        let mut named = glossary.find_entities(&name).into_iter().map(|found| found.entity);
        let known = named.find(|entity| entity.kind == EntityKind::Stage);
        Some(known.or_else(|| glossary.entity_named(&name))?.id)
    };
    Setting {
        crop: zone.crop.as_deref().and_then(|name| glossary.crop_id(name)),
        stage: zone.stage.as_deref().and_then(stage),
    }
}

/// The graph's name for being beyond a condition's limit.
fn cause_of(one: &Guidance) -> Option<&'static str> {
    match (one.metric, one.meaning != Meaning::Optimal, one.min.is_some()) {
        (Metric::RelativeHumidity, true, true) => Some("high humidity"),
        (Metric::AirTemperature, true, true) if one.max.is_none() => Some("high temperature"),
        (Metric::AirTemperature, true, false) => Some("low temperature"),
        _ => None,
    }
}

fn is_remedy(edge: &&Edge) -> bool {
    edge.predicate == Predicate::TreatedBy
        && REMEDIES.iter().any(|(_, _, names)| names.contains(&edge.object.as_str()))
}

fn source_of(id: PassageId, passages: &[StoredPassage]) -> Option<Source> {
    passages.iter().find(|passage| passage.id == id).map(|passage| passage.source.clone())
}

/// What the manuals say for one setting.
#[derive(Default)]
pub struct Advice {
    pub guidance: Vec<Guidance>,
    pub remedies: BTreeMap<Disease, Remedy>,
}

/// What the graph holds for one setting.
pub struct Stated {
    conditions: Vec<StatedCondition>,
    /// Those at its `ends`.
    pub edges: Vec<Edge>,
}

impl Stated {
    pub fn of(setting: &Setting, mut conditions: Vec<StatedCondition>) -> Self {
        conditions.retain(|one| setting.is_for(one.crop.as_deref(), one.stage.as_deref()));
        Self { conditions, edges: vec![] }
    }

    /// The entities whose edges may tell a trouble or a remedy.
    pub fn ends(&self) -> Vec<&str> {
        let mut ends: BTreeSet<&str> = self
            .conditions
            .iter()
            .filter_map(|one| one.trouble.as_deref())
            .chain(["high humidity", "high temperature", "low temperature"])
            .collect();
        ends.extend(Disease::ALL.map(Disease::id));
        ends.extend(REMEDIES.iter().flat_map(|(_, _, names)| names.iter()));
        Vec::from_iter(ends)
    }

    /// The passages that `guidance` needs.
    pub fn evidence(&self) -> Vec<PassageId> {
        let remedies = self.edges.iter().filter(is_remedy).map(|edge| edge.evidence);
        let ids: BTreeSet<_> =
            self.conditions.iter().map(|one| one.evidence).chain(remedies).collect();
        Vec::from_iter(ids)
    }

    fn remedy(
        &self,
        trouble: &str,
        wrong: (Metric, bool),
        passages: &[StoredPassage],
    ) -> Option<Remedy> {
        let (.., names) =
            REMEDIES.iter().find(|(metric, is_above, _)| (*metric, *is_above) == wrong)?;
        names.iter().find_map(|name| {
            let mut edges = self.edges.iter().filter(is_remedy);
            let edge = edges.find(|edge| edge.object == *name && edge.subject == trouble)?;
            Some(Remedy { name: edge.object.clone(), source: source_of(edge.evidence, passages)? })
        })
    }

    pub fn advice(&self, passages: &[StoredPassage], glossary: &Glossary) -> Advice {
        let remedy = |own: Disease| Some((own, self.remedy(own.id(), DAMP_AIR, passages)?));
        let remedies = Disease::ALL.into_iter().filter_map(remedy).collect();
        Advice { guidance: self.guidance(passages, glossary), remedies }
    }

    fn guidance(&self, passages: &[StoredPassage], glossary: &Glossary) -> Vec<Guidance> {
        let guidance = self.conditions.iter().filter_map(|one| {
            let mut guidance = Guidance {
                metric: one.metric,
                min: one.min,
                max: one.max,
                crop: one.crop.clone(),
                stage: one.stage.clone(),
                period: one.period,
                meaning: one.meaning,
                quote: one.quote.clone(),
                source: source_of(one.evidence, passages)?,
                trouble: one.trouble.clone(),
                remedy: None,
            };
            let caused = self.edges.iter().filter(|edge| {
                edge.predicate == Predicate::Causes
                    && Some(edge.subject.as_str()) == cause_of(&guidance)
            });
            // Only what the condition's own passage says follows from it.
            let caused = caused.filter(|edge| {
                edge.evidence == one.evidence
                    && glossary.entity_named(&edge.object).is_some_and(|entity| is_trouble(&entity))
            });
            guidance.trouble =
                guidance.trouble.clone().or(caused.map(|edge| edge.object.clone()).next());
            // What is done against a disease is done against damp air, whichever condition names it.
            let wrong = match one.meaning {
                Meaning::Optimal => None,
                Meaning::Harmful => Some((one.metric, one.min.is_some())),
                Meaning::FavoursDisease if one.metric == Metric::AirTemperature => Some(DAMP_AIR),
                Meaning::FavoursDisease => Some((one.metric, one.min.is_some())),
            };
            guidance.remedy = (guidance.trouble.as_deref().zip(wrong))
                .and_then(|(trouble, wrong)| self.remedy(trouble, wrong, passages));
            Some(guidance)
        });
        let mut all: Vec<Guidance> = guidance.collect();
        // A manual gives its general figures first, and its special cases later.
        all.sort_by_key(|one| (one.source.document.clone(), one.source.passage));
        reconcile(&mut all);
        all
    }
}

/// What a chart shades.
pub fn bands(mut all: Vec<Guidance>) -> BandList {
    // A pathogen's temperature matters only in damp air, which a band cannot show.
    all.retain(|one| {
        one.meaning != Meaning::FavoursDisease || one.metric == Metric::RelativeHumidity
    });
    let is_range = |one: &Guidance| one.min.is_some() && one.max.is_some();
    all.sort_by_key(|one| (one.period.is_none(), one.stage.is_none(), !is_range(one)));
    let band = |one: Guidance| {
        let Guidance { metric, min, max, period, meaning, quote, source, .. } = one;
        Band { metric, min, max, period, meaning, quote, source }
    };
    BandList { bands: all.into_iter().map(band).collect() }
}
