//! A question as the ideas that it asks about, and how much of it a text covers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use smartfarm_schemas::log::{Entity, EntityKind};

use crate::entities::{LONGEST_NAME_WORDS, concept_id};
use crate::keywords::{Term, entity_term, short_stem_term, term, word_terms};
use crate::wanted::Wanted;
use crate::words::{Language, Script, Word, words};
use crate::{Glossary, english, korean, quantities};

#[derive(Debug)]
pub struct Question {
    pub language: Language,
    pub wanted: Option<Wanted>,
    /// The glossary's things that it names.
    pub names: Vec<Entity>,
    /// The crop of the asker's zone, as an id. One in `names` comes first.
    pub grown: Option<String>,
    /// The sparse vector to search with.
    pub terms: BTreeMap<Term, f32>,
    ideas: Vec<Idea>,
    /// Of the figures that it gives.
    units: Vec<&'static str>,
    /// Each two neighbouring words, in lower case.
    phrases: Vec<String>,
    entity_ids: BTreeSet<String>,
}

/// One word or glossary name. A text covers it by holding the terms of any one of its spellings.
#[derive(Debug, PartialEq)]
struct Idea {
    spellings: Vec<Vec<Term>>,
    origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Origin {
    /// A crop, disease or pest: advice about another is no answer, however alike its words.
    Subject,
    Glossary,
    /// A number or a borrowed word, which a text in the other language spells alike.
    Shared,
    Native,
}

/// The IDF of terms in one farm.
#[derive(Clone, Debug)]
pub struct Rarity {
    pub known: HashMap<Term, f32>,
    /// Of a term that no passage holds.
    pub unknown: f32,
}

impl Rarity {
    /// Counts all terms alike.
    pub fn even() -> Self {
        Self { known: HashMap::new(), unknown: 1.0 }
    }

    pub fn of(&self, term: Term) -> f32 {
        self.known.get(&term).copied().unwrap_or(self.unknown)
    }
}

impl Question {
    pub fn new(text: &str) -> Self {
        Self::with_glossary(text, Glossary::built_in())
    }

    pub fn with_glossary(text: &str, glossary: &Glossary) -> Self {
        let (words, language) = (words(text), Language::of(text));
        let names = glossary.matches(text, &words);
        let mut ideas = Vec::new();
        for name in &names {
            let written = match &name.korean {
                Some(korean) => korean::bigrams(korean).into_iter().map(term).collect(),
                None => words[name.words.clone()].iter().flat_map(word_terms).collect(),
            };
            let is_subject = matches!(
                name.entity.kind,
                EntityKind::Crop
                    | EntityKind::Disease
                    | EntityKind::Pest
                    | EntityKind::NaturalEnemy
            );
            let origin = if is_subject { Origin::Subject } else { Origin::Glossary };
            let mut spellings = vec![vec![entity_term(name.entity)], written];
            for added in glossary.added_names(name.entity) {
                let words = crate::words::words(added);
                let as_indexed =
                    Glossary::built_in().lookup(&words).map(|entity| vec![entity_term(entity)]);
                let spelling =
                    as_indexed.unwrap_or_else(|| words.iter().flat_map(word_terms).collect());
                spellings.extend(Some(spelling).filter(|spelling| !spellings.contains(spelling)));
            }
            ideas.push(Idea { spellings, origin });
        }
        for (at, word) in words.iter().enumerate() {
            let names_here: Vec<_> = names.iter().filter(|name| name.words.contains(&at)).collect();
            match names_here[..] {
                [] => ideas.extend(Idea::of(word, language)),
                [name] if name.words.len() > 1 || name.korean.is_none() => {}
                // What is left of a Korean compound once its names are taken out.
                _ => {
                    let names = names_here.iter().filter_map(|name| name.korean.as_deref());
                    let rest =
                        names.fold(word.folded.clone(), |rest, name| rest.replace(name, " "));
                    let parts = crate::words::words(&rest);
                    let parts = parts.iter().filter(|part| {
                        korean::syllables(korean::stem(&part.folded)) > 1
                            && !korean::is_particle(&part.folded)
                    });
                    ideas.extend(parts.filter_map(|part| Idea::of(part, language)));
                }
            }
        }
        if ideas.is_empty() {
            // All that there is to go by, such as the title "The Way".
            ideas.extend(
                words
                    .iter()
                    .map(|word| Idea { spellings: vec![word_terms(word)], origin: Origin::Native }),
            );
        }
        let mut distinct: Vec<Idea> = Vec::new();
        for mut idea in ideas {
            idea.spellings.retain(|spelling| !spelling.is_empty());
            if !idea.spellings.is_empty() && !distinct.contains(&idea) {
                distinct.push(idea);
            }
        }

        let mut entity_ids: BTreeSet<String> =
            names.iter().map(|name| name.entity.id.clone()).collect();
        for length in 1..=LONGEST_NAME_WORDS {
            entity_ids.extend(words.windows(length).filter_map(concept_id));
        }
        let names = names.iter().map(|name| name.entity.clone()).collect();
        Self {
            language,
            wanted: Wanted::by(text),
            names,
            grown: None,
            terms: terms(&distinct),
            ideas: distinct,
            units: units(text),
            phrases: phrases(text, &words),
            entity_ids,
        }
    }

