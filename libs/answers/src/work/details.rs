//! The time, the amounts and the product of work that is told in a sentence.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{Question, pattern};
use smartfarm_schemas::journal::{Entry, Work};
use smartfarm_schemas::log::EntityKind;
use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};
use smartfarm_schemas::zones::Zone;

use super::Diary;
use crate::doses::{Measure, Sort, measures};
use crate::sensors::{Window, blank, take};

/// Further back, a date with no year is more likely a slip, such as tomorrow's or one with its day first.
const OLDEST_WITHOUT_YEAR: i64 = 60 * DAY;

pub(super) enum Missing {
    Product,
    Amount,
}

struct Cues {
    time_of_day: Regex,
    other_time: Regex,
    year: Regex,
    filler: Regex,
    /// Before and after an amount, as in "30 boxes of 2 kg" and "3키로 반".
    multipliers: [Regex; 2],
}

static CUES: LazyLock<Cues> = LazyLock::new(|| {
    Cues {
    time_of_day: pattern(
        r"\b((before|after) (lunch|breakfast)|morning|afternoon|evening|earlier|first thing)\b|\b(아침|오전|오후|저녁|점심|낮|아까|좀|조금)(에|때|까지| ?전에?| ?후에?)?\b|전에\b",
    ),
    other_time: pattern(
        r"\b(ago|night|week(end)?|month|other day|christmas|easter|new year\w*)\b|[0-9] ?일|\b(밤에?\b|주말|[주달] ?전|지난|저번|엊그제|며칠|크리스마스|성탄|설날|추석)",
    ),
    year: pattern(
        r"(?i)20[0-9]{2} ?[-./년]|[a-z0-9],? 20[0-9]{2}\b(?:[ ,.]+[a-km-z]|\W*$)|last year|작년",
    ),
    filler: pattern(
        r"\b(with|at|in|on|of|for|against|the|some|tank|water|mix|dilution|diluted|total|about|again|also|too|fertili[sz]er)\b|(^| )(에|에서|에다|으?로|을|를|은|는|이|가|해서|타서|희석\S*|농?약[을은]?|총|정도|물|또|다시|내가|제가|때문에|비료[를는]?)\b",
    ),
    multipliers: [
        r"([0-9]|dozen) +(\w+ +)?(of|x|at) *$|(상자|박스|개)(당|에) *$",
        r"^ ?(짜리|씩|each|반\b|(boxes|crates|trays)\b|(상자|박스)? ?([0-9]+|두|세|네|다섯|열) ?(박스|상자|개|통|콘티))",
    ]
    .map(pattern),
}
});

fn is_mixture(text: &str) -> bool {
    [" and ", "랑 ", "하고 ", "+", "섞"].iter().any(|word| text.contains(word))
}

