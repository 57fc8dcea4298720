//! Finds the graph's facts in a batch of sections, with no model to fetch.

mod causes;
mod classifier;
mod conditions;
#[cfg(test)]
mod examples;
mod measures;
mod notes;
mod relations;
mod setting;
#[cfg(test)]
mod tests;

use setting::Setting;
use smartfarm_language::Glossary;
use smartfarm_schemas::log::{Facts, Mention, Passages, Role};

/// Raise this with any change that finds other facts in some text, and stored documents are read again.
pub const RULES_VERSION: u32 = 6;

pub fn facts(passages: &Passages, glossary: &Glossary) -> Facts {
    let mut facts = Facts::default();
    for section in &passages.sections {
        let setting = Setting::of(passages.title.as_deref(), section, glossary);
        let mention = |entity, span, confidence| Mention {
            entity,
            section: section.ordinal,
            span,
            confidence,
            role: Role::Mentions,
        };
        facts.mentions.extend(
            setting
                .subjects
                .iter()
                .map(|(entity, confidence)| mention(entity.clone(), None, *confidence)),
        );
        facts.mentions.extend(setting.found.iter().map(|found| {
            mention(found.entity.clone(), Some(found.span.clone()), found.confidence)
        }));
        facts.mentions.extend(notes::mentions(passages, section, glossary));
        facts.relations.extend(relations::find(&setting));
        facts.relations.extend(causes::find(&setting));
        facts.conditions.extend(conditions::find(&setting));
    }
    facts
}
