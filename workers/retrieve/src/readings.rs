//! Gives a question about readings what it needs from the bus and the stores.

use serde_json::{Value, json};
use smartfarm_advice::{Advice, Setting};
use smartfarm_answers::sensors::{
    Aim, Manuals, SensorQuestion, Survey, brief, report, weekly_report,
};
use smartfarm_jetstream::{BusError, Failure, async_trait};
use smartfarm_language::Glossary;
use smartfarm_schemas::api::{AskRequest, Filters};
use smartfarm_schemas::brief::Scope;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::question::{Asker, Evidence, Turn};
use smartfarm_schemas::time::Time;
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
    async fn advice(&mut self, setting: &Setting) -> Advice {
        let found = self.retrieve.advice(self.farm, setting, self.glossary, self.filters).await;
        found.unwrap_or_else(|cause| {
            tracing::warn!(cause, "answering without the manuals' conditions");
            self.degraded.extend(self.degraded.is_empty().then(|| "graph".to_owned()));
            Advice::default()
        })
    }
}

impl Retrieve {
    /// Gives the evidence a report if the question is about readings or the farm's work.
    pub(crate) async fn report(
        &self,
        asker: &Asker,
        glossary: &Glossary,
        evidence: &mut Evidence,
    ) -> Result<(), Failure> {
        let (asked_at, farm) = (evidence.asked_at(), &asker.farm);
        let zones = &self.state.zones.list(Some(farm)).await?;
        self.about_work(asker, zones, glossary, evidence).await?;
        if evidence.report.as_ref().is_some_and(|own| own.goes_on_to.is_none()) {
            return Ok(());
        }
        let Evidence { request, degraded, .. } = &mut *evidence;
        let Some(mut asked) = self.understand(asker, request, zones, glossary).await? else {
            return Ok(());
        };
        if matches!(asked.aim, Aim::React(_)) && request.read_only == Some(true) {
            asked.aim = Aim::Alarms;
        }
        let advisories = &match asked.aim {
            Aim::React(reaction) => {
                evidence.report =
                    Some(self.react(farm, (reaction, asked_at), &asked, request, zones).await?);
                return Ok(());
            }
            Aim::Check if asked.windows.is_empty() => vec![],
            Aim::Check | Aim::Alarms | Aim::Week => self.state.advisories.recent(farm).await?,
            _ => vec![],
        };
        let manuals = &mut FarmManuals {
            retrieve: self,
            farm,
            glossary,
            filters: &request.filters,
            degraded,
        };
        let book = &match asked.aim {
            Aim::Check | Aim::Week => self.state.journal.book(farm).await?,
            _ => Default::default(),
        };
        let survey = Survey { zones, advisories, book, glossary, manuals, now: Time::now() };
        if let Some(mut own) = report(&asked, request, survey).await? {
            // A check tells the holds itself, and a figure needs none.
            let holds = evidence.report.take().filter(|_| {
                matches!(asked.aim, Aim::CheckValues(_))
                    || (asked.aim == Aim::Check && !asked.metrics.is_empty())
            });
            own.lines.splice(..0, holds.into_iter().flat_map(|holds| holds.lines));
            evidence.report = Some(own);
        }
        Ok(())
    }

    pub(crate) async fn digest(
        &self,
        farm: &FarmId,
        scope: &Scope,
        is_weekly: bool,
    ) -> Result<Value, BusError> {
        let (zones, advisories) =
            (&self.state.zones.list(Some(farm)).await?, &self.state.advisories.recent(farm).await?);
        let ((_, glossary), mut degraded) = (self.state.edits.glossary(farm).await?, vec![]);
        let book = &self.state.journal.book(farm).await?;
        let (glossary, filters) = (&*glossary, &Filters::default());
        let manuals =
            &mut FarmManuals { retrieve: self, farm, glossary, filters, degraded: &mut degraded };
        let survey = Survey { zones, advisories, book, glossary, manuals, now: Time::now() };
        let mut digest = match is_weekly {
            true => json!(weekly_report(survey, scope).await?),
            false => json!(brief(survey, scope).await?),
        };
        digest["degraded"] = degraded.into();
        Ok(digest)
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
