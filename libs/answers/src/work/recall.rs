//! "When did we last spray?", and what else the journal can tell.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_journal::amount;
use smartfarm_language::{pattern, say};
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::journal::{Entry, Work};
use smartfarm_schemas::log::EntityKind;
use smartfarm_schemas::zones::Zone;
use smartfarm_sensors::Words;

use super::statement::names_pesticide;
use super::{Diary, Said};
use crate::sensors::{Window, blank, says_something, take};

const MOST_LISTED: usize = 10;

/// In the order of `Work`.
static KINDS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"\b(spray\w*|(pest|fung|insect)icides?|chemicals?|treat\w*|appl(y|ied|ications?))\b|(농?약[을은]? ?(몇 ?번 ?)?)?(쳤|\b친|약친|뿌렸|뿌린|살포|방제)\S*|(\b농?약|살[균충]제)\S*",
        r"\b(fe?ed\w*|fertili[sz]\w+|fertigat\w+)\b|(비료|양액|웃거름|추비|시비|관주|거름)\S*( ?(줬|준)\S*)?",
        r"\b(scout\w*|spot(ted)?|found|notes?)\b|(예찰|관찰|발견)\S*",
        r"\b(harvest\w*|pick\w*|yield)\b|(수확|땄|\b딴)\S*",
        r"\b(trans)?plant(ed|ing)?\b|(정식|심었|심은)\S*",
    ]
    .map(pattern)
});

struct Cues {
    past: Regex,
    last: Regex,
    /// One entry is meant, though the question also asks how much or how many days.
    only_last: Regex,
    count: Regex,
    total: Regex,
    ought: Regex,
    /// The journal does not know these of a product.
    product_type: Regex,
    /// These change the question, though each of their words is known.
    undone: Regex,
    filler: Regex,
}

static CUES: LazyLock<Cues> = LazyLock::new(|| Cues {
    past: pattern(
        r"\b(did|was|were|have|has|had|last|latest|recent\w*|so far|journal|records?|history|log(ged)?)\b|쳤|\b친|약친|뿌[렸린]|줬|\b준|했|한 ?[게거건날적]|땄|\b딴|심[었은]|였|마지막|최근|기록|일지|이력|내역|날짜|정식일|살포일|여태|지금까지",
    ),
    last: pattern(r"\b(last|latest|most recent(ly)?|when)\b|(마지막|최근|언제|며칠)\S*"),
    only_last: pattern(
        r"\b(last|latest|most recent) (time|harvest|pick|spray|feed)|how (many days|long)\b.*\b(since|ago)\b|마지막(으로|에)? +[^주날달]|[친딴한준은린] ?지 +(얼마|며칠)",
    ),
    count: pattern(r"how (many times|often)|number of|how many( \w+)?|몇 ?(번|회|차례)\S*|횟수\S*"),
    total: pattern(
        r"how (much|many (kg|kilo\w*|lit\w+))|\b(total|altogether|in all|yield)\b|(얼마|총|합계|전부|누적|모두)\S*|수확량\S*|몇 ?(kg|킬로|키로|리터)\S*",
    ),
    ought: pattern(
        r"\b(should|can|could i|may|ok|okay|safe|next|why|best|need|holds?|interval|allowed|wait)\b|괜찮|[어아해쳐]야 ?(돼|되|하|해|할)|[도면] ?(돼|되|될|괜찮)|수 ?있|좋|다음|왜|방법|제한|가능",
    ),
    product_type: pattern(r"(fung|insect)icide|살[균충]제"),
    undone: pattern(r"\b[안못] ?(친|뿌린|준|딴|한|심은)\b|않은|마지막 ?[주달]"),
    filler: pattern(
        r"\b(did|was|were|last|time|times|products?|used?|done|get|got|put|give|given|show|list|tell|remind|journal|records?|history|log(ged)?|far|date|day|anything|crop|houses?|kg|rate|dilution|exactly|remember|please|recent\w*|go|went|take|taken|took|out|ago|long|since|days|across|come|came|names?|which|everything|each|could|would|like|check|find|pull|look|weight|work|out|apply|most|round|into|here|total|farm|whole|wants?|know|many|kilos?|our|all|fruit|entries|entry|sum|up)\b|(뭐|뭘|뭔|무슨|어떤|기록|일지|이력|내역|알려|보여|말해|했|한|됐|였|이야|있|날짜|날이|좀|혹시|우리|여기|하우스|제일|가장|확인|궁금|주세|몇|배|썼|쓴|사용|줬|준|거|게|건|적|때|지|기억|나요|인가|가물|이름|종류|합[쳐치]|부탁|돈|돌[았아]|뭐뭐|전부|목록|정리|쭉|불러|들어|나온|둘|각각|정확|대충|며칠|일자|날|여태|농장|전체|간|이때|그동안|지금껏|더라|내가|제가|저희|동안|나왔|돼|되)\S*|\b(에|에서|에는|은|는|이|가|을|를|도|로|으로|요|야|다|고|일|의|랑|엔|날|그|안|줘|중)\b",
    ),
});

