//! Entities with no model: the glossary, capitalised names, and Korean names of diseases and pests.

use std::ops::Range;

use smartfarm_schemas::log::{Entity, EntityKind};

use crate::glossary::{Glossary, Match, spelled_out};
use crate::words::{Script, Word, words};
use crate::{english, korean, sentences};

pub(crate) const LONGEST_NAME_WORDS: usize = 9;
/// A heading with no capitals to go by is a name only up to this length.
const LONGEST_PHRASE_WORDS: usize = 5;
const MOST_NAME_PARTS: usize = 3;
const CONNECTORS: [&str; 19] = [
    "a", "and", "at", "da", "de", "del", "der", "di", "du", "for", "in", "la", "of", "on", "s",
    "the", "to", "van", "von",
];
const ENGLISH_ENDINGS: [&str; 9] =
    ["beetle", "blight", "borer", "canker", "mite", "moth", "rust", "smut", "weevil"];

/// Korean coins the names of diseases and pests from a few endings.
const KOREAN_ENDINGS: [(&str, EntityKind); 12] = [
    ("병", EntityKind::Disease),
    ("바이러스", EntityKind::Disease),
    ("벌레", EntityKind::Pest),
    ("나방", EntityKind::Pest),
    ("이리응애", EntityKind::NaturalEnemy),
    ("응애", EntityKind::Pest),
    ("진딧물", EntityKind::Pest),
    ("선충", EntityKind::Pest),
    ("파리", EntityKind::Pest),
    ("노린재", EntityKind::Pest),
    ("재배", EntityKind::Practice),
    ("수화제", EntityKind::Concept),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub entity: Entity,
    pub span: Range<usize>,
    pub confidence: f32,
}

impl Glossary {
    /// The first disease or pest that the text names.
    pub fn trouble_in(&self, text: &str) -> Option<Found> {
        self.find_entities(text).into_iter().find(|found| is_trouble(&found.entity))
    }

    /// In the order of the text.
    pub fn find_entities(&self, text: &str) -> Vec<Found> {
        let words = words(text);
        let span_of =
            |range: &Range<usize>| words[range.start].span.start..words[range.end - 1].span.end;
        let known = self.matches(text, &words);
        let mut found: Vec<Found> = known
            .iter()
            .map(|name| Found {
                entity: name.entity.clone(),
                span: span_of(&name.words),
                confidence: 1.0,
            })
            .collect();
        let capitalised = capitalised_names(text, &words)
            .into_iter()
            .map(|range| (range, EntityKind::Concept, 0.7));
        let coined =
            coined_english_names(text, &words, &known).map(|(range, kind)| (range, kind, 0.6));
        for (range, kind, confidence) in capitalised.chain(coined) {
            let (span, name) = (span_of(&range), &words[range]);
            if let Some(id) = concept_id(name).filter(|_| self.lookup(name).is_none()) {
                found.push(Found {
                    entity: Entity { id, name: text[span.clone()].to_owned(), kind },
                    span,
                    confidence,
                });
            }
        }
        found.extend(words.iter().filter_map(|word| self.coined_korean_name(word)));
        found.sort_by_key(|found| found.span.start);
        found
    }

    /// A short title or heading names its subject, whether or not the glossary knows it.
    pub fn entity_of_heading(&self, heading: &str) -> Option<Entity> {
        // Numbering such as "3.1" or "가." comes before the name, and a gloss after it.
        let is_numbering = |marker: &str| {
            let is_digits = marker.chars().all(|c| c.is_numeric() || c == '.')
                && !marker.starts_with("19")
                && !marker.starts_with("20");
            is_digits || (marker.ends_with(['.', ')']) && !marker.starts_with(char::is_uppercase))
        };
        let unnumbered = heading
            .split_once(' ')
            .filter(|(marker, _)| is_numbering(marker))
            .map_or(heading, |(_, rest)| rest);
        let name = unnumbered.split(['(', ',']).next().unwrap_or_default().trim();
        let words = words(name);
        if let Some(entity) = self.lookup(&words) {
            return Some(entity.clone());
        }
        let is_capitalised = |word: &Word| {
            !name[word.span.clone()].starts_with(char::is_lowercase)
                || CONNECTORS.contains(&word.folded.as_str())
        };
        let is_proper =
            words.iter().all(|word| word.script != Script::Hangul && is_capitalised(word));
        let id = concept_id(&words).filter(|_| is_proper || words.len() <= LONGEST_PHRASE_WORDS)?;
        Some(Entity { id, name: name.to_owned(), kind: EntityKind::Concept })
    }

