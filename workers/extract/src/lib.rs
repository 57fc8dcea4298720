//! The `extract` stage: a batch of sections in, their entities, relations and conditions out. It calls no model.

use smartfarm_facts::{RULES_VERSION, facts};
use smartfarm_jetstream::{Failure, Job, OneByOne, Outcome, Sink, async_trait};
use smartfarm_language::analyser_fingerprint;
use smartfarm_models::Priority;
use smartfarm_schemas::StageName;
use smartfarm_schemas::catalog::Standing;
use smartfarm_schemas::edits::FarmEdit;
use smartfarm_schemas::log::{Facts, Logged, Passages};
use smartfarm_schemas::wire::{Decode, Malformed, RawMessage};
use smartfarm_state::FarmState;

pub struct Extract {
    pub state: FarmState,
}

pub enum Input {
    Passages(Logged<Passages>),
    Edit(FarmEdit),
}

impl Decode for Input {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        if raw.subject.ends_with(".in.edit") {
            return FarmEdit::decode(raw).map(Self::Edit);
        }
        Logged::decode(raw).map(Self::Passages)
    }
}

#[async_trait]
impl OneByOne for Extract {
    const NAME: StageName = StageName::Extract;
    type Input = Input;

    fn at_once(&self) -> usize {
        2
    }

    async fn handle(&self, job: &Job<Input>) -> Outcome {
        let farm = match &job.input {
            Input::Passages(batch) => return self.extract(batch, None, &job.sink).await,
            Input::Edit(edit) => &edit.farm,
        };
        let mut after = 0;
        while let Some((sequence, batch)) = self.state.log.next::<Passages>(farm, after).await? {
            let logged = self.state.log.get(&batch.position.revision, batch.position.batch).await?;
            self.extract(&batch, logged, &job.sink).await?;
            after = sequence;
        }
        Ok(())
    }
}

impl Extract {
    /// What shapes its output, apart from a farm's edits. When this changes, the stage reads the log again.
    pub fn recipe() -> String {
        format!("{} {}", RULES_VERSION, analyser_fingerprint())
    }

    /// Logs the batch's facts, unless they are those that are `logged` already.
    async fn extract(
        &self,
        batch: &Logged<Passages>,
        mut logged: Option<Facts>,
        sink: &Sink,
    ) -> Outcome {
        let Logged { position, event: passages } = batch;
        if self.state.catalog.standing(&position.revision).await? != Standing::Live {
            return Ok(());
        }
        // An edit that came meanwhile may have passed this batch already, so the glossary is looked at again.
        let mut used = None;
        loop {
            let (edition, glossary) = self.state.edits.glossary(&position.revision.farm).await?;
            if used.replace(edition) == Some(edition) {
                return Ok(());
            }
            let passages = passages.clone();
            let found = Priority::Ingest.run(move || facts(&passages, &glossary)).await;
            let found = found.map_err(|error| Failure::Retry(error.to_string()))?;
            if logged.as_ref() != Some(&found) {
                sink.store(position.holding(found.clone())).await?;
                logged = Some(found);
            }
        }
    }
}
