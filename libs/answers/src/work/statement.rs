//! Work that is told in a sentence. It is read back, and entered only once it is confirmed.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_journal::told_hold;
use smartfarm_language::{Question, pattern, say};
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::journal::{Entry, Work};
use smartfarm_schemas::log::EntityKind;
use smartfarm_schemas::time::{MINUTE, Time};
use smartfarm_sensors::Words;

use super::{Diary, Said};
use crate::doses::{Measure, Sort, measures};
use crate::sensors::{Window, as_typed, blank, take};

/// In the order of `Work`: the English verb, and the Korean one that ends the sentence.
const VERBS: [(&str, &str); 5] = [
    ("sprayed|applied|fogged|treated", "쳤|뿌렸|(살포|방제)(했|함|하였| ?완료)?"),
    ("fed|fertili[sz]ed|fertigated", "줬|주었|(관주|시비)(했|함| ?완료)?"),
    ("found|saw|spotted|noticed", "발견(했|함|됐)?"),
    ("picked|harvested", "땄|수확(했|함| ?완료)?"),
    ("(trans)?planted|sowed", "심었|(정식|파종)(했|함| ?완료)"),
];

static TOLD: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    VERBS.map(|(english, korean)| {
        pattern(&format!(r"^\W*((log|record|note)( that)?\W+)?((i|we)('ve| have)? +)?(just +)?({english})\b|({korean})(어요?|다|습니다|음)?[ .!]*((기록|적어)\S*( ?(줘|주세요))?)?[ .!]*$"))
    })
});

pub enum Confirmation {
    Yes,
    No,
}

/// Of a reply that says nothing else.
pub fn confirmation(reply: &str) -> Option<Confirmation> {
    static REPLIES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"^((yes|yeah|yep|ok|okay|correct|right|that'?s right|confirm|please|(save|record|log) it|응|어|네|넵|예|그래|맞아요?|맞습니다|좋아요?|확인|(저장|기록)(해 ?(줘|주세요)?)?)\W*)+$",
            r"^((no|nope|cancel|wrong|아니[야요오]?|아뇨|취소(해 ?(줘|주세요)?)?|틀렸어요?)\W*)+$",
        ]
        .map(pattern)
    });
    REPLIES
        .iter()
        .zip([Confirmation::Yes, Confirmation::No])
        .find(|(words, _)| words.is_match(reply.trim()))
        .map(|(_, own)| own)
}

