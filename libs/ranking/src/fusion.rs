//! Measures the candidates against each other, and orders them.

use smartfarm_schemas::api::{Channel, Filters};

use crate::signals::Signal::*;
use crate::{Candidate, Signals, Sought};

const RRF_K: f32 = 60.0;
/// A reranker seldom betters a ranking whose best passage leads the sixth by this much.
const CLEAR_LEAD: f32 = 6.0;
/// Between these shares of the question in the best keyword hit, a reranker's say falls from all to
/// `LEAST_SAY`. Where keywords do that well, it spoils as many rankings as it mends.
const KEYWORDS_TAKE_OVER: (f32, f32) = (0.3, 0.6);
const LEAST_SAY: f32 = 0.1;

/// What the candidates around a passage hold together with it.
struct Stretch {
    keywords: f32,
    coverage: f32,
    closeness: f32,
}

/// Scores the candidates and sorts them, best first.
pub fn rank(candidates: &mut [Candidate], asked: &Sought, filters: &Filters, weights: &Signals) {
    measure(candidates, asked);
    for candidate in candidates.iter_mut() {
        candidate.signals = candidate.signals.only(|channel| filters.allows(channel));
        candidate.score = candidate.signals.score(weights);
    }
    sort(candidates);
}

pub fn has_clear_lead(ranked: &[Candidate]) -> bool {
    ranked.get(5).is_some_and(|sixth| ranked[0].score - sixth.score >= CLEAR_LEAD)
}

/// Orders the first candidates anew, with a reranker's score for each. They stay ahead of the rest.
pub fn rerank(candidates: &mut [Candidate], verdicts: &[f32], weights: &Signals) {
    let worst = verdicts.iter().copied().fold(f32::INFINITY, f32::min);
    let trust = highest(candidates.iter().map(|candidate| candidate.signals[TrustedKeywords]));
    let (low, high) = KEYWORDS_TAKE_OVER;
    let say = ((high - trust) / (high - low)).clamp(LEAST_SAY, 1.0);
    for (candidate, verdict) in candidates.iter_mut().zip(verdicts) {
        candidate.signals[Reranked] = say * (verdict - worst);
        candidate.signals[RerankedOwnLanguage] = f32::from(!candidate.is_foreign);
        candidate.score = candidate.signals.score(weights);
    }
    sort(candidates);
}

/// Weighted reciprocal rank fusion of each channel's own order. The candidates must be ranked already.
pub fn rank_by_rrf(
    candidates: &mut [Candidate],
    weights: &Signals,
    share: impl Fn(Channel) -> f32,
) {
    let mut scores = vec![0.0; candidates.len()];
    for channel in [Channel::Dense, Channel::Sparse, Channel::Graph] {
        let own =
            |at: &usize| candidates[*at].signals.only(|other| other == channel).score(weights);
        let mut order: Vec<usize> = (0..candidates.len())
            .filter(|at| candidates[*at].channels.contains(&channel))
            .collect();
        order.sort_by(|a, b| own(b).total_cmp(&own(a)));
        order
            .into_iter()
            .enumerate()
            .for_each(|(place, at)| scores[at] += share(channel) / (RRF_K + 1.0 + place as f32));
    }
    candidates.iter_mut().zip(scores).for_each(|(candidate, score)| candidate.score = score);
    sort(candidates);
}

// Ties go by what the passage is, not by when it was stored.
fn sort(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| {
        let (first, second) = (&a.passage.source, &b.passage.source);
        b.score
            .total_cmp(&a.score)
            .then_with(|| (&first.document, first.passage).cmp(&(&second.document, second.passage)))
    });
}

fn highest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::MIN_POSITIVE, f32::max)
}

fn measure(candidates: &mut [Candidate], asked: &Sought) {
    let idea_weights = asked.question.idea_weights(&asked.rarity);
    let stretches: Vec<Stretch> = candidates
        .iter()
        .map(|candidate| Stretch::around(candidate, candidates, &idea_weights))
        .collect();
    let best_bm25 = highest(candidates.iter().map(Candidate::bm25));
    let best_stretch = highest(stretches.iter().map(|stretch| stretch.keywords));
    let closest = highest(candidates.iter().filter_map(|candidate| candidate.closeness));
    let best_mentions = highest(candidates.iter().map(|candidate| candidate.reach.mentions));
    let best_keyword_hits = candidates.iter().filter(|candidate| candidate.bm25() == best_bm25);
    let trust = highest(best_keyword_hits.map(|candidate| candidate.coverage));
    let translatable = asked.question.translatable(&asked.rarity);

    for (candidate, stretch) in candidates.iter_mut().zip(stretches) {
        let (source, reach, mut signals) =
            (&candidate.passage.source, &candidate.reach, Signals::ZERO);
        let (keywords, foreign) = (candidate.bm25() / best_bm25, f32::from(candidate.is_foreign));
        // A passage that still waits for its vector is not held back for that.
        let meaning =
            candidate.closeness.map_or((keywords - 1.0) / 2.0, |closeness| closeness - closest);
        for (signal, value) in [
            (Keywords, keywords),
            (TrustedKeywords, keywords * trust),
            (Coverage, candidate.coverage),
            (SectionKeywords, stretch.keywords / best_stretch),
            (SectionCoverage, stretch.coverage),
            (SubjectsMissed, candidate.subjects_missed),
            (OtherCrop, f32::from(candidate.is_other_crop)),
            (Wanted, f32::from(candidate.holds_wanted)),
            (Phrases, candidate.phrases),
            (Heading, candidate.heading_coverage),
            (SameUnit, f32::from(candidate.has_same_unit)),
            (Opening, f32::from(source.passage == 0) * reach.named.max(reach.linked)),
            (Meaning, meaning),
            (MeaningBesideKeywords, meaning * trust),
            (SectionMeaning, candidate.closeness.map_or(meaning, |_| stretch.closeness - closest)),
            (Foreign, foreign),
            (ForeignCoverage, foreign * candidate.coverage / translatable.max(0.3)),
            (ForeignMeaning, foreign * meaning),
            (Named, reach.named),
            (Mentions, reach.mentions / best_mentions),
            (Linked, reach.linked),
            (LinkedBack, reach.linked_back),
            (Shared, reach.shared),
            (Completes, reach.completes(&candidate.ideas, &idea_weights)),
            (OnPath, reach.on_path),
        ] {
            signals[signal] = value;
        }
        candidate.signals = signals;
    }
}