impl Diary<'_> {
    pub(super) fn recall(&self, said: &Said) -> Option<Report> {
        let (mut rest, words) = (without_preamble(&said.rest).to_owned(), said.words);
        let is_placed = !said.zones.is_empty() || !said.windows.is_empty();
        let is_past = CUES.past.is_match(&rest)
            || (is_placed && (CUES.total.is_match(&rest) || CUES.count.is_match(&rest)));
        if !is_past || CUES.ought.is_match(&rest) || self.zones.is_empty() {
            return None;
        }
        let [wants_total, only_last, names_type] =
            [&CUES.total, &CUES.only_last, &CUES.product_type].map(|cue| cue.is_match(&rest));
        let only_last = only_last
            && !["times", "total", "in all", "총", "몇 번", "몇번"]
                .iter()
                .any(|word| rest.contains(word));
        // Blanks are left of the product or the time that followed it.
        let is_ordered = rest.contains("before   ");
        let undone = CUES.undone.find(&rest).map(|own| own.as_str().to_owned());
        let kinds = take_kinds(&mut rest);
        take(&mut rest, &CUES.total);
        let [wants_count, wants_last] =
            [&CUES.count, &CUES.last].map(|cue| take(&mut rest, cue).is_some());
        // "The latest" and "up to now" set no bounds.
        let windows = Vec::from_iter(said.windows.iter().filter(|own| **own != Window::Now));
        let wants_last = wants_last || windows.len() < said.windows.len();
        let names_journal = ["journal", "일지"].iter().any(|word| rest.contains(word));
        if kinds.is_empty() && said.product.is_none() && !names_journal {
            return None;
        }
        let crop = self
            .glossary
            .find_entities(&rest)
            .into_iter()
            .find(|own| own.entity.kind == EntityKind::Crop);
        crop.iter().for_each(|own| blank(&mut rest, own.span.clone()));
        let stray = CUES.filler.replace_all(&rest, " ");
        // With no time after it, "before" is "ever".
        let counts = |word: &&str| {
            says_something(word) && (*word != "before" || is_ordered || !said.windows.is_empty())
        };
        let stray = Vec::from_iter(
            stray.split(|c: char| !c.is_alphanumeric()).filter(counts).chain(undone.as_deref()),
        );
        let question_back = match stray.len() {
            _ if said.strange_zone.is_some() => Some(self.which_zone(words)),
            0 if matches!(windows[..], [Window::Until(_)]) => Some(say!(words, "from-when")),
            0 if windows.len() < 2 => None,
            0..=2 if !self.book.entries.is_empty() && (is_placed || wants_last) => {
                Some(say!(words, "journal-not-understood", unread = stray.join(", ")))
            }
            _ => return None,
        };
        let mut report = Report { question_back, ..Default::default() };
        if report.question_back.is_some() {
            return Some(report);
        }
        let grows_it = |name: Option<&str>| {
            crop.as_ref().is_none_or(|own| {
                name.and_then(|name| self.glossary.crop_id(name))
                    .is_none_or(|grown| grown == own.entity.id)
            })
        };
        let zones = Vec::from_iter(
            self.meant(said).into_iter().filter(|(_, zone)| grows_it(zone.crop.as_deref())),
        );
        let is_meant = |entry: &&Entry| {
            let Some((_, zone)) = zones.iter().find(|(id, _)| **id == entry.zone) else {
                return false;
            };
            let is_of = |name: &String| {
                entry.product.as_ref().is_some_and(|own| self.book.is_same_product(own, name))
            };
            said.product.as_ref().map_or(kinds.is_empty() || kinds.contains(&entry.kind), is_of)
                && windows.iter().all(|own| own.range(self.now, zone).contains(&entry.time.0))
        };
        let found = Vec::from_iter(self.book.entries.iter().map(|own| &own.entry).filter(is_meant));
        let works =
            Vec::from_iter(kinds.iter().map(|own| say!(words, "work", kind = own.as_str())));
        let scope = [
            Some(Vec::from_iter(zones.iter().map(|(id, zone)| words.zone(id, zone))).join(", ")),
            said.product.clone().or((!works.is_empty()).then(|| works.join(", "))),
            windows.first().zip(zones.first()).map(|(own, (_, zone))| {
                let told = if own.is_of_hours() { Words::window } else { Words::days };
                told(words, &own.range(self.now, zone), zone)
            }),
        ];
        let scope = Vec::from_iter(scope.into_iter().flatten()).join(" · ");
        (report.is_answer, report.understood_as) = (true, vec![scope.clone()]);
        let planted = |(id, zone): &(&_, &Zone)| {
            Some(say!(words, "planted-on", place = words.zone(id, zone), date = zone.planted_on()?))
        };
        let dates = Vec::from_iter(
            zones
                .iter()
                .filter(|_| kinds == [Work::Planting] && found.is_empty())
                .filter_map(planted),
        );
        let is_of_last = (only_last && kinds.len() < 2)
            || (wants_last && !wants_count && !wants_total && windows.is_empty());
        match found.first() {
            None if !dates.is_empty() => dates.into_iter().for_each(|line| report.say(line)),
            None => report.say(say!(words, "journal-none", scope)),
            Some(last) if is_of_last => {
                report.say(say!(
                    words,
                    "journal-last",
                    entry = self.told(words, last),
                    age = words.age(last.time.0, self.now)
                ));
            }
            Some(_) => {
                let told = |(totals, is_mixture): (String, bool)| match is_mixture {
                    true => say!(words, "journal-totals-of-mixture", totals),
                    false => say!(words, "journal-totals", totals),
                };
                let totals = totals(&found).map(told).unwrap_or_default();
                report.say(say!(words, "journal-count", count = found.len(), scope, totals));
                found.iter().take(MOST_LISTED).for_each(|own| report.say(self.told(words, own)));
                if found.len() > MOST_LISTED {
                    report.say(say!(words, "and-more", count = found.len() - MOST_LISTED));
                }
            }
        }
        if names_type && !found.is_empty() {
            report.say(say!(words, "journal-has-no-types"));
        }
        Some(report)
    }
}

