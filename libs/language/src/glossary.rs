//! Finds the things of `glossary.tsv` in text, under any of their names in either language.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use smartfarm_schemas::edits::Edit;
use smartfarm_schemas::log::{Entity, EntityKind, Predicate};

use crate::texts::Texts;
use crate::words::{Language, Script, Word, words};
use crate::{english, korean};

const LONGEST_ALIAS_WORDS: usize = 6;
const LONGEST_ALIAS_SYLLABLES: usize = 14;

static GLOSSARY: LazyLock<Glossary> =
    LazyLock::new(|| Glossary::parse(Texts::get().glossary).expect("a test reads the glossary"));

#[derive(Clone)]
pub struct Glossary {
    entities: Vec<Entity>,
    /// English words in the singular joined by spaces, or Korean without spaces.
    aliases: HashMap<String, usize>,
    /// The same by English stems, for other forms of a name: "pruned" for "pruning".
    stems: HashMap<String, usize>,
    /// The first word of each of both. Most words begin no name, and are passed over at once.
    openings: HashSet<String>,
    /// By its first syllable, the lengths that a Korean name has, each as one bit.
    lengths: HashMap<char, u32>,
    /// By entity id, the names that a farm has added. The keyword index knows them only as words.
    added: HashMap<String, Vec<String>>,
    /// The edges that a farm has called wrong.
    unlinked: Vec<(String, Predicate, String)>,
}

pub struct Match<'a> {
    pub entity: &'a Entity,
    /// The words that hold the name, perhaps with a particle or as part of a compound.
    pub words: Range<usize>,
    /// The name as it is written, folded, if it is Korean.
    pub korean: Option<String>,
}

