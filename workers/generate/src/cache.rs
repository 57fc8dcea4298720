//! The LLM's last answers. The key is all that shaped one: the farm, the excerpts with their sources, and the
//! prompt, which holds the question as its conversation made it. The model is the same for a process's life.

use smartfarm_answers::quoted::Excerpt;
use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use smartfarm_answers::prompt::Instructions;
use smartfarm_schemas::api::AskReply;
use smartfarm_schemas::ids::FarmId;

const MOST_ANSWERS: usize = 256;

#[derive(PartialEq)]
pub struct Key {
    pub farm: FarmId,
    pub prompt: Instructions,
    pub excerpts: Vec<Excerpt>,
}

#[derive(Default)]
pub struct Cache(Mutex<VecDeque<(Key, AskReply)>>);

impl Cache {
    pub fn get(&self, key: &Key) -> Option<AskReply> {
        let answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        answers.iter().find(|(stored, _)| stored == key).map(|(_, reply)| reply.clone())
    }

    pub fn put(&self, key: Key, reply: AskReply) {
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        answers.push_front((key, reply));
        answers.truncate(MOST_ANSWERS);
    }
}
