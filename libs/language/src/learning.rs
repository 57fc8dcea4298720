//! Logistic regression over hashed features. A small classifier ships as its labelled examples and is
//! trained at first use, and a larger one as a byte for each weight.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use crate::keywords::term;

/// How many dimensions named features and runs of letters share.
pub const HASHED: usize = 1 << 16;
const LONGEST_RUN: usize = 5;
const EPOCHS: usize = 15;
const RATE: f32 = 0.5;
const STEPS_A_UNIT: f32 = 16.0;

pub type Features = Vec<(usize, f32)>;

fn dimension(hash: u32) -> usize {
    (hash ^ hash >> 16) as usize % HASHED
}

pub fn named(name: &str, value: f32) -> (usize, f32) {
    (dimension(term(name)), value)
}

/// In lower case, with one space around each word. Hangul is taken apart into its letters, so that endings
/// and typing slips change few of the runs.
pub fn letters(text: &str) -> String {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    format!(" {} ", Vec::from_iter(words).join(" ")).nfd().collect()
}

/// The text's short runs of letters, as a vector of this length. The same run in another `place` is another feature.
pub fn runs(place: &str, text: &str, length: f32) -> Features {
    let (letters, seed) = (Vec::from_iter(letters(text).chars()), term(place));
    let hash = |run: &[char]| {
        run.iter().fold(seed, |hash, c| (hash ^ u32::from(*c)).wrapping_mul(16_777_619))
    };
    let runs: BTreeSet<usize> = (2..=LONGEST_RUN)
        .flat_map(|length| letters.windows(length))
        .map(hash)
        .map(dimension)
        .collect();
    let share = length / (runs.len() as f32).sqrt();
    runs.into_iter().map(|run| (run, share)).collect()
}

/// The words on both sides of something, each by its distance, and their runs of letters.
pub fn surroundings(before: &str, after: &str) -> Features {
    const NEAR_WORDS: usize = 4;
    let mut features = Features::new();
    let (leftward, rightward) =
        (Vec::from_iter(before.split(' ').rev()), Vec::from_iter(after.split(' ')));
    for (side, mut words) in [("before", leftward), ("after", rightward)] {
        words.retain(|word| !word.is_empty());
        words.truncate(NEAR_WORDS);
        for (distance, word) in words.iter().enumerate() {
            features.push(named(&format!("{side} {distance} {}", word.to_lowercase()), 0.3));
        }
        features.extend(runs(&format!("just {side}"), &words[..words.len().min(2)].join(" "), 1.0));
        features.extend(runs(side, &words.join(" "), 1.0));
    }
    features
}

pub struct Softmax {
    classes: usize,
    /// For each feature, one for each class.
    weights: Vec<f32>,
}

impl Softmax {
    /// By AdaGrad, in an order that is mixed and yet always the same.
    pub fn fit(examples: &[(&Features, usize)], width: usize, classes: usize) -> Self {
        let mut model = Self { classes, weights: vec![0.0; width * classes] };
        let mut squares = vec![0.1_f32; width * classes];
        for epoch in 0..EPOCHS {
            let mut order = Vec::from_iter(0..examples.len());
            order.sort_by_key(|at| {
                ((at + epoch * examples.len()) as u32).wrapping_mul(2_654_435_761)
            });
            for (features, class) in order.into_iter().map(|at| examples[at]) {
                let mut errors = model.chances(features);
                errors[class] -= 1.0;
                for (feature, value) in features {
                    for (at, error) in (feature * classes..).zip(&errors) {
                        let slope = value * error;
                        squares[at] += slope * slope;
                        model.weights[at] -= RATE * slope / squares[at].sqrt();
                    }
                }
            }
        }
        model
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.weights
            .iter()
            .map(|own| ((own * STEPS_A_UNIT).round() as i8).cast_unsigned())
            .collect()
    }

    pub fn from_bytes(bytes: &[u8], classes: usize) -> Self {
        let weights = bytes.iter().map(|byte| f32::from(byte.cast_signed()) / STEPS_A_UNIT);
        Self { classes, weights: weights.collect() }
    }

    pub fn chances(&self, features: &Features) -> Vec<f32> {
        let score = |class: usize| -> f32 {
            features
                .iter()
                .map(|(feature, value)| value * self.weights[feature * self.classes + class])
                .sum()
        };
        let scores = Vec::from_iter((0..self.classes).map(score));
        scores
            .iter()
            .map(|own| scores.iter().map(|other| (other - own).exp()).sum::<f32>().recip())
            .collect()
    }
}