    /// What somebody has given this name, however long or odd it is.
    pub fn entity_named(&self, name: &str) -> Option<Entity> {
        let words = words(name);
        let id = Some(concept_id(&words).unwrap_or_else(|| spelled_out(&words)))
            .filter(|id| !id.is_empty())?;
        let own = Entity { id, name: name.to_owned(), kind: EntityKind::Concept };
        Some(self.lookup(&words).cloned().unwrap_or(own))
    }

    fn coined_korean_name(&self, word: &Word) -> Option<Found> {
        let (name, kind) =
            [word.folded.as_str(), korean::noun(&word.folded)].into_iter().find_map(|name| {
                let coined = |ending: &str| {
                    name.strip_suffix(ending).is_some_and(|head| korean::syllables(head) >= 2)
                };
                KOREAN_ENDINGS
                    .iter()
                    .find(|(ending, _)| coined(ending))
                    .map(|(_, kind)| (name, *kind))
            })?;
        let entity = Entity { id: name.to_owned(), name: name.to_owned(), kind };
        self.lookup(&words(name)).is_none().then(|| Found {
            entity,
            span: word.span.clone(),
            confidence: 0.8,
        })
    }
}

/// Whether it is one particular disease or pest, and not the bare word.
pub fn is_trouble(entity: &Entity) -> bool {
    const OTHERS: &str = "disease,physiological disorder,pest,insect,pests and diseases,wasp";
    matches!(entity.kind, EntityKind::Disease | EntityKind::Pest)
        && !OTHERS.split(',').any(|id| id == entity.id)
}

/// The id that these words have as a name, unless they cannot be one.
pub(crate) fn concept_id(words: &[Word]) -> Option<String> {
    // "The Hague" and "Hague" are one name.
    let is_function_word = |word: &Word| english::is_function_word(&word.folded);
    let start = words.iter().position(|word| !is_function_word(word))?;
    let words = &words[start..];
    if words.len() > LONGEST_NAME_WORDS || words.iter().all(|word| word.script == Script::Number) {
        return None;
    }
    let parts = words.iter().map(|word| word.folded.as_str());
    let id = if words.iter().all(|word| word.script == Script::Hangul) {
        let joined: String = parts.collect();
        Some(korean::noun(&joined))
            .filter(|noun| korean::syllables(noun) > 1)
            .unwrap_or(&joined)
            .to_owned()
    } else {
        parts.collect::<Vec<_>>().join(" ")
    };
    (id.chars().count() > 1).then_some(id)
}

fn capitalised_names(text: &str, words: &[Word]) -> Vec<Range<usize>> {
    let sentence_starts: Vec<usize> =
        sentences(text).into_iter().map(|sentence| sentence.start).collect();
    let opens_sentence = |at: usize| {
        let previous_end = at.checked_sub(1).map_or(0, |previous| words[previous].span.end);
        let next_start = sentence_starts.partition_point(|start| *start < previous_end);
        sentence_starts.get(next_start).is_some_and(|start| *start <= words[at].span.start)
    };
    let capitalised = |at: usize| text[words[at].span.clone()].starts_with(char::is_uppercase);
    let joined = |at: usize| {
        let is_initial = at < words.len() && words[at - 1].folded.len() <= 2 && !opens_sentence(at);
        let between = words.get(at).map(|word| &text[words[at - 1].span.end..word.span.start]);
        between.is_some_and(|between| {
            [" ", "-", "'", "’", " & "].contains(&between)
                || (is_initial && between.trim_end() == ".")
        })
    };
    let is_connector =
        |at: usize| CONNECTORS.contains(&words[at].folded.as_str()) && !capitalised(at);

    let (mut names, mut at) = (Vec::new(), 0);
    while at < words.len() {
        // Runs of capitals, with the small words that may join them into one name.
        let mut parts: Vec<Range<usize>> = Vec::new();
        let mut next = at;
        while next < words.len() && capitalised(next) && (next == at || joined(next)) {
            let end =
                (next + 1..).find(|end| !(joined(*end) && capitalised(*end))).unwrap_or(next + 1);
            parts.push(next..end);
            next = (end..end + 2)
                .find(|after| !(joined(*after) && is_connector(*after)))
                .unwrap_or(end + 2);
        }
        // "The Return of Jules Verne" may be one name or hold one, so both count.
        for (first, part) in parts.iter().enumerate() {
            names.extend(
                parts[first..].iter().take(MOST_NAME_PARTS).map(|last| part.start..last.end),
            );
            // A title or a trade often stands before a person's name.
            names.extend((part.len() > 2).then(|| part.start + 1..part.end));
        }
        at = parts.last().map_or(at + 1, |last| last.end);
    }
    // Any word has a capital at the start of a sentence, and a verb there is followed by an article.
    let is_ordinary = |name: &Range<usize>| {
        name.len() == 1 || words[name.start + 1].folded == "the" && !capitalised(name.start + 1)
    };
    names.retain(|name| !(opens_sentence(name.start) && is_ordinary(name)));
    names
}

