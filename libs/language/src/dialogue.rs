//! Makes questions that can stand alone, out of a follow-up or out of several asked in one breath.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_schemas::log::EntityKind;

use crate::carrying::carried;
use crate::{Found, Glossary, Language, Question, pattern};

const MOST_PARTS: usize = 3;

impl Glossary {
    /// `question` with what it leaves unsaid taken from `previous`.
    pub fn follow_up(&self, previous: &str, question: &str) -> String {
        static FILLER: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"\b(what|how) about\b|그럼|그러면|이?요\b"));
        // A bare "딸기요" answers a question back.
        let bare = question
            .trim_end_matches(['.', '?', ' '])
            .trim_end_matches("이요")
            .trim_end_matches('요');
        let question =
            if self.lookup(&crate::words::words(bare)).is_some() { bare } else { question };
        let (earlier, own) = (self.known_in(previous), self.known_in(question));
        let ideas = Question::with_glossary(&FILLER.replace_all(question, " "), self).idea_count();
        // "What about cucumbers?" is the same question again, about another thing.
        if let [only] = &own[..]
            && ideas == 1
            && !crate::asks_something(&FILLER.replace_all(question, " "))
        {
            let name = &question[only.span.clone()];
            let kind = only.entity.kind;
            match earlier
                .iter()
                .find(|found| found.entity.kind == kind && kind != EntityKind::Concept)
            {
                Some(Found { span, .. }) => {
                    return format!("{}{name}{}", &previous[..span.start], &previous[span.end..]);
                }
                None if kind == EntityKind::Crop => return format!("{name} {previous}"),
                None => {}
            }
        }
        let mut words = carried(self, previous, question);
        words.push(question.to_owned());
        words.join(" ")
    }

    /// At most three. What only describes the situation stays with the question that follows it.
    pub fn split_question(&self, question: &str) -> Vec<String> {
        static JOINT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"\?\s*(?:(?:and|also|그리고|또),? )?()|,? (?:and also|and|also) ()(?:what|how|when|why|which|where)\b|,? 그리고 ()",
            )
        });
        let is_question = |text: &str| {
            crate::asks_something(text) && Question::with_glossary(text, self).idea_count() > 0
        };
        if let Some(sides) = self.for_each_crop(question) {
            return sides.into();
        }
        let (mut parts, mut start) = (Vec::<String>::new(), 0);
        for joint in JOINT.captures_iter(question) {
            let next =
                joint.iter().skip(1).flatten().next().map_or(question.len(), |mark| mark.start());
            let part = question.get(start..joint.get_match().start()).unwrap_or_default();
            if parts.len() + 1 < MOST_PARTS && is_question(part) && is_question(&question[next..]) {
                parts.push(format!("{part}?"));
                start = next;
            }
        }
        parts.push(question[start..].to_owned());
        for at in 1..parts.len() {
            parts[at] = self.follow_up(&parts[at - 1], &parts[at]);
        }
        parts
    }

    /// Two crops' figures stand in two guides, so a comparison asks for each.
    fn for_each_crop(&self, question: &str) -> Option<[String; 2]> {
        static JOINT: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^ (and|or|vs\.?|versus|compared (to|with)) $|^,? $"));
        let known = self.known_in(question);
        let (crops, others): (Vec<_>, Vec<_>) =
            known.iter().partition(|found| found.entity.kind == EntityKind::Crop);
        let [first, second] = crops[..] else { return None };
        let between = question.get(first.span.end..second.span.start)?;
        let is_joined = JOINT.is_match(between)
            && (between != " " || question[..first.span.end].ends_with(['와', '과', '랑', '고']));
        let has_measure = others.iter().any(|found| found.entity.kind == EntityKind::Environment);
        let alone = |crop: &Found| {
            let name = Self::name_in(Language::of(question), &crop.entity.id);
            format!("{}{name}{}", &question[..first.span.start], &question[second.span.end..])
        };
        (is_joined && has_measure && first.entity != second.entity)
            .then(|| [first, second].map(alone))
    }

    fn known_in(&self, text: &str) -> Vec<Found> {
        self.find_entities(text).into_iter().filter(|found| found.confidence > 0.7).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_follow_up_takes_what_it_lacks_and_a_new_subject_takes_nothing() {
        for (previous, question, expected) in [
            (
                "What causes leaf mould on tomatoes?",
                "How do I stop it?",
                "leaf mould tomatoes How do I stop it?",
            ),
            (
                "What night temperature do tomatoes need?",
                "What happens if it is higher?",
                "night temperature tomatoes What happens if it is higher?",
            ),
            ("오이 정식은 언제 해요?", "간격은요?", "오이 정식 간격은요?"),
            ("How warm for tomatoes?", "What about cucumbers?", "How warm for cucumbers?"),
            ("밤 온도는 몇 도가 좋나요?", "딸기요", "딸기 밤 온도는 몇 도가 좋나요?"),
            ("토마토 역병 증상은?", "그럼 약은 언제 치나요?", "토마토 역병 그럼 약은 언제 치나요?"),
            (
                "What causes leaf mould on tomatoes?",
                "When do I sow lettuce?",
                "When do I sow lettuce?",
            ),
            (
                "How warm for tomatoes?",
                "Who won the football World Cup?",
                "Who won the football World Cup?",
            ),
        ] {
            assert_eq!(Glossary::built_in().follow_up(previous, question), expected);
        }
    }

    #[test]
    fn only_a_second_question_with_a_subject_is_split_off() {
        let split = |question| Glossary::built_in().split_question(question);
        assert_eq!(
            split("When do I sow lettuce and how much light does it need?"),
            ["When do I sow lettuce?", "lettuce how much light does it need?"]
        );
        assert_eq!(split("딸기는 언제 심나요? 그리고 물은 얼마나 주나요?").len(), 2);
        assert_eq!(
            split("What pH do tomatoes and peppers need?"),
            ["What pH do tomato need?", "What pH do pepper need?"]
        );
        assert_eq!(split("토마토랑 딸기의 밤 온도는?"), ["토마토 밤 온도는?", "딸기 밤 온도는?"]);
        for whole in [
            "Why are the leaves yellow? What is it?",
            "Salt and how to dose it",
            "How do tomatoes and peppers differ?",
        ] {
            assert_eq!(split(whole), [whole]);
        }
        assert_eq!(
            split("When to sow? When to prune? When to pick? When to water?").len(),
            MOST_PARTS
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_question_has_one_to_three_parts(text in r"(how |tomato|딸기|언제| and | 그리고 |\?| |\PC){0,20}") {
            prop_assert!((1..=MOST_PARTS).contains(&Glossary::built_in().split_question(&text).len()));
        }
    }
}
