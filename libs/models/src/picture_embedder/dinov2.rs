//! The forward pass of DINOv2 ViT-S/14. llama.cpp has no such architecture, and a second tensor
//! library would add many minutes to the build for this one function.

use anyhow::{Context, ensure};
use smartfarm_pictures::Raster;
use smartfarm_schemas::log::PICTURE_DIMENSIONS as WIDTH;

use crate::layers::{Attention, FeedForward, Linear, Norm, ROWS, TILE, add, quantise};
use crate::weights::Weights;

const LAYERS: usize = 12;
const HEADS: usize = 6;
const PATCH: usize = 14;
/// A patch's colours, and zeros up to a width that a layer takes.
const PATCH_WIDTH: usize = (3 * PATCH * PATCH).next_multiple_of(TILE);
/// Patches along one side: of our input, and of the one that the positions were trained for.
const GRID: usize = 16;
const TRAINED_GRID: usize = 37;
/// The first stands for the whole picture.
const TOKENS: usize = 1 + GRID * GRID;
/// The model's own preparation scales the shorter side to 256 and keeps the middle 224.
const MIDDLE_SHARE: f64 = 224.0 / 256.0;
const COLOUR_MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const COLOUR_SPREAD: [f32; 3] = [0.229, 0.224, 0.225];
const POSITIONS: &str = "embeddings.position_embeddings";

pub struct Dinov2 {
    patches: Linear,
    /// What each token starts from: its position, and for the first its own state.
    starts: Vec<f32>,
    layers: Vec<Layer>,
    norm: Norm,
}

struct Layer {
    attention_norm: Norm,
    attention: Attention,
    feed_forward_norm: Norm,
    feed_forward: FeedForward,
}

impl Dinov2 {
    pub fn fits(weights: &Weights) -> bool {
        let shape = [1, TRAINED_GRID.pow(2) + 1, WIDTH];
        weights.matrix(POSITIONS).is_ok_and(|positions| positions.shape == shape)
    }

    pub fn new(weights: &Weights) -> anyhow::Result<Self> {
        let layer = |at: usize| {
            let name = |part: &str| format!("encoder.layer.{at}.{part}");
            let plain = |part: &str| linear(weights, &name(part), None);
            let scaled = |part: &str, by: &str| linear(weights, &name(part), Some(&name(by)));
            anyhow::Ok(Layer {
                attention_norm: norm(weights, &name("norm1"))?,
                attention: Attention {
                    heads: HEADS,
                    queries: plain("attention.attention.query")?,
                    keys: plain("attention.attention.key")?,
                    values: plain("attention.attention.value")?,
                    output: scaled("attention.output.dense", "layer_scale1.lambda1")?,
                },
                feed_forward_norm: norm(weights, &name("norm2"))?,
                feed_forward: FeedForward {
                    widen: plain("mlp.fc1")?,
                    narrow: scaled("mlp.fc2", "layer_scale2.lambda1")?,
                },
            })
        };
        let mut starts = positions(&weights.matrix(POSITIONS)?.row(0));
        add(&mut starts, &weights.matrix("embeddings.cls_token")?.row(0));
        Ok(Self {
            patches: linear(weights, "embeddings.patch_embeddings.projection", None)?,
            starts,
            layers: (0..LAYERS).map(layer).collect::<Result<_, _>>()?,
            norm: norm(weights, "layernorm")?,
        })
    }

    pub fn embed(&self, picture: &Raster) -> Vec<f32> {
        let mut states = self.patches.apply(&patches(picture));
        states[..WIDTH].fill(0.0);
        add(&mut states, &self.starts);
        for (number, layer) in (1..).zip(&self.layers) {
            let before = layer.attention_norm.of(&states);
            // After the last layer only the first token is read.
            if number == LAYERS {
                states.truncate(ROWS * WIDTH);
            }
            let gathered = layer.attention.apply(&before[..states.len()], &before, TOKENS);
            add(&mut states, &gathered);
            let mixed = layer.feed_forward.apply(&layer.feed_forward_norm.of(&states));
            add(&mut states, &mixed);
        }
        let summary = self.norm.of(&states[..WIDTH]);
        let length = summary.iter().map(|value| value * value).sum::<f32>().sqrt();
        summary.into_iter().map(|value| value / length).collect()
    }
}

