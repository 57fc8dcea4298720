//! Which crop a name means. How a name ends says nothing: a sweet potato is no potato.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use smartfarm_schemas::log::EntityKind;

use crate::keywords::entity_term;
use crate::words::words;
use crate::{Glossary, Term, is_hangul};

/// Each with the crop of which it is a variety.
const VARIETIES: [(&str, &str); 2] = [("cherry tomato", "tomato"), ("beefsteak tomato", "tomato")];
/// Each with its members.
const GROUPS: [(&str, &str); 8] = [
    ("solanaceae", "tomato,pepper,sweet pepper,eggplant,potato,tobacco"),
    ("cucurbit", "cucumber,watermelon,melon,oriental melon,pumpkin,zucchini,bitter gourd"),
    (
        "brassica",
        "cabbage,chinese cabbage,broccoli,cauliflower,kale,pak choi,radish,turnip,kohlrabi",
    ),
    ("legume", "soybean,bean,pea,peanut,adzuki bean,mung bean"),
    (
        "fruit vegetable",
        "tomato,pepper,sweet pepper,eggplant,cucumber,watermelon,melon,oriental melon,pumpkin,zucchini,strawberry",
    ),
    (
        "leafy vegetable",
        "lettuce,spinach,kale,pak choi,perilla,chard,arugula,crown daisy,chicory,chinese cabbage",
    ),
    ("root vegetable", "radish,carrot,beet,turnip"),
    ("herb", "basil,parsley,coriander,mint"),
];

/// Whether what is written about `written` holds for `grown`. Both are ids.
pub fn is_same_crop(grown: &str, written: &str) -> bool {
    grown == written || VARIETIES.contains(&(grown, written))
}

/// Whether one is the other, a variety of it, or a member of it.
pub fn are_related_crops(a: &str, b: &str) -> bool {
    let is_within = |grown: &str, written: &str| {
        let members = GROUPS.iter().filter(|(group, _)| *group == written);
        let mut wider = members.flat_map(|(_, members)| members.split(',')).chain([written]);
        wider.any(|crop| is_same_crop(grown, crop))
    };
    is_within(a, b) || is_within(b, a)
}

impl Glossary {
    /// The ids of the crops that a text with these keywords names.
    pub fn crops_among(keywords: &BTreeMap<Term, f32>) -> Vec<&'static str> {
        static CROPS: LazyLock<HashMap<Term, &str>> = LazyLock::new(|| {
            let all = Glossary::built_in().entities().filter(|own| own.kind == EntityKind::Crop);
            all.map(|crop| (entity_term(crop), crop.id.as_str())).collect()
        });
        keywords.keys().filter_map(|term| CROPS.get(term).copied()).collect()
    }

    /// The crop that a zone's setting names in full. A cultivar may stand beside it, as in "tomato
    /// (Dafnis)" or "설향 딸기".
    pub fn known_crop(&self, name: &str) -> Option<&str> {
        let name = name.replace('_', " ");
        let parts = name.split(['(', ')', ',', '/', ':', '"', '\'', '‘', '’']);
        let korean_words = name.split(' ').filter(|word| word.contains(is_hangul));
        let mut named = [name.as_str()].into_iter().chain(parts).chain(korean_words);
        named.find_map(|name| {
            let entity = self.lookup(&words(name))?;
            (entity.kind == EntityKind::Crop).then_some(entity.id.as_str())
        })
    }

    /// One that the glossary does not know is a crop of its own.
    pub fn crop_id(&self, name: &str) -> Option<String> {
        let known = self.known_crop(name).map(str::to_owned);
        known.or_else(|| Some(self.entity_named(&name.replace('_', " "))?.id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crop_is_not_the_one_that_its_name_ends_with() {
        for (name, written, holds) in [
            ("sweet potato", "potato", false),
            ("watermelon", "melon", false),
            ("winter melon", "melon", false),
            ("참외", "melon", false),
            ("돼지감자", "potato", false),
            ("양배추", "chinese cabbage", false),
            ("pineapple", "apple", false),
            ("방울토마토", "tomato", true),
            ("Tomatoes (Dafnis)", "tomato", true),
            ("설향 딸기", "strawberry", true),
            ("sweet_pepper", "sweet pepper", true),
        ] {
            let grown = Glossary::built_in().crop_id(name).unwrap();
            assert_eq!(is_same_crop(&grown, written), holds, "{name} as {grown}");
        }
    }

    #[test]
    fn the_tables_hold_ids_of_the_glossary() {
        let groups = GROUPS.iter().flat_map(|(group, members)| members.split(',').chain([*group]));
        for id in groups.chain(VARIETIES.iter().map(|(variety, _)| *variety)) {
            assert_eq!(Glossary::built_in().known_crop(id), Some(id));
        }
    }
}
