//! What can be measured of one passage by itself.

use std::collections::BTreeMap;

use smartfarm_language::{
    Glossary, Language, Question, Rarity, Term, are_related_crops, bm25_weights,
};
use smartfarm_schemas::api::{Channel, Source};
use smartfarm_schemas::ids::PassageId;
use smartfarm_schemas::log::{Entity, EntityKind};

use crate::Signals;

/// How many passages apart two may be and still be read as one stretch of their section.
const NEIGHBOURHOOD: u32 = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct StoredPassage {
    pub id: PassageId,
    pub source: Source,
    pub sparse: BTreeMap<Term, f32>,
    pub dense: Option<Vec<f32>>,
}

/// Puts any embedder's cosines on one scale. One model gives unrelated texts 0.05 and another 0.75.
#[derive(Clone, Copy, Debug)]
pub struct Calibration {
    pub unrelated: f32,
    pub answering: f32,
}

impl Calibration {
    /// About 0 for unrelated texts, and about 1 for a question and a sentence that answers it.
    fn closeness(&self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / (self.answering - self.unrelated).max(0.01)
    }
}

/// Both are unit vectors.
pub fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// What is known about the question.
pub struct Sought {
    pub question: Question,
    pub rarity: Rarity,
    /// None if the dense channel is off or away.
    pub meaning: Option<(Vec<f32>, Calibration)>,
}

/// How the graph leads to one passage.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// It is about something that the question names.
    pub named: f32,
    pub mentions: f32,
    /// It is about something that a good hit mentions.
    pub linked: f32,
    /// It mentions what a good hit is about.
    pub linked_back: f32,
    /// It and a good hit mention the same rare thing.
    pub shared: f32,
    pub on_path: f32,
    /// The strongest step that leads here, in words.
    pub path: Option<String>,
    /// Each good hit that leads here: how strongly, and what it holds of the question.
    pub(crate) origins: Vec<(f32, Vec<f32>)>,
}

pub struct Candidate {
    pub passage: StoredPassage,
    /// Those that offered it.
    pub channels: Vec<Channel>,
    /// None if the question or the passage has no vector.
    pub closeness: Option<f32>,
    pub coverage: f32,
    pub subjects_missed: f32,
    pub is_foreign: bool,
    pub is_other_crop: bool,
    pub reach: Reach,
    pub signals: Signals,
    pub score: f32,
    /// Its part of BM25 for each of the question's terms.
    pub(crate) keywords: Vec<f32>,
    /// How much it holds of each of the question's ideas.
    pub(crate) ideas: Vec<f32>,
    pub(crate) holds_wanted: bool,
    pub(crate) has_same_unit: bool,
    pub(crate) heading_coverage: f32,
    pub(crate) phrases: f32,
}

impl Candidate {
    pub fn new(passage: StoredPassage, channels: Vec<Channel>, asked: &Sought) -> Self {
        let (Sought { question, rarity, meaning }, source) = (asked, &passage.source);
        let keyword = |(term, weight): (&Term, &f32)| {
            passage.sparse.get(term).map_or(0.0, |held| weight * rarity.of(*term) * held)
        };
        let heading = source.headings.last().map_or("", String::as_str);
        let closeness = meaning.as_ref().zip(passage.dense.as_ref());
        Self {
            channels,
            closeness: closeness
                .map(|((asked, calibration), own)| calibration.closeness(cosine(asked, own))),
            coverage: question.coverage(&passage.sparse, rarity),
            subjects_missed: question.subjects_missed(&passage.sparse, rarity),
            is_foreign: Language::of(&source.text) != question.language,
            is_other_crop: is_other_crop(question, &passage),
            reach: Reach::default(),
            signals: Signals::ZERO,
            score: 0.0,
            keywords: question.terms.iter().map(keyword).collect(),
            ideas: question.ideas_held(&passage.sparse),
            holds_wanted: question
                .wanted
                .is_some_and(|wanted| wanted.is_in(&format!("{heading}\n{}", source.text))),
            has_same_unit: question.shares_unit_with(&source.text),
            heading_coverage: question.coverage(&bm25_weights(heading), rarity),
            phrases: question.phrases_in(&source.text),
            passage,
        }
    }

    pub(crate) fn bm25(&self) -> f32 {
        self.keywords.iter().sum()
    }

    /// A passage is its own neighbour.
    pub fn is_neighbour(&self, other: &Self) -> bool {
        let (own, other) = (&self.passage.source, &other.passage.source);
        own.passage.abs_diff(other.passage) <= NEIGHBOURHOOD
            && own.document == other.document
            && own.headings == other.headings
    }
}

/// Whether the question or its zone names crops, and the passage is about others only.
fn is_other_crop(
    question: &Question,
    StoredPassage { source, sparse, .. }: &StoredPassage,
) -> bool {
    let is_crop = |entity: &Entity| entity.kind == EntityKind::Crop;
    let mut asked: Vec<&String> =
        question.names.iter().filter(|entity| is_crop(entity)).map(|crop| &crop.id).collect();
    asked.extend(question.grown.as_ref().filter(|_| asked.is_empty()));
    if asked.is_empty() {
        return false;
    }
    let mut written = Glossary::crops_among(sparse);
    if written.is_empty() {
        written = Glossary::crops_among(&bm25_weights(&source.document.as_str().replace('_', " ")));
    }
    let text = || format!("{}\n{}", source.trail().join("\n"), source.text).to_lowercase();
    let is_written = |asked: &&String| match Glossary::built_in().known_crop(asked) {
        Some(_) => written.iter().any(|crop| are_related_crops(asked, crop)),
        None => text().contains(asked.as_str()),
    };
    !written.is_empty() && !asked.iter().any(is_written)
}
