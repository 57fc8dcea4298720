use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

/// Is shown as Markdown, and as a list of objects in JSON.
pub struct Table {
    columns: Vec<&'static str>,
    rows: Vec<Vec<Value>>,
}

impl Table {
    pub fn new(columns: &[&'static str]) -> Self {
        Self { columns: columns.to_vec(), rows: vec![] }
    }

    /// `row` is a JSON list.
    pub fn push(&mut self, row: Value) {
        self.rows.push(row.as_array().cloned().unwrap_or_default());
    }

    pub fn append(&mut self, more: Self) {
        self.rows.extend(more.rows);
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "| {} |\n|{}", self.columns.join(" | "), "---|".repeat(self.columns.len()))?;
        let cell = |value: &Value| match value {
            Value::Number(number) if number.is_f64() => {
                format!("{:.3}", number.as_f64().unwrap_or_default())
            }
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        self.rows.iter().try_for_each(|row| {
            write!(f, "\n| {} |", row.iter().map(cell).collect::<Vec<_>>().join(" | "))
        })
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = |row: &Vec<Value>| {
            self.columns
                .iter()
                .map(|name| name.to_string())
                .zip(row.iter().cloned())
                .collect::<Map<_, _>>()
        };
        serializer.collect_seq(self.rows.iter().map(object))
    }
}
