//! Whisper's encoder and decoder. whisper.cpp cannot be linked beside llama.cpp.

use anyhow::{Context, ensure};

use super::sound::BANDS;
use crate::layers::{
    Attention, FeedForward, Linear, Memory, Norm, ROWS, TILE, add, gelu, quantise,
};
use crate::weights::Weights;

/// The encoder's positions come in two halves of whole rows.
pub const POSITION_STEP: usize = 2 * ROWS;
pub const MOST_POSITIONS: usize = 1500;
const HEAD_WIDTH: usize = 64;
/// A convolution reads a frame and those on each side of it.
const TAPS: usize = 3;
const WORDS: &str = "model.decoder.embed_tokens";

pub struct Whisper {
    weights: Weights,
    width: usize,
    convolutions: [Linear; 2],
    encoder: Vec<Layer>,
    encoder_norm: Norm,
    /// Each with its attention to the sound.
    decoder: Vec<(Layer, Norm, Attention)>,
    decoder_norm: Norm,
    scores: Linear,
}

struct Layer {
    attention_norm: Norm,
    attention: Attention,
    feed_forward_norm: Norm,
    feed_forward: FeedForward,
}

/// For each layer of the decoder.
pub struct Heard(Vec<Memory>);

/// The tokens that the decoder has read so far.
#[derive(Default)]
pub struct Said {
    memories: Vec<Memory>,
    count: usize,
}

impl Whisper {
    /// The English-only models and large-v3 number their tokens otherwise.
    pub fn fits(weights: &Weights) -> bool {
        weights.matrix(&format!("{WORDS}.weight")).is_ok_and(|words| words.rows == 51_865)
    }

    pub fn new(weights: Weights) -> anyhow::Result<Self> {
        let (own, width) = (&weights, weights.matrix(&format!("{WORDS}.weight"))?.columns);
        let attention = |name: String| {
            let [queries, keys, values, output] =
                ["q", "k", "v", "out"].map(|part| linear(own, &format!("{name}.{part}_proj")));
            let (queries, keys, values, output) = (queries?, keys?, values?, output?);
            anyhow::Ok(Attention { heads: width / HEAD_WIDTH, queries, keys, values, output })
        };
        let layer = |name: &str| {
            anyhow::Ok(Layer {
                attention_norm: norm(own, &format!("{name}.self_attn_layer_norm"))?,
                attention: attention(format!("{name}.self_attn"))?,
                feed_forward_norm: norm(own, &format!("{name}.final_layer_norm"))?,
                feed_forward: FeedForward {
                    widen: linear(own, &format!("{name}.fc1"))?,
                    narrow: linear(own, &format!("{name}.fc2"))?,
                },
            })
        };
        let names = |side: &'static str| {
            let all = (0..).map(move |at| format!("model.{side}.layers.{at}"));
            all.take_while(|name| own.has(&format!("{name}.fc1.weight")))
        };
        let listening = |name: String| {
            let norm = norm(own, &format!("{name}.encoder_attn_layer_norm"))?;
            anyhow::Ok((layer(&name)?, norm, attention(format!("{name}.encoder_attn"))?))
        };
        Ok(Self {
            convolutions: [
                linear(own, "model.encoder.conv1")?,
                linear(own, "model.encoder.conv2")?,
            ],
            encoder: names("encoder").map(|name| layer(&name)).collect::<Result<_, _>>()?,
            encoder_norm: norm(own, "model.encoder.layer_norm")?,
            decoder: names("decoder").map(listening).collect::<Result<_, _>>()?,
            decoder_norm: norm(own, "model.decoder.layer_norm")?,
            scores: linear(own, WORDS)?,
            width,
            weights,
        })
    }

    /// `spectrogram` has two frames for each position.
    pub fn hear(&self, spectrogram: &[f32]) -> anyhow::Result<Heard> {
        let mut states = convolve(&self.convolutions[0], spectrogram, BANDS, 1);
        states = convolve(&self.convolutions[1], &states, self.width, 2);
        let (count, half) = (states.len() / self.width, states.len() / 2);
        let positions = self.weights.matrix("model.encoder.embed_positions.weight")?;
        add(&mut states, &Vec::from_iter((0..count).flat_map(|at| positions.row(at))));
        for layer in &self.encoder {
            let (before, mut memory) = (layer.attention_norm.of(&states), Memory::default());
            layer.attention.remember(&mut memory, &before, count);
            let recall = |asking| layer.attention.recall(asking, &memory, None);
            let (first, second) =
                rayon::join(|| recall(&before[..half]), || recall(&before[half..]));
            add(&mut states, &[first, second].concat());
            layer.mix(&mut states);
        }
        self.encoder_norm.apply(&mut states);
        let remembered = |(_, _, attention): &(Layer, Norm, Attention)| {
            let mut memory = Memory::default();
            attention.remember(&mut memory, &states, count);
            memory
        };
        Ok(Heard(self.decoder.iter().map(remembered).collect()))
    }

    /// Reads more tokens, and scores each that may come next.
    pub fn next(
        &self,
        heard: &Heard,
        said: &mut Said,
        tokens: &[usize],
    ) -> anyhow::Result<Vec<f32>> {
        let words = self.weights.matrix(&format!("{WORDS}.weight"))?;
        let positions = self.weights.matrix("model.decoder.embed_positions.weight")?;
        let (first, width) = (said.count, self.width);
        said.count += tokens.len();
        ensure!(!tokens.is_empty() && said.count <= positions.rows, "the transcript is too long");
        let mut states = Vec::from_iter(tokens.iter().flat_map(|id| words.row(*id)));
        add(&mut states, &Vec::from_iter((first..said.count).flat_map(|at| positions.row(at))));
        states.resize(tokens.len().next_multiple_of(ROWS) * width, 0.0);
        said.memories.resize_with(self.decoder.len(), Memory::default);
        let memories = said.memories.iter_mut().zip(&heard.0);
        for ((layer, norm, listening), (own, sound)) in self.decoder.iter().zip(memories) {
            let before = layer.attention_norm.of(&states);
            layer.attention.remember(own, &before, tokens.len());
            add(&mut states, &layer.attention.recall(&before, own, Some(first)));
            let gathered = listening.recall(&norm.of(&states), sound, None);
            add(&mut states, &gathered);
            layer.mix(&mut states);
        }
        let mut last = self.decoder_norm.of(&states[(tokens.len() - 1) * width..][..width]);
        last.resize(ROWS * width, 0.0);
        Ok(self.scores.apply(&last)[..words.rows].to_vec())
    }
}

