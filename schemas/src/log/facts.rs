//! What the graph is made of. Every fact anchors to a section and to offsets in its text.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Event, is_default};

/// What rules find in one batch of sections.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Facts {
    pub mentions: Vec<Mention>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub relations: Vec<Relation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Mention {
    pub entity: Entity,
    pub section: u32,
    /// UTF-8 offsets into the section's text, or null where the title or a heading names the entity.
    pub span: Option<Range<usize>>,
    pub confidence: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Entity {
    /// The normalised name. One thing has one id in both languages.
    pub id: String,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: EntityKind,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum EntityKind {
    Crop,
    Disease,
    Pest,
    Environment,
    Nutrient,
    Stage,
    Practice,
    Category,
    Concept,
    /// A creature that eats pests.
    NaturalEnemy,
}

/// What an entity is to a passage.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Role {
    #[default]
    Mentions,
    LinksTo,
    TaggedWith,
    /// The entity is the note itself, under its name or an alias.
    KnownAs,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Relation {
    pub subject: Entity,
    pub predicate: Predicate,
    pub object: Entity,
    /// Of a cause that is harmless in itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<Level>,
    pub section: u32,
    /// The words that state it.
    pub span: Range<usize>,
    pub confidence: f32,
}

/// How much of a thing it takes to cause a trouble: too little calcium causes tipburn.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    TooLittle,
    TooMuch,
}

impl Level {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::TooLittle => "too little",
            Self::TooMuch => "too much",
        }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Predicate {
    Causes,
    TreatedBy,
    Requires,
    SusceptibleTo,
    Affects,
    AppliedTo,
    PartOf,
}

impl Predicate {
    pub const ALL: [Self; 7] = [
        Self::Causes,
        Self::TreatedBy,
        Self::Requires,
        Self::SusceptibleTo,
        Self::Affects,
        Self::AppliedTo,
        Self::PartOf,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Causes => "CAUSES",
            Self::TreatedBy => "TREATED_BY",
            Self::Requires => "REQUIRES",
            Self::SusceptibleTo => "SUSCEPTIBLE_TO",
            Self::Affects => "AFFECTS",
            Self::AppliedTo => "APPLIED_TO",
            Self::PartOf => "PART_OF",
        }
    }
}

/// The values of a metric for which something holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Condition {
    pub metric: Metric,
    /// In the metric's unit. Null where the range is open.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// An entity's id, as are the next two.
    pub crop: Option<String>,
    pub stage: Option<String>,
    /// The disease or pest that is favoured.
    pub trouble: Option<String>,
    pub period: Option<Period>,
    pub meaning: Meaning,
    pub section: u32,
    /// The sentence or row that states it.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    AirTemperature,
    SoilTemperature,
    RelativeHumidity,
    Co2,
    Ec,
    Ph,
    Vpd,
    Illuminance,
}

impl Metric {
    pub const ALL: [Self; 8] = [
        Self::AirTemperature,
        Self::RelativeHumidity,
        Self::SoilTemperature,
        Self::Co2,
        Self::Ec,
        Self::Ph,
        Self::Vpd,
        Self::Illuminance,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::AirTemperature => "air_temperature",
            Self::SoilTemperature => "soil_temperature",
            Self::RelativeHumidity => "relative_humidity",
            Self::Co2 => "co2",
            Self::Ec => "ec",
            Self::Ph => "ph",
            Self::Vpd => "vpd",
            Self::Illuminance => "illuminance",
        }
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::AirTemperature | Self::SoilTemperature => "°C",
            Self::RelativeHumidity => "%",
            Self::Co2 => "ppm",
            Self::Ec => "dS/m",
            Self::Ph => "pH",
            Self::Vpd => "kPa",
            Self::Illuminance => "lx",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Period {
    Day,
    Night,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    Optimal,
    Harmful,
    FavoursDisease,
}

/// What an LLM found in one section. Its place on the log is that section's ordinal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Findings {
    /// The batch that holds the section.
    pub batch: u32,
    pub model: String,
    pub relations: Vec<Relation>,
}

impl Event for Facts {
    const NAME: &'static str = "facts";
}

impl Event for Findings {
    const NAME: &'static str = "findings";
}
