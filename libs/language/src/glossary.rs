//! Finds the things of `glossary.tsv` in text, under any of their names in either language.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use smartfarm_schemas::log::{Entity, EntityKind};

use crate::words::{Script, Word, words};
use crate::{english, korean};

pub const SOURCE: &str = include_str!("../glossary.tsv");
const LONGEST_ALIAS_WORDS: usize = 6;
const LONGEST_ALIAS_SYLLABLES: usize = 14;

static GLOSSARY: LazyLock<Glossary> =
    LazyLock::new(|| Glossary::parse(SOURCE).expect("a test reads the glossary"));

struct Glossary {
    entities: Vec<Entity>,
    /// English words in the singular joined by spaces, or Korean without spaces.
    aliases: HashMap<String, usize>,
    /// The same by English stems, for other forms of a name: "pruned" for "pruning".
    stems: HashMap<String, usize>,
}

pub struct Match {
    pub entity: &'static Entity,
    /// The words that hold the name, perhaps with a particle or as part of a compound.
    pub words: Range<usize>,
    /// The name as it is written, folded, if it is Korean.
    pub korean: Option<String>,
}

impl Glossary {
    fn parse(table: &str) -> Result<Self, String> {
        let mut glossary =
            Self { entities: Vec::new(), aliases: HashMap::new(), stems: HashMap::new() };
        let mut by_stems = Vec::new();
        for row in table.lines().skip(1) {
            let [kind, english, korean] = row.split('\t').collect::<Vec<_>>()[..] else {
                return Err(format!("{row:?} does not have three columns"));
            };
            let name = english.split('|').next().unwrap_or_default().to_owned();
            for alias in english.split('|').chain(korean.split('|')) {
                let words = words(alias);
                glossary
                    .aliases
                    .entry(key(&words, english::singular))
                    .or_insert(glossary.entities.len());
                by_stems.push((alias.len(), key(&words, english::stem), glossary.entities.len()));
            }
            glossary.entities.push(Entity { id: name.clone(), name, kind: parse_kind(kind)? });
        }
        // Where names share their stems, as "root" and "rooting" do, the plainest keeps them.
        by_stems.sort();
        glossary.stems =
            by_stems.into_iter().rev().map(|(_, stems, entity)| (stems, entity)).collect();
        Ok(glossary)
    }

    fn get_english(&self, singulars: &str, stems: &str) -> Option<&Entity> {
        self.aliases.get(singulars).or_else(|| self.stems.get(stems)).map(|at| &self.entities[*at])
    }

    fn get(&self, key: &str) -> Option<&Entity> {
        self.aliases.get(key).map(|at| &self.entities[*at])
    }
}

fn parse_kind(kind: &str) -> Result<EntityKind, String> {
    Ok(match kind {
        "crop" => EntityKind::Crop,
        "disease" => EntityKind::Disease,
        "pest" => EntityKind::Pest,
        "environment" => EntityKind::Environment,
        "nutrient" => EntityKind::Nutrient,
        "stage" => EntityKind::Stage,
        "practice" => EntityKind::Practice,
        "concept" => EntityKind::Concept,
        _ => return Err(format!("{kind:?} is not a type")),
    })
}

fn key_parts(words: &[Word], reduce: fn(&str) -> String) -> Vec<String> {
    words
        .iter()
        .map(|word| {
            if word.script == Script::Letters { reduce(&word.folded) } else { word.folded.clone() }
        })
        .collect()
}

fn key(words: &[Word], reduce: fn(&str) -> String) -> String {
    key_parts(words, reduce).join(if words.iter().all(|word| word.script == Script::Hangul) {
        ""
    } else {
        " "
    })
}

/// The entity that these words name in full, if the glossary has it.
pub fn lookup(words: &[Word]) -> Option<&'static Entity> {
    GLOSSARY.get_english(&key(words, english::singular), &key(words, english::stem))
}

/// The longest name wins, so "night temperature" is not also "temperature".
pub fn matches(text: &str, words: &[Word]) -> Vec<Match> {
    let joined = |a: &Word, b: &Word| {
        text[a.span.end..b.span.start].chars().all(|c| c == ' ' || c == '-')
            && (a.script == Script::Hangul) == (b.script == Script::Hangul)
    };
    let (mut found, mut start) = (Vec::new(), 0);
    for phrase in words.chunk_by(joined) {
        if phrase[0].script == Script::Hangul {
            match_korean(phrase, start, &mut found);
        } else {
            match_english(phrase, start, &mut found);
        }
        start += phrase.len();
    }
    found
}