impl Stretch {
    fn around(centre: &Candidate, all: &[Candidate], idea_weights: &[f32]) -> Self {
        let members: Vec<&Candidate> =
            all.iter().filter(|other| centre.is_neighbour(other)).collect();
        // A term counts in full where it is strongest, and a little for coming again.
        let term = |at: usize| {
            let each = || members.iter().map(|member| member.keywords[at]);
            highest(each()).max(each().map(|value| value.powi(3)).sum::<f32>().cbrt())
        };
        let idea = |(at, weight): (usize, &f32)| {
            weight * highest(members.iter().map(|member| member.ideas[at]))
        };
        Self {
            keywords: (0..centre.keywords.len()).map(term).sum(),
            coverage: idea_weights.iter().enumerate().map(idea).sum(),
            closeness: highest(members.iter().filter_map(|member| member.closeness)),
        }
    }
}

#[cfg(test)]
mod tests {
    use smartfarm_language::{Question, Rarity, bm25_weights};
    use smartfarm_schemas::api::Source;

    use super::*;
    use crate::{Calibration, StoredPassage};

    /// Each passage comes with its cosine to the question.
    fn ranked(question: &str, passages: &[(&str, f32)]) -> Vec<Candidate> {
        let meaning = Some((vec![1.0], Calibration { unrelated: 0.0, answering: 0.7 }));
        let asked = Sought { question: Question::new(question), rarity: Rarity::even(), meaning };
        let candidate = |(id, (text, cosine)): (u64, &(&str, f32))| {
            let source = Source::new(format!("{id}.md").parse().unwrap(), 1, text.to_string());
            let passage = StoredPassage {
                id,
                source,
                sparse: bm25_weights(text),
                dense: Some(vec![*cosine]),
            };
            Candidate::new(passage, vec![Channel::Dense, Channel::Sparse], &asked)
        };
        let mut candidates: Vec<Candidate> = (0..).zip(passages).map(candidate).collect();
        rank(&mut candidates, &asked, &Filters::default(), &Signals::default_weights());
        candidates
    }

    fn order(candidates: &[Candidate]) -> Vec<u64> {
        candidates.iter().map(|candidate| candidate.passage.id).collect()
    }

    #[test]
    fn keywords_lead_where_they_cover_the_question_and_meaning_where_they_do_not() {
        let passages = [("Fasten each stem to a string.", 0.7), ("Tie the twine loosely.", 0.1)];
        assert_eq!(order(&ranked("How do I tie the twine?", &passages)), [1, 0]);
        assert_eq!(
            order(&ranked("Supporting tall floppy climbers loosely somehow?", &passages)),
            [0, 1]
        );
    }

    #[test]
    fn a_reranker_reorders_only_those_that_it_read() {
        let mut candidates = ranked("twine", &[("Twine.", 0.7), ("Twine.", 0.6), ("Twine.", 0.5)]);
        rerank(&mut candidates, &[-9.0, -2.0], &Signals::default_weights());
        assert_eq!(order(&candidates), [1, 0, 2]);
    }

    #[test]
    fn a_reranker_outvotes_weak_keywords_and_not_strong_ones() {
        let passages = [("Tie the twine.", 0.5), ("Fasten each stem.", 0.5)];
        for (question, expected) in
            [("Tie the twine?", [0, 1]), ("Twine for tall floppy climbers in windy spots?", [1, 0])]
        {
            let mut candidates = ranked(question, &passages);
            assert_eq!(order(&candidates), [0, 1]);
            rerank(&mut candidates, &[-9.0, 9.0], &Signals::default_weights());
            assert_eq!(order(&candidates), expected, "{question}");
        }
    }

    #[test]
    fn a_reranker_prefers_the_askers_language_where_it_finds_two_alike() {
        let mut candidates = ranked("tomato", &[("토마토.", 0.7), ("Tomato.", 0.7)]);
        let weights = Signals::ZERO.with(&[("reranked_own_language".to_owned(), 1.0)].into());
        rerank(&mut candidates, &[0.0, 0.0], &weights);
        assert_eq!(order(&candidates), [1, 0]);
    }

    #[test]
    fn a_lead_is_clear_only_where_one_passage_stands_out() {
        let mut passages = [("The gate needs a hinge.", 0.1); 6];
        assert!(!has_clear_lead(&ranked("How do I tie the twine?", &passages)));
        passages[3] = ("Tie the twine loosely.", 0.7);
        assert!(has_clear_lead(&ranked("How do I tie the twine?", &passages)));
    }

    #[test]
    fn reciprocal_rank_fusion_follows_its_weights() {
        let mut candidates = ranked("twine", &[("String.", 0.7), ("Twine.", 0.1)]);
        for (heavy, expected) in [(Channel::Dense, [0, 1]), (Channel::Sparse, [1, 0])] {
            rank_by_rrf(&mut candidates, &Signals::default_weights(), |channel| {
                if channel == heavy { 2.0 } else { 1.0 }
            });
            assert_eq!(order(&candidates), expected);
        }
    }
}
