//! Spells of wet leaves. Few houses measure wetness, so damp air stands for it.

use smartfarm_sensors::series::{Held, Sample, lifetime};

pub const WET_HUMIDITY: f64 = 90.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Spell {
    pub start: i64,
    pub end: i64,
    /// Without the dry breaks.
    pub wet: i64,
    /// The mean while it was wet.
    pub celsius: f64,
}

/// A dry break shorter than `bridged` does not end one, and none is longer than `longest`.
pub fn spells(humidities: &[Sample], air: &Held<'_>, bridged: i64, longest: i64) -> Vec<Spell> {
    let (longest_gap, mut all) = (lifetime(humidities), Vec::<Spell>::new());
    for pair in humidities.windows(2) {
        let ((start, humidity), (end, _)) = (pair[0], pair[1]);
        let is_wet = humidity >= WET_HUMIDITY && (1..=longest_gap).contains(&(end - start));
        let Some(celsius) = air.at(start).filter(|_| is_wet) else { continue };
        match all.last_mut().filter(|own| start - own.end < bridged && own.wet < longest) {
            Some(spell) => {
                (spell.end, spell.wet) = (end, spell.wet + end - start);
                spell.celsius +=
                    (celsius - spell.celsius) * (end - start) as f64 / spell.wet as f64;
            }
            None => all.push(Spell { start, end, wet: end - start, celsius }),
        }
    }
    all
}