fn match_english(phrase: &[Word], offset: usize, found: &mut Vec<Match>) {
    let (singulars, stems) =
        (key_parts(phrase, english::singular), key_parts(phrase, english::stem));
    let mut at = 0;
    while at < stems.len() {
        let mut ends = (at + 1..=stems.len().min(at + LONGEST_ALIAS_WORDS)).rev();
        match ends.find_map(|end| {
            Some((
                GLOSSARY.get_english(&singulars[at..end].join(" "), &stems[at..end].join(" "))?,
                end,
            ))
        }) {
            Some((entity, end)) => {
                found.push(Match { entity, words: offset + at..offset + end, korean: None });
                at = end;
            }
            None => at += 1,
        }
    }
}

/// Spacing in Korean is loose, and transcripts have none, so names are sought in the syllables alone.
fn match_korean(phrase: &[Word], offset: usize, found: &mut Vec<Match>) {
    let syllables: Vec<(char, usize)> = phrase
        .iter()
        .enumerate()
        .flat_map(|(word, text)| text.folded.chars().map(move |c| (c, word)))
        .collect();
    let text = |range: Range<usize>| syllables[range].iter().map(|(c, _)| c).collect::<String>();
    let starts_word = |at: usize| at == 0 || syllables[at - 1].1 != syllables[at].1;
    let word_end = |at: usize| {
        (at + 1..syllables.len()).find(|next| starts_word(*next)).unwrap_or(syllables.len())
    };
    let longest_from = |at: usize| {
        let limit = if starts_word(at) { syllables.len() } else { word_end(at) };
        (at + 1..=limit.min(at + LONGEST_ALIAS_SYLLABLES))
            .rev()
            .filter_map(move |end| Some((GLOSSARY.get(&text(at..end))?, end)))
    };

    let (mut at, mut previous_end) = (0, usize::MAX);
    while at < syllables.len() {
        let word = syllables[at].1;
        let after_name = previous_end <= at && at - previous_end <= 2 && {
            let between = text(previous_end..at);
            between.is_empty() || korean::is_particle(&between)
        };
        let is_a_name_here = |entity: &Entity, end: usize| {
            let rest = text(end..word_end(end - 1).min(end + 5));
            let ends_word = rest.is_empty() || korean::is_particle(&rest);
            let compounds = || longest_from(end).any(|(_, next_end)| next_end - end > 1);
            match end - at {
                1 => ends_word && (starts_word(at) || previous_end == at),
                2 if syllables[end - 1].1 != word => false,
                // Short crop names are also the start of ordinary words, as 가지 is of 가지고.
                2 if entity.kind == EntityKind::Crop => {
                    let counted = word > 0 && korean::is_quantity(&phrase[word - 1].folded);
                    (starts_word(at) || after_name) && !counted && (ends_word || compounds())
                }
                2 => starts_word(at) || after_name || ends_word,
                _ => true,
            }
        };
        match longest_from(at).find(|(entity, end)| is_a_name_here(entity, *end)) {
            Some((entity, end)) => {
                let words = offset + word..offset + syllables[end - 1].1 + 1;
                found.push(Match { entity, words, korean: Some(text(at..end)) });
                (at, previous_end) = (end, end);
            }
            None => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(text: &str) -> Vec<&'static str> {
        matches(text, &words(text)).into_iter().map(|found| found.entity.id.as_str()).collect()
    }

    #[test]
    fn one_thing_has_one_id_in_both_languages_however_it_is_spaced() {
        let expected = ["tomato", "night temperature"];
        for text in [
            "Tomatoes and their night-time temperatures",
            "토마토의 야간 온도는",
            "토마토 밤온도",
            "토마토의야간온도는얼마",
        ] {
            assert_eq!(ids(text), expected, "{text}");
        }
        assert_eq!(ids("추비"), ids("웃거름을"));
    }

    #[test]
    fn a_name_inside_an_ordinary_word_is_not_a_mention() {
        for text in ["두 가지 방법을 가지고", "무엇을 물어보다", "오 이런"] {
            assert_eq!(ids(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn every_entry_is_found_by_its_usual_names() {
        for row in SOURCE.lines().skip(1) {
            let usual: Vec<_> =
                row.split('\t').skip(1).filter_map(|names| names.split('|').next()).collect();
            assert_eq!(ids(usual[0]), [usual[0]]);
            assert_eq!(ids(usual[1]), [usual[0]]);
        }
    }
}
