//! The `generate` stage: evidence in, a cited answer out. The quoted answer is ready at once; an
//! LLM's wording takes its place only if it comes in time and passes the checks.

mod cache;
mod metrics;

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cache::{Cache, Key};
use futures::StreamExt;
use smartfarm_answers::prompt::{self, Instructions};
use smartfarm_answers::quoted::{self, Excerpt, Quoted};
use smartfarm_answers::{Checker, doubt, explained};
use smartfarm_jetstream::{Job, OneByOne, Outcome, async_trait};
use smartfarm_models::{Generator, Piece, Prompt};
use smartfarm_schemas::StageName;
use smartfarm_schemas::api::{AskReply, Delta, Mode};
use smartfarm_schemas::question::{Addressed, Evidence, Reply};

pub struct Generate {
    llm: Option<Arc<Generator>>,
    /// The LLM is the one whose second opinion has been measured.
    judges: bool,
    cache: Cache,
}

impl Generate {
    pub fn new(llm: Option<Arc<Generator>>, judges: bool) -> Self {
        metrics::start_counting();
        Self { llm, judges, cache: Cache::default() }
    }

    /// The evidence with the LLM's opinion of its best unit, if that is wanted. Where the opinion
    /// does not come in time, the evidence says so.
    async fn judged(&self, evidence: &Evidence) -> Option<Evidence> {
        let is_wanted = self.judges && evidence.request.mode != Some(Mode::Quoted);
        let llm = self.llm.as_ref().filter(|_| is_wanted)?.as_local()?;
        let (prompt, time) = (prompt_of(doubt::to_settle(evidence)?), time_left(evidence));
        let leaning = match llm.time_for(&prompt) <= time {
            true => tokio::time::timeout(time, llm.leaning(prompt)).await.ok(),
            false => None,
        };
        let mut judged = evidence.clone();
        match leaning {
            Some(Ok(leaning)) => doubt::settle(&mut judged, leaning),
            missing => {
                tracing::warn!(?missing, "no second opinion");
                judged.degraded.push("llm".into());
            }
        }
        Some(judged)
    }
}

type GenerateJob = Job<Addressed<Evidence>>;

#[async_trait]
impl OneByOne for Generate {
    const NAME: StageName = StageName::Generate;
    type Input = Addressed<Evidence>;

    // Wide, so that a quoted answer never waits behind askers who are waiting for the LLM.
    fn at_once(&self) -> usize {
        256
    }

    async fn handle(&self, job: &GenerateJob) -> Outcome {
        let Addressed { asker, body: evidence } = &job.input;
        let mut quoted = quoted::answer(evidence);
        metrics::time_first_text(Mode::Quoted, asked_at(evidence));
        if evidence.request.streams() {
            let reply = explained(quoted.reply.clone(), evidence, &quoted.excerpts);
            job.sink.reply(asker.sending(Reply::Quoted(reply))).await?;
        }
        let judged = if quoted.reply.answered { None } else { self.judged(evidence).await };
        quoted = judged.as_ref().map_or(quoted, quoted::answer);
        let (Quoted { mut reply, excerpts, must_stand }, evidence) =
            (quoted, judged.as_ref().unwrap_or(evidence));
        let worded = match (evidence.request.mode.unwrap_or_default(), &self.llm) {
            (Mode::Quoted, _) | (Mode::Auto, None) => None,
            (Mode::Llm, None) => Some(Err("none is configured".to_owned())),
            // With no evidence, all that a model could add is invention.
            (_, Some(_)) if !reply.answered || must_stand => None,
            (_, Some(llm)) => {
                let worded = tokio::time::timeout(
                    time_left(evidence),
                    word(llm, &self.cache, job, &excerpts),
                );
                Some(worded.await.unwrap_or_else(|_| Err("the deadline passed".to_owned())))
            }
        };
        match worded {
            Some(Ok(worded)) => {
                reply = AskReply {
                    degraded: reply.degraded,
                    understood_as: reply.understood_as,
                    still_reading: reply.still_reading,
                    ..worded
                }
            }
            Some(Err(cause)) => {
                tracing::warn!(cause, "answering without the LLM");
                reply.degraded.push("llm".into());
            }
            None => {}
        }
        metrics::count_answer(&reply, asked_at(evidence));
        job.sink.reply(asker.sending(Reply::Answer(explained(reply, evidence, &excerpts)))).await
    }
}

fn time_left(evidence: &Evidence) -> Duration {
    let deadline = UNIX_EPOCH + Duration::from_millis(evidence.deadline_ms);
    deadline.duration_since(SystemTime::now()).unwrap_or_default()
}

fn prompt_of(Instructions { system, user, max_tokens }: Instructions) -> Prompt {
    Prompt { system, user, max_tokens, picture: None, schema: None }
}

fn asked_at(evidence: &Evidence) -> SystemTime {
    let asked_ms = evidence.deadline_ms.saturating_sub(evidence.request.timeout_ms());
    UNIX_EPOCH + Duration::from_millis(asked_ms)
}

async fn word(
    llm: &Generator,
    cache: &Cache,
    job: &GenerateJob,
    excerpts: &[Excerpt],
) -> Result<AskReply, String> {
    let Addressed { asker, body: evidence } = &job.input;
    let send = async |text: String| match evidence.request.streams() {
        true => job
            .sink
            .reply(asker.sending(Reply::Delta(Delta { text })))
            .await
            .map_err(|error| error.to_string()),
        false => Ok(()),
    };
    let key = Key {
        farm: asker.farm.clone(),
        prompt: prompt::build(evidence, excerpts),
        excerpts: excerpts.to_vec(),
    };
    if let Some(reply) = cache.get(&key) {
        return send(reply.answer.clone()).await.map(|()| reply);
    }
    let prompt = prompt_of(key.prompt.clone());
    if !llm.can_answer_within(time_left(evidence), &prompt) {
        return Err("this machine is too slow for it to meet the deadline".into());
    }
    let mut pieces = llm.stream(prompt);
    let mut checker = Checker::new(excerpts.to_vec(), prompt::question_of(evidence));
    let mut is_first = true;
    loop {
        let piece = pieces.next().await.transpose().map_err(|error| error.to_string())?;
        let passed = match &piece {
            Some(Piece::Text(text)) => checker.push(text),
            Some(Piece::Truncated) => break,
            None => checker.end(),
        };
        for text in passed {
            if std::mem::take(&mut is_first) {
                metrics::time_first_text(Mode::Llm, asked_at(evidence));
            }
            send(text).await?;
        }
        if piece.is_none() {
            break;
        }
    }
    for text in checker.originals() {
        send(text).await?;
    }
    let reply = checker.into_reply().ok_or("none of its sentences is borne out by the sources")?;
    cache.put(key, reply.clone());
    Ok(reply)
}
