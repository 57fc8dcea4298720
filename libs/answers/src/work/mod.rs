//! What is asked or told of the farm's own work.

mod details;
mod holds;
mod recall;
mod statement;
#[cfg(test)]
mod tests;

use smartfarm_journal::{Book, told_entry};
use smartfarm_language::{Glossary, Language, say};
use smartfarm_schemas::advice::Report;
use smartfarm_schemas::api::AskRequest;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::journal::{Entry, Work, product_key};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::zones::Zone;
use smartfarm_sensors::Words;
pub use statement::{Confirmation, confirmation};

use crate::sensors::{Window, as_typed, blank, looks_beyond_here, take_zones};

pub struct Diary<'a> {
    pub book: &'a Book,
    pub zones: &'a [(&'a ZoneId, &'a Zone)],
    pub glossary: &'a Glossary,
    pub now: Time,
}

/// A sentence without its zones, times and product.
struct Said {
    words: Words,
    rest: String,
    /// Those that it names.
    zones: Vec<ZoneId>,
    strange_zone: Option<String>,
    /// Those that it means if it names none.
    implied: Vec<ZoneId>,
    windows: Vec<Window>,
    /// One that the list or the journal has, by its name there.
    product: Option<String>,
}

impl Diary<'_> {
    /// None if it is about something else.
    pub fn answer(&self, request: &AskRequest) -> Option<Report> {
        let said = self.read(&request.question, request.zone.as_ref());
        self.read_back(&said, &request.question)
            .or_else(|| self.recall(&said))
            .or_else(|| self.holds(&said, &request.question))
    }

    fn read(&self, sentence: &str, askers_zone: Option<&ZoneId>) -> Said {
        let mut rest = as_typed(sentence);
        let listed = self
            .book
            .products
            .iter()
            .flat_map(|own| own.names().map(move |name| (name, &own.name)));
        let used = self
            .book
            .entries
            .iter()
            .filter_map(|own| Some((own.entry.kind, own.entry.product.as_ref()?)))
            // A planting's product may be its crop.
            .filter(|(kind, name)| {
                *kind != Work::Planting || self.glossary.known_crop(name).is_none()
            })
            .map(|(_, name)| (name, name));
        let named = listed
            .chain(used)
            .filter(|(name, _)| product_key(name).chars().count() > 1)
            .filter_map(|(name, own)| {
                let name = as_typed(name);
                let is_whole = |at: &usize| {
                    !rest[..*at].ends_with(|c: char| {
                        c.is_ascii_alphanumeric() || (c.is_alphabetic() && name.chars().count() < 3)
                    }) && !rest[at + name.len()..].starts_with(|c: char| c.is_ascii_alphanumeric())
                };
                Some((
                    rest.match_indices(&name)
                        .map(|(at, _)| at)
                        .find(is_whole)
                        .map(|at| at..at + name.len())?,
                    own,
                ))
            });
        // Of two as long, the list's comes first.
        let product = named
            .min_by_key(|(span, _)| std::cmp::Reverse(span.len()))
            .map(|(span, own)| (span, own.clone()));
        product.iter().for_each(|(span, _)| blank(&mut rest, span.clone()));
        let product = product.map(|(_, own)| own);
        let ((zones, strange_zone), windows) =
            (take_zones(&mut rest, self.zones), Window::take_all(&mut rest));
        let implied = askers_zone.map(|id| self.implied(id, &rest)).unwrap_or_default();
        Said {
            words: Words(Language::of_asker(sentence)),
            rest,
            zones,
            strange_zone,
            implied,
            windows,
            product,
        }
    }

    /// The asker's zone, and the others if it speaks of them or of a crop that grows only there.
    fn implied(&self, askers: &ZoneId, text: &str) -> Vec<ZoneId> {
        if looks_beyond_here(text) {
            return self.zones.iter().map(|(id, _)| (*id).clone()).collect();
        }
        let is_here = text.contains("여기")
            || text.split(|c: char| !c.is_alphabetic()).any(|own| own == "here");
        let named = if is_here { vec![] } else { self.glossary.find_entities(text) };
        let grows_it = |zone: &Zone| {
            let grown = zone.crop.as_deref().and_then(|own| self.glossary.crop_id(own));
            named.iter().any(|own| Some(&own.entity.id) == grown.as_ref())
        };
        let growers =
            self.zones.iter().filter(|(_, zone)| grows_it(zone)).map(|(id, _)| (*id).clone());
        let growers = Vec::from_iter(growers);
        let others = if growers.contains(askers) { vec![] } else { growers };
        [others, vec![askers.clone()]].concat()
    }

    /// Those that it names, or else those that it implies, or else all.
    fn meant(&self, said: &Said) -> Vec<(&ZoneId, &Zone)> {
        let own = |wanted: &[ZoneId]| {
            Vec::from_iter(self.zones.iter().copied().filter(|(id, _)| wanted.contains(id)))
        };
        let found = [own(&said.zones), own(&said.implied)].into_iter().find(|own| !own.is_empty());
        found.filter(|_| said.strange_zone.is_none()).unwrap_or_else(|| self.zones.to_vec())
    }

    fn which_zone(&self, words: Words) -> String {
        let names = Vec::from_iter(self.zones.iter().map(|(id, zone)| words.zone(id, zone)));
        say!(words, "which-zone", zones = names.join(", "))
    }

    pub fn told(&self, words: Words, entry: &Entry) -> String {
        let zone = self
            .zones
            .iter()
            .find(|(id, _)| **id == entry.zone)
            .map(|(_, own)| (*own).clone())
            .unwrap_or_default();
        told_entry(words, &words.zone(&entry.zone, &zone), entry, &zone.time_zone())
    }
}
