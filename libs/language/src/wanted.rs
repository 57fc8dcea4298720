//! The sort of answer that a question calls for. "How warm?" is answered by a sentence with a
//! temperature in it, not by one that only talks of warmth.

use std::sync::LazyLock;

use regex::Regex;

/// How the question is put, and how its answer looks. The first that fits the question holds.
const SORTS: [(&str, &str); 6] = [
    // What a trouble looks like.
    (
        r"what(['’]?s| is| are) (it|that|this|these|wrong|going on|doing)|what (do i|have i|did i) (have|got|get)|any idea|무슨 ?병|왜 ?[이그][래러런럴]|이게 ?[뭐뭔]|이거 ?[뭐뭔]|뭔 ?병",
        r"symptom|lesion|\bspots?\b|appear|\bturns?\b|증상|병반|반점|나타",
    ),
    // A temperature.
    (
        r"몇 ?도|(온도|기온|지온)[는가를]|temperature|how (hot|warm|cold|cool)",
        r"\d ?(°|℃|℉|도|degree|[cf]\b)",
    ),
    // An amount.
    (
        r"how (many|much|long|far|often|deep|high|wide|big|large|close)|몇|얼마|며칠|어느 정도|(^|[^a-z])(ph|ec)([^a-z]|$)",
        r"\d|\b(two|three|four|five|six|seven|eight|nine|ten|once|twice|half)\b",
    ),
    // A time.
    (
        r"^when|what time|언제|시기",
        r"\d|\b(before|after|during|january|february|march|april|june|july|august|september|october|november|december|spring|summer|autumn|winter|morning|evening)\b|[전후때]에|아침|오전|오후",
    ),
    // A cause.
    (r"\bwhy\b|\bcause|왜|원인|이유", r"cause|due to|result|때문|원인|의해|의하여|므로"),
    // A remedy.
    (
        r"control|prevent|get rid|\btreat|막으|막는|방제|예방|대책|줄이",
        r"control|prevent|avoid|reduc|minimi[sz]|spray|방제|예방|대책|살포|소독",
    ),
];

fn compiled(pattern: &str) -> Regex {
    Regex::new(&format!("(?i){pattern}")).expect("the patterns are valid")
}

/// Whether the text has a question word.
pub fn asks_something(text: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        compiled(
            r"\b(what|how|when|why|which|where|who)\b|언제|얼마|몇|어떻|어떤|어디|무엇|무슨|뭐|뭘|왜|며칠",
        )
    });
    WORDS.is_match(text)
}

#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    answers: &'static Regex,
    /// It asks what a trouble is, from how it looks.
    pub is_diagnosis: bool,
}

impl Wanted {
    pub fn by(question: &str) -> Option<Self> {
        static PATTERNS: LazyLock<[(Regex, Regex); 6]> =
            LazyLock::new(|| SORTS.map(|(asks, answers)| (compiled(asks), compiled(answers))));
        let sort = PATTERNS.iter().position(|(asks, _)| asks.is_match(question.trim()))?;
        Some(Self { answers: &PATTERNS[sort].1, is_diagnosis: sort == 0 })
    }

    pub fn is_in(self, text: &str) -> bool {
        // Numbers that only label something answer nothing.
        static LABELS: LazyLock<Regex> = LazyLock::new(|| {
            compiled(r"(figures?|fig\.|table|section|page|표|그림) ?[\d.]+|(?m)^\(?[\d.]+[.)]? ")
        });
        self.answers.is_match(&LABELS.replace_all(text, ""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_an_answer_from_talk_about_the_subject() {
        for (question, answer, talk) in [
            ("How warm should nights be?", "Keep 16 to 18 °C.", "Nights matter for 3 reasons."),
            ("물은 며칠마다 주나요?", "3일마다 준다.", "1. 물은 중요하다(그림 2)."),
            ("Why do fruits crack?", "Cracks are due to uneven watering.", "Fruits often crack."),
        ] {
            let wanted = Wanted::by(question).unwrap();
            assert!(wanted.is_in(answer) && !wanted.is_in(talk), "{question}");
        }
        assert!(Wanted::by("Which rootstock?").is_none());
    }
}
