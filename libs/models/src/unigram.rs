//! XLM-RoBERTa's SentencePiece vocabulary. It gives the tokens that llama.cpp gives, in a
//! fifteenth of the memory.

use std::collections::HashMap;

use crate::GgufFile;

// llama.cpp's token types.
const NORMAL: i32 = 1;
const USER_DEFINED: i32 = 4;
const UNUSED: i32 = 5;
/// Stands before each word.
const SPACE: char = '▁';
/// An unknown letter scores this much less than the rarest piece.
const UNKNOWN_PENALTY: f32 = 10.0;
const NO_TOKEN: u32 = u32::MAX;

pub struct Unigram {
    pub start: u32,
    pub end: u32,
    pub unknown: u32,
    /// A trie of the pieces: from a node and a letter to the next node. The root is 0.
    steps: HashMap<(u32, char), u32>,
    /// For each node, the token that ends there and its score.
    pieces: Vec<(u32, f32)>,
    unknown_score: f32,
    spellings: Spellings,
}

/// The best way to cut a text up to some letter.
#[derive(Clone, Copy)]
struct Cut {
    score: f64,
    last_token: u32,
    last_from: usize,
}

impl Unigram {
    /// None for any other kind of vocabulary.
    pub fn of(file: &GgufFile) -> Option<Self> {
        let key = |name: &str| format!("tokenizer.ggml.{name}");
        let id = |role: &str| file.settings.get::<u32>(&key(&format!("{role}_token_id")));
        let (start, end, unknown) = (id("bos")?, id("eos")?, id("unknown")?);
        let flags =
            ["add_space_prefix", "remove_extra_whitespaces", "add_bos_token", "add_eos_token"];
        let is_usual = file.settings.get::<String>(&key("model"))? == "t5"
            && flags.iter().all(|flag| file.settings.get(&key(flag)) == Some(true))
            && file.tokens().nth(end as usize)? == b"</s>"
            && file.tokens().nth(start.max(unknown) as usize).is_some()
            && id("seperator").is_none_or(|own| own == end);
        if !is_usual {
            return None;
        }
        let numbers = |name| Some(file.list(&key(name))?.as_chunks::<4>().0.iter().copied());
        let scores = numbers("scores")?.map(f32::from_le_bytes);
        let kinds = numbers("token_type")?.map(i32::from_le_bytes);
        let (mut steps, mut pieces, mut least) = (HashMap::new(), vec![(NO_TOKEN, 0.0)], f32::MAX);
        for (token, (text, (score, kind))) in (0..).zip(file.tokens().zip(scores.zip(kinds))) {
            match kind {
                NORMAL => least = least.min(score),
                UNUSED => {}
                USER_DEFINED => return None,
                _ => continue,
            }
            let node = str::from_utf8(text).ok()?.chars().fold(0, |node, letter| {
                *steps.entry((node, letter)).or_insert_with(|| {
                    pieces.push((NO_TOKEN, 0.0));
                    pieces.len() as u32 - 1
                })
            });
            pieces[node as usize] = (token, score);
        }
        let spellings = Spellings::of(file.list(&key("precompiled_charsmap"))?)?;
        let unknown_score = least - UNKNOWN_PENALTY;
        Some(Self { start, end, unknown, steps, pieces, unknown_score, spellings })
    }

    /// The likeliest pieces, with no mark at either end. Unknown letters in a row are one token.
    pub fn tokens(&self, text: &str) -> Vec<u32> {
        let spelt = self.spellings.usual(text);
        let words = spelt.split(' ').filter(|word| !word.is_empty());
        let letters =
            Vec::from_iter(words.flat_map(|word| [SPACE].into_iter().chain(word.chars())));
        let none = Cut { score: f64::MIN, last_token: self.unknown, last_from: 0 };
        let mut best = vec![none; letters.len() + 1];
        best[0].score = 0.0;
        for from in 0..letters.len() {
            let before = best[from].score;
            let mut offer = |length: usize, (last_token, score): (u32, f32)| {
                let score = before + f64::from(score);
                if score > best[from + length].score {
                    best[from + length] = Cut { score, last_token, last_from: from };
                }
            };
            let (mut node, mut is_known) = (0, false);
            for (length, letter) in (1..).zip(&letters[from..]) {
                let Some(next) = self.steps.get(&(node, *letter)) else { break };
                node = *next;
                if self.pieces[node as usize].0 != NO_TOKEN {
                    is_known |= length == 1;
                    offer(length, self.pieces[node as usize]);
                }
            }
            if !is_known {
                offer(1, (self.unknown, self.unknown_score));
            }
        }
        let (mut tokens, mut end) = (Vec::new(), letters.len());
        while end > 0 {
            tokens.push(best[end].last_token);
            end = best[end].last_from;
        }
        tokens.dedup_by(|one, other| one == other && *one == self.unknown);
        tokens.reverse();
        tokens
    }
}

/// SentencePiece's table of other spellings, such as "℃" for "°C".
struct Spellings {
    /// A double-array trie over bytes, in the layout of Darts-clone.
    nodes: Vec<u32>,
    /// Each ends with a zero.
    replacements: String,
}

impl Spellings {
    fn of(table: &[u8]) -> Option<Self> {
        let (size, rest) = table.split_first_chunk()?;
        let (nodes, replacements) = rest.split_at_checked(u32::from_le_bytes(*size) as usize)?;
        Some(Self {
            nodes: nodes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
            replacements: str::from_utf8(replacements).ok()?.to_owned(),
        })
    }

    fn usual<'a>(&'a self, mut text: &'a str) -> String {
        let mut usual = String::with_capacity(text.len());
        while let Some(first) = text.chars().next() {
            let (done, rest) = self.longest(text).unwrap_or(text.split_at(first.len_utf8()));
            usual.push_str(done);
            text = rest;
        }
        usual
    }

    /// What replaces the longest start of `text` that the table has, and the rest of the text.
    fn longest<'a>(&'a self, text: &'a str) -> Option<(&'a str, &'a str)> {
        const IS_VALUE: u32 = 1 << 31;
        const HAS_VALUE: u32 = 1 << 8;
        let offset = |node: u32| ((node >> 10) << ((node >> 9 & 1) * 8)) as usize;
        let (mut at, mut found) = (offset(*self.nodes.first()?), None);
        for (length, byte) in (1..).zip(text.bytes().take_while(|byte| *byte != 0)) {
            at ^= usize::from(byte);
            let is_child = |node: &&u32| **node & (IS_VALUE | 0xff) == u32::from(byte);
            let Some(node) = self.nodes.get(at).filter(is_child) else { break };
            at ^= offset(*node);
            if node & HAS_VALUE != 0 {
                found = Some((length, (self.nodes.get(at)? & !IS_VALUE) as usize));
            }
        }
        let (length, start) = found?;
        Some((self.replacements.get(start..)?.split('\0').next()?, text.get(length..)?))
    }
}