fn take_kinds(rest: &mut String) -> Vec<Work> {
    // Fertiliser is "applied" too.
    let is_of_feed = KINDS[Work::Feed as usize].is_match(rest)
        && !names_pesticide(rest)
        && !["spray", "chemical", "방제"].iter().any(|word| rest.contains(word));
    let named = Work::ALL.into_iter().filter(|own| take(rest, &KINDS[*own as usize]).is_some());
    named.filter(|own| *own != Work::Spray || !is_of_feed).collect()
}

/// From the first clause that speaks of work. What comes before only says why it is asked.
fn without_preamble(text: &str) -> &str {
    static CLAUSE_END: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[.!,;] |[는은한인]데요? | so "));
    let speaks = |end: &usize| {
        KINDS
            .iter()
            .chain([&CUES.last, &CUES.count, &CUES.total])
            .any(|cue| cue.is_match(&text[..*end]))
    };
    let ends = CLAUSE_END.find_iter(text).map(|own| own.end()).take_while(|end| !speaks(end));
    &text[ends.last().unwrap_or(0)..]
}

/// Of one kind of work, and each unit by itself. A product's amounts are never added to another's,
/// nor to litres of mixture. It also tells whether they are of those.
fn totals(entries: &[&Entry]) -> Option<(String, bool)> {
    let first = entries.first()?;
    if entries.iter().any(|own| own.kind != first.kind) {
        return None;
    }
    let amounts = entries.iter().map(|own| own.unit.as_deref().zip(own.amount));
    let (parts, is_mixture): (Vec<_>, _) = if first.kind == Work::Harvest {
        (amounts.flatten().collect(), false)
    } else {
        let volumes = entries.iter().map(|own| Some(("L", own.volume_l?)));
        let is_one_product = entries.iter().all(|own| own.product == first.product);
        match amounts.collect::<Option<_>>().filter(|_| is_one_product) {
            Some(amounts) => (amounts, false),
            None => (volumes.collect::<Option<_>>()?, true),
        }
    };
    let mut sums = BTreeMap::<&str, f64>::new();
    for (unit, value) in parts {
        *sums.entry(unit).or_default() += value;
    }
    Some(Vec::from_iter(sums.into_iter().map(|(unit, sum)| amount(sum, unit))).join(", "))
        .filter(|own| !own.is_empty())
        .map(|own| (own, is_mixture))
}

#[cfg(test)]
mod tests {
    use smartfarm_schemas::time::Time;

    use super::*;

    #[test]
    fn litres_of_a_product_are_not_added_to_litres_of_mixture() {
        let spray = |amount, volume_l| Entry {
            amount,
            volume_l,
            unit: Some("L".into()),
            ..Entry::new("a".parse().unwrap(), Work::Spray, Time(0))
        };
        let [both, mixture, product] =
            [spray(Some(0.5), Some(500.0)), spray(None, Some(500.0)), spray(Some(0.5), None)];
        assert_eq!(totals(&[&both, &mixture]).unwrap(), ("1000 L".into(), true));
        assert_eq!(totals(&[&both, &product]).unwrap(), ("1 L".into(), false));
        assert_eq!(totals(&[&mixture, &product]), None);
    }
}
