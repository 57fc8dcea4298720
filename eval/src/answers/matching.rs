//! How close an answer's words are to a reference's, as SQuAD and KorQuAD count it.

use smartfarm_language::is_hangul;
use unicode_normalization::UnicodeNormalization;

/// Words in lower case, with no citation, punctuation or article. Hangul counts by the syllable.
pub struct Words(Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut spaced = String::new();
        for c in without_citations(text).nfkc().flat_map(char::to_lowercase) {
            match c {
                _ if is_hangul(c) => spaced.extend([' ', c, ' ']),
                _ if c.is_alphanumeric() || c.is_whitespace() => spaced.push(c),
                _ => {}
            }
        }
        let words = spaced.split_whitespace().filter(|word| !["a", "an", "the"].contains(word));
        Self(words.map(str::to_owned).collect())
    }

    pub fn equal(&self, reference: &Self) -> bool {
        !reference.0.is_empty() && self.0 == reference.0
    }

    pub fn contain(&self, reference: &Self) -> bool {
        !reference.0.is_empty() && self.0.windows(reference.0.len()).any(|run| run == reference.0)
    }

    pub fn f1(&self, reference: &Self) -> f64 {
        let mut unmatched = Vec::from_iter(&reference.0);
        for word in &self.0 {
            if let Some(at) = unmatched.iter().position(|other| *other == word) {
                unmatched.swap_remove(at);
            }
        }
        let shared = reference.0.len() - unmatched.len();
        2.0 * shared as f64 / (self.0.len() + reference.0.len()).max(1) as f64
    }
}

fn without_citations(text: &str) -> String {
    let is_citation = |piece: &str| !piece.is_empty() && piece.bytes().all(|c| c.is_ascii_digit());
    let mut pieces = text.split('[');
    let start = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| match piece.split_once(']') {
        Some((inside, after)) if is_citation(inside) => after,
        _ => piece,
    });
    Vec::from_iter([start].into_iter().chain(rest)).join(" ")
}

#[cfg(test)]
mod tests {
    use super::Words;

    fn scores(answer: &str, reference: &str) -> (bool, bool, f64) {
        let (answer, reference) = (Words::of(answer), Words::of(reference));
        (answer.equal(&reference), answer.contain(&reference), answer.f1(&reference))
    }

    #[test]
    fn case_articles_punctuation_and_citations_make_no_difference() {
        assert_eq!(scores("The Grey Mould. [1][12]", "grey mould"), (true, true, 1.0));
        assert_eq!(scores("grey mould or grey leaf spot", "grey mould"), (false, true, 0.5));
        assert_eq!(scores("mould, grey", "grey mould"), (false, false, 1.0));
        assert_eq!(scores("180", "18"), (false, false, 0.0));
        assert_eq!(scores("", "the"), (false, false, 0.0));
    }

    #[test]
    fn korean_counts_by_syllables_whatever_its_spacing() {
        assert_eq!(scores("잿빛 곰팡이", "잿빛곰팡이"), (true, true, 1.0));
        assert_eq!(scores("진딧물이다", "진딧물"), (false, true, 0.75));
    }
}
