//! Print breaks Korean lines inside words too. Whether a space belongs at a break is learnt from
//! where the document puts its other spaces, by naive Bayes over the syllables on both sides.

use std::collections::HashMap;

use smartfarm_language::is_hangul;

/// Of the gaps between two syllables, about so many hold a space.
const SPACES: f32 = 0.35;
const SMOOTHING: f32 = 0.6;
/// A true space has lower log odds than this once in fifty, and a break in print four times in ten.
const SURELY_NONE: f32 = -5.0;
const LEAST_SHARE_INSIDE_WORDS: f32 = 0.15;
/// Enough to learn from, however long the document is.
const MOST_GAPS: usize = 100_000;

/// Two characters before a gap and two after it, of which any may be left out.
type Context = [Option<char>; 4];

/// How often each context has no space, and how often one.
#[derive(Default)]
pub struct Spacing(HashMap<Context, [f32; 2]>);

impl Spacing {
    /// It has learnt nothing, and so joins nothing, unless these lines break inside words.
    pub fn of(lines: &[&str]) -> Self {
        let mut spacing = Self::default();
        for (gap, has_space) in lines.iter().flat_map(|line| gaps(line)).take(MOST_GAPS) {
            for context in contexts(gap) {
                spacing.0.entry(context).or_default()[usize::from(has_space)] += 1.0;
            }
        }
        let breaks = lines.windows(2).filter_map(|pair| spacing.log_odds(pair[0], pair[1]));
        let breaks = Vec::from_iter(breaks);
        let inside = breaks.iter().filter(|odds| **odds < SURELY_NONE).count();
        let is_print =
            inside > 2 && inside as f32 >= LEAST_SHARE_INSIDE_WORDS * breaks.len() as f32;
        if is_print { spacing } else { Self::default() }
    }

    pub fn is_inside_word(&self, before: &str, after: &str) -> bool {
        !self.0.is_empty() && self.log_odds(before, after).is_some_and(|odds| odds < 0.0)
    }

    /// Of a space. None unless there is a syllable on both sides.
    fn log_odds(&self, before: &str, after: &str) -> Option<f32> {
        let (mut left, mut right) = (before.chars().rev(), after.chars());
        let (last, first) = (left.next()?, right.next()?);
        let gap = [left.find(|c| *c != ' '), Some(last), Some(first), right.find(|c| *c != ' ')];
        let prior = (SPACES / (1.0 - SPACES)).ln();
        let evidence = |context| {
            let [without, with] = self.0.get(&context).copied().unwrap_or_default();
            ((with + SPACES * SMOOTHING) / (without + (1.0 - SPACES) * SMOOTHING)).ln() - prior
        };
        (is_hangul(last) && is_hangul(first))
            .then(|| prior + contexts(gap).into_iter().map(evidence).sum::<f32>())
    }
}

/// Between a line's syllables, each with whether it holds a space.
fn gaps(line: &str) -> impl Iterator<Item = (Context, bool)> {
    let letters = Vec::from_iter(line.char_indices().filter(|(_, c)| *c != ' '));
    (1..letters.len()).filter_map(move |at| {
        let [(start, last), (end, first)] = [letters[at - 1], letters[at]];
        let letter = |at: Option<usize>| Some(letters.get(at?)?.1);
        let gap = [letter(at.checked_sub(2)), Some(last), Some(first), letter(Some(at + 1))];
        (is_hangul(last) && is_hangul(first)).then_some((gap, end > start + last.len_utf8()))
    })
}

fn contexts([earlier, last, first, later]: Context) -> [Context; 5] {
    let edge = Some(' ');
    [
        [None, last, None, None],
        [None, None, first, None],
        [None, last, first, None],
        [earlier.or(edge), last, None, None],
        [None, None, first, later.or(edge)],
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "잿빛곰팡이병은 습도가 높을 때 많이 발생한다 잿빛곰팡이병이 발생하면 습도를 낮추고 병든 잎을 따낸다";

    #[test]
    fn a_break_inside_a_word_is_told_from_one_between_words_and_only_in_print() {
        let letters = Vec::from_iter(TEXT.chars().chain([' ']).cycle().take(600));
        let printed = Vec::from_iter(letters.chunks(23).map(String::from_iter));
        let spacing = Spacing::of(&Vec::from_iter(printed.iter().map(|line| line.trim())));
        assert!(spacing.is_inside_word("이 잿빛곰", "팡이병은"));
        assert!(!spacing.is_inside_word("습도를", "낮추고"));

        let words = Vec::from_iter(TEXT.split(' ').cycle().take(150));
        let typed = Vec::from_iter(words.chunks(5).map(|line| line.join(" ")));
        let spacing = Spacing::of(&Vec::from_iter(typed.iter().map(String::as_str)));
        assert!(!spacing.is_inside_word("이 잿빛곰", "팡이병은"));
    }
}
