//! The intervals that a product's label seems to state, for the grower to confirm.

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{Glossary, pattern, sentences};
use smartfarm_schemas::api::Source;
use smartfarm_schemas::journal::Intervals;
use smartfarm_schemas::labels::StatedInterval;
use smartfarm_schemas::log::EntityKind;

const HARVEST: &str = r"(?:pre-? ?)?harvest interval|\bphi\b|withholding period|days (?:to|before) harvest|안전 ?사용 ?(?:기준|시기)";
const REENTRY: &str = r"re-? ?entry|restricted[- ]entry|\brei\b|do not (?:re-?)?enter|출입|재입장";

/// Takes out the first figure that follows a heading's words or stands in a phrase of its own.
fn take_hours(text: &mut String, phrase: &Regex) -> Option<f64> {
    let found = phrase.captures(text)?;
    let mut parts = found.iter().skip(1).flatten();
    let (count, unit) = (parts.next()?, parts.next()?);
    let is_days = ["day", "일"].contains(&unit.as_str().to_lowercase().as_str());
    let hours = count.as_str().parse::<f64>().ok()? * if is_days { 24.0 } else { 1.0 };
    let span = count.start()..unit.end();
    // So that a heading before it takes no later figure.
    text.replace_range(span, "0");
    Some(hours)
}

/// A table's row is read with the header of each cell.
fn statements(source: &Source) -> Vec<String> {
    let header = Vec::from_iter(source.text.lines().next().unwrap_or_default().split(" | "));
    let of_line = |(at, line): (usize, &str)| match at > 0
        && header.len() > 1
        && line.contains(" | ")
    {
        true => {
            let cells =
                header.iter().zip(line.split(" | ")).map(|(name, cell)| format!("{name}: {cell}"));
            vec![Vec::from_iter(cells).join("; ")]
        }
        false => sentences(line).into_iter().map(|span| line[span].to_owned()).collect(),
    };
    source.text.lines().enumerate().flat_map(of_line).collect()
}

pub fn stated_intervals(passages: &[Source], glossary: &Glossary) -> Vec<StatedInterval> {
    static PHRASES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let length = r"([0-9]+(?:\.[0-9]+)?)[ -]?(day|hour|hr|일|시간)s?";
        [
            pattern(&format!(
                r"(?:{HARVEST})[^0-9.;]{{0,40}}{length}|{length} (?:before|of|prior to) (?:the )?(?:harvest|picking)|수확 ?{length} ?전|do not (?:harvest|pick)[^0-9.;]{{0,40}}{length}"
            )),
            pattern(&format!(
                r"(?:{REENTRY})[^0-9.;]{{0,90}}{length}|{length}[^0-9.;]{{0,20}}(?:출입|들어가|re-? ?entry)"
            )),
        ]
    });
    static BETWEEN_SPRAYS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"[0-9~–-]+ ?일 ?간격|every [0-9]+(?:(?: to |[–-])[0-9]+)? days"));
    static DAYS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9][ -]?(day|일)"));
    let crops_in = |text: &str| {
        let found = glossary.find_entities(text).into_iter();
        Vec::from_iter(
            found.filter(|own| own.entity.kind == EntityKind::Crop).map(|own| own.entity.id),
        )
    };
    let stated = |source: &Source, text: String| {
        let mut rest = BETWEEN_SPRAYS.replace_all(&text, " ").into_owned();
        let [harvest, reentry_hours] = PHRASES.each_ref().map(|own| take_hours(&mut rest, own));
        // In "tomato 1 day, lettuce 14 days", the first figure is not every crop's.
        let has_another =
            rest.split(';').any(|own| DAYS.is_match(own) && !crops_in(own).is_empty());
        let harvest = harvest.filter(|_| !has_another);
        harvest.or(reentry_hours)?;
        Some(StatedInterval {
            intervals: Intervals {
                harvest_interval_days: harvest.map(|own| own / 24.0),
                reentry_hours,
            },
            crops: crops_in(&text),
            source: Source { text, ..source.clone() },
        })
    };
    let each = passages
        .iter()
        .flat_map(|source| statements(source).into_iter().map(move |text| (source, text)));
    each.filter_map(|(source, text)| stated(source, text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_read_from_sentences_and_rows_and_a_spray_interval_is_none() {
        let read = |text: &str| {
            let all = stated_intervals(
                &[Source::new("label.md".parse().unwrap(), 1, text.into())],
                Glossary::built_in(),
            );
            Vec::from_iter(all.into_iter().map(|own| {
                (
                    own.crops.join("+"),
                    own.intervals.harvest_interval_days,
                    own.intervals.reentry_hours,
                )
            }))
        };
        assert_eq!(
            read(
                "Repeat every 7 days. Do not apply to tomatoes within 3 days of harvest. The restricted-entry interval (REI) is 12 hours."
            ),
            [("tomato".into(), Some(3.0), None), (String::new(), None, Some(12.0))]
        );
        assert_eq!(
            read(
                "작물 | 사용적기 | 시기\n딸기 | 7일 간격 | 수확 2일 전까지\n오이 | 10일 간격 | 수확 5일전까지"
            ),
            [("strawberry".into(), Some(2.0), None), ("cucumber".into(), Some(5.0), None)]
        );
        assert_eq!(
            read("Harvest interval: 0 days, re-entry interval: 24 hours"),
            [(String::new(), Some(0.0), Some(24.0))]
        );
        assert_eq!(
            read("안전사용기준: 7일 간격 3회 이내, 수확 14일 전까지"),
            [(String::new(), Some(14.0), None)]
        );
        assert_eq!(read("Pre-harvest interval: tomato 1 day, lettuce 14 days"), []);
    }
}
