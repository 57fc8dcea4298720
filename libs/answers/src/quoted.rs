//! The three outcomes: an answer in the sources' own words, the pages that come closest, or nothing.

use crate::doses;
use std::ops::Range;

use smartfarm_language::{Language, is_rate, say, starts_list_item};
use smartfarm_schemas::api::{AskReply, Kind, Mode, Source};
use smartfarm_schemas::question::{Evidence, Topic};

use crate::citations::CitedAnswer;
use crate::quotes::{Quote, headed, joined, terms_of_use};
use crate::reading::Odds;
use crate::{differences, likeness, overview, report};

const MOST_CLOSEST: usize = 3;
/// Further units of the best one's passage go with it, if they have this share of its probability
/// and the quote stays this short.
const COMPANION_SHARE: f32 = 0.1;
const LONGEST_QUOTE_CHARS: usize = 300;

/// The units that may answer one part of the question, the likeliest first.
fn ranked(evidence: &Evidence, part: usize) -> Vec<Quote<'_>> {
    let passages = evidence.passages.iter().filter(|passage| passage.part == part);
    let units = passages.flat_map(|passage| passage.units.iter().map(move |unit| (passage, unit)));
    let mut ranked = Vec::from_iter(units.filter(|(_, unit)| unit.probability > 0.0));
    ranked.sort_by(|(_, a), (_, b)| b.probability.total_cmp(&a.probability));
    ranked
}

pub struct Quoted {
    pub reply: AskReply,
    /// What it quotes of each source, for an LLM to word.
    pub excerpts: Vec<Excerpt>,
    /// It holds figures, a dose, a caution, two sides or a question back, which an LLM's wording would lose.
    pub must_stand: bool,
}

#[derive(Clone, PartialEq)]
pub struct Excerpt {
    pub source: Source,
    pub text: String,
}

pub fn answer(evidence: &Evidence) -> Quoted {
    let degraded = evidence.degraded.clone();
    if let Some(report) = evidence.report.as_ref().filter(|own| own.goes_on_to.is_none()) {
        let reply = AskReply { degraded, ..report::answer(report) };
        return Quoted { reply, excerpts: vec![], must_stand: true };
    }
    let (language, mut answer) =
        (language_of(evidence), evidence.report.as_ref().map(report::lines).unwrap_or_default());
    let (mut must_stand, mut question_back) = (evidence.look_alikes.is_some(), None);
    let (mut closest, mut excerpts) = (Vec::new(), Vec::new());
    for part in 0..evidence.parts.len().max(1) {
        let question = evidence.parts.get(part).unwrap_or(&evidence.request.question);
        let (ranked, is_treatment) = (ranked(evidence, part), evidence.treatments.contains(&part));
        must_stand |= is_treatment;
        if part == 0 && !is_treatment && overview::write(&evidence.overview, language, &mut answer)
        {
            must_stand = true;
        } else if !ranked.first().is_some_and(|(_, best)| Odds::is_sure(best.probability)) {
            let is_near = add_closest(&ranked, &mut closest);
            let declined = decline(language, is_treatment, is_near);
            answer.remark(&format!("{declined} ({question})"));
            must_stand = true;
        } else if let Some(difference) = differences::find(question, &ranked) {
            question_back = difference.write(language, &mut answer).or(question_back);
            must_stand = true;
        } else {
            must_stand |= quote(&ranked, language, &mut answer, &mut excerpts);
        }
    }
    if let Some(Topic { name, source }) = evidence.remedy.as_ref().filter(|_| !excerpts.is_empty())
    {
        answer.push("\n", &say!(language, "see-remedy", name), &[source]);
    }
    let quotes = Vec::from_iter(excerpts.iter().map(|own| (&own.source, own.text.as_str())));
    for line in doses::scaled(&quotes, &evidence.scale, language) {
        answer.remark(&line);
        must_stand = true;
    }
    if let Some(report) = &evidence.report {
        let reply = AskReply { closest, degraded, ..report::reply(report, answer) };
        return Quoted { reply, excerpts, must_stand: true };
    }
    // A wording would drop steps, or the way to the remedy. A translation has the original after it.
    let has_list = excerpts
        .iter()
        .any(|own| own.source.kind != Kind::Table && own.text.lines().any(starts_list_item));
    let is_foreign = excerpts.iter().any(|own| Language::of(&own.text) != language);
    must_stand |= (has_list || evidence.remedy.is_some()) && !is_foreign;
    let mut otherwise = decline(language, !evidence.treatments.is_empty(), !closest.is_empty());
    if let Some(look_alikes) = &evidence.look_alikes {
        let is_away = evidence.degraded.iter().any(|part| part == "image");
        otherwise = likeness::write(look_alikes, is_away, language, &mut answer);
    }
    if evidence.still_reading > 0 {
        otherwise +=
            &format!(" {}", say!(language, "still-reading", count = evidence.still_reading));
    }
    question_back.iter().for_each(|question| answer.remark(question));
    let reply = answer.into_reply(Mode::Quoted).unwrap_or_else(|| AskReply::unanswered(otherwise));
    let is_as_asked = evidence.parts == std::slice::from_ref(&evidence.request.question);
    let understood_as = if is_as_asked { vec![] } else { evidence.parts.clone() };
    let still_reading = evidence.still_reading;
    let reply =
        AskReply { closest, still_reading, degraded, understood_as, question_back, ..reply };
    Quoted { reply, excerpts, must_stand }
}