/// A kind of trouble with the word before it, as in "stripe rust" or "flea beetle".
fn coined_english_names<'a>(
    text: &'a str,
    words: &'a [Word],
    known: &'a [Match<'_>],
) -> impl Iterator<Item = (Range<usize>, EntityKind)> {
    known.iter().filter_map(|name| {
        let at = name.words.start.checked_sub(1)?;
        let before = &words[at];
        let is_noun = before.script == Script::Letters
            && before.folded.len() > 3
            && !english::is_function_word(&before.folded)
            && !["ing", "ed", "ly", "s", "al", "ble", "ive", "ant", "ent", "er", "st"]
                .iter()
                .any(|end| before.folded.ends_with(end));
        let is_coined = name.words.len() == 1
            && ENGLISH_ENDINGS.contains(&english::singular(&words[at + 1].folded).as_str())
            && &text[before.span.end..words[at + 1].span.start] == " "
            && !known.iter().any(|other| {
                other.words.contains(&at) && other.entity.kind == EntityKind::Practice
            });
        (is_noun && is_coined).then(|| (at..at + 2, name.entity.kind))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn ids(text: &str) -> Vec<String> {
        Glossary::built_in().find_entities(text).into_iter().map(|found| found.entity.id).collect()
    }

    #[test]
    fn finds_names_but_not_the_first_word_of_a_sentence() {
        assert_eq!(
            ids("Choose the Mountain Pride in Iowa. Avoid aphids."),
            ["mountain pride", "mountain pride in iowa", "iowa", "aphid"]
        );
        assert_eq!(
            ids("It came from the University of Iowa."),
            ["university", "university of iowa", "iowa"]
        );
    }

    #[test]
    fn finds_korean_diseases_and_pests_that_the_glossary_lacks() {
        let found = Glossary::built_in().find_entities("자주날개무늬병과 뽕밀깍지벌레를 본다");
        let kind_of = |id: &str| {
            found.iter().find(|found| found.entity.id == id).map(|found| found.entity.kind)
        };
        assert_eq!(kind_of("자주날개무늬병"), Some(EntityKind::Disease));
        assert_eq!(kind_of("뽕밀깍지벌레"), Some(EntityKind::Pest));
    }

    #[test]
    fn a_heading_names_its_subject_without_its_number() {
        let id = |heading| Glossary::built_in().entity_of_heading(heading).map(|entity| entity.id);
        assert_eq!(id("가. 밤 온도").as_deref(), Some("night temperature"));
        assert_eq!(id("3.1 Crop Targets (spring)").as_deref(), Some("crop targets"));
        assert_eq!(id("What to do when the leaves of a young plant curl"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_gives_spans_within_it(text in "(토마토|잎|병|을|Of|of|Iowa|[ .,1-]|\\PC){0,30}") {
            for found in Glossary::built_in().find_entities(&text) {
                prop_assert!(text.get(found.span).is_some_and(|name| !name.is_empty()));
            }
            prop_assert!((0.0..=1.001).contains(&crate::Question::new(&text).coverage(&crate::bm25_weights(&text), &crate::Rarity::even())));
        }
    }
}