impl Diary<'_> {
    /// The entry of a sentence that was read back.
    pub fn entry_of(&self, sentence: &str, askers_zone: Option<&ZoneId>) -> Option<Entry> {
        self.entry(&self.read(sentence, askers_zone), sentence)?.ok()
    }

    pub(super) fn read_back(&self, said: &Said, sentence: &str) -> Option<Report> {
        let (question_back, entry) = match self.entry(said, sentence)? {
            Ok(entry) => {
                (say!(said.words, "read-back", entry = self.told(said.words, &entry)), Some(entry))
            }
            Err(missing) => (format!("{} {missing}", say!(said.words, "not-entered-yet")), None),
        };
        Some(Report { question_back: Some(question_back), entry, ..Default::default() })
    }

    /// Once it is in the book.
    pub fn entered(&self, words: Words, entry: &Entry) -> Report {
        let mut report = Report { is_answer: true, ..Default::default() };
        report.say(say!(words, "entered", entry = self.told(words, entry)));
        for (id, zone) in
            self.zones.iter().filter(|(id, _)| **id == entry.zone && entry.kind == Work::Spray)
        {
            let holds = self.book.holds(id, zone, self.now);
            holds.iter().for_each(|hold| {
                report.say(told_hold(words, &words.zone(id, zone), hold, &zone.time_zone()))
            });
        }
        report
    }

    /// None if it tells of no work. An error asks for what is missing.
    fn entry(&self, said: &Said, sentence: &str) -> Option<Result<Entry, String>> {
        static ASKS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"\?|\b(what|when|how|why|which|can|should|is it|but|not)\b|언제|얼마|뭐|뭘|몇|왜|어떻|무슨|어디|\b[안못] |[는은]데",
            )
        });
        static FILLER: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"\b(with|at|in|on|of|for|against|the|some|tank|water|mix|dilution|diluted|total|about)\b|(^| )(에|에서|에다|으?로|을|를|은|는|이|가|해서|타서|희석\S*|농?약[을은]?|총|정도|물|아까|내가|제가|때문에|비료[를는]?)\b",
            )
        });
        // Before a number, 약 is "about".
        static PESTICIDE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"농약|살[균충]제|(fung|insect|pest)icide|\b약(을| +[^ 0-9])")
        });
        let (mut rest, words) = (said.rest.clone(), said.words);
        let kind =
            Work::ALL.into_iter().find(|own| take(&mut rest, &TOLD[*own as usize]).is_some())?;
        let mut typed = as_typed(sentence);
        measures(&typed).into_iter().rev().for_each(|own| typed.replace_range(own.span, "0"));
        let is_drench = kind == Work::Feed && PESTICIDE.is_match(&typed);
        let kind = if is_drench { Work::Spray } else { kind };
        let found = measures(&rest);
        let is_pointed = !said.zones.is_empty()
            || said.strange_zone.is_some()
            || (kind != Work::Scouting
                && (!found.is_empty() || said.product.is_some() || !said.windows.is_empty()));
        if ASKS.is_match(sentence) || !is_pointed || self.zones.is_empty() {
            return None;
        }
        let [(id, zone)] = self.meant(said)[..] else { return Some(Err(self.which_zone(words))) };
        if said.strange_zone.is_some() {
            return Some(Err(self.which_zone(words)));
        }
        // The end of the time that it names, so that no hold is too short.
        let time = match said.windows[..] {
            [] | [Window::Now | Window::Tonight] => self.now,
            [own @ (Window::Hour { .. } | Window::HourOf(..))] => {
                let [early, late] =
                    [own, own.after_noon()].map(|own| own.range(self.now, zone).start);
                Time(if late <= self.now.0 { early.max(late) } else { early })
            }
            [own] => match own.range(self.now, zone) {
                range if range.end > self.now.0 && !range.is_empty() => self.now,
                range if (1..=25 * 60 * MINUTE).contains(&(range.end - range.start)) => {
                    Time(range.end - MINUTE)
                }
                _ => return Some(Err(say!(words, "which-day"))),
            },
            _ => return Some(Err(say!(words, "which-day"))),
        };
        let mut entry =
            Entry { product: said.product.clone(), ..Entry::new(id.clone(), kind, time) };
        if kind == Work::Scouting {
            entry.target = Some(rest[self.glossary.trouble_in(&rest)?.span].to_owned());
            return Some(Ok(Entry { note: Some(sentence.to_owned()), ..entry }));
        }
        let mut is_whole = true;
        for Measure { sort, values: [value, high], is_basis, span } in found {
            let (field, value, unit) = match sort {
                _ if is_basis || value != high => (None, value, None),
                Sort::Dilution => (Some(&mut entry.dilution), value, None),
                Sort::Volume if value >= 1.0 => (Some(&mut entry.volume_l), value, None),
                Sort::Volume => (Some(&mut entry.amount), value * 1000.0, Some("mL")),
                Sort::Mass if value >= 1000.0 || kind == Work::Harvest => {
                    (Some(&mut entry.amount), value / 1000.0, Some("kg"))
                }
                Sort::Mass => (Some(&mut entry.amount), value, Some("g")),
                _ => (None, value, None),
            };
            is_whole &= field.is_some_and(|field| field.replace(value).is_none());
            entry.unit = unit.map(str::to_owned).or(entry.unit);
            blank(&mut rest, span);
        }
        if let Some(trouble) = self.glossary.trouble_in(&rest) {
            entry.target = Some(rest[trouble.span.clone()].to_owned());
            blank(&mut rest, trouble.span);
        }
        let crop = self
            .glossary
            .find_entities(&rest)
            .into_iter()
            .find(|own| own.entity.kind == EntityKind::Crop);
        crop.into_iter()
            .filter(|_| kind != Work::Planting)
            .for_each(|own| blank(&mut rest, own.span));
        let left = FILLER.replace_all(&rest, " ");
        let left = left.split_whitespace().map(|word| {
            word.trim_matches(|c: char| !c.is_alphanumeric()).trim_end_matches(['을', '를'])
        });
        let left = Vec::from_iter(left.filter(|word| !Question::says_nothing(word)));
        if entry.product.is_none() && kind != Work::Harvest && (1..=3).contains(&left.len()) {
            let name = left.join(" ");
            let at = sentence.to_lowercase().find(&name);
            entry.product = Some(
                at.and_then(|at| sentence.get(at..at + name.len()))
                    .map_or(name.clone(), str::to_owned),
            );
        } else if kind == Work::Spray && !left.is_empty() {
            // The other word may be a second product, whose hold would be lost.
            return Some(Err(say!(words, "which-product")));
        } else {
            is_whole &= left.is_empty();
        }
        let is_mix = entry.product.is_some()
            && kind == Work::Spray
            && [" and ", "랑 ", "하고 ", "+", "섞"].iter().any(|word| rest.contains(word));
        entry.note = (!is_whole).then(|| sentence.to_owned());
        Some(if is_mix || entry.check(self.now).is_err() {
            Err(say!(words, "which-product"))
        } else {
            Ok(entry)
        })
    }
}
