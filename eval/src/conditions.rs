//! Holds the conditions that were extracted from the manuals against model-labelled ones.

use serde::Deserialize;
use serde_json::json;
use smartfarm_schemas::log::{Meaning, Metric, Period};

use crate::greenhouse::Guide;
use crate::{Split, Table};

/// Degrees Fahrenheit are rounded on their way to Celsius.
const TOLERANCE: f64 = 0.6;

#[derive(Deserialize)]
pub struct FoundCondition {
    pub document: String,
    pub page: Option<u32>,
    pub metric: Metric,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub crop: Option<String>,
    pub period: Option<Period>,
    pub meaning: Meaning,
}

impl FoundCondition {
    fn is(&self, label: &Self) -> bool {
        let is_near = |own: Option<f64>, other: Option<f64>| {
            own.zip(other).map_or(own == other, |(own, other)| (own - other).abs() <= TOLERANCE)
        };
        let is_same_crop = self
            .crop
            .as_ref()
            .zip(label.crop.as_ref())
            .is_some_and(|(own, other)| own.ends_with(other));
        (&self.document, self.metric, self.period, self.meaning) == (&label.document, label.metric, label.period, label.meaning)
            // A sentence may run over the end of a page.
            && self.page.zip(label.page).is_none_or(|(own, other)| own.abs_diff(other) <= 1)
            && is_near(self.min, label.min)
            && is_near(self.max, label.max)
            && is_same_crop
    }
}

/// Of the tuning guides, only some farms' are labelled.
pub fn labelled_guides(split: Split) -> Vec<Guide> {
    let is_labelled =
        |guide: &Guide| ["tomato", "potato", "field", "glass"].contains(&guide.farm.as_str());
    split.guides().into_iter().filter(|guide| split != Split::Tune || is_labelled(guide)).collect()
}

pub fn score_conditions(split: Split, found: &[FoundCondition]) -> anyhow::Result<Table> {
    let labels: Vec<FoundCondition> =
        split.conditions().lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let recalled =
        labels.iter().filter(|label| found.iter().any(|condition| condition.is(label))).count();
    let right =
        found.iter().filter(|condition| labels.iter().any(|label| condition.is(label))).count();
    let mut table = Table::new(&["labelled", "found", "extracted", "right"]);
    table.push(json!([labels.len(), recalled, found.len(), right]));
    Ok(table)
}
