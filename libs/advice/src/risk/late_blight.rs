//! Wallin's severity values, as in Krause, Massie and Hyre (1975), "BLITECAST, a computerized
//! forecast of potato late blight", Plant Disease Reporter 59:95-98.

use smartfarm_schemas::time::{DAY, HOUR, MINUTE};
use smartfarm_sensors::series::{Held, Sample};

use super::spells::spells;
use super::{Basis, Level};

/// The hours must be consecutive, but a heater's cycle makes a probe flicker about 90%.
const FLICKER: i64 = 30 * MINUTE;

/// For one spell at 90% humidity or more.
fn severity(hours: i64, celsius: f64) -> u32 {
    let harmless_hours = match celsius {
        7.2..11.65 => 15,
        11.65..15.05 => 12,
        15.05..26.7 => 9,
        _ => return 0,
    };
    ((hours - harmless_hours + 2) / 3).clamp(0, 4) as u32
}

/// By the row of BLITECAST's table for a week with little rain, as under cover.
fn level(severity_in_a_week: u32) -> Level {
    match severity_in_a_week {
        5.. => Level::High,
        4 => Level::Moderate,
        _ => Level::Low,
    }
}

pub fn assess(week: &[Sample], air: &Held<'_>) -> (Level, Basis, Option<i64>) {
    let all = spells(week, air, FLICKER, DAY);
    let values = || all.iter().map(|own| (own, severity((own.wet + HOUR / 2) / HOUR, own.celsius)));
    let (wet, severity) = (all.iter().map(|own| own.wet).sum(), values().map(|(_, own)| own).sum());
    let since = values().find(|(_, own)| *own > 0).map(|(spell, _)| spell.start);
    (level(severity), Basis::LateBlight { wet, severity }, since)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_of_wallins_table_holds() {
        for (temperatures, cells) in [
            ([7.2, 11.6], [0..=15, 16..=18, 19..=21, 22..=24, 25..=30]),
            ([11.7, 15.0], [0..=12, 13..=15, 16..=18, 19..=21, 22..=30]),
            ([15.1, 26.6], [0..=9, 10..=12, 13..=15, 16..=18, 19..=30]),
        ] {
            for (published, cell) in (0..).zip(cells) {
                for hours in cell {
                    assert_eq!(
                        temperatures.map(|own| severity(hours, own)),
                        [published; 2],
                        "{hours} h"
                    );
                }
            }
        }
    }

    /// That of the University of Maine's bulletin 2418.
    #[test]
    fn the_worked_example_holds() {
        let at = |fahrenheit: f64| severity(18, (fahrenheit - 32.0) / 1.8);
        assert_eq!([40.0, 50.0, 56.0, 65.0, 85.0].map(at), [0, 1, 2, 3, 0]);
    }
}
