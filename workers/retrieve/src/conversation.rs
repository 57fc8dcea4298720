//! What a question means after those that came before it.

use smartfarm_answers::sensors::named_zone;
use smartfarm_jetstream::Failure;
use smartfarm_language::Glossary;
use smartfarm_schemas::api::AskRequest;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::log::EntityKind;
use smartfarm_schemas::question::{Asker, Evidence, Turn};
use smartfarm_schemas::zones::Zone;

use crate::Retrieve;
use crate::remedy::{diagnosis, headed_by, trouble_in};

impl Retrieve {
    pub(crate) async fn in_conversation(
        &self,
        asker: &Asker,
        request: &AskRequest,
        glossary: &Glossary,
        zones: &[(&ZoneId, &Zone)],
    ) -> Result<String, Failure> {
        // A follow-up that leans on the question before it is about the same house.
        let follow_up = |before: &str, next: &str| {
            let whole = glossary.follow_up(before, next);
            match (named_zone(before, zones), named_zone(&whole, zones)) {
                (Some((zone, _)), None) if whole != next => format!("{zone} {whole}"),
                _ => whole,
            }
        };
        let Some(conversation) = request.conversation.as_deref().filter(|name| !name.is_empty())
        else {
            let turns = request.history.iter().chain([&request.question]).cloned();
            return Ok(turns.reduce(|before, next| follow_up(&before, &next)).unwrap_or_default());
        };
        let question = match self.state.conversations.last_turn(asker, conversation).await? {
            // The same message has come again.
            Some(turn) if turn.id == asker.id => return Ok(turn.question),
            Some(turn) => follow_up(&turn.leaned_on(), &request.question),
            None => request.question.clone(),
        };
        let turn = Turn::new(&asker.id, &question);
        self.state.conversations.take_turn(asker, conversation, &turn).await?;
        Ok(turn.question)
    }

    /// After "What is this?", "How do I treat it?" is about the disease that the answer or the likest picture named.
    pub(crate) async fn remember_trouble(
        &self,
        asker: &Asker,
        request: &AskRequest,
        glossary: &Glossary,
        evidence: &Evidence,
    ) -> Result<(), Failure> {
        let Some(conversation) = request.conversation.as_deref().filter(|name| !name.is_empty())
        else {
            return Ok(());
        };
        let picture =
            evidence.look_alikes.iter().flatten().next().filter(|_| evidence.parts.is_empty());
        let pictured = picture
            .and_then(|own| trouble_in(&own.text, glossary).or_else(|| headed_by(own, glossary)));
        let named = pictured
            .map(|(_, name)| name)
            .or(diagnosis(evidence, glossary).map(|(_, topic)| topic.name));
        if named.is_some() || evidence.parts.is_empty() {
            let own = self
                .state
                .conversations
                .last_turn(asker, conversation)
                .await?
                .filter(|turn| turn.id == asker.id);
            let asked = own.map_or_else(|| request.question.clone(), |turn| turn.question);
            let all = self.state.zones.list(Some(&asker.farm)).await?;
            let zones =
                Vec::from_iter(all.iter().map(|zone| (&zone.place.zone, &zone.record.zone)));
            // The symptoms are of no more use, but the house and the crop are.
            let crops = glossary
                .find_entities(&asked)
                .into_iter()
                .filter(|found| found.entity.kind == EntityKind::Crop);
            let house = named_zone(&asked, &zones).map(|(zone, _)| zone.to_string());
            let subjects = house
                .into_iter()
                .chain(crops.map(|found| asked[found.span].to_owned()))
                .chain(named);
            let subject = Some(Vec::from_iter(subjects).join(" "));
            let turn = Turn { subject, ..Turn::new(&asker.id, &asked) };
            self.state.conversations.take_turn(asker, conversation, &turn).await?;
        }
        Ok(())
    }
}
