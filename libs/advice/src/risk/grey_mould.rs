//! Bulger, Ellis and Madden (1987), "Influence of temperature and wetness duration on infection of
//! strawberry flowers by Botrytis cinerea and disease incidence of fruit originating from infected
//! flowers", Phytopathology 77:1225-1230. The thresholds are the Strawberry Advisory System's.

use smartfarm_schemas::time::{DAY, HOUR};
use smartfarm_sensors::series::{Held, Sample};

use super::spells::{Spell, spells};
use super::{Basis, Level};

const DRY_BREAK: i64 = 4 * HOUR;
/// The longest wetness that the paper tried.
const LONGEST: i64 = 32 * HOUR;
/// An infection keeps the risk up for so long, after which it is a matter for scouting.
const MATTERS_FOR: i64 = 4 * DAY;

/// The share of flowers that are infected.
fn infection(wet_hours: f64, celsius: f64) -> f64 {
    let logit = -4.268 + wet_hours * (-0.0901 + 0.0294 * celsius - 0.000_023_5 * celsius.powi(3));
    1.0 / (1.0 + (-logit).exp())
}

pub fn assess(week: &[Sample], air: &Held<'_>) -> (Level, Basis, Option<i64>) {
    let (all, now) = (spells(week, air, DRY_BREAK, LONGEST), week[week.len() - 1].0);
    let wet = all.iter().map(|spell| spell.wet).sum();
    let judged = |spell: Spell| {
        let chance = infection(spell.wet as f64 / HOUR as f64, spell.celsius);
        (spell, chance)
    };
    let recent = all.into_iter().filter(|spell| now - spell.end <= MATTERS_FOR).map(judged);
    let worst = recent.max_by(|a, b| a.1.total_cmp(&b.1));
    let level = match worst.as_ref().map_or(0.0, |(_, chance)| *chance) {
        0.7.. => Level::High,
        0.5.. => Level::Moderate,
        _ => Level::Low,
    };
    let since = worst.as_ref().map(|(spell, _)| spell.start);
    (level, Basis::GreyMould { wet, worst }, since)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_what_the_papers_abstract_reports() {
        // Flowers are all infected after 24 hours at the optimum of about 20 °C.
        assert!(infection(24.0, 20.0) > 0.95);
        let optimum = (5..=30)
            .max_by(|a, b| infection(16.0, (*a).into()).total_cmp(&infection(16.0, (*b).into())));
        assert_eq!(optimum, Some(20));
        for celsius in [10.0, 30.0] {
            assert!(infection(16.0, celsius) < infection(16.0, 20.0) / 2.0);
        }
    }

    /// Two points of North Carolina State University's graph of the model.
    #[test]
    fn its_thresholds_lie_at_the_published_hours() {
        for (hours, published) in [(13.8, 0.5), (16.5, 0.7)] {
            assert!((infection(hours, 20.5) - published).abs() < 0.005);
        }
    }
}