    /// Whether it has only words that shape a question, and none that it could be about.
    pub fn says_nothing(text: &str) -> bool {
        words(text).iter().all(|word| {
            english::is_function_word(&word.folded) || Idea::of(word, Language::of(text)).is_none()
        })
    }

    /// The share of the question's pairs of neighbouring words that stand so in the text.
    pub fn phrases_in(&self, text: &str) -> f32 {
        let text = text.to_lowercase();
        self.phrases.iter().filter(|phrase| text.contains(*phrase)).count() as f32
            / self.phrases.len().max(1) as f32
    }

    /// Whether the text has a figure that one of the question's could be held against.
    pub fn shares_unit_with(&self, text: &str) -> bool {
        !self.units.is_empty() && units(text).iter().any(|unit| self.units.contains(unit))
    }

    /// How rare the words of an entity's id are together, from 0 to 1.
    pub fn name_rarity(&self, id: &str, rarity: &Rarity) -> f32 {
        let as_words = || {
            words(id)
                .iter()
                .flat_map(word_terms)
                .map(|term| rarity.known.get(&term).unwrap_or(&0.0))
                .sum()
        };
        let known =
            self.names.iter().find(|name| name.id == id).map(|name| rarity.of(entity_term(name)));
        (known.unwrap_or_else(as_words) / rarity.unknown).min(1.0).powi(2)
    }

    pub fn idea_count(&self) -> usize {
        self.ideas.len()
    }

    /// How much each of the question's ideas weighs. They add up to 1.
    pub fn idea_weights(&self, rarity: &Rarity) -> Vec<f32> {
        let whole: f32 = self.ideas.iter().map(|idea| idea.weight(rarity)).sum();
        self.ideas.iter().map(|idea| idea.weight(rarity) / whole.max(f32::MIN_POSITIVE)).collect()
    }

    /// How much of each idea a text with these terms holds, from 0 to 1.
    pub fn ideas_held(&self, terms: &BTreeMap<Term, f32>) -> Vec<f32> {
        self.ideas.iter().map(|idea| idea.held_by(terms)).collect()
    }

    /// Every id that an entity named in the question could have. A question's capitals cannot be
    /// trusted, so the graph decides which of them exist.
    pub fn entity_ids(&self) -> impl Iterator<Item = &str> {
        self.entity_ids.iter().map(String::as_str)
    }

    /// The share of the question, by rarity, that a text with these terms holds: from 0 to 1.
    pub fn coverage(&self, terms: &BTreeMap<Term, f32>, rarity: &Rarity) -> f32 {
        self.share(rarity, |idea| idea.held_by(terms))
    }

    /// The share of the question, by rarity, that a text in the other language could hold at best.
    pub fn translatable(&self, rarity: &Rarity) -> f32 {
        self.share(rarity, |idea| if idea.origin == Origin::Native { 0.0 } else { 1.0 })
    }

    /// Whether it names a thing of these kinds that a text with these terms does not.
    pub fn names_missing(&self, terms: &BTreeMap<Term, f32>, kinds: &[EntityKind]) -> bool {
        self.names
            .iter()
            .any(|name| kinds.contains(&name.kind) && !terms.contains_key(&entity_term(name)))
    }

    /// How many of the glossary's things that it names no passage of the farm holds.
    pub fn names_unheard_of(&self, rarity: &Rarity) -> usize {
        let is_unheard_of = |idea: &&Idea| idea.weight(rarity) >= rarity.unknown;
        self.ideas
            .iter()
            .filter(|idea| matches!(idea.origin, Origin::Subject | Origin::Glossary))
            .filter(is_unheard_of)
            .count()
    }

    /// The share, by rarity, of the question's crops, diseases and pests that the text does not name.
    pub fn subjects_missed(&self, terms: &BTreeMap<Term, f32>, rarity: &Rarity) -> f32 {
        let subjects = || self.ideas.iter().filter(|idea| idea.origin == Origin::Subject);
        let missed: f32 = subjects()
            .filter(|idea| idea.held_by(terms) < 1.0)
            .map(|idea| idea.weight(rarity))
            .sum();
        // A crop that most passages name is the farm's crop, and a passage need not repeat it.
        missed / subjects().map(|idea| idea.weight(rarity)).sum::<f32>().max(rarity.unknown / 2.0)
    }

