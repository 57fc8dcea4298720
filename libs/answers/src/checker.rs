//! Lets an LLM's sentence through only if a source bears it out.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{
    Glossary, Language, Question, Rarity, bm25_weights, ends_sentence, is_trouble, prescribes, say,
    sentences,
};
use smartfarm_schemas::api::{AskReply, Mode, Source};
use smartfarm_schemas::log::EntityKind;

use crate::citations::{CITATION, CitedAnswer};
use crate::figures::{has_its_figures, swaps_figures};
use crate::quoted::Excerpt;

/// The share of a sentence's words that its source must hold.
const LEAST_OVERLAP_IF_CITED: f32 = 0.4;
const LEAST_OVERLAP_IF_UNCITED: f32 = 0.7;

/// Words about the sources, which the sources themselves do not hold.
static FRAMING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)((according to|based on) )?the (text|sources?)( above)?( states| says)?|(위 )?자료에 따르면").expect("the pattern is valid")
});

static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)\b(not|never|avoid|cannot)\b|n['’]t\b|않|말[아것]|말 것|안 ?[되된돼됩]|마세요|금지",
    )
    .expect("the pattern is valid")
});

pub struct Checker {
    /// As they are numbered in the prompt.
    excerpts: Vec<Excerpt>,
    question: String,
    unchecked: String,
    passed: Vec<String>,
    answer: CitedAnswer,
}

impl Checker {
    /// A claim is held against the excerpts alone, and not against the rest of their passages.
    pub fn new(excerpts: Vec<Excerpt>, question: String) -> Self {
        Self {
            excerpts,
            question,
            unchecked: String::new(),
            passed: Vec::new(),
            answer: CitedAnswer::default(),
        }
    }

    /// Returns the sentences that this text completes and that pass, each with its citations.
    pub fn push(&mut self, text: &str) -> Vec<String> {
        self.unchecked.push_str(text);
        self.check(false)
    }

    /// The model has finished, so its last sentence is whole.
    pub fn end(&mut self) -> Vec<String> {
        self.check(true)
    }

    /// Words alone cannot prove a translation right, so the source's own follow it.
    pub fn originals(&mut self) -> Vec<String> {
        let Some(first) = self.passed.first() else { return vec![] };
        let language = Language::of(first);
        let translated =
            self.excerpts.iter().filter(|excerpt| Language::of(&excerpt.text) != language);
        let add = |Excerpt { source, text }: &Excerpt| {
            self.answer
                .push("\n", &format!("{} {text}", say!(language, "original")), &[source])
                .to_owned()
        };
        translated.map(add).collect()
    }

    pub fn into_reply(self) -> Option<AskReply> {
        self.answer.into_reply(Mode::Llm)
    }

    fn check(&mut self, is_finished: bool) -> Vec<String> {
        if let Some((_, after_thinking)) = self.unchecked.rsplit_once("</think>") {
            self.unchecked = after_thinking.to_owned();
        }
        let mut deltas = Vec::new();
        while !self.unchecked.trim_start().starts_with("<think>")
            && let Some(end) = first_sentence_end(&self.unchecked, is_finished)
        {
            let sentence: String = self.unchecked.drain(..end).collect();
            deltas.extend(self.admit(&sentence));
        }
        deltas
    }

    fn admit(&mut self, sentence: &str) -> Option<String> {
        let claim = CITATION.replace_all(sentence, "").trim().to_owned();
        let mut cited: Vec<&Excerpt> = Vec::new();
        for marks in CITATION.captures_iter(sentence) {
            for number in marks[1].split(',') {
                let source =
                    self.excerpts.get(number.trim().parse::<usize>().ok()?.checked_sub(1)?)?;
                cited.extend(Some(source).filter(|source| !cited.contains(source)));
            }
        }
        if cited.is_empty() {
            // Small models forget to cite. Their sentence stands if it keeps close to one source.
            // With only one source, a translation can be from no other.
            let may_translate = self.excerpts.len() == 1;
            let close = |excerpt: &&Excerpt| {
                self.bears_out(&[excerpt], &claim, LEAST_OVERLAP_IF_UNCITED, may_translate)
            };
            cited.push(self.excerpts.iter().find(close).filter(|_| ends_sentence(&claim))?);
        } else if !self.bears_out(&cited, &claim, LEAST_OVERLAP_IF_CITED, true) {
            return None;
        }
        if !claim.contains(char::is_alphabetic)
            || claim.ends_with('?')
            || self.passed.contains(&claim)
        {
            return None;
        }
        let sources = Vec::from_iter(cited.iter().map(|excerpt| &excerpt.source));
        let delta = self.answer.push(" ", &claim, &sources).to_owned();
        self.passed.push(claim);
        Some(delta)
    }

    fn bears_out(
        &self,
        cited: &[&Excerpt],
        claim: &str,
        least_overlap: f32,
        may_translate: bool,
    ) -> bool {
        let said = Vec::from_iter(cited.iter().map(|excerpt| excerpt.text.as_str())).join("\n");
        let trails = cited.iter().flat_map(|excerpt| excerpt.source.trail());
        let text = Vec::from_iter(trails.chain([said.as_str()])).join("\n");
        let is_translation = may_translate && Language::of(claim) != Language::of(&said);
        let overlap = || {
            Question::new(&FRAMING.replace_all(claim, ""))
                .coverage(&bm25_weights(&text), &Rarity::even())
        };
        // An answer with a dose is never reworded, so any that the LLM gives is its own.
        let as_source = Source { text: claim.to_owned(), ..cited[0].source.clone() };
        !prescribes(&as_source, 0..claim.len())
            && has_its_figures(claim, &text)
            && has_its_subjects(claim, &text)
            && !swaps_figures(claim, &said, &self.question)
            && match is_translation {
                true => overlap() > 0.0 && keeps_denial(claim, &said),
                false => overlap() >= least_overlap && !is_turned_round(claim, &text),
            }
    }
}

