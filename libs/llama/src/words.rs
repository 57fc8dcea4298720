//! Cuts text into an encoder's tokens.

use std::sync::Arc;

use llama_cpp_2::model::LlamaModel;
use llama_cpp_2::token::LlamaToken;
use smartfarm_models::Unigram;

pub enum Words {
    Own(Unigram),
    Llama(Arc<LlamaModel>),
}

fn token(number: u32) -> LlamaToken {
    LlamaToken(number.cast_signed())
}

impl Words {
    pub fn of(&self, text: &str) -> Vec<LlamaToken> {
        match self {
            Self::Own(own) => own.tokens(text).into_iter().map(token).collect(),
            Self::Llama(model) => model.vocab().tokenize(text.as_bytes(), false, false),
        }
    }

    /// With the marks that the model wants around a text.
    pub fn marked(&self, text: &str) -> Vec<LlamaToken> {
        match self {
            Self::Own(_) => [vec![self.start()], self.of(text), vec![self.end()]].concat(),
            Self::Llama(model) => model.vocab().tokenize(text.as_bytes(), true, false),
        }
    }

    pub fn start(&self) -> LlamaToken {
        match self {
            Self::Own(own) => token(own.start),
            Self::Llama(model) => model.vocab().bos(),
        }
    }

    pub fn end(&self) -> LlamaToken {
        match self {
            Self::Own(own) => token(own.end),
            Self::Llama(model) => model.vocab().eos(),
        }
    }

    /// What stands between two texts. RoBERTa was trained with two marks there, and BERT with one.
    pub fn between(&self) -> Vec<LlamaToken> {
        let Self::Llama(model) = self else { return vec![self.end(); 2] };
        // A vocabulary with no separator gives -1 for it.
        let mark = Some(model.vocab().sep()).filter(|token| token.0 >= 0).unwrap_or(self.end());
        let is_roberta = model.vocab().text(mark).is_some_and(|text| text == c"</s>");
        vec![mark; 1 + usize::from(is_roberta)]
    }

    /// An English vocabulary has no whole Hangul syllables.
    pub fn has_korean(&self) -> bool {
        let tokens = self.of("토마토");
        match self {
            Self::Own(own) => !tokens.contains(&token(own.unknown)),
            Self::Llama(model) => tokens.into_iter().any(|token| {
                model.vocab().text(token).is_some_and(|text| text.to_string_lossy().contains('토'))
            }),
        }
    }
}
