//! Notices when the best sources answer with different figures, because they disagree or are about different crops.

use smartfarm_language::{Glossary, Language, Question, quantities, say};
use smartfarm_schemas::api::Source;
use smartfarm_schemas::log::EntityKind;

use crate::citations::CitedAnswer;
use crate::quotes::{Quote, headed, joined, terms_of_use};

/// A second side must have this share of the first one's probability.
const RIVAL_SHARE: f32 = 0.6;
/// The share of the figures by which two may differ through rounding.
const ROUNDING: f64 = 0.03;

pub struct Difference<'a> {
    sides: [Quote<'a>; 2],
    /// If they are two, as each source names its own.
    crops: Option<[String; 2]>,
}

fn words((passage, unit): &Quote<'_>) -> String {
    joined(&passage.source, unit.spans.clone())
}

/// `ranked` has the likeliest unit first.
pub fn find<'a>(question: &str, ranked: &[Quote<'a>]) -> Option<Difference<'a>> {
    let (best, question) = (ranked.first()?, Question::new(question));
    let is_on_the_point =
        |quote: &Quote<'_>| question.wanted.is_some_and(|wanted| wanted.is_in(&words(quote)));
    let is_rival = |other: &&Quote<'_>| {
        other.0.source.document != best.0.source.document
            && other.1.probability >= RIVAL_SHARE * best.1.probability
            && is_on_the_point(other)
            && is_of_soil(&words(other)) == is_of_soil(&words(best))
    };
    let other = ranked
        .iter()
        .find(is_rival)
        .filter(|other| is_on_the_point(best) && disagree(&words(best), &words(other)))?;
    let crops = crop_of(best).zip(crop_of(other)).filter(|(first, second)| first.0 != second.0);
    if crops.is_some() && question.names.iter().any(|name| name.kind == EntityKind::Crop) {
        return None;
    }
    Some(Difference {
        sides: [*best, *other],
        crops: crops.map(|(first, second)| [first.1, second.1]),
    })
}

fn is_of_soil(text: &str) -> bool {
    Glossary::built_in().find_entities(text).iter().any(|found| found.entity.id.starts_with("soil"))
}

/// Its id, and its name as it is written.
fn crop_of(quote: &Quote<'_>) -> Option<(String, String)> {
    let crop_in = |text: &str| {
        let found = Glossary::built_in().find_entities(text).into_iter().find(|found| {
            found.entity.kind == EntityKind::Crop && !found.entity.id.ends_with(" vegetable")
        })?;
        Some((found.entity.id, text[found.span].to_owned()))
    };
    quote.0.source.trail().into_iter().rev().chain([words(quote).as_str()]).find_map(crop_in)
}

/// They have figures in one unit, and none of those overlap.
fn disagree(first: &str, second: &str) -> bool {
    let figures = |text: &str| -> Vec<(&str, f64, f64)> {
        let celsius = |fahrenheit: f64| (fahrenheit - 32.0) / 1.8;
        let in_one_unit = quantities(text).into_iter().filter_map(|found| match found.unit? {
            "°F" => Some(("°C", celsius(found.low), celsius(found.high))),
            unit => Some((unit, found.low, found.high)),
        });
        in_one_unit.collect()
    };
    let (first, second) = (figures(first), figures(second));
    let pairs = || {
        first.iter().flat_map(|a| second.iter().filter(move |b| a.0 == b.0).map(move |b| (a, b)))
    };
    pairs().count() > 0
        && pairs().all(|(a, b)| a.1.max(b.1) - a.2.min(b.2) > ROUNDING * a.2.abs().max(b.2.abs()))
}

impl Difference<'_> {
    /// Returns the question to ask back, if there is one.
    pub fn write(&self, language: Language, answer: &mut CitedAnswer) -> Option<String> {
        if self.crops.is_none() {
            answer.remark(&say!(language, "sources-differ"));
        }
        for (at, (passage, unit)) in self.sides.iter().enumerate() {
            let label = self
                .crops
                .as_ref()
                .map_or_else(|| dated(&passage.source), |crops| crops[at].clone());
            let quote = headed(&passage.source, unit.spans.clone());
            let terms = terms_of_use(&passage.source, &unit.spans, language);
            let said = format!("{label}: {quote}{}", terms.unwrap_or_default());
            answer.push("\n", &said, &[&passage.source]);
        }
        self.crops.as_ref().map(|[first, second]| say!(language, "which-crop", first, second))
    }
}

fn dated(source: &Source) -> String {
    source
        .date
        .as_ref()
        .map_or_else(|| source.document.to_string(), |date| format!("{} ({date})", source.document))
}
