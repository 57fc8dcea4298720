//! When a zone may be picked and entered again. An interval that nobody has given is never guessed.

use smartfarm_language::{Glossary, is_same_crop};
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::journal::{
    Entry, Hold, HoldKind, Intervals, Logged, NamedProduct, Work, product_key,
};
use smartfarm_schemas::time::{DAY, HOUR, Time};
use smartfarm_schemas::zones::Zone;

/// A spray of which nothing is known is in doubt for so long.
const DOUBTED_FOR: i64 = 365 * DAY;

/// A farm's entries, the newest first, and its products.
#[derive(Clone, Default)]
pub struct Book {
    pub entries: Vec<Logged>,
    pub products: Vec<NamedProduct>,
}

impl Book {
    pub fn product(&self, name: &str) -> Option<&NamedProduct> {
        self.products.iter().find(|own| own.is_called(name))
    }

    pub fn is_same_product(&self, a: &str, b: &str) -> bool {
        product_key(a) == product_key(b) || self.product(a).is_some_and(|own| own.is_called(b))
    }

    /// The entry's own, or else the list's for the zone's crop.
    pub fn intervals(&self, entry: &Entry, zone: &Zone) -> Intervals {
        let listed =
            entry.product.as_deref().and_then(|name| self.product(name)).map(|own| &own.product);
        let glossary = Glossary::built_in();
        let is_grown = |crop: &str| {
            let Some(grown) = zone.crop.as_deref() else { return false };
            let known = glossary.known_crop(grown).zip(glossary.known_crop(crop));
            known.map_or(product_key(grown) == product_key(crop), |(grown, crop)| {
                is_same_crop(grown, crop)
            })
        };
        let of_crop =
            listed.into_iter().flat_map(|own| &own.by_crop).filter(|(crop, _)| is_grown(crop));
        let of_crop = of_crop.map(|(_, days)| *days).reduce(f64::max);
        let usual = listed.map(|own| own.intervals).unwrap_or_default();
        Intervals {
            harvest_interval_days: entry
                .intervals
                .harvest_interval_days
                .or(of_crop)
                .or(usual.harvest_interval_days),
            reentry_hours: entry.intervals.reentry_hours.or(usual.reentry_hours),
        }
    }

    /// Those of one entry, whether they are over or not.
    pub fn holds_of(&self, Logged { id, entry, .. }: &Logged, zone: &Zone) -> Vec<Hold> {
        let Intervals { harvest_interval_days: days, reentry_hours: hours } =
            self.intervals(entry, zone);
        let lengths = [(HoldKind::Harvest, days.map(|own| own * 24.0)), (HoldKind::Reentry, hours)];
        // A drench that was entered as a feed holds too, but a fertiliser is not in doubt.
        let listed = entry.product.as_deref().and_then(|name| self.product(name));
        let holds_other_crops = listed.is_some_and(|own| !own.product.by_crop.is_empty());
        let counts = |(kind, hours): &(HoldKind, Option<f64>)| match entry.kind {
            Work::Feed => hours.is_some() || (holds_other_crops && *kind == HoldKind::Harvest),
            other => other == Work::Spray,
        };
        let hold = |(kind, hours): (HoldKind, Option<f64>)| Hold {
            kind,
            until: hours.map(|hours| Time(entry.time.0 + (hours * HOUR as f64) as i64)),
            product: entry.product.clone().unwrap_or_default(),
            sprayed: entry.time,
            entry: id.clone(),
        };
        lengths.into_iter().filter(counts).map(hold).collect()
    }

    /// The longest of each kind that lasts, and then each product's last spray whose interval is not known.
    pub fn holds(&self, id: &ZoneId, zone: &Zone, now: Time) -> Vec<Hold> {
        let own = self.entries.iter().filter(|own| own.entry.zone == *id);
        let mut all = Vec::from_iter(own.flat_map(|own| self.holds_of(own, zone)));
        all.retain(|hold| hold.until.unwrap_or(Time(hold.sprayed.0 + DOUBTED_FOR)) > now);
        all.sort_by_key(|hold| std::cmp::Reverse((hold.until, hold.sprayed)));
        all.into_iter().fold(Vec::new(), |mut kept: Vec<Hold>, hold| {
            let is_told = kept.iter().any(|own| {
                (own.kind, own.until.is_some()) == (hold.kind, hold.until.is_some())
                    && (hold.until.is_some() || self.is_same_product(&own.product, &hold.product))
            });
            kept.extend((!is_told).then_some(hold));
            kept
        })
    }
}

#[cfg(test)]
mod tests {
    use smartfarm_schemas::journal::{Product, entry_id};

    use super::*;

    /// Each as its kind and the hour at which it ends, a day after sprays at hour 0.
    fn holds(crop: &str, sprays: &[(&str, Option<f64>)]) -> Vec<(HoldKind, Option<i64>)> {
        holds_after(Work::Spray, crop, sprays)
    }

    fn holds_after(
        work: Work,
        crop: &str,
        sprays: &[(&str, Option<f64>)],
    ) -> Vec<(HoldKind, Option<i64>)> {
        let id: ZoneId = "a".parse().unwrap();
        let logged = |&(name, days): &(&str, Option<f64>)| {
            let intervals = Intervals { harvest_interval_days: days, reentry_hours: None };
            let entry = Entry {
                product: Some(name.into()),
                intervals,
                ..Entry::new(id.clone(), work, Time(0))
            };
            Logged {
                id: entry_id(name.as_bytes()),
                entry,
                written: Time(0),
                has_photo: false,
                is_corrected: false,
                is_struck_out: false,
            }
        };
        let product = Product {
            aliases: vec!["스미렉스".into()],
            intervals: Intervals { harvest_interval_days: None, reentry_hours: Some(12.0) },
            by_crop: [("토마토".into(), 3.0)].into(),
            label: None,
        };
        let book = Book {
            entries: sprays.iter().map(logged).collect(),
            products: vec![NamedProduct { name: "Sumi-Lex".into(), product }],
        };
        let all =
            book.holds(&id, &Zone { crop: Some(crop.into()), ..Default::default() }, Time(DAY));
        all.into_iter().map(|own| (own.kind, own.until.map(|time| time.0 / HOUR))).collect()
    }

    #[test]
    fn an_interval_comes_from_the_entry_or_the_list_for_that_crop_and_is_never_guessed() {
        use HoldKind::*;
        assert_eq!(holds("tomato", &[("sumilex", None)]), [(Harvest, Some(72))]);
        assert_eq!(
            holds("tomato", &[("스미렉스", Some(7.0)), ("sumilex", None)]),
            [(Harvest, Some(168))]
        );
        assert_eq!(holds("tomato", &[("스미렉스", Some(0.0))]), []);
        assert_eq!(holds("cucumber", &[("스미렉스", None), ("sumilex", None)]), [(Harvest, None)]);
        assert_eq!(holds("tomato", &[("sumilex plus", None)]), [(Harvest, None), (Reentry, None)]);
    }

    #[test]
    fn a_feed_is_in_doubt_if_its_product_holds_another_crop() {
        let fed = |name| holds_after(Work::Feed, "cucumber", &[(name, None)]);
        assert_eq!((fed("sumilex"), fed("urea")), (vec![(HoldKind::Harvest, None)], vec![]));
    }
}
