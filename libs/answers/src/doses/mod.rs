//! Doses: a rate that the asker or a manual gives, scaled to a tank or a zone, with the working.

mod units;

use std::sync::LazyLock;

use regex::Regex;
use smartfarm_journal::amount;
use smartfarm_language::{Language, missing_basis, pattern, say};
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::api::{AskRequest, Source};
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::question::Scale;
use smartfarm_schemas::zones::Zone;
use smartfarm_sensors::Words;
pub(crate) use units::{Measure, Sort, measures, with_measures_as};

use crate::sensors::{as_typed, take_zones};

const MOST_SCALED: usize = 4;
/// In litres. More is a tank.
const LARGEST_PACK: f64 = 5.0;

static ASKS_HOW_MUCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"how (much|many (g|k|m|l|o|p|f))|what (amount|quantity|dose|weight)|what('s| is) (that|the (total|amount|dose))|work out|calculate|\b(grams?|ml|kg|total|amount)\?|얼마|몇 ?(그[램람]|g|k|킬로|키로|m|밀리|미리|cc|씨씨|리터|l)|계산|필요량|약량|양[은이]",
    )
});
static JUDGES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(ok|okay|safe|too|enough|right|is|can)\b|괜찮|[도면] ?[돼되될]|맞[나아]|너무|충분")
});
/// A part or a multiple of a measure, which stands as §, or of a zone, which is blanked.
static SHARE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(half|third|quarter)( of)?( an?| the| my)? (§|tank|  )|\b(double|split|divid\w+)\b|\b([2-9]|[1-9][0-9]) (x )?(§ ?)?(tank|tankful|load|knapsack|sprayer|barrel|drum|bottle|bag|pack)s|절반|§ ?([통병]|탱크)?[의에]? ?반([이에만을은통병 ]|$)|나[눠누]|분할|(\b[2-9]|두|세|네|다섯) ?(통|병|봉|탱크|개[^월])|§ ?([2-9]|두|세) ?번[^째]",
    )
});
static ASKS_WATER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"how (much|many \w+ of) water|물[은을이]? ?(얼마|몇)"));
/// Its one volume is of water, and not of a product.
static OF_WATER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"§ ?(of water|tank|sprayer|knapsack|분무기|통|탱크|에)|물 ?§"));
static SEASON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"season|\b(in )?total\b|per (year|crop)|annual|whole crop|총 ?(시비|사용|소요)?량|총 |전량|연간|작기|표준 ?시비량|합계",
    )
});

/// So much of a product for so much water or ground.
struct Rate {
    /// As it was written.
    told: String,
    amount: Measure,
    basis: Option<Measure>,
}

fn is_amount(own: &Measure) -> bool {
    !own.is_basis && matches!(own.sort, Sort::Mass | Sort::Volume)
}

/// The rates in a text, and the measures that are left.
fn rates(text: &str) -> (Vec<Rate>, Vec<Measure>) {
    let (mut all, mut found) = (measures(text), Vec::new());
    let told = |a: &Measure, b: &Measure| {
        text[a.span.start.min(b.span.start)..a.span.end.max(b.span.end)].trim().to_owned()
    };
    let mut at = 0;
    while at < all.len() {
        let (own, next) = (&all[at], all.get(at + 1));
        let between = next.map_or("", |next| text[own.span.end..next.span.start].trim());
        let is_small = |own: &Measure| own.sort == Sort::Mass || own.values[1] < 1.0;
        let is_near =
            between.split_whitespace().count() <= 3 && !between.contains(['.', ',', '?', ';']);
        let (amount, basis) = match next.filter(|_| is_near) {
            _ if matches!(own.sort, Sort::Dilution | Sort::Ppm | Sort::Percent) => (own, None),
            Some(next)
                if is_amount(own)
                    && next.is_basis
                    && !text[next.span.clone()].ends_with(['당', '준']) =>
            {
                (own, Some(next))
            }
            Some(next)
                if is_amount(own)
                    && is_small(own)
                    && next.sort == Sort::Volume
                    && !is_small(next)
                    && ["in", "into", "to"].contains(&between) =>
            {
                (own, Some(next))
            }
            // "10a당 20kg", and "물 20L에 10g".
            Some(next)
                if is_amount(next)
                    && (own.is_basis || text[own.span.clone()].ends_with("에 "))
                    && own.sort != Sort::Mass =>
            {
                (next, Some(own))
            }
            _ => {
                at += 1;
                continue;
            }
        };
        let (told, used) =
            (told(amount, basis.unwrap_or(amount)), 1 + usize::from(basis.is_some()));
        found.push(Rate { told, amount: amount.clone(), basis: basis.cloned() });
        all.drain(at..at + used);
    }
    (found, all)
}