/// Returns whether any passage comes close.
fn add_closest(ranked: &[Quote<'_>], closest: &mut Vec<Source>) -> bool {
    let is_near = ranked.first().is_some_and(|(_, best)| Odds::is_near(best.probability));
    for (passage, _) in ranked.iter().filter(|(passage, _)| is_near && !passage.may_mislead) {
        if closest.len() < MOST_CLOSEST && !closest.contains(&passage.source) {
            closest.push(passage.source.clone());
        }
    }
    is_near
}

/// Returns whether it gave a chemical or a dose.
fn quote(
    ranked: &[Quote<'_>],
    language: Language,
    answer: &mut CitedAnswer,
    excerpts: &mut Vec<Excerpt>,
) -> bool {
    let (passage, best) = ranked[0];
    let mut spans = best.spans.clone();
    let text = &passage.source.text;
    let touch = |a: &Range<usize>, b: &Range<usize>| {
        text.get(a.end.min(b.end)..a.start.max(b.start)).is_none_or(|gap| gap.trim().is_empty())
    };
    for other in
        passage.units.iter().filter(|other| other.probability >= COMPANION_SHARE * best.probability)
    {
        // A sentence that was skipped might have changed the subject, which a row or an item names itself.
        let follows_on = match &other.spans[..] {
            [only] => spans.iter().any(|own| touch(own, only)),
            _ => true,
        };
        let with_it: Vec<Range<usize>> = [&spans[..], &other.spans].concat();
        if follows_on
            && headed(&passage.source, with_it.clone()).chars().count() <= LONGEST_QUOTE_CHARS
        {
            spans = with_it;
        }
    }
    let mut pieces =
        Vec::from_iter(best.rest.iter().map(|(source, spans)| (source, spans.clone())));
    pieces.push((&passage.source, spans));
    pieces.sort_by_key(|(source, _)| source.passage);
    let mut has_dose = false;
    for (place, (source, spans)) in pieces.into_iter().enumerate() {
        let terms = terms_of_use(source, &spans, language);
        let text = joined(source, spans.clone());
        has_dose |= terms.is_some() || is_rate(&text);
        excerpts.push(Excerpt { source: source.clone(), text });
        let words = if place == 0 { headed(source, spans) } else { joined(source, spans) };
        answer.push("\n", &(words + &terms.unwrap_or_default()), &[source]);
    }
    has_dose
}

/// A photo may come with no words, and then the captions are all there is to go by.
fn language_of(evidence: &Evidence) -> Language {
    let caption = evidence.look_alikes.iter().flatten().next().map(|source| &source.text);
    let question = &evidence.request.question;
    Language::of(caption.filter(|_| question.trim().is_empty()).unwrap_or(question))
}

fn decline(language: Language, is_treatment: bool, is_near: bool) -> String {
    match (is_treatment, is_near) {
        (true, _) => say!(language, "follow-the-label"),
        (false, true) => say!(language, "not-sure"),
        (false, false) => say!(language, "not-found"),
    }
}

#[cfg(test)]
mod tests {
    use smartfarm_schemas::question::EvidencePassage;

    use super::*;
    use crate::fixtures::{evidence, passage};

    fn answer(evidence: &Evidence) -> AskReply {
        super::answer(evidence).reply
    }

    fn from(document: &str, title: &str, text: &str) -> EvidencePassage {
        let mut passage = passage(text, &[0.99]);
        passage.source.document = document.parse().unwrap();
        (passage.source.title, passage.source.date) =
            (Some(title.into()), Some(document[..4].into()));
        passage
    }

    #[test]
    fn sources_that_differ_are_both_shown_with_their_dates_and_those_that_agree_are_not_set_apart()
    {
        let reply = |other| {
            answer(&evidence(
                "What night temperature?",
                vec![
                    from("1999.md", "Tomato", "Keep nights at 14 °C."),
                    from("2020.md", "Tomato", other),
                ],
            ))
        };
        assert_eq!(
            reply("Keep nights at 17-18 °C.").answer,
            "The sources give different figures:\n1999.md (1999): Keep nights at 14 °C. [1]\n2020.md (2020): Keep nights at 17-18 °C. [2]"
        );
        for agreeing in [
            "Keep nights at 13-16 °C.",
            "Keep nights at 57 °F.",
            "Keep the soil temperature at 20 °C.",
        ] {
            assert!(!reply(agreeing).answer.contains("different"), "{agreeing}");
        }
    }

    #[test]
    fn figures_for_two_crops_are_labelled_and_the_asker_is_asked_which() {
        let passages = vec![
            from("2001.md", "Tomato", "Keep nights at 17 °C."),
            from("2002.md", "Strawberry", "Keep nights at 6 °C."),
        ];
        let reply = answer(&evidence("What night temperature?", passages));
        assert_eq!(reply.question_back.unwrap(), "Which crop do you mean: Tomato or Strawberry?");
        assert!(
            reply.answer.starts_with("Tomato: Keep nights at 17 °C. [1]\nStrawberry: Keep"),
            "{}",
            reply.answer
        );
    }

    #[test]
    fn a_part_with_no_evidence_is_declined_by_itself() {
        let mut two = evidence("When? Why?", vec![passage("At dawn.", &[0.99])]);
        two.parts = vec!["When?".into(), "Why?".into()];
        assert_eq!(
            answer(&two).answer,
            "At dawn. [1]\nI could not find the answer in this farm's documents. (Why?)"
        );
    }

    #[test]
    fn quotes_the_best_unit_with_its_likely_neighbours_and_cites_only_what_it_quotes() {
        let best = passage("Prune weekly. Water at dawn[7]. Or at dusk.", &[0.01, 0.99, 0.5]);
        let reply = answer(&evidence("When?", vec![passage("Feed daily.", &[0.3]), best.clone()]));
        assert_eq!(reply.answer, "Water at dawn (7). Or at dusk. [1]");
        assert_eq!((reply.sources, reply.closest), (vec![best.source], vec![]));
    }

    #[test]
    fn a_rate_is_not_reworded_since_an_llm_may_drop_what_it_is_for() {
        let must_stand =
            |text| super::answer(&evidence("How much?", vec![passage(text, &[0.99])])).must_stand;
        assert!(must_stand("석회를 매년 10a당 100∼200kg씩 준다."));
        assert!(must_stand("Spread 2 t of compost per hectare."));
        assert!(!must_stand("A ripe head weighs 2 kg."));
    }

    #[test]
    fn a_row_comes_with_its_header() {
        let mut table = passage("Crop | pH\nTomato | 5.8\nLettuce | 6.0", &[0.99]);
        table.source.kind = Kind::Table;
        let row = smartfarm_language::units(&table.source.text, Kind::Table).swap_remove(1);
        table.units[0].spans = row.lead.into_iter().chain([row.body]).collect();
        assert_eq!(
            answer(&evidence("Lettuce pH?", vec![table])).answer,
            "Crop | pH\nLettuce | 6.0 [1]"
        );
    }

    #[test]
    fn what_is_not_sure_is_shown_as_close_and_never_quoted() {
        let passages = ["Feed daily.", "Feed weekly.", "Feed never.", "Feed well."]
            .map(|text| passage(text, &[0.3]));
        let reply = answer(&evidence("When?", passages.into()));
        assert!(!reply.answered && reply.sources.is_empty() && reply.closest.len() == MOST_CLOSEST);
        assert!(reply.answer.starts_with("I am not sure.") && !reply.answer.contains("Feed"));
    }

    #[test]
    fn declines_in_the_askers_language_when_nothing_is_near() {
        let reply =
            answer(&evidence("김치는 어떻게 담그나요?", vec![passage("Feed daily.", &[0.001])]));
        assert!(!reply.answered && reply.sources.is_empty() && reply.closest.is_empty());
        assert_eq!(Language::of(&reply.answer), Language::Korean);
    }

    #[test]
    fn a_document_that_is_still_being_read_is_mentioned() {
        let reply = answer(&Evidence { still_reading: 1, ..evidence("When?", vec![]) });
        assert!(reply.answer.ends_with("One document is still being read, so ask again soon."));
    }
}