impl Diary<'_> {
    /// The end of the time that it names, so that no hold is too short. None if that is not clear.
    pub(super) fn take_time(
        &self,
        rest: &mut String,
        windows: &[Window],
        sentence: &str,
        zone: &Zone,
    ) -> Option<Time> {
        if CUES.other_time.is_match(rest) {
            return None;
        }
        take(rest, &CUES.time_of_day);
        let (now, range) = (self.now.0, |own: &Window| own.range(self.now, zone));
        let time = match windows {
            [] | [Window::Now | Window::Tonight] => now,
            [own @ (Window::Hour { .. } | Window::HourOf(..))] => {
                let both = [range(own), range(&own.after_noon())].into_iter();
                both.filter(|own| !own.is_empty()).map(|own| own.start).max()?
            }
            [own] => match range(own) {
                range if range.end > now && !range.is_empty() => now,
                range if (1..=25 * HOUR).contains(&(range.end - range.start)) => range.end - MINUTE,
                // By the clock it is not evening yet, but it is for whoever says so.
                range if range.start > now && range.start - now < 3 * HOUR => now,
                _ => return None,
            },
            _ => return None,
        };
        (now - time <= OLDEST_WITHOUT_YEAR || CUES.year.is_match(sentence)).then_some(Time(time))
    }

    /// With the amounts, the target and the product that `rest` names. What fits no field is kept in a note.
    pub(super) fn filled(
        &self,
        mut entry: Entry,
        mut rest: String,
        sentence: &str,
    ) -> Result<Entry, Missing> {
        let kind = entry.kind;
        let mut is_whole = take_amounts(&mut entry, &mut rest)?;
        if let Some(trouble) = self.glossary.trouble_in(&rest) {
            entry.target = Some(rest[trouble.span.clone()].to_owned());
            blank(&mut rest, trouble.span);
        }
        let mut named = self.glossary.find_entities(&rest).into_iter();
        let crop = named.find(|own| own.entity.kind == EntityKind::Crop && kind != Work::Planting);
        crop.into_iter().for_each(|own| blank(&mut rest, own.span));
        let left = CUES.filler.replace_all(&rest, " ");
        let left = left.split_whitespace().map(|word| {
            word.trim_matches(|c: char| !c.is_alphanumeric()).trim_end_matches(['을', '를'])
        });
        let left = Vec::from_iter(left.filter(|word| !Question::says_nothing(word)));
        let name = left.join(" ");
        let written =
            sentence.to_lowercase().find(&name).and_then(|at| sentence.get(at..at + name.len()));
        // Words that do not stand together may be two products, and one's hold would be lost.
        let is_name = (1..=3).contains(&left.len()) && (written.is_some() || kind != Work::Spray);
        if entry.product.is_none() && kind != Work::Harvest && is_name {
            entry.product = Some(written.unwrap_or(&name).to_owned());
        } else if kind == Work::Spray && !left.is_empty() {
            return Err(Missing::Product);
        } else {
            is_whole &= left.is_empty();
        }
        entry.note = (!is_whole).then(|| sentence.to_owned());
        if (kind == Work::Spray && is_mixture(&rest)) || entry.check(self.now).is_err() {
            return Err(Missing::Product);
        }
        Ok(entry)
    }
}

/// Returns whether each measure has found its field.
fn take_amounts(entry: &mut Entry, rest: &mut String) -> Result<bool, Missing> {
    let (found, is_harvest, mut is_whole) = (measures(rest), entry.kind == Work::Harvest, true);
    let said = rest.clone();
    for (at, Measure { sort, values: [value, high], is_basis, span }) in
        found.iter().cloned().enumerate()
    {
        // In "10 g per 20 L" and "10a당 200L", the amount is not what was used.
        let is_basis_at = |at: Option<usize>, is_korean| {
            found.get(at?).filter(|own| {
                own.is_basis && said[own.span.clone()].ends_with(['당', '준']) == is_korean
            })
        };
        let is_rate =
            is_basis_at(Some(at + 1), false).or(is_basis_at(at.checked_sub(1), true)).is_some();
        let [before, after] = &CUES.multipliers;
        if is_harvest && (before.is_match(&said[..span.start]) || after.is_match(&said[span.end..]))
        {
            return Err(Missing::Amount);
        }
        let (field, value, unit) = match sort {
            _ if is_basis || is_rate || value != high => (None, value, None),
            Sort::Dilution if is_harvest => (None, value, None),
            Sort::Volume if is_harvest && rest[span.clone()].contains('톤') => {
                (Some(&mut entry.amount), value, Some("kg"))
            }
            Sort::Dilution => (Some(&mut entry.dilution), value, None),
            Sort::Volume if value >= 1.0 => (Some(&mut entry.volume_l), value, None),
            Sort::Volume => (Some(&mut entry.amount), value * 1000.0, Some("mL")),
            Sort::Mass if value >= 1000.0 || is_harvest => {
                (Some(&mut entry.amount), value / 1000.0, Some("kg"))
            }
            Sort::Mass => (Some(&mut entry.amount), value, Some("g")),
            _ => (None, value, None),
        };
        is_whole &= field.is_some();
        if field.is_some_and(|field| field.replace(value).is_some()) {
            return Err(Missing::Amount);
        }
        entry.unit = unit.map(str::to_owned).or(entry.unit.take());
        blank(rest, span);
    }
    Ok(is_whole)
}
