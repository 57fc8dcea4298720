//! `tokenizer.json` in llama.cpp's terms: SentencePiece unigrams, WordPiece, or byte-level BPE.

use anyhow::{Context, bail, ensure};
use base64::Engine;
use serde_json::Value;

use super::Source;
use super::gguf::{Gguf, Metadata};

// llama.cpp's token types.
const NORMAL: i32 = 1;
const UNKNOWN: i32 = 2;
const CONTROL: i32 = 3;
const USER_DEFINED: i32 = 4;
const UNUSED: i32 = 5;

#[derive(Clone)]
struct Token {
    text: String,
    score: f32,
    kind: i32,
}

struct Vocabulary(Vec<Token>);

pub fn describe(source: &Source<'_>, gguf: &mut Gguf) -> anyhow::Result<()> {
    let tokenizer = source.json("tokenizer.json")?;
    // The embedding matrix may have more rows than there are tokens.
    let padding = (0..source.size("vocab_size")?).map(|id| Token {
        text: format!("[PAD{id}]"),
        score: -1e4,
        kind: UNUSED,
    });
    let mut vocabulary = Vocabulary(padding.collect());
    let model = &tokenizer["model"];
    let implied = if model["vocab"].is_array() {
        "Unigram"
    } else if model["merges"].is_array() {
        "BPE"
    } else {
        "WordPiece"
    };
    match model["type"].as_str().unwrap_or(implied) {
        "Unigram" => unigram(&tokenizer, &mut vocabulary, gguf)?,
        "WordPiece" => word_piece(&tokenizer, &mut vocabulary, gguf)?,
        "BPE" => byte_pairs(source, &tokenizer, &mut vocabulary, gguf)?,
        other => bail!("a tokenizer of type {other} cannot be imported"),
    }
    let tokens = vocabulary.0;
    gguf.set(
        "tokenizer.ggml.scores",
        Metadata::Floats(tokens.iter().map(|token| token.score).collect()),
    );
    gguf.set(
        "tokenizer.ggml.token_type",
        Metadata::Integers(tokens.iter().map(|token| token.kind).collect()),
    );
    gguf.set(
        "tokenizer.ggml.tokens",
        Metadata::Strings(tokens.into_iter().map(|token| token.text).collect()),
    );
    Ok(())
}

impl Vocabulary {
    fn put(
        &mut self,
        id: Option<u64>,
        text: Option<&str>,
        score: f32,
        kind: i32,
    ) -> anyhow::Result<()> {
        let slot = id
            .and_then(|id| self.0.get_mut(id as usize))
            .context("tokenizer.json has more tokens than the model")?;
        *slot = Token { text: text.context("a token has no text")?.to_owned(), score, kind };
        Ok(())
    }

    fn put_added(&mut self, tokenizer: &Value) -> anyhow::Result<()> {
        for token in tokenizer["added_tokens"].as_array().into_iter().flatten() {
            let kind = if token["special"] == true { CONTROL } else { USER_DEFINED };
            self.put(token["id"].as_u64(), token["content"].as_str(), 0.0, kind)?;
        }
        Ok(())
    }

    /// Names the special tokens. Each role takes the first of its usual spellings that exists.
    fn mark(&mut self, gguf: &mut Gguf, roles: &[(&str, &[&str])]) -> anyhow::Result<()> {
        for (role, spellings) in roles {
            let id = spellings
                .iter()
                .find_map(|text| self.0.iter().position(|token| token.text == *text));
            let id = id.with_context(|| format!("the tokenizer has no {role} token"))?;
            self.0[id].kind = if *role == "unknown" { UNKNOWN } else { CONTROL };
            gguf.set(&format!("tokenizer.ggml.{role}_token_id"), id as u32);
        }
        Ok(())
    }
}

/// The step of this type in a normalizer or pre-tokenizer, which may be a sequence of steps.
fn step<'a>(pipeline: &'a Value, kind: &str) -> Option<&'a Value> {
    let nested = ["normalizers", "pretokenizers"]
        .into_iter()
        .filter_map(|key| pipeline[key].as_array())
        .flatten();
    std::iter::once(pipeline).chain(nested).find(|step| step["type"] == kind)
}

