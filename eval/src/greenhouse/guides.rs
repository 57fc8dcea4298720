//! The public guides that the questions are about. No two splits share a guide or a crop.

use serde::Deserialize;
use smartfarm_schemas::ids::DocumentName;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// Models are trained on it.
    Tune,
    /// Probabilities and thresholds are fitted on it.
    Dev,
    /// Nothing is fitted on it.
    Test,
}

#[derive(Deserialize)]
pub struct Guide {
    pub document: DocumentName,
    pub split: Split,
    /// Guides of one farm are searched together.
    pub farm: String,
    pub crop: Option<String>,
}

impl Split {
    pub fn guides(self) -> Vec<Guide> {
        let all = include_str!("../../greenhouse/guides.jsonl").lines();
        let all = all.map(|line| serde_json::from_str::<Guide>(line).expect("the list is valid"));
        all.filter(|guide| guide.split == self).collect()
    }

    /// Every condition that the labeller found in some of its guides, so that precision can be told too.
    pub fn conditions(self) -> &'static str {
        match self {
            Self::Tune => include_str!("../../greenhouse/conditions/tune.jsonl"),
            Self::Dev => include_str!("../../greenhouse/conditions/dev.jsonl"),
            Self::Test => include_str!("../../greenhouse/conditions/test.jsonl"),
        }
    }

    /// Verdicts on the causes and treatments that have been extracted from its guides.
    pub fn relations(self) -> &'static str {
        match self {
            Self::Tune => include_str!("../../greenhouse/relations/tune.jsonl"),
            Self::Dev => include_str!("../../greenhouse/relations/dev.jsonl"),
            Self::Test => include_str!("../../greenhouse/relations/test.jsonl"),
        }
    }

    pub fn questions(self) -> &'static str {
        match self {
            Self::Tune => include_str!("../../greenhouse/questions/tune.jsonl"),
            Self::Dev => include_str!("../../greenhouse/questions/dev.jsonl"),
            Self::Test => include_str!("../../greenhouse/questions/test.jsonl"),
        }
    }
}

#[cfg(test)]
mod tests {
    use smartfarm_ranking::parse_labelled;

    use super::*;

    #[test]
    fn splits_share_no_guide_or_crop_and_each_is_answered_by_its_own_guides() {
        let splits = [Split::Tune, Split::Dev, Split::Test];
        for split in splits {
            let guides = split.guides();
            for other in splits.into_iter().filter(|other| *other != split).flat_map(Split::guides)
            {
                let is_shared = |own: &Guide| {
                    own.document == other.document || (own.crop.is_some() && own.crop == other.crop)
                };
                assert!(!guides.iter().any(is_shared), "{}", other.document);
            }
            for labelled in parse_labelled(split.questions()).unwrap() {
                let is_own = |document: &DocumentName| {
                    guides.iter().any(|own| own.farm == labelled.farm && own.document == *document)
                };
                assert!(
                    labelled.answers.iter().all(|place| is_own(&place.document)),
                    "{}",
                    labelled.question
                );
            }
        }
    }
}
