//! A trained classifier. Besides its classes there is "none of these".

use smartfarm_language::learning::{Features, Softmax};

pub struct Classifier<C: 'static> {
    /// Each with the letter that marks it in the examples.
    classes: &'static [(char, C)],
    model: Softmax,
}

impl<C: Copy> Classifier<C> {
    pub fn new(weights: &[u8], classes: &'static [(char, C)]) -> Self {
        Self { classes, model: Softmax::from_bytes(weights, classes.len() + 1) }
    }

    /// The likeliest class, with its probability.
    pub fn classify(&self, features: &Features) -> (C, f32) {
        let each = self.classes.iter().map(|(_, class)| *class).zip(self.model.chances(features));
        each.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are classes")
    }
}
