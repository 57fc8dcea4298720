//! Gives a question about readings what it needs from the bus and the stores.

use smartfarm_advice::{Guidance, Setting};
use smartfarm_answers::sensors::{Manuals, SensorQuestion, report};
use smartfarm_jetstream::{Failure, async_trait};
use smartfarm_language::Glossary;
use smartfarm_schemas::api::{AskRequest, Filters};
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::question::{Asker, Evidence, Turn};
use smartfarm_state::ZoneView;

use crate::Retrieve;

struct FarmManuals<'a> {
    retrieve: &'a Retrieve,
    farm: &'a FarmId,
    glossary: &'a Glossary,
    filters: &'a Filters,
    degraded: &'a mut Vec<String>,
}

#[async_trait]
impl Manuals for FarmManuals<'_> {
    async fn guidance(&mut self, setting: &Setting) -> Vec<Guidance> {
        let found = self.retrieve.guidance(self.farm, setting, self.glossary, self.filters).await;
        found.unwrap_or_else(|cause| {
            tracing::warn!(cause, "answering without the manuals' conditions");
            self.degraded.extend(self.degraded.is_empty().then(|| "graph".to_owned()));
            vec![]
        })
    }
}

impl Retrieve {
    /// Gives the evidence a report if the question is about readings.
    pub(crate) async fn report(
        &self,
        asker: &Asker,
        glossary: &Glossary,
        evidence: &mut Evidence,
    ) -> Result<(), Failure> {
        let (Evidence { request, degraded, .. }, farm) = (&mut *evidence, &asker.farm);
        let all = self.state.zones.list(Some(farm)).await?;
        if let Some(asked) = self.understand(asker, request, &all, glossary).await? {
            let mut manuals =
                FarmManuals { retrieve: self, farm, glossary, filters: &request.filters, degraded };
            evidence.report = report(&asked, request, &all, glossary, &mut manuals).await?;
        }
        Ok(())
    }

    async fn understand(
        &self,
        asker: &Asker,
        request: &AskRequest,
        all: &[ZoneView],
        glossary: &Glossary,
    ) -> Result<Option<SensorQuestion>, Failure> {
        let zones: Vec<_> = all.iter().map(|zone| (&zone.place.zone, &zone.record.zone)).collect();
        let question = request.question.replace('\n', " ");
        let read = |turns: &str| SensorQuestion::of_turns(turns, &zones, glossary);
        let join = |before, next| SensorQuestion::turns_with(before, next, &zones, glossary);
        let Some(conversation) = request.conversation.as_deref().filter(|name| !name.is_empty())
        else {
            let earlier = request.history.iter().map(|earlier| earlier.replace('\n', " "));
            return Ok(earlier.chain([question]).reduce(join).as_deref().and_then(read));
        };
        let turns = match self.state.conversations.last_turn(asker, conversation).await? {
            Some(turn) if turn.id == asker.id => turn.question,
            Some(turn) => join(turn.leaned_on(), question),
            None => question,
        };
        let asked = read(&turns);
        if asked.as_ref().is_some_and(SensorQuestion::is_of_own_readings) {
            let turn = Turn { id: asker.id.clone(), question: turns, subject: None };
            self.state.conversations.take_turn(asker, conversation, &turn).await?;
        }
        Ok(asked)
    }
}
