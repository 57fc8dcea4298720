//! The published models' risks, as advisories.

use smartfarm_language::say;
use smartfarm_schemas::advice::Cause;

use super::signs::{Guards, Sign, WAITED_FOR, guard};
use super::{Look, News, sound};
use crate::{Disease, Level};
use smartfarm_schemas::time::DAY;

/// Damp weather comes in spells, and one advisory is enough for each.
const COOL_DOWN: i64 = 2 * DAY;

impl Look<'_> {
    pub(super) fn of_diseases(&self, guards: &Guards) -> News {
        let season = self.season.map(sound);
        let watch = |disease: Disease| {
            let (named, key) =
                (guard(guards, disease.guard())?, format!("guard:{}", disease.guard()));
            let risk =
                season.as_ref().map(|season| disease.risk(season, &self.record.zone, self.now.0));
            let sign = match risk {
                None => Sign::Unchanged,
                Some(Some(risk)) if self.now.0 - risk.until <= WAITED_FOR => match risk.level {
                    Level::High => {
                        let advisory = self.raised_by(&key, &named, disease.metric(), risk.since);
                        Sign::Bad(Box::new(self.worded(advisory, Cause::Disease, |words| {
                            let told = risk.sentences(words, &self.place(words)).into_iter();
                            let remedy = named.rule.note_in(words.tongue()).map(str::to_owned);
                            Vec::from_iter(told.chain(remedy)).join(" ")
                        })))
                    }
                    Level::Moderate => Sign::Unchanged,
                    Level::Low => Sign::Good,
                },
                Some(_) => Sign::Unseen,
            };
            Some(self.follow(key, sign, COOL_DOWN, |words, _| {
                say!(
                    words,
                    "risk-over",
                    disease = words.thing(disease.id()),
                    place = self.place(words)
                )
            }))
        };
        Disease::ALL.into_iter().filter_map(watch).collect()
    }
}
