//! Which unit of the best passages answers the question, and how likely that is.
//!
//! Every unit is skimmed, by its words alone. A model then reads the likeliest, each with the
//! question. Both steps end in a fitted probability, and rules only veto.

mod features;
mod lists;
mod odds;
mod text;
mod vetoes;

use std::collections::HashMap;
use std::ops::Range;

use features::Features;
pub use odds::Odds;
use smartfarm_language::{Found, Glossary, Treatment, Unit, numbers, units};
use smartfarm_ranking::{Candidate, Sought};
use smartfarm_schemas::api::{Filters, Source, Weighing};
use smartfarm_schemas::ids::PassageId;
use smartfarm_schemas::question::{EvidencePassage, EvidenceUnit};
use smartfarm_schemas::steps::Step;
use vetoes::{Veto, Vetoes};

use crate::quotes::{headed, overlaps_any};

const SKIMMED_PASSAGES: usize = 12;
const SHORTLISTED_UNITS: usize = 10;
/// What the model reads for one question: about 650 tokens, and so eight units as a rule.
const READ_BYTES: usize = 2400;
/// It reads no further into a question and a unit.
const WINDOW_BYTES: usize = 640;
const KEPT_PASSAGES: usize = 5;
/// Two passages that share this much of their terms, and all their figures, say the same.
const NEAR_DUPLICATE: f32 = 0.85;

/// A question, with all that bears on what may answer it.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub text: &'a str,
    pub sought: &'a Sought,
    pub treatment: &'a Treatment<'a>,
    pub glossary: &'a Glossary,
    pub filters: &'a Filters,
}

pub struct Reading<'a> {
    asked: Asked<'a>,
    /// The glossary's things in the question.
    names: Vec<Found>,
    /// The likeliest first.
    contenders: Vec<Contender<'a>>,
    /// The passages that also give a dose for something else than the spray that is asked for.
    misleading: Vec<PassageId>,
}

struct Contender<'a> {
    candidate: &'a Candidate,
    unit: Unit,
    /// What an answer shows of the passage, which may be the unit's whole list.
    shown: Vec<Range<usize>>,
    features: Features,
    veto: Option<Veto>,
    probability: f32,
}

