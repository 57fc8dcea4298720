//! Work that is told in a sentence. It is read back, and entered only once it is confirmed.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_journal::told_hold;
use smartfarm_language::{pattern, say};
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::journal::{Entry, Hold, HoldKind, Work};
use smartfarm_sensors::Words;

use super::details::Missing;
use super::{Diary, Said};
use crate::doses::{measures, with_measures_as};
use crate::sensors::{as_typed, take};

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

struct Cues {
    /// It asks or denies.
    not_done: Regex,
    /// Beside a noun such as 방제, these make a plan or a question.
    not_now: Regex,
    /// The same verbs are used of pruning, watering and putting up nets.
    other_job: Regex,
    fetched: Regex,
    finished: Regex,
    pesticide: Regex,
    fertiliser: Regex,
}

static CUES: LazyLock<Cues> = LazyLock::new(|| Cues {
    not_done: pattern(
        r"(?i)\?|\b(what|when|how|why|which|can|should|is it|but|not|never|tomorrow|(\w+ed|found|saw) +(no|nothing|none))\b|언제|얼마|뭐|뭘|몇|왜|어떻|무슨|어디|\b[안못] |[안못][쳤뿌땄줬심했]|미(발견|방제|수확)|[는은]데",
    ),
    not_now: pattern(r"내일|모레|다음|최근|마지막"),
    other_job: pattern(
        r"\b(leaves|shoots|suckers|traps?|weeds)\b|\b(곁?순|잎|하엽|꽃|줄|망|비닐|물)[을만]?\b|차광|방충망|트랩|끈끈이",
    ),
    fetched: pattern(r"picked (up|off|out)"),
    finished: pattern(r"[a-z]|[쳤렸줬었땄했함됐였]|완료"),
    // Before a number, 약 is "about".
    pesticide: pattern(r"(fung|insect|pest)icide|농약|살[균충]제|\b약(을| +[^ 0-9])"),
    fertiliser: pattern(r"\b(fertili[sz]er|compost|manure|urea)\b|비료|퇴비|거름|요소"),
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
        // A picking that was entered during a hold must not go to market unnoticed.
        let concerns = |hold: &&Hold| match entry.kind {
            Work::Harvest => hold.kind == HoldKind::Harvest && hold.sprayed <= entry.time,
            kind => matches!(kind, Work::Spray | Work::Feed),
        };
        for (id, zone) in self.zones.iter().filter(|(id, _)| **id == entry.zone) {
            for hold in self.book.holds(id, zone, self.now).iter().filter(concerns) {
                report.say(told_hold(words, &words.zone(id, zone), hold, &zone.time_zone()));
            }
        }
        report
    }

    /// None if it tells of no work. An error asks for what is missing.
    fn entry(&self, said: &Said, sentence: &str) -> Option<Result<Entry, String>> {
        let (mut rest, words) = (said.rest.clone(), said.words);
        let (kind, verb) = Work::ALL.into_iter().find_map(|kind| {
            let verb = TOLD[kind as usize].find(&said.rest)?.as_str();
            take(&mut rest, &TOLD[kind as usize]);
            Some((kind, verb))
        })?;
        let found = measures(&rest);
        let is_specific = !found.is_empty() || said.product.is_some();
        let is_pointed = !said.zones.is_empty()
            || said.strange_zone.is_some()
            || (kind != Work::Scouting && (is_specific || !said.windows.is_empty()));
        let is_other_job = CUES.fetched.is_match(&said.rest)
            || (kind != Work::Scouting && !is_specific && CUES.other_job.is_match(&said.rest));
        // "내일 1동 방제" is a plan, and "어제 1동 수확 기록" asks for the record.
        let is_heading = !CUES.finished.is_match(verb)
            && (CUES.not_now.is_match(sentence)
                || (!is_specific && verb.trim_end().ends_with("기록")));
        let is_told = !CUES.not_done.is_match(sentence) && !is_other_job && !is_heading;
        if !is_told || !is_pointed || self.zones.is_empty() {
            return None;
        }
        let [(id, zone)] = self.meant(said)[..] else { return Some(Err(self.which_zone(words))) };
        if said.strange_zone.is_some() {
            return Some(Err(self.which_zone(words)));
        }
        let Some(time) = self.take_time(&mut rest, &said.windows, sentence, zone) else {
            return Some(Err(say!(words, "which-day")));
        };
        let kind = if kind == Work::Feed && is_drench(sentence) { Work::Spray } else { kind };
        let mut entry =
            Entry { product: said.product.clone(), ..Entry::new(id.clone(), kind, time) };
        if kind == Work::Scouting {
            entry.target = Some(rest[self.glossary.trouble_in(&rest)?.span].to_owned());
            return Some(Ok(Entry { note: Some(sentence.to_owned()), ..entry }));
        }
        // A fertiliser is "applied" too. Any other word may name a product that holds.
        if ["applied", "뿌렸"].iter().any(|word| verb.contains(word))
            && CUES.fertiliser.is_match(sentence)
            && !is_drench(sentence)
            && let Ok(feed) =
                self.filled(Entry { kind: Work::Feed, ..entry.clone() }, rest.clone(), sentence)
            && feed.note.is_none()
            && feed.product.as_ref().is_none_or(|own| CUES.fertiliser.replace(own, "").is_empty())
        {
            return Some(Ok(feed));
        }
        Some(self.filled(entry, rest, sentence).map_err(|missing| match missing {
            Missing::Product => say!(words, "which-product"),
            Missing::Amount => say!(words, "which-amount"),
        }))
    }
}

pub(super) fn names_pesticide(text: &str) -> bool {
    CUES.pesticide.is_match(text)
}

/// A pesticide is "given" too.
fn is_drench(sentence: &str) -> bool {
    names_pesticide(&with_measures_as(&as_typed(sentence), "0"))
}