/// What holds for one crop or pest must not be said of another.
fn has_its_subjects(claim: &str, source: &str) -> bool {
    let subjects = |text| {
        let found = Glossary::built_in()
            .find_entities(text)
            .into_iter()
            .filter(|found| found.confidence == 1.0);
        let entities = found.map(|found| found.entity);
        Vec::from_iter(
            entities.filter(|entity| entity.kind == EntityKind::Crop || is_trouble(entity)),
        )
    };
    let known = subjects(source);
    subjects(claim).iter().all(|subject| known.contains(subject))
}

/// For a translation, whose sentence cannot be told: some sentence must say "not", or not say it, as it does.
fn keeps_denial(claim: &str, source: &str) -> bool {
    sentences(source)
        .into_iter()
        .any(|span| DENIAL.is_match(&source[span]) == DENIAL.is_match(claim))
}

/// Whether the source's sentence that is most like the claim says "not" where the claim does not, or the reverse.
fn is_turned_round(claim: &str, source: &str) -> bool {
    let (ideas, even) = (Question::new(&FRAMING.replace_all(claim, "")), Rarity::even());
    let scored = sentences(source)
        .into_iter()
        .map(|span| (ideas.coverage(&bm25_weights(&source[span.clone()]), &even), span));
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .is_some_and(|(_, span)| DENIAL.is_match(&source[span]) != DENIAL.is_match(claim))
}

/// Where the first sentence ends, with the citations that follow its full stop. Until the model has
/// finished, that is known only once the next sentence has a whole word.
fn first_sentence_end(text: &str, is_finished: bool) -> Option<usize> {
    let masked =
        CITATION.replace_all(text, |marks: &regex::Captures<'_>| " ".repeat(marks[0].len()));
    let has_whole_word = |rest: &str| {
        rest.trim_start_matches(|c: char| !c.is_alphabetic()).contains(char::is_whitespace)
    };
    match &sentences(&masked)[..] {
        [_, next, ..] if is_finished || has_whole_word(&masked[next.start..]) => Some(next.start),
        [_] if is_finished => Some(text.len()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fixtures::source;

    fn check(pieces: &[&str]) -> Option<String> {
        let excerpt = |text: &str| Excerpt {
            source: source(&format!("{text} Days take 25 °C.")),
            text: text.into(),
        };
        let texts = ["Keep nights at 16 to 18 °C.", "Leaf mould spreads above 85% humidity."];
        let mut checker = Checker::new(texts.map(excerpt).into(), String::new());
        let mut deltas: Vec<String> = pieces.iter().flat_map(|piece| checker.push(piece)).collect();
        deltas.extend(checker.end());
        let answer = checker.into_reply().map(|reply| reply.answer);
        assert_eq!(deltas.concat(), answer.clone().unwrap_or_default());
        answer
    }

    #[test]
    fn numbers_its_sources_in_the_order_in_which_they_are_cited() {
        let answer = check(&["Leaf mould spreads above 85% [2]. Keep nights at 16 °C. [1]"]);
        assert_eq!(answer.unwrap(), "Leaf mould spreads above 85%. [1] Keep nights at 16 °C. [2]");
    }

    #[test]
    fn drops_what_its_source_does_not_say() {
        for sentence in [
            "Keep nights at 17 °C [1].",
            "Keep nights at 16 °C [3].",
            "밤에는 25℃로 유지하세요 [1].",
            "Keep nights at 16 °C [2].",
            "Keep nights at 16 °F [1].",
            "Leaf mould spreads above 85 ppm [2].",
            "Keep cucumber nights at 16 °C [1].",
            "Never keep nights at 16 °C [1].",
            "Spray copper weekly [1].",
            "Sing to the plants.",
            "밤에는 만코제브를 살포하세요 [1].",
            "밤에는 16℃로 유지하지 마세요 [1].",
        ] {
            assert_eq!(check(&[sentence]), None, "{sentence}");
        }
    }

    #[test]
    fn cites_for_a_model_that_forgot_and_lets_a_cited_translation_through() {
        assert_eq!(
            check(&["Leaf mould spreads above 85% humidity."]).unwrap(),
            "Leaf mould spreads above 85% humidity. [1]"
        );
        assert_eq!(
            check(&["밤에는 16~18℃로 유지하세요 [1]."]).unwrap(),
            "밤에는 16~18℃로 유지하세요. [1]"
        );
    }

    #[test]
    fn thinking_never_reaches_the_asker() {
        let answer = check(&[
            "<think>Keep nights at 18 °C [1]. Or not. ",
            "Hmm.</think>",
            "Keep nights at 16 °C [1].",
        ]);
        assert_eq!(answer.unwrap(), "Keep nights at 16 °C. [1]");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_answer_is_the_same_however_the_stream_is_cut(cuts in prop::collection::btree_set(1..100usize, 0..60)) {
            let text = "Keep nights at 16 to 18 C. [1, 2] Leaf mould spreads above 85.5% [2]. Leaf mould spreads.[2] Keep nights.";
            let bounds: Vec<usize> = [0].into_iter().chain(cuts).chain([text.len()]).collect();
            let pieces: Vec<&str> = bounds.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect();
            prop_assert_eq!(check(&pieces), check(&[text]));
        }
    }
}