impl<'a> Reading<'a> {
    pub fn skim(asked: Asked<'a>, ranked: &'a [Candidate]) -> Self {
        let (passages, mut skimmed) = (distinct(ranked, asked.filters), Vec::new());
        for (place, candidate) in passages.iter().enumerate() {
            let units = units(&candidate.passage.source.text, candidate.passage.source.kind);
            let measured = features::of_units(asked.sought, candidate, &units, place, &ranked[0]);
            let each = units.into_iter().zip(measured);
            skimmed.extend(
                each.map(|(unit, features)| (Odds::skimmed(&features), place, unit, features)),
            );
        }
        skimmed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut vetoes, mut contenders, mut allowed) = (HashMap::new(), Vec::new(), 0);
        for (probability, place, unit, mut features) in skimmed {
            let candidate = passages[place];
            let vetoes = vetoes.entry(place).or_insert_with(|| Vetoes::of(asked, candidate));
            let veto = vetoes.against(&unit);
            features.push(("prescription", f32::from(vetoes.is_prescription_asked_for(&unit))));
            let whole_list = lists::shown_whole(&unit, &candidate.passage.source.text);
            let shown = whole_list
                .filter(|spans| vetoes.allow_all(spans))
                .unwrap_or_else(|| spans_of(&unit));
            let probability = if veto.is_some() { 0.0 } else { probability };
            contenders.push(Contender { candidate, unit, shown, features, veto, probability });
            allowed += usize::from(veto.is_none());
            if allowed == SHORTLISTED_UNITS {
                break;
            }
        }
        let mut names = asked.glossary.find_entities(asked.text);
        names.retain(|found| found.confidence == 1.0);
        let misleads = |(place, vetoes): (usize, Vetoes<'_>)| {
            let passage = &passages[place].passage;
            (asked.treatment.is_asked && vetoes.has_other_dose(&(0..passage.source.text.len())))
                .then_some(passage.id)
        };
        let misleading = vetoes.into_iter().filter_map(misleads).collect();
        let mut reading = Self { asked, names, contenders, misleading };
        reading.sort();
        reading
    }

    /// Puts the likeliest units that the model has time for first, and returns what it is to read.
    pub fn narrow(&mut self) -> Vec<String> {
        let (mut room, mut texts, mut unread) = (READ_BYTES, Vec::new(), Vec::new());
        for contender in std::mem::take(&mut self.contenders) {
            let text = self.text_of(&contender);
            let size = WINDOW_BYTES.min(self.asked.text.len() + text.len());
            if contender.veto.is_none() && size <= room {
                room -= size;
                texts.push(text);
                self.contenders.push(contender);
            } else {
                let probability = Odds::unread(contender.probability);
                unread.push(Contender { probability, ..contender });
            }
        }
        self.contenders.extend(unread);
        texts
    }

    /// Takes the model's score for each text that [`Self::narrow`] gave.
    pub fn judge(&mut self, verdicts: &[f32]) {
        let rivalry = |own: &Contender<'_>| {
            let others = self.contenders.iter().zip(verdicts);
            features::rivalry(
                others.filter(|(other, _)| own.is_rivalled_by(other)).map(|(_, own)| *own),
            )
        };
        let rivalries = Vec::from_iter(self.contenders.iter().map(rivalry));
        for ((contender, verdict), rivalry) in
            self.contenders.iter_mut().zip(verdicts).zip(rivalries)
        {
            contender.features.extend([("verdict", *verdict), ("rivalry", rivalry)]);
            contender.probability = Odds::read(&contender.features);
            let quote = headed(&contender.candidate.passage.source, contender.shown.clone());
            // Its page may still come close, but it is never the answer.
            if vetoes::lacks_interval(self.asked.text, &quote) {
                contender.probability /= 4.0;
            }
        }
        self.sort();
    }

    /// The passage of the best unit, if that is a list which may go on in the passages around it.
    pub fn open_ended(&self) -> Option<&'a Source> {
        let best = self.contenders.first().filter(|best| {
            Odds::is_sure(best.probability) || Odds::is_in_doubt(best.probability)
        })?;
        let source = &best.candidate.passage.source;
        lists::may_go_on(&best.unit, &best.shown, &source.text).then_some(source)
    }

    /// The likeliest passage first. `around` are the neighbours of [`Self::open_ended`].
    pub fn into_evidence(self, around: &[Source], explains: bool) -> Vec<EvidencePassage> {
        let mut passages: Vec<EvidencePassage> = Vec::new();
        let kept = self.contenders.iter().filter(|own| explains || own.probability > 0.0);
        for (place, contender) in kept.enumerate() {
            let Contender { candidate, unit, shown, features, veto, probability } = contender;
            let source = &candidate.passage.source;
            let mut rest = lists::rest(unit, source, if place == 0 { around } else { &[] });
            rest.retain(|(source, spans)| vetoes::may_quote(self.asked.treatment, source, spans));
            let weighing = explains.then(|| Weighing {
                read_as: self.text_of(contender),
                features: features.iter().map(|(name, value)| (name.to_string(), *value)).collect(),
                veto: veto.map(|veto| veto.as_str().to_owned()),
            });
            let unit =
                EvidenceUnit { spans: shown.clone(), probability: *probability, rest, weighing };
            match passages.iter_mut().find(|passage| passage.source == *source) {
                Some(passage) => passage.units.push(unit),
                None => passages.push(EvidencePassage {
                    source: source.clone(),
                    units: vec![unit],
                    may_mislead: self.misleading.contains(&candidate.passage.id),
                    part: 0,
                    path: candidate.reach.path.clone(),
                    channels: candidate.channels.clone(),
                }),
            }
        }
        passages.truncate(if explains { SKIMMED_PASSAGES } else { KEPT_PASSAGES });
        passages
    }

    fn text_of(&self, contender: &Contender<'_>) -> String {
        let text = text::under_its_trail(&contender.candidate.passage.source, &contender.unit);
        text::with_askers_names(&text, self.asked.text, &self.names, self.asked.glossary)
    }

    fn sort(&mut self) {
        self.contenders.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    }
}

impl Contender<'_> {
    /// Another guide's answer is no rival: it agrees, or both are shown.
    fn is_rivalled_by(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.candidate.passage, &other.candidate.passage);
        let overlaps = own.id == theirs.id
            && overlaps_any(&self.unit.body, std::slice::from_ref(&other.unit.body));
        own.source.document == theirs.source.document && !overlaps
    }
}

fn spans_of(unit: &Unit) -> Vec<Range<usize>> {
    unit.lead.iter().chain([&unit.body]).cloned().collect()
}

/// The best passages that have words to quote, each only once, and none that is about another crop.
fn distinct<'a>(ranked: &'a [Candidate], filters: &Filters) -> Vec<&'a Candidate> {
    let mut chosen: Vec<&Candidate> = Vec::new();
    for candidate in ranked {
        let repeats = || chosen.iter().any(|earlier| says_the_same(earlier, candidate));
        let is_left_out = candidate.passage.source.text.is_empty()
            || (filters.takes(Step::Crops) && candidate.is_other_crop)
            || (filters.takes(Step::Distinct) && repeats());
        chosen.extend((!is_left_out).then_some(candidate));
        if chosen.len() == SKIMMED_PASSAGES {
            break;
        }
    }
    chosen
}

fn says_the_same(first: &Candidate, second: &Candidate) -> bool {
    let (first, second) = (&first.passage, &second.passage);
    let shared = first.sparse.keys().filter(|term| second.sparse.contains_key(term)).count();
    shared as f32 >= NEAR_DUPLICATE * first.sparse.len().max(second.sparse.len()) as f32
        && numbers(&first.source.text) == numbers(&second.source.text)
        && first.source.headings.last() == second.source.headings.last()
}