fn norm(weights: &Weights, name: &str) -> anyhow::Result<Norm> {
    let part = |part: &str| weights.matrix(&format!("{name}.{part}")).map(|vector| vector.row(0));
    Ok(Norm { weight: part("weight")?, bias: part("bias")?, epsilon: 1e-6 })
}

/// `scaled_by` names a factor for each output, which is folded into its weights.
fn linear(weights: &Weights, name: &str, scaled_by: Option<&str>) -> anyhow::Result<Linear> {
    let matrix = weights.matrix(&format!("{name}.weight"))?;
    let factors = match scaled_by {
        Some(name) => weights.matrix(name)?.row(0),
        None => vec![1.0; matrix.rows],
    };
    let bias = weights.matrix(&format!("{name}.bias"))?.row(0);
    let misshapen = || format!("{name} is not of DINOv2 small's shape");
    ensure!(bias.len() == matrix.rows && factors.len() == matrix.rows, misshapen());
    let bias = bias.iter().zip(&factors).map(|(bias, factor)| bias * factor).collect();
    let inputs = matrix.columns.next_multiple_of(TILE);
    let blocks_of = |output: usize| {
        let mut row = matrix.row(output);
        row.iter_mut().for_each(|weight| *weight *= factors[output]);
        row.resize(inputs, 0.0);
        Some(Vec::from_iter(row.as_chunks().0.iter().map(quantise)))
    };
    Linear::new(inputs, bias, blocks_of).with_context(misshapen)
}

/// The trained positions, resampled to our grid.
fn positions(trained: &[f32]) -> Vec<f32> {
    let mut positions = vec![0.0; TOKENS * WIDTH];
    positions[..WIDTH].copy_from_slice(&trained[..WIDTH]);
    for (at, position) in positions.chunks_mut(WIDTH).skip(1).enumerate() {
        for (row, down) in cubic_taps(at / GRID) {
            for (column, across) in cubic_taps(at % GRID) {
                let tap = &trained[(1 + row * TRAINED_GRID + column) * WIDTH..];
                position.iter_mut().zip(tap).for_each(|(sum, tap)| *sum += down * across * tap);
            }
        }
    }
    positions
}

/// One row for each token, colour by colour. The first token has no patch.
fn patches(picture: &Raster) -> Vec<f32> {
    let square = picture.middle(MIDDLE_SHARE, (GRID * PATCH) as u32);
    let mut rows = vec![0.0; TOKENS.next_multiple_of(ROWS) * PATCH_WIDTH];
    for (patch, row) in rows.chunks_mut(PATCH_WIDTH).take(TOKENS).skip(1).enumerate() {
        for (at, cell) in row[..3 * PATCH * PATCH].iter_mut().enumerate() {
            let colour = at / (PATCH * PATCH);
            let (x, y) =
                (patch % GRID * PATCH + at % PATCH, patch / GRID * PATCH + at / PATCH % PATCH);
            let value = f32::from(square.rgb()[(y * GRID * PATCH + x) * 3 + colour]) / 255.0;
            *cell = (value - COLOUR_MEAN[colour]) / COLOUR_SPREAD[colour];
        }
    }
    rows
}

/// The four trained lines around one of ours, with their weights in Keys' cubic kernel.
fn cubic_taps(line: usize) -> [(usize, f32); 4] {
    const A: f32 = -0.75;
    let centre = (line as f32 + 0.5) * TRAINED_GRID as f32 / GRID as f32 - 0.5;
    [-1.0, 0.0, 1.0, 2.0].map(|step| {
        let source = centre.floor() + step;
        let weight = match (source - centre).abs() {
            near if near <= 1.0 => ((A + 2.0) * near - (A + 3.0)) * near * near + 1.0,
            far => (((far - 5.0) * far + 8.0) * far - 4.0) * A,
        };
        ((source.max(0.0) as usize).min(TRAINED_GRID - 1), weight)
    })
}
