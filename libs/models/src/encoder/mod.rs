//! BERT and XLM-RoBERTa encoders on x86-64. llama.cpp's kernels are made for wide decoders, and run
//! these narrow models at a fraction of the speed; it also keeps a megabyte of logits for each token.

mod kernels;
mod linear;
mod pairs;
mod simd;
mod tensors;
mod vnni;

use std::path::Path;

use kernels::{ROWS, Strided, VECTORS, gelu, multiply, normalise, softmax};
use linear::Linear;
use simd::{Avx2, Avx512, Simd};
use tensors::{Place, Tensors};

/// A head's width is a multiple of this, and its scores are padded to one.
const HEAD_STEP: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Mean,
    First,
    /// A cross-encoder's one number.
    Score,
}

/// What the file's metadata says.
pub struct Shape {
    pub layers: usize,
    pub heads: usize,
    pub epsilon: f32,
}

pub struct Encoder {
    avx2: Avx2,
    tensors: Tensors,
    shape: Shape,
    output: Output,
    words: Place,
    positions: Place,
    first_type: Vec<f32>,
    norm: Affine,
    layers: Vec<Layer>,
    classifier: Vec<Affine>,
}

struct Layer {
    queries: Linear,
    keys: Linear,
    values: Linear,
    attended: Linear,
    attended_norm: Affine,
    widen: Linear,
    narrow: Linear,
    norm: Affine,
}

struct Affine {
    weight: Vec<f32>,
    bias: Vec<f32>,
}

impl Encoder {
    /// None for a processor, a quantisation or a variant of the model that is left to llama.cpp.
    pub fn open(gguf: &Path, shape: Shape, output: Output) -> Option<Self> {
        let (avx2, tensors) = (Avx2::detect()?, Tensors::open(gguf)?);
        let whole = |name: String| -> Option<Vec<f32>> {
            let place = tensors.find(&name)?;
            Some((0..place.rows).flat_map(|row| tensors.row(place, row)).collect())
        };
        let affine = |name: &str| {
            let (weight, bias) = (whole(format!("{name}.weight"))?, whole(format!("{name}.bias"))?);
            Some(Affine { weight, bias })
        };
        let layer = |at: usize| {
            let linear = |name: &str| {
                let weight = tensors.find(&format!("blk.{at}.{name}.weight"))?;
                Linear::new(&tensors, weight, whole(format!("blk.{at}.{name}.bias"))?)
            };
            Some(Layer {
                queries: linear("attn_q")?,
                keys: linear("attn_k")?,
                values: linear("attn_v")?,
                attended: linear("attn_output")?,
                attended_norm: affine(&format!("blk.{at}.attn_output_norm"))?,
                widen: linear("ffn_up")?,
                narrow: linear("ffn_down")?,
                norm: affine(&format!("blk.{at}.layer_output_norm"))?,
            })
        };
        let classifier = match output {
            Output::Score => vec![affine("cls")?, affine("cls.output")?],
            Output::Mean | Output::First => vec![],
        };
        let words = tensors.find("token_embd.weight")?;
        let is_all_read = tensors.count() == 5 + 16 * shape.layers + 2 * classifier.len();
        if !is_all_read || !words.columns.is_multiple_of(shape.heads * HEAD_STEP) {
            return None;
        }
        Some(Self {
            avx2,
            words,
            positions: tensors.find("position_embd.weight")?,
            first_type: tensors.row(tensors.find("token_types.weight")?, 0),
            norm: affine("token_embd_norm")?,
            layers: (0..shape.layers).map(layer).collect::<Option<_>>()?,
            classifier,
            tensors,
            shape,
            output,
        })
    }

    /// There is at least one token. Those past the model's last position are not read.
    pub fn encode(&self, tokens: &[usize]) -> Vec<f32> {
        let (tokens, width) =
            (&tokens[..tokens.len().min(self.positions.rows)], self.words.columns);
        let mut states = vec![0.0; tokens.len().next_multiple_of(ROWS) * width];
        for (at, (state, token)) in states.chunks_mut(width).zip(tokens).enumerate() {
            state.copy_from_slice(&self.first_type);
            add(state, &self.tensors.row(self.words, *token));
            add(state, &self.tensors.row(self.positions, at));
        }
        let states = self.on_this_processor(states, tokens.len());
        let mut pooled = states[..width].to_vec();
        if self.output == Output::Mean {
            states.chunks(width).take(tokens.len()).skip(1).for_each(|row| add(&mut pooled, row));
            pooled.iter_mut().for_each(|value| *value /= tokens.len() as f32);
        }
        let [dense, score] = &self.classifier[..] else { return pooled };
        score.project(&dense.project(&pooled).into_iter().map(f32::tanh).collect::<Vec<_>>())
    }

