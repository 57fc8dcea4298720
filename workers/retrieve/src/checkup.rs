//! What `smartfarm doctor` learns from the process that holds the stores and the models.

use std::time::Duration;

use smartfarm_models::Prompt;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::log::SIMILARITY_EMBEDDER;
use smartfarm_schemas::replay::{Checkup, Finding, Health};
use smartfarm_state::FarmRecords;
use smartfarm_stores::{Census, Differences, StoreError};

use crate::Retrieve;
use crate::channels::within;

const PATIENCE: Duration = Duration::from_secs(20);
const LITTLE_MEMORY: u64 = 256 << 20;

impl Retrieve {
    pub(crate) async fn checkup(&self, farm: &FarmId) -> Checkup {
        let space = self.spaces.current();
        let embeds = space.meaning_of("tomato").await.map(|_| space.id.model.clone());
        let (vectors, graph) = tokio::join!(
            self.compare(farm, space.vectors.census(farm)),
            self.compare(farm, self.graph.census(farm))
        );
        let mut findings = vec![
            Finding::of("vectors", vectors),
            Finding::of("graph", graph),
            Finding::of("embedder", embeds),
        ];
        if let Some(next) =
            self.state.embedders.get().await.ok().and_then(|embedders| embedders.next)
        {
            // What came since the change began has only the new vectors.
            findings[0].health = Health::Warning;
            findings[0].detail = format!("they are being made again with {}", next.model);
        }
        if space.id.model == SIMILARITY_EMBEDDER {
            let gain = "a newer embedder finds the right passage more often (docs/figures.md): start once with --change-embedder";
            findings.push(Finding::warning_if("embedder's age", true, gain.into()));
        }
        for (role, model) in [("reranker", &self.models.reranker), ("reader", &self.models.reader)]
        {
            let Some(model) = model else { continue };
            let scored = within(PATIENCE, model.score("tomato", &["tomato".into()])).await;
            findings.push(match scored {
                Err(cause) if model.waits_for_memory() => Finding::warning_if(role, true, cause),
                scored => Finding::of(role, scored.map(|_| "it answers".into())),
            });
        }
        if let Some(llm) = &self.models.llm {
            let prompt = Prompt { user: "Hello".into(), max_tokens: 1, ..Default::default() };
            let reply = within(PATIENCE, llm.complete(prompt)).await;
            findings.push(Finding::of("llm", reply.map(|_| "it answers".into())));
        }
        findings.extend(smartfarm_models::free_memory().map(|free| {
            Finding::warning_if("memory", free < LITTLE_MEMORY, format!("{} MiB free", free >> 20))
        }));
        Checkup { findings }
    }

    async fn compare(
        &self,
        farm: &FarmId,
        census: impl Future<Output = Result<Census, StoreError>>,
    ) -> Result<String, String> {
        let expected = within(PATIENCE, self.state.log.whole_heads(farm)).await?;
        let census = within(PATIENCE, census).await?;
        let differences = |records: &FarmRecords| {
            Differences::between(farm, &census, &expected, &records.documents)
        };
        let found = within(PATIENCE, self.state.catalog.view(farm, differences)).await?;
        match (found.incomplete.len(), found.stray.len()) {
            (0, 0) => Ok(format!("{} passages, as on the log", expected.values().sum::<u32>())),
            (incomplete, stray) => Err(format!(
                "{incomplete} documents are incomplete and {stray} should be gone: run `smartfarm replay`"
            )),
        }
    }
}