impl Rate {
    /// The sum with its result, and what it is for. None if the scale is not of the rate's kind.
    fn working(&self, scale: &Scale, language: Language) -> Option<(String, String, String)> {
        let (Measure { sort, values, .. }, plain) = (&self.amount, |value| amount(value, ""));
        let shown = |sort, value| Measure::shown(sort, [value; 2]);
        let Some(basis) = &self.basis else {
            let litres = scale.litres?;
            let (grams, sum) = match sort {
                Sort::Dilution => (
                    [values[1], values[0]].map(|parts| 1000.0 * litres / parts),
                    format!(
                        "÷ {}",
                        Vec::from_iter(
                            values[usize::from(values[0] == values[1])..]
                                .iter()
                                .map(|own| plain(*own))
                        )
                        .join("~")
                    ),
                ),
                Sort::Ppm => (values.map(|own| own * litres / 1000.0), format!("× {}", self.told)),
                _ => (values.map(|own| own * litres * 10.0), format!("× {}", self.told)),
            };
            let (solid, liquid) = (
                Measure::shown(Sort::Mass, grams),
                Measure::shown(Sort::Volume, grams.map(|own| own / 1000.0)),
            );
            let result = if *sort == Sort::Ppm {
                say!(language, "dose-pure", solid)
            } else {
                say!(language, "dose-solid-or-liquid", solid, liquid)
            };
            return Some((
                result,
                shown(Sort::Volume, litres),
                format!("{} {sum} = {solid}", shown(Sort::Volume, litres)),
            ));
        };
        let whole = if basis.sort == Sort::Area {
            scale.square_metres
        } else {
            scale.litres.filter(|_| basis.sort == Sort::Volume)
        }?;
        let result = Measure::shown(*sort, values.map(|own| own * whole / basis.values[1]));
        let sum = format!(
            "{} × {} ÷ {} = {result}",
            Measure::shown(*sort, *values),
            shown(basis.sort, whole),
            shown(basis.sort, basis.values[1])
        );
        let place = scale.place.as_ref().filter(|_| basis.sort == Sort::Area);
        Some((result, place.cloned().unwrap_or_else(|| shown(basis.sort, whole)), sum))
    }

    fn scaled(&self, scale: &Scale, is_season: bool, language: Language) -> Option<String> {
        let ((result, whole, sum), rate) = (self.working(scale, language)?, &self.told);
        Some(match is_season {
            true => say!(language, "dose-of-season", rate, whole, result, sum),
            false => say!(language, "dose", rate, whole, result, sum),
        })
    }
}

/// The tank or area that a question names, or else its zone's area.
fn scale_of(left: &[Measure], zone: Option<(&ZoneId, &Zone)>, words: Words) -> Scale {
    let only = |sort| {
        let mut own = left.iter().filter(|own| own.sort == sort && !own.is_basis);
        own.next()
            .filter(|first| first.values[0] == first.values[1] && own.next().is_none())
            .map(|own| own.values[0])
    };
    let of_zone = zone.filter(|_| left.iter().all(|own| own.sort != Sort::Area));
    Scale {
        litres: only(Sort::Volume),
        square_metres: only(Sort::Area).or(of_zone.and_then(|(_, zone)| zone.area_m2)),
        place: of_zone.map(|(id, zone)| words.zone(id, zone)),
    }
}

