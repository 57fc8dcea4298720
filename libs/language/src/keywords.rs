//! The terms of BM25: English stems, Hangul bigrams, numbers, and the glossary's entities.
//! The entities let a keyword search cross between synonyms and between the languages.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use smartfarm_schemas::log::Entity;

use crate::texts::Texts;
use crate::words::{Script, Word, words};
use crate::{Glossary, english, korean};

/// A hash of the term, which is its dimension in a sparse vector.
pub type Term = u32;

/// Raise this with any change that gives some text other terms.
const ANALYSER_VERSION: u32 = 1;
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// Stands for the corpus's mean length, so that a passage's weights do not depend on the others.
const USUAL_LENGTH: f32 = 64.0;

/// Differs between releases whose keyword indexes cannot be mixed.
pub fn analyser_fingerprint() -> String {
    format!("{ANALYSER_VERSION}-{}", hex::encode(&Sha256::digest(Texts::get().glossary)[..6]))
}

/// FNV-1a, because stored vectors need a hash that no library update can change.
pub(crate) fn term(text: &str) -> Term {
    text.bytes()
        .fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

pub(crate) fn entity_term(entity: &Entity) -> Term {
    term(&format!("@{}", entity.id))
}

pub(crate) fn word_terms(word: &Word) -> Vec<Term> {
    match word.script {
        Script::Letters if english::is_function_word(&word.folded) => vec![],
        Script::Letters => vec![term(&english::stem(&word.folded))],
        Script::Number => vec![term(&word.folded)],
        Script::Hangul | Script::Unspaced => {
            korean::bigrams(&word.folded).into_iter().map(term).collect()
        }
    }
}

/// 잎이 and 잎을 share no bigram, so a stem of one syllable is a term of its own.
pub(crate) fn short_stem_term(word: &Word) -> Option<Term> {
    let stem = Some(korean::stem(&word.folded)).filter(|_| word.script == Script::Hangul)?;
    (korean::syllables(stem) == 1 && stem != word.folded).then(|| term(stem))
}

/// Each term's BM25 weight in a passage, without the IDF, which the store applies.
pub fn bm25_weights(text: &str) -> BTreeMap<Term, f32> {
    let words = words(text);
    let mut extra: Vec<Term> = words.iter().filter_map(short_stem_term).collect();
    extra.extend(
        Glossary::built_in().matches(text, &words).iter().map(|found| entity_term(found.entity)),
    );
    saturated(words.iter().flat_map(word_terms).collect(), extra)
}

/// `extra` terms do not count toward the passage's length.
fn saturated(mut terms: Vec<Term>, extra: Vec<Term>) -> BTreeMap<Term, f32> {
    let saturation = K1 * (1.0 - B + B * terms.len() as f32 / USUAL_LENGTH);
    terms.extend(extra);
    let mut weights = BTreeMap::new();
    for term in terms {
        *weights.entry(term).or_insert(0.0) += 1.0;
    }
    weights.values_mut().for_each(|count| *count = *count * (K1 + 1.0) / (*count + saturation));
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_terms_never_change() {
        assert_eq!(term("foobar"), 0xbf9c_f968);
    }

    #[test]
    fn a_repeated_term_gains_less_each_time_and_a_long_passage_dilutes_it() {
        let weight = |text: &str| bm25_weights(text)[&term("twine")];
        let (once, twice, thrice) =
            (weight("twine x y"), weight("twine twine y"), weight("twine twines twine"));
        assert!(once < twice && twice < thrice && thrice - twice < twice - once);
        assert!(weight(&format!("twine {}", "x ".repeat(100))) < once);
    }
}
