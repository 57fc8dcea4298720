//! Writes version 3 of the GGUF format, with tensors as 32-bit floats or Q8_0.

use std::collections::BTreeMap;
use std::io::Write;

use half::f16;

use crate::layers::{self, BLOCK};
use crate::weights::{Matrix, Weights};

const ALIGNMENT: usize = 32;

#[derive(Default)]
pub struct Gguf {
    metadata: BTreeMap<String, Metadata>,
    tensors: Vec<Tensor>,
}

pub enum Metadata {
    Unsigned(u32),
    Float(f32),
    Flag(bool),
    Text(String),
    Bytes(Vec<u8>),
    Integers(Vec<i32>),
    Floats(Vec<f32>),
    Strings(Vec<String>),
}

/// Which row of the source each written row is.
#[derive(Clone, Copy)]
pub enum Rows {
    Same,
    Skip(usize),
    /// Rotary embeddings pair row i of a head with row i + half; llama.cpp pairs neighbours.
    InterleaveHalves {
        head_size: usize,
    },
}

struct Tensor {
    name: String,
    source: String,
    rows: Rows,
    may_quantise: bool,
}

impl Gguf {
    pub fn set(&mut self, key: &str, value: impl Into<Metadata>) {
        self.metadata.insert(key.to_owned(), value.into());
    }

    /// Vectors, and matrices whose rows are not whole blocks, stay exact all the same.
    pub fn add_quantised(&mut self, name: &str, source: &str, rows: Rows) {
        self.tensors.push(Tensor {
            name: name.into(),
            source: source.into(),
            rows,
            may_quantise: true,
        });
    }

    pub fn add_exact(&mut self, name: &str, source: &str, rows: Rows) {
        self.tensors.push(Tensor {
            name: name.into(),
            source: source.into(),
            rows,
            may_quantise: false,
        });
    }

    pub fn write(&self, out: &mut impl Write, weights: &Weights) -> anyhow::Result<()> {
        let mut header = b"GGUF".to_vec();
        header.extend(3u32.to_le_bytes());
        put_size(&mut header, self.tensors.len());
        put_size(&mut header, self.metadata.len());
        for (key, value) in &self.metadata {
            put_text(&mut header, key);
            value.put(&mut header);
        }
        let mut offset = 0;
        for tensor in &self.tensors {
            let matrix = weights.matrix(&tensor.source)?;
            let mut shape: Vec<usize> = matrix.shape.iter().rev().copied().collect();
            if let [_, .., rows] = &mut shape[..] {
                *rows = tensor.source_rows(&matrix).len();
            }
            put_text(&mut header, &tensor.name);
            header.extend((shape.len() as u32).to_le_bytes());
            shape.iter().for_each(|size| put_size(&mut header, *size));
            header.extend(if tensor.is_quantised(&matrix) { 8u32 } else { 0 }.to_le_bytes());
            put_size(&mut header, offset);
            offset += tensor.byte_count(&matrix).next_multiple_of(ALIGNMENT);
        }
        header.resize(header.len().next_multiple_of(ALIGNMENT), 0);
        out.write_all(&header)?;

        for tensor in &self.tensors {
            let matrix = weights.matrix(&tensor.source)?;
            for row in tensor.source_rows(&matrix) {
                let values = matrix.row(row);
                out.write_all(&if tensor.is_quantised(&matrix) {
                    quantise(&values)
                } else {
                    float_bytes(&values)
                })?;
            }
            let written = tensor.byte_count(&matrix);
            out.write_all(&vec![0; written.next_multiple_of(ALIGNMENT) - written])?;
        }
        Ok(out.flush()?)
    }
}

impl Tensor {
    fn is_quantised(&self, matrix: &Matrix<'_>) -> bool {
        self.may_quantise && matrix.shape.len() == 2 && matrix.columns.is_multiple_of(BLOCK)
    }

    fn source_rows(&self, matrix: &Matrix<'_>) -> Vec<usize> {
        match self.rows {
            Rows::Same => (0..matrix.rows).collect(),
            Rows::Skip(count) => (count..matrix.rows).collect(),
            Rows::InterleaveHalves { head_size } => (0..matrix.rows)
                .map(|row| {
                    (row - row % head_size) + row % head_size / 2 + row % 2 * (head_size / 2)
                })
                .collect(),
        }
    }

    fn byte_count(&self, matrix: &Matrix<'_>) -> usize {
        let row = if self.is_quantised(matrix) {
            matrix.columns / BLOCK * (BLOCK + 2)
        } else {
            matrix.columns * 4
        };
        row * self.source_rows(matrix).len()
    }
}

pub fn quantise(values: &[f32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(values.len() / BLOCK * (BLOCK + 2));
    for (scale, steps) in values.as_chunks().0.iter().map(layers::quantise) {
        bytes.extend(f16::from_f32(scale).to_le_bytes());
        bytes.extend(steps.map(i8::cast_unsigned));
    }
    bytes
}

pub fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn put_size(out: &mut Vec<u8>, size: usize) {
    out.extend((size as u64).to_le_bytes());
}

fn put_text(out: &mut Vec<u8>, text: &str) {
    put_size(out, text.len());
    out.extend(text.bytes());
}

impl Metadata {
    fn put(&self, out: &mut Vec<u8>) {
        const ARRAY: u32 = 9;
        let (kind, length): (u32, _) = match self {
            Self::Bytes(values) => (0, Some(values.len())),
            Self::Unsigned(_) => (4, None),
            Self::Integers(values) => (5, Some(values.len())),
            Self::Float(_) => (6, None),
            Self::Floats(values) => (6, Some(values.len())),
            Self::Flag(_) => (7, None),
            Self::Text(_) => (8, None),
            Self::Strings(values) => (8, Some(values.len())),
        };
        if let Some(length) = length {
            out.extend([ARRAY, kind].iter().flat_map(|kind| kind.to_le_bytes()));
            put_size(out, length);
        } else {
            out.extend(kind.to_le_bytes());
        }
        match self {
            Self::Bytes(values) => out.extend(values),
            Self::Unsigned(value) => out.extend(value.to_le_bytes()),
            Self::Integers(values) => {
                out.extend(values.iter().flat_map(|value| value.to_le_bytes()))
            }
            Self::Float(value) => out.extend(value.to_le_bytes()),
            Self::Floats(values) => out.extend(float_bytes(values)),
            Self::Flag(value) => out.push(u8::from(*value)),
            Self::Text(text) => put_text(out, text),
            Self::Strings(texts) => texts.iter().for_each(|text| put_text(out, text)),
        }
    }
}

impl From<u32> for Metadata {
    fn from(value: u32) -> Self {
        Self::Unsigned(value)
    }
}

impl From<f32> for Metadata {
    fn from(value: f32) -> Self {
        Self::Float(value)
    }
}

impl From<bool> for Metadata {
    fn from(value: bool) -> Self {
        Self::Flag(value)
    }
}

impl From<&str> for Metadata {
    fn from(value: &str) -> Self {
        Self::Text(value.to_owned())
    }
}