/// The whole answer if the question brings its own rate, or else what a manual's rate is to be scaled to.
pub fn dose(request: &AskRequest, zones: &[(&ZoneId, &Zone)]) -> Result<Report, Scale> {
    let (mut text, words) =
        (as_typed(&request.question), Words(Language::of_asker(&request.question)));
    let (named, strange) = take_zones(&mut text, zones);
    let id =
        named.first().or(request.zone.as_ref()).filter(|_| named.len() < 2 && strange.is_none());
    let (zone, (mut found, mut left)) =
        (zones.iter().find(|(own, _)| Some(*own) == id).copied(), rates(&text));
    // "13 mL per 20 L, for 600 L?" asks without saying so.
    let outline = with_measures_as(&text, "§");
    let is_bare = outline.replace('§', " ").split_whitespace().count() <= 6
        && !JUDGES.is_match(&text)
        && !found.is_empty();
    if !ASKS_HOW_MUCH.is_match(&text) && !is_bare {
        return Err(Scale::default());
    }
    if let Some(share) = SHARE.find(&outline) {
        let unread = Vec::from_iter(share.as_str().split(['§', ' ']).filter(|own| !own.is_empty()))
            .join(" ");
        let question_back = Some(say!(words, "dose-not-understood", unread));
        return match !found.is_empty() && (!left.is_empty() || !named.is_empty()) {
            true => Ok(Report { question_back, ..Default::default() }),
            false => Err(Scale::default()),
        };
    }
    let asks_water = ASKS_WATER.is_match(&outline) && !OF_WATER.is_match(&outline);
    if let Some(line) = water_for(&found, &left, words.0).filter(|_| asks_water) {
        let mut report = Report { is_answer: true, ..Default::default() };
        report.say(line);
        return Ok(report);
    }
    // "200 L per 10a at 1000 times" gives the tank by the ground.
    let ground = scale_of(&left, zone, words);
    let water = found.iter().position(|own| {
        found.len() == 2
            && own.amount.sort == Sort::Volume
            && own.amount.values[0] >= 1.0
            && own.basis.as_ref().is_some_and(|own| own.sort == Sort::Area)
    });
    let mut lines = Vec::new();
    if let Some((at, area)) = water.zip(ground.square_metres) {
        let rate = found.remove(at);
        lines.extend(rate.scaled(&ground, false, words.0));
        let basis = rate.basis.map_or(1.0, |own| own.values[1]);
        left.push(Measure {
            values: rate.amount.values.map(|own| own * area / basis),
            ..rate.amount
        });
    }
    let (scale, mut report) = (scale_of(&left, zone, words), Report::default());
    if let Some(line) = of_strength(&found, &scale, words.0).filter(|_| left.len() == 1) {
        report.say(line);
        return Ok(Report { is_answer: true, ..report });
    }
    let [rate] = &found[..] else {
        return Err(if found.is_empty() { scale } else { Scale::default() });
    };
    let needs_area = rate.basis.as_ref().is_some_and(|own| own.sort == Sort::Area);
    // A measure that has no part in the sum may be what it is really about.
    let is_spare = |own: &Measure| {
        own.sort
            != if needs_area || water.is_some() && own.sort == Sort::Area {
                Sort::Area
            } else {
                Sort::Volume
            }
    };
    match rate
        .scaled(&scale, ["season", "작기", "연간"].iter().any(|word| text.contains(word)), words.0)
        .filter(|_| !left.iter().any(is_spare))
    {
        Some(line) => [line].into_iter().chain(lines).for_each(|line| report.say(line)),
        None if needs_area && scale.square_metres.is_none() && scale.place.is_some() => {
            report.question_back = scale.place.map(|place| say!(words, "no-area", place));
            return Ok(report);
        }
        None => return Err(Scale::default()),
    }
    Ok(Report { is_answer: true, ..report })
}

/// The water that dilutes a pack of a product.
fn water_for(rates: &[Rate], left: &[Measure], language: Language) -> Option<String> {
    let ([Rate { told: rate, amount: dilution, .. }], [pack]) = (rates, left) else { return None };
    let grams = match pack.sort {
        Sort::Mass => pack.values,
        Sort::Volume if pack.values[1] <= LARGEST_PACK => pack.values.map(|own| own * 1000.0),
        _ => return None,
    };
    let ([parts, most], whole) = (dilution.values, Measure::shown(pack.sort, pack.values));
    let result = Measure::shown(Sort::Volume, grams.map(|own| own * parts / 1000.0));
    let sum = format!("{whole} × {} = {result}", amount(parts, ""));
    (dilution.sort == Sort::Dilution && parts == most)
        .then(|| say!(language, "dose-of-water", rate, whole, result, sum))
}

