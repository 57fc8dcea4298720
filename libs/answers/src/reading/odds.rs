//! From a unit's features to the probability that it answers. `eval/training` fits the weights.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::features::Features;

#[derive(Deserialize)]
pub struct Odds {
    /// For a unit that no model has read.
    skimmed: Logistic,
    read: Logistic,
    /// For one that the LLM of `edge` has judged as well.
    judged: Logistic,
    /// From this probability on, a unit is given as the answer.
    sure: f32,
    /// From this one on, its passage is shown as coming close.
    near: f32,
    /// From this one on, an LLM is asked.
    doubtful: f32,
}

#[derive(Deserialize)]
struct Logistic {
    bias: f32,
    weights: HashMap<String, f32>,
}

static ODDS: LazyLock<Odds> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../reader/weights.json")).expect("the weights are valid")
});

impl Odds {
    pub(super) fn skimmed(features: &Features) -> f32 {
        ODDS.skimmed.probability(features)
    }

    pub(super) fn read(features: &Features) -> f32 {
        ODDS.read.probability(features)
    }

    /// For a unit that the model had no time for. It decides nothing, but its page may be among the closest.
    pub(super) fn unread(skimmed: f32) -> f32 {
        skimmed.min(ODDS.near) / 2.0
    }

    pub(crate) fn judged(features: &Features) -> f32 {
        ODDS.judged.probability(features)
    }

    pub(crate) fn is_in_doubt(probability: f32) -> bool {
        (ODDS.doubtful..ODDS.sure).contains(&probability)
    }

    pub fn is_sure(probability: f32) -> bool {
        probability >= ODDS.sure
    }

    pub fn is_near(probability: f32) -> bool {
        probability >= ODDS.near
    }
}

impl Logistic {
    fn probability(&self, features: &Features) -> f32 {
        let weighed =
            features.iter().filter_map(|(name, value)| Some(self.weights.get(*name)? * value));
        1.0 / (1.0 + (-self.bias - weighed.sum::<f32>()).exp())
    }
}
