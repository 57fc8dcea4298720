//! Whisper's vocabulary.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Context;
use serde::Deserialize;

/// Every id below this is text.
pub const END: usize = 50257;
pub const START: usize = 50258;
pub const ENGLISH: usize = 50259;
pub const KOREAN: usize = 50264;
pub const TRANSCRIBE: usize = 50359;
/// What follows is read as the speech before the clip.
pub const EARLIER: usize = 50361;
pub const NO_SPEECH: usize = 50362;
pub const NO_TIMES: usize = 50363;

pub struct Vocabulary {
    pieces: Vec<Vec<u8>>,
    ids: HashMap<Vec<u8>, usize>,
}

impl Vocabulary {
    pub fn read(file: &Path) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct File {
            model: Model,
        }
        #[derive(Deserialize)]
        struct Model {
            vocab: HashMap<String, usize>,
        }

        // A byte that does not print is written as the next free character from U+0100 on.
        let unprintable = Vec::from_iter((0..=32).chain(127..=160).chain([173u8]));
        let byte =
            |c: char| u8::try_from(c).ok().or_else(|| unprintable.get(c as usize - 256).copied());
        let File { model } = serde_json::from_slice(&std::fs::read(file)?)?;
        let mut pieces = vec![Vec::new(); END];
        for (piece, id) in model.vocab.into_iter().filter(|(_, id)| *id < END) {
            pieces[id] =
                piece.chars().map(byte).collect::<Option<_>>().context("it is not Whisper's")?;
        }
        Ok(Self { ids: pieces.iter().cloned().zip(0..).collect(), pieces })
    }

    pub fn text(&self, ids: &[usize]) -> String {
        let bytes = Vec::from_iter(ids.iter().flat_map(|id| &self.pieces[*id]).copied());
        String::from_utf8_lossy(&bytes).trim().to_owned()
    }

    /// The pair that makes the lowest id is joined first, since ids are in the order of the merges.
    pub fn ids(&self, text: &str) -> Vec<usize> {
        let of_word = |word: &str| {
            let mut parts = Vec::from_iter(format!(" {word}").bytes().map(|byte| vec![byte]));
            let id = |parts: &[Vec<u8>], at: usize| {
                Some((*self.ids.get(&parts[at - 1..=at].concat())?, at))
            };
            while let Some((_, at)) = (1..parts.len()).filter_map(|at| id(&parts, at)).min() {
                let second = parts.remove(at);
                parts[at - 1].extend(second);
            }
            parts.into_iter().filter_map(|part| self.ids.get(&part).copied())
        };
        text.split_whitespace().flat_map(of_word).collect()
    }

    /// Whisper writes noises in brackets, and music as notes.
    pub fn is_no_speech(&self, id: usize) -> bool {
        let piece = &self.pieces[id];
        piece.iter().any(|byte| b"[](){}*<>\"#_".contains(byte))
            || piece.windows(2).any(|own| own == b"\xe2\x99")
    }
}
