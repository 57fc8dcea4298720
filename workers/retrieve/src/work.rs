//! Questions about holds, the journal and doses, and work that is told in a sentence.

use smartfarm_answers::doses::dose;
use smartfarm_answers::work::{Confirmation, Diary, confirmation};
use smartfarm_jetstream::BusError;
use smartfarm_language::{Glossary, Language, say};
use smartfarm_schemas::access::OWN_CLIENT;
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::api::AskRequest;
use smartfarm_schemas::journal::entry_id;
use smartfarm_schemas::question::{Asker, Evidence, Turn};
use smartfarm_sensors::Words;
use smartfarm_state::ZoneView;

use crate::Retrieve;

impl Retrieve {
    /// Gives the evidence a report if the question is of this kind, or else the scale for a manual's rate.
    pub(crate) async fn about_work(
        &self,
        asker: &Asker,
        all: &[ZoneView],
        glossary: &Glossary,
        evidence: &mut Evidence,
    ) -> Result<(), BusError> {
        let (request, book) = (&evidence.request, self.state.journal.book(&asker.farm).await?);
        let zones = Vec::from_iter(all.iter().map(|zone| (&zone.place.zone, &zone.record.zone)));
        let diary = Diary { book: &book, zones: &zones, glossary, now: evidence.asked_at() };
        let report = match self.confirmed(asker, request, &diary).await? {
            Some(report) => Some(report),
            None => diary.answer(request),
        };
        if let Some(conversation) = conversation_of(request)
            .filter(|_| report.as_ref().is_some_and(|own| own.entry.is_some()))
        {
            self.state
                .conversations
                .take_turn(asker, conversation, &Turn::new(&asker.id, &request.question))
                .await?;
        }
        match (report, dose(request, &zones)) {
            (Some(report), Ok(sum)) if report.goes_on_to.is_some() => {
                evidence.report = Some(Report { lines: [report.lines, sum.lines].concat(), ..sum });
            }
            (None, Ok(sum)) => evidence.report = Some(sum),
            (report, scale) => {
                (evidence.report, evidence.scale) = (report, scale.err().unwrap_or_default())
            }
        }
        Ok(())
    }

    /// For a yes or no to an entry that was read back.
    async fn confirmed(
        &self,
        asker: &Asker,
        request: &AskRequest,
        diary: &Diary<'_>,
    ) -> Result<Option<Report>, BusError> {
        let Some(reply) = confirmation(&request.question) else { return Ok(None) };
        let turn = match conversation_of(request) {
            Some(conversation) => self.state.conversations.last_turn(asker, conversation).await?,
            None => request.history.last().map(|sentence| Turn::new(&asker.id, sentence)),
        };
        // A turn that has been answered has a subject, and counts again only for that same answer.
        let Some(turn) = turn.filter(|own| own.subject.is_none() || own.id == asker.id) else {
            return Ok(None);
        };
        let Some(entry) = diary.entry_of(&turn.question, request.zone.as_ref()) else {
            return Ok(None);
        };
        let (words, farm) = (Words(Language::of_asker(&turn.question)), &asker.farm);
        if let Some(conversation) = conversation_of(request) {
            let answered = Turn { id: asker.id.clone(), subject: Some(String::new()), ..turn };
            self.state.conversations.take_turn(asker, conversation, &answered).await?;
        }
        let mut report = Report::default();
        match reply {
            Confirmation::No => report.say(say!(words, "not-entered")),
            Confirmation::Yes if !self.may_write(asker, request).await? => {
                report.say(say!(words, "may-not-enter"))
            }
            Confirmation::Yes => {
                let id = entry_id(format!("{} {}", asker.client, asker.id).as_bytes());
                self.state.journal.write(farm, id, entry.clone(), None).await?;
                report = Diary { book: &self.state.journal.book(farm).await?, ..*diary }
                    .entered(words, &entry);
            }
        }
        Ok(Some(report))
    }

    /// Only the HTTP door knows its caller's role. Elsewhere anyone may, until the first token is made.
    async fn may_write(&self, asker: &Asker, request: &AskRequest) -> Result<bool, BusError> {
        let is_vouched_for = asker.client.as_str() == OWN_CLIENT && request.may_write == Some(true);
        Ok(request.read_only != Some(true)
            && (is_vouched_for || self.state.tokens.all().await?.is_empty()))
    }
}

fn conversation_of(request: &AskRequest) -> Option<&str> {
    request.conversation.as_deref().filter(|name| !name.is_empty())
}
