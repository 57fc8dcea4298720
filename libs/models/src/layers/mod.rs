//! The layers of a narrow transformer, with weights in bytes. The states of its tokens are the rows
//! of one slice, padded to a multiple of [`ROWS`].

mod attention;
mod kernels;
mod linear;
#[cfg(target_arch = "x86_64")]
mod pairs;
mod simd;
mod tile;
#[cfg(target_arch = "x86_64")]
mod vnni;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use attention::{Attention, HEAD_STEP, Memory};
pub use kernels::ROWS;
pub use linear::{Block, Linear, quantise};
use simd::{Plain, Simd, Work};
pub use tile::{BLOCK, TILE};

/// Elsewhere the layers run as plain Rust, and llama.cpp is faster.
pub fn are_fast() -> bool {
    #[cfg(target_arch = "x86_64")]
    return x86::Avx2::detect().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

fn on_this_processor(work: impl Work) {
    #[cfg(target_arch = "x86_64")]
    let Some(work) = x86::try_running(work) else { return };
    work.run(Plain);
}

pub struct Norm {
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

impl Norm {
    pub fn apply(&self, states: &mut [f32]) {
        on_this_processor((self, states));
    }

    pub fn of(&self, states: &[f32]) -> Vec<f32> {
        let mut normed = states.to_vec();
        self.apply(&mut normed);
        normed
    }
}

impl Work for (&Norm, &mut [f32]) {
    #[inline(always)]
    fn run(self, _: impl Simd) {
        let (Norm { weight, bias, epsilon }, states) = self;
        for row in states.chunks_mut(weight.len()) {
            kernels::normalise(row, weight, bias, *epsilon);
        }
    }
}

pub struct FeedForward {
    pub widen: Linear,
    pub narrow: Linear,
}

impl FeedForward {
    pub fn apply(&self, states: &[f32]) -> Vec<f32> {
        let mut widened = self.widen.apply(states);
        gelu(&mut widened);
        self.narrow.apply(&widened)
    }
}

pub fn gelu(values: &mut [f32]) {
    on_this_processor(Gelu(values));
}

struct Gelu<'a>(&'a mut [f32]);

impl Work for Gelu<'_> {
    #[inline(always)]
    fn run(self, _: impl Simd) {
        for value in self.0 {
            *value = kernels::gelu(*value);
        }
    }
}

pub fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