impl Glossary {
    pub fn built_in() -> &'static Self {
        &GLOSSARY
    }

    fn parse(table: &str) -> Result<Self, String> {
        let (entities, aliases, stems, openings, lengths, added, unlinked) = Default::default();
        let (mut glossary, mut by_stems) =
            (Self { entities, aliases, stems, openings, lengths, added, unlinked }, Vec::new());
        for row in table.lines().skip(1) {
            let [kind, english, korean] = row.split('\t').collect::<Vec<_>>()[..] else {
                return Err(format!("{row:?} does not have three columns"));
            };
            let name = english.split('|').next().unwrap_or_default().to_owned();
            for alias in english.split('|').chain(korean.split('|')) {
                let words = words(alias);
                glossary.note_opening(&words);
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

    /// The ids of the built-in things of which a Korean name holds this part.
    pub fn with_korean_name_holding(part: &str) -> Vec<&'static str> {
        let rows =
            Texts::get().glossary.lines().skip(1).filter(|_| part.contains(crate::is_hangul));
        let id = |row: &'static str| {
            let (english, korean) = row.split_once('\t')?.1.split_once('\t')?;
            english.split('|').next().filter(|_| korean.contains(part))
        };
        rows.filter_map(id).collect()
    }

    /// What one of the built-in things is called. Its id is its English name.
    pub fn name_in(language: Language, id: &str) -> &str {
        Self::korean_name(id).filter(|_| language == Language::Korean).unwrap_or(id)
    }

    pub fn korean_name(id: &str) -> Option<&'static str> {
        let first = |names: &'static str| names.split('|').next();
        let mut rows = Texts::get()
            .glossary
            .lines()
            .filter_map(|row| row.split_once('\t')?.1.split_once('\t'));
        first(rows.find(|(english, _)| first(english) == Some(id))?.1)
    }

    /// The same edits in the same order always give the same glossary.
    pub fn apply(&mut self, edit: &Edit) {
        match edit {
            Edit::Add { kind, names } => {
                let known = names.iter().find_map(|name| self.place(&words(name)));
                let Some(at) = known.or_else(|| Some(self.create(names.first()?, *kind))) else {
                    return;
                };
                names.iter().for_each(|name| self.give(name, at));
            }
            Edit::Merge { name, into } => {
                let kept = self
                    .place(&words(into))
                    .unwrap_or_else(|| self.create(into, EntityKind::Concept));
                if let Some(gone) = self.place(&words(name)).filter(|gone| *gone != kept) {
                    self.aliases
                        .values_mut()
                        .chain(self.stems.values_mut())
                        .filter(|at| **at == gone)
                        .for_each(|at| *at = kept);
                    let names = self.added.remove(&self.entities[gone].id).unwrap_or_default();
                    self.added.entry(self.entities[kept].id.clone()).or_default().extend(names);
                }
                self.give(name, kept);
            }
            Edit::Split { name } => {
                let kind =
                    self.lookup(&words(name)).map_or(EntityKind::Concept, |entity| entity.kind);
                self.create(name, kind);
            }
            Edit::Unlink { subject, predicate, object } => {
                self.unlinked.push((subject.clone(), *predicate, object.clone()))
            }
            // Only starting again without the edit takes it back exactly.
            Edit::Undo { .. } => {}
        }
    }

    pub fn is_unlinked(&self, subject: &str, predicate: Predicate, object: &str) -> bool {
        self.unlinked.iter().any(|own| (&*own.0, own.1, &*own.2) == (subject, predicate, object))
    }

    fn create(&mut self, name: &str, kind: EntityKind) -> usize {
        let mut id = spelled_out(&words(name));
        // A name that is split from the thing that was named after it needs another id.
        while self.entities.iter().any(|entity| entity.id == id) {
            id.push('′');
        }
        self.entities.push(Entity { id, name: name.to_owned(), kind });
        self.give(name, self.entities.len() - 1);
        self.entities.len() - 1
    }

    fn give(&mut self, name: &str, at: usize) {
        let words = words(name);
        self.note_opening(&words);
        self.aliases.insert(key(&words, english::singular), at);
        self.stems.insert(key(&words, english::stem), at);
        self.added.values_mut().for_each(|names| names.retain(|other| other != name));
        self.added.entry(self.entities[at].id.clone()).or_default().push(name.to_owned());
    }

    fn note_opening(&mut self, name: &[Word]) {
        let first = &name[..name.len().min(1)];
        let reductions = [english::singular, english::stem].into_iter();
        self.openings.extend(reductions.flat_map(|reduce| key_parts(first, reduce)));
        let syllables = Vec::from_iter(spelled_out(name).chars());
        if (1..=LONGEST_ALIAS_SYLLABLES).contains(&syllables.len()) {
            *self.lengths.entry(syllables[0]).or_default() |= 1 << syllables.len();
        }
    }

    pub(crate) fn added_names(&self, entity: &Entity) -> &[String] {
        self.added.get(&entity.id).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.aliases.keys().map(String::as_str)
    }

    fn place(&self, words: &[Word]) -> Option<usize> {
        self.english_place(&key(words, english::singular), &key(words, english::stem))
    }

    fn english_place(&self, singulars: &str, stems: &str) -> Option<usize> {
        self.aliases.get(singulars).or_else(|| self.stems.get(stems)).copied()
    }

    fn get(&self, key: &str) -> Option<&Entity> {
        self.aliases.get(key).map(|at| &self.entities[*at])
    }

    /// The entity that these words name in full.
    pub(crate) fn lookup(&self, words: &[Word]) -> Option<&Entity> {
        self.place(words).map(|at| &self.entities[at])
    }

    /// The longest name wins, so "night temperature" is not also "temperature".
    pub(crate) fn matches(&self, text: &str, words: &[Word]) -> Vec<Match<'_>> {
        let joined = |a: &Word, b: &Word| {
            text[a.span.end..b.span.start].chars().all(|c| c == ' ' || c == '-')
                && (a.script == Script::Hangul) == (b.script == Script::Hangul)
        };
        let (mut found, mut start) = (Vec::new(), 0);
        for phrase in words.chunk_by(joined) {
            if phrase[0].script == Script::Hangul {
                match_korean(self, phrase, start, &mut found);
            } else {
                match_english(self, phrase, start, &mut found);
            }
            start += phrase.len();
        }
        found
    }
}

