//! What is measured of a unit. `reader/weights.json` says what each measure counts for.

use smartfarm_language::{Shape, Unit, bm25_weights, ends_sentence};
use smartfarm_ranking::{Candidate, Sought};
use smartfarm_schemas::api::Kind;
use smartfarm_schemas::log::EntityKind;

pub type Features = Vec<(&'static str, f32)>;

/// A passage that the search scored this much below its best is as far behind as any.
const WIDEST_GAP: f32 = 12.0;

/// Any lower verdict is as good as none.
const NO_VERDICT: f32 = -4.0;

/// The verdicts on a guide's other units, as one. Where several seem to answer, each is less likely to.
pub fn rivalry(verdicts: impl Iterator<Item = f32>) -> f32 {
    verdicts.chain([NO_VERDICT]).map(f32::exp).sum::<f32>().ln()
}

pub fn of_units(
    Sought { question, rarity, .. }: &Sought,
    candidate: &Candidate,
    units: &[Unit],
    place: usize,
    best: &Candidate,
) -> Vec<Features> {
    let source = &candidate.passage.source;
    let (trail, foreign) = (source.trail().join("\n"), f32::from(candidate.is_foreign));
    let closeness = candidate.closeness.zip(best.closeness).map_or(0.0, |(own, best)| own - best);
    let measure = |unit: &Unit| {
        let body = &source.text[unit.body.clone()];
        let lead = unit.lead.clone().map_or("", |lead| &source.text[lead]);
        let terms = bm25_weights(&format!("{trail}\n{lead}\n{body}"));
        let coverage = question.coverage(&terms, rarity);
        let under_heading =
            format!("{}\n{lead}\n{body}", source.headings.last().map_or("", String::as_str));
        let wanted = question.wanted.map(|wanted| wanted.is_in(&under_heading));
        let missed = |kinds: &[EntityKind]| f32::from(question.names_missing(&terms, kinds));
        vec![
            ("place", (place as f32).ln_1p()),
            ("behind", (best.score - candidate.score).min(WIDEST_GAP) / WIDEST_GAP),
            ("closeness", closeness),
            ("foreign_closeness", foreign * closeness),
            ("coverage", coverage),
            ("coverage_lost", candidate.coverage - coverage),
            ("own_coverage", question.coverage(&bm25_weights(body), rarity)),
            ("name_unheard_of", f32::from(question.names_unheard_of(rarity) > 0)),
            ("wanted_missed", f32::from(wanted == Some(false))),
            ("crop_missed", missed(&[EntityKind::Crop])),
            ("measure_missed", missed(&[EntityKind::Environment])),
            ("nutrient_missed", missed(&[EntityKind::Nutrient])),
            ("practice_missed", missed(&[EntityKind::Practice, EntityKind::Stage])),
            ("length", (body.len().min(1000) as f32 / 100.0).ln()),
            (
                "unfinished",
                f32::from(
                    unit.shape == Shape::Sentence && unit.list.is_none() && !ends_sentence(body),
                ),
            ),
            ("list", f32::from(unit.shape == Shape::List)),
            ("row", f32::from(unit.shape == Shape::Row)),
            ("table", f32::from(unit.shape == Shape::Table)),
            ("picture", f32::from(source.kind == Kind::Image)),
        ]
    };
    units.iter().map(measure).collect()
}