    fn share(&self, rarity: &Rarity, part: impl Fn(&Idea) -> f32) -> f32 {
        let whole: f32 = self.ideas.iter().map(|idea| idea.weight(rarity)).sum();
        if whole > 0.0 {
            self.ideas.iter().map(|idea| idea.weight(rarity) * part(idea)).sum::<f32>() / whole
        } else {
            0.0
        }
    }
}

fn units(text: &str) -> Vec<&'static str> {
    let units = quantities(text).into_iter().filter_map(|quantity| quantity.unit);
    units.map(|unit| if unit.starts_with('°') { "°" } else { unit }).collect()
}

fn phrases(text: &str, words: &[Word]) -> Vec<String> {
    let says_little = |word: &Word| {
        english::is_function_word(&word.folded) || korean::is_asking_word(&word.folded)
    };
    let phrase = |pair: &[Word]| {
        // The last word of a pair may have another ending in the text.
        let last = &text[pair[1].span.clone()];
        let kept = if pair[1].script == Script::Hangul { korean::stem(last) } else { last };
        text[pair[0].span.start..pair[1].span.start + kept.len()].to_lowercase()
    };
    words.windows(2).filter(|pair| !pair.iter().all(says_little)).map(phrase).collect()
}

fn terms(ideas: &[Idea]) -> BTreeMap<Term, f32> {
    let mut terms = BTreeMap::new();
    for idea in ideas {
        // A passage in the question's own words holds every spelling, and should not count twice for it.
        let share = 1.0 / (idea.spellings.len() as f32).sqrt();
        for term in idea.spellings.iter().flatten() {
            *terms.entry(*term).or_insert(0.0) += share;
        }
    }
    terms
}

impl Idea {
    fn of(word: &Word, language: Language) -> Option<Self> {
        let spellings = match word.script {
            Script::Letters if english::is_asking_word(&word.folded) => return None,
            Script::Hangul
                if korean::is_asking_word(&word.folded) || korean::is_particle(&word.folded) =>
            {
                return None;
            }
            Script::Hangul => match short_stem_term(word) {
                // The last syllable of 온도 only looks like a particle, so the whole word stays in play.
                Some(stem) if korean::syllables(&word.folded) == 2 => {
                    vec![word_terms(word), vec![stem]]
                }
                _ => vec![
                    korean::bigrams(korean::stem(&word.folded)).into_iter().map(term).collect(),
                ],
            },
            _ => vec![word_terms(word)],
        };
        let is_foreign = (word.script == Script::Hangul) != (language == Language::Korean);
        let origin = if is_foreign || word.script == Script::Number {
            Origin::Shared
        } else {
            Origin::Native
        };
        Some(Self { spellings, origin })
    }

    /// An idea is as common as its commonest spelling.
    fn weight(&self, rarity: &Rarity) -> f32 {
        let mean = |terms: &Vec<Term>| {
            terms.iter().map(|term| rarity.of(*term)).sum::<f32>() / terms.len() as f32
        };
        self.spellings.iter().map(mean).fold(f32::INFINITY, f32::min)
    }

    fn held_by(&self, held: &BTreeMap<Term, f32>) -> f32 {
        let share = |terms: &Vec<Term>| {
            terms.iter().filter(|term| held.contains_key(term)).count() as f32 / terms.len() as f32
        };
        self.spellings.iter().map(share).fold(0.0, f32::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bm25_weights;

    fn coverage(question: &str, text: &str) -> f32 {
        Question::new(question).coverage(&bm25_weights(text), &Rarity::even())
    }

    #[test]
    fn particles_endings_and_question_words_do_not_matter() {
        assert_eq!(coverage("끈은 언제 묶나요?", "끈을 아침에 묶는다."), 1.0);
        assert_eq!(coverage("How do I tie the twine?", "Tie twines loosely."), 1.0);
        assert_eq!(coverage("ok so im gonna tie the twine, kinda", "Tie twines loosely."), 1.0);
        assert_eq!(coverage("How do I tie the twine?", "How do I cut the twine?"), 0.5);
    }

    #[test]
    fn glossary_names_cross_the_languages() {
        assert_eq!(
            coverage("토마토 야간 온도는?", "Keep the night temperature of tomatoes at 17 °C."),
            1.0
        );
        assert_eq!(Question::new("토마토 끈은?").translatable(&Rarity::even()), 0.5);
    }

    #[test]
    fn a_rare_word_counts_for_more() {
        let rarity =
            Rarity { known: [(term("twine"), 3.0), (term("tie"), 1.0)].into(), unknown: 9.0 };
        assert_eq!(Question::new("tie twine").coverage(&bm25_weights("twine"), &rarity), 0.75);
    }

    #[test]
    fn offers_the_ids_of_names_written_in_lower_case() {
        assert!(
            Question::new("is mountain pride resistant?")
                .entity_ids()
                .any(|id| id == "mountain pride")
        );
    }
}