impl Layer {
    fn mix(&self, states: &mut [f32]) {
        let mixed = self.feed_forward.apply(&self.feed_forward_norm.of(states));
        add(states, &mixed);
    }
}

/// As a product with each frame's neighbourhood, channel by channel.
fn convolve(layer: &Linear, frames: &[f32], channels: usize, stride: usize) -> Vec<f32> {
    let (count, inputs) = (frames.len() / channels, (channels * TAPS).next_multiple_of(TILE));
    let mut rows = vec![0.0; count / stride * inputs];
    for (at, row) in rows.chunks_mut(inputs).enumerate() {
        for tap in 0..TAPS {
            let frame =
                (at * stride + tap).checked_sub(1).and_then(|own| frames.chunks(channels).nth(own));
            for (channel, value) in frame.unwrap_or_default().iter().enumerate() {
                row[channel * TAPS + tap] = *value;
            }
        }
    }
    let mut states = layer.apply(&rows);
    gelu(&mut states);
    states
}

fn norm(weights: &Weights, name: &str) -> anyhow::Result<Norm> {
    let [weight, bias] = ["weight", "bias"].map(|part| weights.matrix(&format!("{name}.{part}")));
    Ok(Norm { weight: weight?.row(0), bias: bias?.row(0), epsilon: 1e-5 })
}

/// Padded with zeros to whole tiles. Some have no bias.
fn linear(weights: &Weights, name: &str) -> anyhow::Result<Linear> {
    let matrix = weights.matrix(&format!("{name}.weight"))?;
    let mut bias =
        weights.matrix(&format!("{name}.bias")).map(|own| own.row(0)).unwrap_or_default();
    bias.resize(matrix.rows.next_multiple_of(TILE), 0.0);
    let inputs = matrix.columns.next_multiple_of(TILE);
    let blocks_of = |output: usize| {
        let mut row = if output < matrix.rows { matrix.row(output) } else { vec![] };
        row.resize(inputs, 0.0);
        Some(Vec::from_iter(row.as_chunks().0.iter().map(quantise)))
    };
    Linear::new(inputs, bias, blocks_of)
        .with_context(|| format!("{name} is not of Whisper's shape"))
}