    #[expect(unsafe_code)]
    fn on_this_processor(&self, states: Vec<f32>, tokens: usize) -> Vec<f32> {
        #[target_feature(enable = "avx512f")]
        fn wide(encoder: &Encoder, simd: Avx512, states: Vec<f32>, tokens: usize) -> Vec<f32> {
            encoder.forward(simd, states, tokens)
        }
        #[target_feature(enable = "avx2,fma")]
        fn narrow(encoder: &Encoder, simd: Avx2, states: Vec<f32>, tokens: usize) -> Vec<f32> {
            encoder.forward(simd, states, tokens)
        }
        // SAFETY: each is given the proof that the processor has its features.
        unsafe {
            match Avx512::detect() {
                Some(simd) => wide(self, simd, states, tokens),
                None => narrow(self, self.avx2, states, tokens),
            }
        }
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, mut states: Vec<f32>, tokens: usize) -> Vec<f32> {
        self.normalise(&mut states, &self.norm);
        for (number, layer) in (1..).zip(&self.layers) {
            // Where the first token stands for the text, nothing reads the others after the last layer.
            let is_first_enough = number == self.layers.len() && self.output != Output::Mean;
            let kept = if is_first_enough { ROWS * self.words.columns } else { states.len() };
            let gathered = self.attend(simd, layer, &states[..kept], &states, tokens);
            states.truncate(kept);
            add(&mut states, &layer.attended.apply(self.avx2, &gathered));
            self.normalise(&mut states, &layer.attended_norm);
            let mut widened = layer.widen.apply(self.avx2, &states);
            for value in &mut widened {
                *value = gelu(*value);
            }
            add(&mut states, &layer.narrow.apply(self.avx2, &widened));
            self.normalise(&mut states, &layer.norm);
        }
        states
    }

    #[inline(always)]
    fn attend<S: Simd>(
        &self,
        simd: S,
        layer: &Layer,
        asking: &[f32],
        states: &[f32],
        tokens: usize,
    ) -> Vec<f32> {
        let (width, padded) = (self.words.columns, tokens.next_multiple_of(HEAD_STEP));
        let (rows, head_width) = (asking.len() / width, width / self.shape.heads);
        let (queries, values) =
            (layer.queries.apply(self.avx2, asking), layer.values.apply(self.avx2, states));
        let mut keys = vec![0.0; width * padded];
        for (token, key) in
            layer.keys.apply(self.avx2, states).chunks(width).take(tokens).enumerate()
        {
            keys.chunks_mut(padded).zip(key).for_each(|(row, value)| row[token] = *value);
        }
        let (mut gathered, mut shares) = (vec![0.0; asking.len()], vec![0.0; rows * padded]);
        for head in (0..width).step_by(head_width) {
            shares.fill(0.0);
            for column in (0..padded).step_by(VECTORS * S::LANES) {
                multiply(
                    simd,
                    (rows, head_width),
                    Strided { values: &queries[head..], stride: width },
                    Strided { values: &keys[head * padded + column..], stride: padded },
                    (&mut shares[column..], padded),
                );
            }
            for row in shares.chunks_mut(padded) {
                softmax(row, tokens, 1.0 / (head_width as f32).sqrt());
            }
            for column in (head..head + head_width).step_by(VECTORS * S::LANES) {
                multiply(
                    simd,
                    (rows, tokens),
                    Strided { values: &shares, stride: padded },
                    Strided { values: &values[column..], stride: width },
                    (&mut gathered[column..], width),
                );
            }
        }
        gathered
    }

    #[inline(always)]
    fn normalise(&self, states: &mut [f32], norm: &Affine) {
        for row in states.chunks_mut(self.words.columns) {
            normalise(row, &norm.weight, &norm.bias, self.shape.epsilon);
        }
    }
}

impl Affine {
    fn project(&self, input: &[f32]) -> Vec<f32> {
        let dot = |row: &[f32]| row.iter().zip(input).map(|(a, b)| a * b).sum::<f32>();
        self.weight.chunks(input.len()).zip(&self.bias).map(|(row, bias)| dot(row) + bias).collect()
    }
}

#[inline(always)]
fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
