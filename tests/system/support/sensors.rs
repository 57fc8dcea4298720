use reqwest::Method;
use serde_json::{Value, json};
use smartfarm_schemas::time::{MINUTE, Time};

use super::{System, until};

pub fn minutes_ago(minutes: i64) -> String {
    Time(Time::now().0 - minutes * MINUTE).into()
}

/// One row for each value, ten minutes apart, the last of them so many minutes ago.
pub fn rows(metric: &str, values: &[f64], last: i64) -> Value {
    let now = Time::now().0;
    (0..)
        .zip(values.iter().rev())
        .map(
            |(back, value)| json!({"time": Time(now - (last + 10 * back) * MINUTE), metric: value}),
        )
        .collect()
}

impl System {
    pub async fn set(&self, route: &str, body: Value) {
        let (status, reply) = self.call(Method::PUT, route, body.to_string()).await;
        assert_eq!(status, 200, "{reply}");
    }

    /// Returns the receipt, once the readings are measured and advised on.
    pub async fn send_readings(&self, route: &str, body: impl ToString) -> Value {
        let (status, receipt) =
            self.call(Method::POST, &format!("readings/{route}"), body.to_string()).await;
        assert_eq!(status, 202, "{receipt}");
        self.idle().await;
        receipt
    }

    pub async fn advisories(&self, wanted: impl Fn(&Vec<Value>) -> bool) -> Vec<Value> {
        until(
            async || self.get("advisories").await["advisories"].as_array().unwrap().clone(),
            wanted,
        )
        .await
    }
}