pub(crate) fn spelled_out(words: &[Word]) -> String {
    key(words, str::to_owned)
}

fn parse_kind(kind: &str) -> Result<EntityKind, String> {
    Ok(match kind {
        "crop" => EntityKind::Crop,
        "disease" => EntityKind::Disease,
        "pest" => EntityKind::Pest,
        "natural_enemy" => EntityKind::NaturalEnemy,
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

fn match_english<'a>(
    glossary: &'a Glossary,
    phrase: &[Word],
    offset: usize,
    found: &mut Vec<Match<'a>>,
) {
    let (singulars, stems) =
        (key_parts(phrase, english::singular), key_parts(phrase, english::stem));
    let mut at = 0;
    while at < stems.len() {
        let opens =
            [&singulars[at], &stems[at]].into_iter().any(|word| glossary.openings.contains(word));
        let longest = if opens { LONGEST_ALIAS_WORDS } else { 0 };
        let mut ends = (at + 1..=stems.len().min(at + longest)).rev();
        match ends.find_map(|end| {
            Some((
                &glossary.entities[glossary
                    .english_place(&singulars[at..end].join(" "), &stems[at..end].join(" "))?],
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
fn match_korean<'a>(
    glossary: &'a Glossary,
    phrase: &[Word],
    offset: usize,
    found: &mut Vec<Match<'a>>,
) {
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
        let lengths = syllables.get(at).and_then(|(first, _)| glossary.lengths.get(first));
        (at + 1..=limit.min(at + LONGEST_ALIAS_SYLLABLES))
            .rev()
            .filter(move |end| lengths.is_some_and(|bits| bits >> (end - at) & 1 == 1))
            .filter_map(move |end| Some((glossary.get(&text(at..end))?, end)))
    };

    let (mut at, mut previous_end) = (0, usize::MAX);
    while at < syllables.len() {
        let word = syllables[at].1;
        let after_name = || {
            previous_end == at
                || (previous_end < at
                    && at - previous_end <= 2
                    && korean::is_particle(&text(previous_end..at)))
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
                    (starts_word(at) || after_name()) && !counted && (ends_word || compounds())
                }
                2 => starts_word(at) || after_name() || ends_word,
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
        GLOSSARY
            .matches(text, &words(text))
            .into_iter()
            .map(|found| found.entity.id.as_str())
            .collect()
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
    fn a_farm_adds_merges_and_splits_names() {
        let mut glossary = GLOSSARY.clone();
        let id = |glossary: &Glossary, name| glossary.lookup(&words(name)).unwrap().id.clone();
        glossary.apply(&Edit::Add {
            kind: EntityKind::Crop,
            names: vec!["Red Pearl".into(), "빨간 진주".into()],
        });
        assert_eq!(id(&glossary, "빨간진주"), "red pearl");
        glossary.apply(&Edit::Merge { name: "red pearls".into(), into: "토마토".into() });
        assert_eq!(id(&glossary, "빨간 진주"), "tomato");
        glossary.apply(&Edit::Split { name: "피망".into() });
        assert_eq!(
            (id(&glossary, "피망"), id(&glossary, "파프리카")),
            ("피망".into(), "sweet pepper".into())
        );
        glossary.apply(&Edit::Split { name: "tomato".into() });
        assert_ne!(id(&glossary, "tomato"), id(&glossary, "토마토"));
    }

    #[test]
    fn every_entry_is_found_by_its_usual_names() {
        for row in Texts::get().glossary.lines().skip(1) {
            let usual: Vec<_> =
                row.split('\t').skip(1).filter_map(|names| names.split('|').next()).collect();
            assert_eq!(ids(usual[0]), [usual[0]]);
            assert_eq!(ids(usual[1]), [usual[0]]);
        }
    }
}
