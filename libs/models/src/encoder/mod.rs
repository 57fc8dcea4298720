//! BERT and XLM-RoBERTa encoders on x86-64. llama.cpp's kernels are made for wide decoders, and run
//! these narrow models at a fraction of the speed; it also keeps a megabyte of logits for each token.

mod tensors;

use std::path::Path;

use tensors::Place;
pub(crate) use tensors::Tensors;

use crate::layers::{self, Attention, FeedForward, HEAD_STEP, Linear, Norm, ROWS, add};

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
    tensors: Tensors,
    output: Output,
    words: Place,
    positions: Place,
    first_type: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
    classifier: Vec<Affine>,
}

struct Layer {
    attention: Attention,
    attended_norm: Norm,
    feed_forward: FeedForward,
    norm: Norm,
}

struct Affine {
    weight: Vec<f32>,
    bias: Vec<f32>,
}

/// None if it is no GGUF file.
pub fn digest_of_header(gguf: &Path) -> Option<[u8; 32]> {
    Tensors::open(gguf).map(|tensors| tensors.digest_of_header())
}

impl Encoder {
    /// None for a processor, a quantisation or a variant of the model that is left to llama.cpp.
    pub fn open(gguf: &Path, shape: Shape, output: Output) -> Option<Self> {
        let tensors = Tensors::open(gguf).filter(|_| layers::are_fast())?;
        let whole = |name: String| -> Option<Vec<f32>> {
            let place = tensors.find(&name)?;
            Some((0..place.rows).flat_map(|row| tensors.row(place, row)).collect())
        };
        let affine = |name: &str| {
            let (weight, bias) = (whole(format!("{name}.weight"))?, whole(format!("{name}.bias"))?);
            Some(Affine { weight, bias })
        };
        let norm = |name: &str| {
            affine(name).map(|Affine { weight, bias }| Norm {
                weight,
                bias,
                epsilon: shape.epsilon,
            })
        };
        let layer = |at: usize| {
            let linear = |name: &str| {
                let weight = tensors.find(&format!("blk.{at}.{name}.weight"))?;
                let bias = whole(format!("blk.{at}.{name}.bias"))?;
                Linear::new(weight.columns, bias, |output| tensors.blocks(weight, output))
            };
            Some(Layer {
                attention: Attention {
                    heads: shape.heads,
                    queries: linear("attn_q")?,
                    keys: linear("attn_k")?,
                    values: linear("attn_v")?,
                    output: linear("attn_output")?,
                },
                attended_norm: norm(&format!("blk.{at}.attn_output_norm"))?,
                feed_forward: FeedForward { widen: linear("ffn_up")?, narrow: linear("ffn_down")? },
                norm: norm(&format!("blk.{at}.layer_output_norm"))?,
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
            words,
            positions: tensors.find("position_embd.weight")?,
            first_type: tensors.row(tensors.find("token_types.weight")?, 0),
            norm: norm("token_embd_norm")?,
            layers: (0..shape.layers).map(layer).collect::<Option<_>>()?,
            classifier,
            tensors,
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
        let states = self.forward(states, tokens.len());
        let mut pooled = states[..width].to_vec();
        if self.output == Output::Mean {
            states.chunks(width).take(tokens.len()).skip(1).for_each(|row| add(&mut pooled, row));
            pooled.iter_mut().for_each(|value| *value /= tokens.len() as f32);
        }
        let [dense, score] = &self.classifier[..] else { return pooled };
        score.project(&dense.project(&pooled).into_iter().map(f32::tanh).collect::<Vec<_>>())
    }

    fn forward(&self, mut states: Vec<f32>, tokens: usize) -> Vec<f32> {
        self.norm.apply(&mut states);
        for (number, layer) in (1..).zip(&self.layers) {
            // Where the first token stands for the text, nothing reads the others after the last layer.
            let is_first_enough = number == self.layers.len() && self.output != Output::Mean;
            let kept = if is_first_enough { ROWS * self.words.columns } else { states.len() };
            let gathered = layer.attention.apply(&states[..kept], &states, tokens);
            states.truncate(kept);
            add(&mut states, &gathered);
            layer.attended_norm.apply(&mut states);
            let mixed = layer.feed_forward.apply(&states);
            add(&mut states, &mixed);
            layer.norm.apply(&mut states);
        }
        states
    }
}

impl Affine {
    fn project(&self, input: &[f32]) -> Vec<f32> {
        let dot = |row: &[f32]| row.iter().zip(input).map(|(a, b)| a * b).sum::<f32>();
        self.weight.chunks(input.len()).zip(&self.bias).map(|(row, bias)| dot(row) + bias).collect()
    }
}