fn unigram(tokenizer: &Value, vocabulary: &mut Vocabulary, gguf: &mut Gguf) -> anyhow::Result<()> {
    gguf.set("tokenizer.ggml.model", "t5");
    for (id, entry) in
        (0..).zip(tokenizer["model"]["vocab"].as_array().context("the vocabulary is not a list")?)
    {
        vocabulary.put(
            Some(id),
            entry[0].as_str(),
            entry[1].as_f64().unwrap_or_default() as f32,
            NORMAL,
        )?;
    }
    vocabulary.put_added(tokenizer)?;
    vocabulary.mark(
        gguf,
        &[("bos", &["<s>"]), ("eos", &["</s>"]), ("unknown", &["<unk>"]), ("padding", &["<pad>"])],
    )?;
    if let Some(map) = step(&tokenizer["normalizer"], "Precompiled")
        .and_then(|step| step["precompiled_charsmap"].as_str())
    {
        gguf.set(
            "tokenizer.ggml.precompiled_charsmap",
            Metadata::Bytes(base64::engine::general_purpose::STANDARD.decode(map)?),
        );
    }
    for flag in ["add_space_prefix", "remove_extra_whitespaces", "add_bos_token", "add_eos_token"] {
        gguf.set(&format!("tokenizer.ggml.{flag}"), true);
    }
    Ok(())
}

fn word_piece(
    tokenizer: &Value,
    vocabulary: &mut Vocabulary,
    gguf: &mut Gguf,
) -> anyhow::Result<()> {
    gguf.set("tokenizer.ggml.model", "bert");
    for (text, id) in
        tokenizer["model"]["vocab"].as_object().context("the vocabulary is not a map")?
    {
        // WordPiece marks the pieces that continue a word; llama.cpp marks those that start one.
        let text = text.strip_prefix("##").map_or_else(|| format!("▁{text}"), str::to_owned);
        vocabulary.put(id.as_u64(), Some(&text), 0.0, NORMAL)?;
    }
    vocabulary.put_added(tokenizer)?;
    // "seperator" is how the format spells it.
    vocabulary.mark(
        gguf,
        &[
            ("bos", &["[CLS]"]),
            ("seperator", &["[SEP]"]),
            ("unknown", &["[UNK]"]),
            ("padding", &["[PAD]"]),
        ],
    )?;
    let normalizer = step(&tokenizer["normalizer"], "BertNormalizer").unwrap_or(&Value::Null);
    let lowercase = normalizer["lowercase"] == true;
    gguf.set("tokenizer.ggml.normalizer.lowercase", lowercase);
    gguf.set(
        "tokenizer.ggml.normalizer.strip_accents",
        normalizer["strip_accents"].as_bool().unwrap_or(lowercase),
    );
    Ok(())
}

fn byte_pairs(
    source: &Source<'_>,
    tokenizer: &Value,
    vocabulary: &mut Vocabulary,
    gguf: &mut Gguf,
) -> anyhow::Result<()> {
    let splitting = &tokenizer["pre_tokenizer"];
    ensure!(
        step(splitting, "ByteLevel").is_some() && step(splitting, "Split").is_none(),
        "this tokenizer's way of splitting words cannot be imported: give a GGUF file instead"
    );
    gguf.set("tokenizer.ggml.model", "gpt2");
    gguf.set(
        "tokenizer.ggml.pre",
        if step(splitting, "Digits").is_some() { "smollm" } else { "gpt-2" },
    );
    for (text, id) in
        tokenizer["model"]["vocab"].as_object().context("the vocabulary is not a map")?
    {
        vocabulary.put(id.as_u64(), Some(text), 0.0, NORMAL)?;
    }
    vocabulary.put_added(tokenizer)?;
    let merges = tokenizer["model"]["merges"].as_array().into_iter().flatten().map(|merge| {
        match merge.as_str() {
            Some(pair) => Some(pair.to_owned()),
            None => Some(format!("{} {}", merge[0].as_str()?, merge[1].as_str()?)),
        }
    });
    gguf.set(
        "tokenizer.ggml.merges",
        Metadata::Strings(merges.collect::<Option<_>>().context("a merge is malformed")?),
    );
    for role in ["bos", "eos"] {
        let ids = &source.config[format!("{role}_token_id")];
        if let Some(id) = ids.as_u64().or(ids[0].as_u64()) {
            gguf.set(&format!("tokenizer.ggml.{role}_token_id"), id as u32);
        }
    }
    gguf.set(
        "tokenizer.ggml.add_bos_token",
        source.optional_json("tokenizer_config.json")?["add_bos_token"] == true,
    );
    Ok(())
}
