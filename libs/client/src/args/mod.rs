//! The flags of the commands that talk to a running system.

mod alarms;
mod library;
mod operations;
mod sensors;
mod work;

pub use alarms::*;
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use library::*;
pub use operations::*;
pub use sensors::*;
use serde::de::DeserializeOwned;
pub use work::*;

/// An empty value, as `NATS_URL=` in a service file leaves, counts as none.
pub fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().filter(|value| !value.is_empty())
}

/// One of the names that a wire type has in JSON.
pub fn wire_name<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}
