//! BERT and XLM-RoBERTa encoders on x86-64. llama.cpp's kernels are made for wide decoders, and run
//! these narrow models at a fraction of the speed; it also keeps a megabyte of logits for each token.

use crate::GgufFile;
use crate::gguf_file::Table;
use crate::layers::{self, Attention, FeedForward, HEAD_STEP, Linear, Norm, ROWS, add};

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Mean,
    First,
    /// A cross-encoder's one number.
    Score,
}

pub struct Encoder {
    output: Output,
    words: Table,
    positions: Vec<f32>,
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

impl Encoder {
    /// None for a processor, a quantisation or a variant of the model that is left to llama.cpp.
    pub fn open(file: &GgufFile, output: Output) -> Option<Self> {
        let size = |key: &str| file.settings.get::<usize>(&format!("bert.{key}"));
        let (depth, heads) = (size("block_count")?, size("attention.head_count")?);
        let epsilon = file.settings.get("bert.attention.layer_norm_epsilon")?;
        let (width, inner) = (size("embedding_length")?, size("feed_forward_length")?);
        let rows = |name: &str, columns: usize| -> Option<Vec<f32>> {
            let place = file.find(name).filter(|place| place.columns == columns)?;
            Some((0..place.rows).flat_map(|row| file.row(place, row)).collect())
        };
        let affine = |name: &str, outputs: usize| {
            let (weight, bias) =
                (rows(&format!("{name}.weight"), width)?, rows(&format!("{name}.bias"), outputs)?);
            Some(Affine { weight, bias }).filter(|own| own.bias.len() == outputs)
        };
        let norm = |name: &str| {
            affine(name, width).map(|Affine { weight, bias }| Norm { weight, bias, epsilon })
        };
        let layer = |at: usize| {
            let linear = |name: &str, inputs: usize, outputs: usize| {
                let weight = file.find(&format!("blk.{at}.{name}.weight"))?;
                let bias = rows(&format!("blk.{at}.{name}.bias"), outputs)?;
                let fits = [weight.columns, weight.rows, bias.len()] == [inputs, outputs, outputs];
                fits.then(|| Linear::new(inputs, bias, |output| file.blocks(weight, output)))?
            };
            Some(Layer {
                attention: Attention {
                    heads,
                    queries: linear("attn_q", width, width)?,
                    keys: linear("attn_k", width, width)?,
                    values: linear("attn_v", width, width)?,
                    output: linear("attn_output", width, width)?,
                },
                attended_norm: norm(&format!("blk.{at}.attn_output_norm"))?,
                feed_forward: FeedForward {
                    widen: linear("ffn_up", width, inner)?,
                    narrow: linear("ffn_down", inner, width)?,
                },
                norm: norm(&format!("blk.{at}.layer_output_norm"))?,
            })
        };
        let classifier = match output {
            Output::Score => vec![affine("cls", width)?, affine("cls.output", 1)?],
            Output::Mean | Output::First => vec![],
        };
        let words = file.table("token_embd.weight")?;
        let is_ours = layers::are_fast()
            && file.count_sound_tensors()? == 5 + 16 * depth + 2 * classifier.len()
            && width.is_multiple_of(heads * HEAD_STEP)
            && words.place.columns == width
            && words.place.rows >= file.tokens().count();
        is_ours.then_some(())?;
        Some(Self {
            words,
            positions: rows("position_embd.weight", width)?,
            first_type: rows("token_types.weight", width)?[..width].to_vec(),
            norm: norm("token_embd_norm")?,
            layers: (0..depth).map(layer).collect::<Option<_>>()?,
            classifier,
            output,
        })
    }

    /// There is at least one token. Those past the model's last position are not read.
    pub fn encode(&self, tokens: &[usize]) -> std::io::Result<Vec<f32>> {
        let width = self.first_type.len();
        let tokens = &tokens[..tokens.len().min(self.positions.len() / width)];
        let mut states = vec![0.0; tokens.len().next_multiple_of(ROWS) * width];
        let placed = tokens.iter().zip(self.positions.chunks(width));
        for (state, (token, position)) in states.chunks_mut(width).zip(placed) {
            state.copy_from_slice(&self.first_type);
            add(state, &self.words.row(*token)?);
            add(state, position);
        }
        let states = self.forward(states, tokens.len());
        let mut pooled = states[..width].to_vec();
        if self.output == Output::Mean {
            states.chunks(width).take(tokens.len()).skip(1).for_each(|row| add(&mut pooled, row));
            pooled.iter_mut().for_each(|value| *value /= tokens.len() as f32);
        }
        let [dense, score] = &self.classifier[..] else { return Ok(pooled) };
        Ok(score.project(&Vec::from_iter(dense.project(&pooled).into_iter().map(f32::tanh))))
    }

    fn forward(&self, mut states: Vec<f32>, tokens: usize) -> Vec<f32> {
        self.norm.apply(&mut states);
        for (number, layer) in (1..).zip(&self.layers) {
            // Where the first token stands for the text, nothing reads the others after the last layer.
            let is_first_enough = number == self.layers.len() && self.output != Output::Mean;
            let kept = if is_first_enough { ROWS * self.first_type.len() } else { states.len() };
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
