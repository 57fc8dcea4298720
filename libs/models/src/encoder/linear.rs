//! A layer of weights, and its product with the tokens' states.

use super::pairs;
use super::simd::Avx2;
use super::tensors::{BLOCK, Place, Tensors};
use super::vnni::Vnni;

/// The side of a square of weights.
pub const TILE: usize = 64;
/// VNNI wants one of its two factors unsigned, so each weight is stored this much higher.
pub const OFFSET: i32 = 128;

/// The weights stay bytes, a quarter of the memory and of the time to fetch them.
#[repr(align(64))]
pub struct Tile {
    /// A word holds one output's weights for four inputs, the first in its lowest byte.
    pub words: [[u32; TILE]; TILE / 4],
    pub scales: [[f32; TILE]; TILE / BLOCK],
}

pub struct Linear {
    /// For each band of outputs, down the inputs.
    tiles: Vec<Tile>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    pub fn new(tensors: &Tensors, weight: Place, bias: Vec<f32>) -> Option<Self> {
        let Place { rows: outputs, columns: inputs, .. } = weight;
        if !outputs.is_multiple_of(TILE) || !inputs.is_multiple_of(TILE) {
            return None;
        }
        let mut linear = Self::blank(inputs, bias);
        for output in 0..outputs {
            for (block, (scale, steps)) in tensors.blocks(weight, output)?.enumerate() {
                linear.set(output, block, scale, steps);
            }
        }
        Some(linear)
    }

    fn blank(inputs: usize, bias: Vec<f32>) -> Self {
        let blank = |_| Tile { words: [[0; TILE]; TILE / 4], scales: [[0.0; TILE]; TILE / BLOCK] };
        Self { tiles: (0..bias.len() * inputs / TILE / TILE).map(blank).collect(), bias, inputs }
    }

    fn set(&mut self, output: usize, block: usize, scale: f32, steps: [i8; BLOCK]) {
        let tile = &mut self.tiles[(output / TILE * self.inputs + block * BLOCK) / TILE];
        let (top, column) = (block * BLOCK % TILE, output % TILE);
        tile.scales[top / BLOCK][column] = scale;
        let bytes = steps.map(|step| (i32::from(step) + OFFSET) as u8);
        for (row, four) in tile.words[top / 4..].iter_mut().zip(bytes.as_chunks().0) {
            row[column] = u32::from_le_bytes(*four);
        }
    }

    pub fn apply(&self, avx2: Avx2, input: &[f32]) -> Vec<f32> {
        match Vnni::detect() {
            Some(vnni) => vnni.product(input, &self.tiles, &self.bias),
            None => pairs::product(avx2, input, &self.tiles, &self.bias),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::kernels::ROWS;
    use super::*;

    #[test]
    fn products_are_exact_with_each_kind_of_register_that_this_processor_has() {
        let (rows, inputs, outputs) = (2 * ROWS, 3 * TILE, 2 * TILE);
        let step = |output: usize, at: usize| (output * 31 + at * 7) as i8;
        let scale = |output: usize, at: usize| [0.5, 1.0][(output + at / BLOCK) % 2];
        // Each block is all zeros, or whole numbers up to 127, so that rounding to bytes loses nothing.
        let value = |at: usize| match (at / BLOCK % 5, at % BLOCK) {
            (0, _) => 0.0,
            (_, 9) => -127.0,
            _ => (at * 13 % 201) as f32 - 100.0,
        };
        let mut linear = Linear::blank(inputs, (0..outputs).map(|at| at as f32).collect());
        for (output, top) in
            (0..outputs * inputs).step_by(BLOCK).map(|at| (at / inputs, at % inputs))
        {
            let steps = std::array::from_fn(|at| step(output, top + at));
            linear.set(output, top / BLOCK, scale(output, top), steps);
        }
        let cell = |(row, output): (usize, usize)| {
            let term =
                |at| value(row * inputs + at) * f32::from(step(output, at)) * scale(output, at);
            output as f32 + (0..inputs).map(term).sum::<f32>()
        };
        let expected =
            Vec::from_iter((0..rows * outputs).map(|at| cell((at / outputs, at % outputs))));

        let input = Vec::from_iter((0..rows * inputs).map(value));
        let products = [
            Avx2::detect().map(|avx2| pairs::product(avx2, &input, &linear.tiles, &linear.bias)),
            Vnni::detect().map(|vnni| vnni.product(&input, &linear.tiles, &linear.bias)),
        ];
        products.into_iter().flatten().for_each(|product| assert_eq!(product, expected));
    }
}