/// So many ppm, from a product that holds so many percent.
fn of_strength(rates: &[Rate], scale: &Scale, language: Language) -> Option<String> {
    let of = |sort| rates.iter().find(|own| own.amount.sort == sort).filter(|_| rates.len() == 2);
    let (ppm, strength, litres) = (of(Sort::Ppm)?, of(Sort::Percent)?, scale.litres?);
    let percent = Some(strength.amount.values[1]).filter(|own| *own <= 100.0)?;
    let result =
        Measure::shown(Sort::Mass, ppm.amount.values.map(|own| own * litres / 10.0 / percent));
    let whole = Measure::shown(Sort::Volume, [litres; 2]);
    let sum = format!("{whole} × {} ÷ {} = {result}", ppm.told, strength.told);
    Some(say!(language, "dose", rate = ppm.told, whole, result, sum))
}

/// A line for each rate that the quotes state in so many words.
pub(crate) fn scaled(
    excerpts: &[(&Source, &str)],
    scale: &Scale,
    language: Language,
) -> Vec<String> {
    let of_excerpt = |&(source, text): &(&Source, &str)| {
        let (mut found, left) = rates(text);
        // One basis may stand before several amounts, or in the passage above them.
        let stated =
            source.text.find(text).and_then(|at| missing_basis(source, at..at + text.len()));
        let shared = match &found[..] {
            [Rate { basis: Some(basis), amount, .. }] if basis.span.start < amount.span.start => {
                Some((basis.clone(), text[basis.span.clone()].to_owned()))
            }
            [] => stated.and_then(|own| Some((measures(&own).pop()?, own))),
            _ => None,
        };
        if let Some((basis, told)) = shared {
            let with_basis = |amount: Measure| Rate {
                told: format!("{} {}", told.trim(), &text[amount.span.clone()]),
                amount,
                basis: Some(basis.clone()),
            };
            found.extend(
                left.into_iter()
                    .filter(|own| own.sort == Sort::Mass && !own.is_basis)
                    .map(with_basis),
            );
        }
        let is_season = source.trail().into_iter().chain([text]).any(|own| SEASON.is_match(own));
        // A percentage in a manual is as often the product's own strength.
        let found = found.into_iter().filter(|own| own.amount.sort != Sort::Percent);
        Vec::from_iter(found.filter_map(|rate| rate.scaled(scale, is_season, language)))
    };
    Some(Vec::from_iter(excerpts.iter().flat_map(of_excerpt)))
        .filter(|all| all.len() <= MOST_SCALED)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asked(question: &str) -> Result<Report, Scale> {
        let zone = Zone { area_m2: Some(660.0), names: vec!["2동".into()], ..Default::default() };
        let zones =
            [(&"house-2".parse().unwrap(), &zone), (&"house-3".parse().unwrap(), &Zone::default())];
        dose(&AskRequest { question: question.into(), ..Default::default() }, &zones)
    }

    #[test]
    fn a_rate_in_the_question_is_scaled_with_its_working() {
        for (question, sum) in [
            ("스미렉스 1000배로 500리터 탱크에 몇 그램?", "500 L ÷ 1000 = 500 g"),
            ("2,000배액 두 말이면 얼마나 넣어?", "40 L ÷ 2000 = 20 g"),
            ("물 20L에 10g인데 300리터면 얼마?", "10 g × 300 L ÷ 20 L = 150 g"),
            ("10a당 20kg이면 2동에는 얼마나 줘?", "20 kg × 660 m² ÷ 1000 m² = 13.2 kg"),
            ("300평에 10a당 30kg 주면 몇 킬로?", "30 kg × 991.7 m² ÷ 1000 m² = 29.75 kg"),
            (
                "How much for a 100 gallon tank at 2 fl oz per gallon?",
                "59.15 mL × 378.5 L ÷ 3.785 L = 5.915 L",
            ),
            ("How much do I need for 200 ppm in 1000 litres?", "1000 L × 200 ppm = 200 g"),
            ("How much of a 20% powder for 100 ppm in 500 L?", "500 L × 100 ppm ÷ 20% = 250 g"),
            ("How much is .5 g per litre for 200 L?", "0.5 g × 200 L ÷ 1 L = 100 g"),
            ("How much is 0,125 g per litre for 200 L?", "0.125 g × 200 L ÷ 1 L = 25 g"),
            ("How much is 2,5 g per litre for 1,000 L?", "2.5 g × 1000 L ÷ 1 L = 2.5 kg"),
            ("How much water for 100 ml at 1:1000?", "100 mL × 1000 = 100 L"),
            ("스위치 500ml로 2000배면 물 몇 리터?", "500 mL × 2000 = 1000 L"),
            ("모벤토 1리터로 2000배면 물 몇 리터?", "1 L × 2000 = 2000 L"),
            ("How many litres at 1:1000 for 800 ml of water?", "800 mL ÷ 1000 = 0.8 g"),
            ("500ml 분무기에 1000배면 물 얼마에 약 얼마 넣어?", "500 mL ÷ 1000 = 0.5 g"),
            ("두 번째 방제인데 2000배 500리터 얼마야?", "500 L ÷ 2000 = 250 g"),
            ("정식 2개월 됐는데 1000배로 500리터면 얼마?", "500 L ÷ 1000 = 500 g"),
            ("Our tanks are 500 L. How much at 1:1000 for the third spray?", "= 500 g"),
            ("2천배로 5백리터면 몇 그램?", "500 L ÷ 2000 = 250 g"),
            ("1000배로..500리터면 얼마야?", "500 L ÷ 1000 = 500 g"),
            ("How much at 1000 times for 500 L?", "500 L ÷ 1000 = 500 g"),
            ("How much at 1:500 for a 15 L knapsack?", "15 L ÷ 500 = 30 g"),
            (
                "50 lb/acre on half of it, 0.5 acres: how much?",
                "22.68 kg × 2023 m² ÷ 4047 m² = 11.34 kg",
            ),
        ] {
            let said = asked(question).map(|own| own.lines[0].text.clone());
            assert!(said.as_ref().is_ok_and(|own| own.contains(sum)), "{question}: {said:?}");
        }
        assert!(
            asked("How much is 20 kg per 10a for house 3?")
                .unwrap()
                .question_back
                .unwrap()
                .contains("area")
        );
        assert!(
            asked("How much is 10 g per 20 L or 100 ppm in 500 L?").is_err(),
            "two rates are not one"
        );
        for count in ["How much for 500 L if I spray 3 times?", "500리터에 2배 넣으면 얼마야?"]
        {
            assert!(asked(count).is_err(), "{count} holds no dilution");
        }
    }

    #[test]
    fn a_part_or_a_multiple_of_the_tank_or_the_ground_is_never_passed_over() {
        for question in [
            "How much for half a 500 L tank at 1:1000?",
            "How much at 1:2000 for two 500 L tanks?",
            "How much is 20 kg per 10a for half of house 2?",
            "500리터 반 통에 1000배면 얼마?",
            "20리터 통 3개에 1000배면 몇 그램?",
            "1000배로 한 말 반이면 얼마?",
            "How much water for two 100 ml bottles at 1:1000?",
            "100g짜리 3봉지 2000배면 물 몇 말이야?",
            "100ml 반병 1000배면 물 얼마?",
            "10a당 20kg 세 번 나눠 주면 2동 한 번에 얼마?",
        ] {
            let report = asked(question).unwrap();
            assert!(report.lines.is_empty() && report.question_back.is_some(), "{question}");
        }
        assert_eq!(asked("How much urea for half of house 2?").unwrap_err(), Scale::default());
    }

    #[test]
    fn a_manuals_rate_is_scaled_and_a_seasons_total_is_no_dressing() {
        let lines = |text: &str, question: &str| {
            let source = Source::new("guide.md".parse().unwrap(), 1, text.into());
            scaled(&[(&source, text)], &asked(question).unwrap_err(), Language::English)
        };
        assert_eq!(
            lines("Side-dress with 50 kg/ha of urea.", "How much urea for house 2?"),
            [
                "At 50 kg/ha, house-2 takes 3.3 kg. The working is 50 kg × 660 m² ÷ 10000 m² = 3.3 kg."
            ]
        );
        assert!(
            lines("The crop needs 200 kg per ha over the season.", "How much for house 2?")[0]
                .contains("not one dressing")
        );
        assert_eq!(lines("10a당 요소 20kg, 염화가리 10kg을 준다.", "2동에 얼마나 줘?").len(), 2);
        assert_eq!(lines("Spray up to 3 times a season.", "How much for 500 L?"), [""; 0]);
        assert_eq!(lines("Use 10 g per 20 L.", "How much for house 2?"), [""; 0]);
    }
}
