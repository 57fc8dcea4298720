//! Each token gathers from all the others.

use super::kernels::{Strided, VECTORS, multiply, softmax};
use super::linear::Linear;
use super::on_this_processor;
use super::simd::{Simd, Work};

/// A head's width is a multiple of this.
pub const HEAD_STEP: usize = 32;

pub struct Attention {
    pub heads: usize,
    pub queries: Linear,
    pub keys: Linear,
    pub values: Linear,
    pub output: Linear,
}

/// The keys and values of some tokens.
#[derive(Default)]
pub struct Memory {
    keys: Vec<f32>,
    values: Vec<f32>,
}

struct Gathering<'a> {
    queries: &'a [f32],
    keys: &'a [f32],
    values: &'a [f32],
    gathered: &'a mut [f32],
    tokens: usize,
    first: Option<usize>,
    width: usize,
    heads: usize,
}

impl Attention {
    /// What the `asking` states take from the first `tokens` of `states`.
    pub fn apply(&self, asking: &[f32], states: &[f32], tokens: usize) -> Vec<f32> {
        let mut memory = Memory::default();
        self.remember(&mut memory, states, tokens);
        self.recall(asking, &memory, None)
    }

    /// Adds the first `tokens` of `states`.
    pub fn remember(&self, memory: &mut Memory, states: &[f32], tokens: usize) {
        for (kept, layer) in [(&mut memory.keys, &self.keys), (&mut memory.values, &self.values)] {
            let mut made = layer.apply(states);
            made.truncate(tokens * layer.outputs());
            if kept.is_empty() { *kept = made } else { kept.extend(made) }
        }
    }

    /// With `first`, the asking states are the remembered ones from there on, and none sees a later one.
    pub fn recall(&self, asking: &[f32], memory: &Memory, first: Option<usize>) -> Vec<f32> {
        let (mut gathered, width) = (vec![0.0; asking.len()], self.queries.outputs());
        on_this_processor(Gathering {
            queries: &self.queries.apply(asking),
            keys: &memory.keys,
            values: &memory.values,
            gathered: &mut gathered,
            tokens: memory.keys.len() / width,
            first,
            width,
            heads: self.heads,
        });
        self.output.apply(&gathered)
    }
}

impl Work for Gathering<'_> {
    #[inline(always)]
    fn run(self, simd: impl Simd) {
        let Self { queries, keys, values, gathered, tokens, first, width, heads } = self;
        let (step, head_width, rows) =
            (VECTORS * simd.lanes(), width / heads, queries.len() / width);
        let padded = tokens.next_multiple_of(HEAD_STEP / 2).next_multiple_of(step);
        // One head's keys and values are copied together, so that they stay in the nearest cache.
        let (mut own_keys, mut own_values) =
            (vec![0.0; head_width * padded], vec![0.0; tokens * head_width]);
        let mut shares = vec![0.0; rows * padded];
        for head in (0..width).step_by(head_width) {
            for token in 0..tokens {
                let own = token * width + head..token * width + head + head_width;
                own_values[token * head_width..][..head_width]
                    .copy_from_slice(&values[own.clone()]);
                for (at, key) in keys[own].iter().enumerate() {
                    own_keys[at * padded + token] = *key;
                }
            }
            shares.fill(0.0);
            for column in (0..padded).step_by(step) {
                multiply(
                    simd,
                    (rows, head_width),
                    Strided { values: &queries[head..], stride: width },
                    Strided { values: &own_keys[column..], stride: padded },
                    (&mut shares[column..], padded),
                );
            }
            for (at, row) in shares.chunks_mut(padded).enumerate() {
                let seen = first.map_or(tokens, |first| tokens.min(first + at + 1));
                softmax(row, seen, 1.0 / (head_width as f32).sqrt());
            }
            for column in (0..head_width).step_by(step) {
                multiply(
                    simd,
                    (rows, tokens),
                    Strided { values: &shares, stride: padded },
                    Strided { values: &own_values[column..], stride: head_width },
                    (&mut gathered[head + column..], width),
                );
            }
        }
    }
}
