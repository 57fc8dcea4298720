//! What code can prove is no answer, however well its words fit.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{Glossary, Treatment, Unit, is_hangul, is_trouble, pattern, prescribes};
use smartfarm_ranking::Candidate;
use smartfarm_schemas::api::Source;
use smartfarm_schemas::log::EntityKind;

use super::{Asked, spans_of};
use crate::quotes::{headed, overlaps_any, statements};

/// Things that are measured alike, and so are easily taken for each other. Each holds the glossary's ids for one.
const LOOK_ALIKES: [&[&[&str]]; 4] = [
    &[
        &["air temperature", "night temperature", "day temperature"],
        &["soil temperature"],
        &["water temperature"],
        &["leaf temperature"],
    ],
    &[&["night temperature"], &["day temperature"]],
    &[&["ph"], &["electrical conductivity"]],
    &[&["humidity"], &["soil moisture"]],
];

#[derive(Clone, Copy)]
pub enum Veto {
    OtherTreatment,
    NoTreatment,
    OtherMeasure,
    NoName,
}

impl Veto {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::OtherTreatment => "it is for another crop, pest or product",
            Self::NoTreatment => "it names no treatment, and the passage does",
            Self::OtherMeasure => "it is about another measure",
            Self::NoName => "it gives a symptom, and not of what",
        }
    }
}

/// For the units of one passage.
pub struct Vetoes<'a> {
    source: &'a Source,
    asked: Vec<&'a str>,
    wants_name: bool,
    barred: Vec<Range<usize>>,
    /// The sentences that give what is asked for, if a chemical or a dose is.
    prescriptions: Vec<Range<usize>>,
}

impl<'a> Vetoes<'a> {
    pub fn of(Asked { sought, treatment, .. }: Asked<'a>, candidate: &'a Candidate) -> Self {
        let source = &candidate.passage.source;
        let (mut prescriptions, barred): (Vec<_>, _) =
            statements(source).into_iter().partition(|span| treatment.allows(source, span.clone()));
        prescriptions
            .retain(|span| treatment.wants_prescription && prescribes(source, span.clone()));
        let asked = sought.question.names.iter().map(|name| name.id.as_str()).collect();
        let wants_name = sought.question.wanted.is_some_and(|wanted| wanted.is_diagnosis);
        Self { source, asked, wants_name, barred, prescriptions }
    }

    /// What leads in need not be about the pest, as long as it gives no dose for another.
    pub fn allow_all(&self, spans: &[Range<usize>]) -> bool {
        let Some((body, leads)) = spans.split_last() else { return true };
        !overlaps_any(body, &self.barred) && !leads.iter().any(|lead| self.has_other_dose(lead))
    }

    pub fn has_other_dose(&self, span: &Range<usize>) -> bool {
        let mut barred =
            self.barred.iter().filter(|own| own.start < span.end && span.start < own.end);
        barred.any(|own| prescribes(self.source, own.clone()))
    }

    /// It gives a chemical or a dose for the very crop and pest that one is asked for.
    pub fn is_prescription_asked_for(&self, unit: &Unit) -> bool {
        overlaps_any(&unit.body, &self.prescriptions)
    }

    pub fn against(&self, unit: &Unit) -> Option<Veto> {
        if !self.allow_all(&spans_of(unit)) {
            Some(Veto::OtherTreatment)
        } else if !self.prescriptions.is_empty() && !self.is_prescription_asked_for(unit) {
            Some(Veto::NoTreatment)
        } else {
            let lead = unit.lead.clone().map_or("", |lead| &self.source.text[lead]);
            let heading = self.source.headings.last().map_or("", String::as_str);
            let text = format!("{heading}\n{lead}\n{}", &self.source.text[unit.body.clone()]);
            let is_nameless = || {
                text.to_lowercase().contains("symptoms")
                    && !names_a_cause(&headed(self.source, spans_of(unit)))
            };
            let nameless = (self.wants_name && is_nameless()).then_some(Veto::NoName);
            nameless.or(is_other_measure(&self.asked, &text).then_some(Veto::OtherMeasure))
        }
    }
}

pub fn may_quote(treatment: &Treatment<'_>, source: &Source, spans: &[Range<usize>]) -> bool {
    let mut quoted = statements(source).into_iter().filter(|span| overlaps_any(span, spans));
    quoted.all(|span| treatment.allows(source, span))
}

/// Whether it is asked how often, and an English text names no span of time.
pub fn lacks_interval(question: &str, text: &str) -> bool {
    static INTERVAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(da(y|il)|week|month|year|annual|hour|minute|season|once|twice|time|regular|frequent|often|interval|whenever|after|morning|evening|night)",
        )
    });
    question.to_lowercase().contains("how often")
        && !text.contains(is_hangul)
        && !INTERVAL.is_match(text)
}

fn names_a_cause(text: &str) -> bool {
    let found = Glossary::built_in().find_entities(text);
    found.iter().any(|found| is_trouble(&found.entity) || found.entity.kind == EntityKind::Nutrient)
}

/// Whether the question names one of some look-alikes, and the text only others.
fn is_other_measure(asked: &[&str], text: &str) -> bool {
    let is_asked = |ids: &[&str]| ids.iter().any(|id| asked.contains(id));
    let mut groups =
        LOOK_ALIKES.iter().filter(|group| group.iter().any(|ids| is_asked(ids))).peekable();
    let found = groups.peek().map(|_| Glossary::built_in().find_entities(text)).unwrap_or_default();
    let is_written =
        |ids: &[&str]| found.iter().any(|found| ids.contains(&found.entity.id.as_str()));
    groups.any(|group| {
        let mut written = group.iter().filter(|ids| is_written(ids)).peekable();
        written.peek().is_some() && !written.any(|ids| is_asked(ids))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn soil_is_not_air_and_ph_is_not_ec() {
        for (asked, text, is_other) in [
            ("air temperature", "Hold the soil temperature at 18 °C.", true),
            ("night temperature", "지온은 18℃로 한다.", true),
            ("water temperature", "The air temperature should be 24 °C.", true),
            ("electrical conductivity", "Keep the pH at 5.8.", true),
            ("electrical conductivity", "Keep the pH at 5.8 and the EC at 2.", false),
            ("night temperature", "Keep 16 °C after dark.", false),
            ("tomato", "Keep the pH at 5.8.", false),
        ] {
            assert_eq!(is_other_measure(&[asked], text), is_other, "{asked}: {text}");
        }
    }
}
