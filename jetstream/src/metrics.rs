//! The Prometheus metrics that every stage shares. Labels come from small fixed sets only.

use std::sync::LazyLock;

use prometheus::{
    HistogramVec, IntCounterVec, IntGaugeVec, TextEncoder, exponential_buckets,
    register_histogram_vec, register_int_counter_vec, register_int_gauge_vec,
};
use smartfarm_schemas::StageName;

use crate::bus::Bus;

const REGISTERED_ONCE: &str = "each metric has its own name";

pub(crate) static MESSAGES: LazyLock<IntCounterVec> = LazyLock::new(|| {
    let help = "Tries of messages, by how they ended: done, retried, outage or dead.";
    register_int_counter_vec!("smartfarm_messages_total", help, &["stage", "outcome"])
        .expect(REGISTERED_ONCE)
});

pub(crate) static HANDLE_SECONDS: LazyLock<HistogramVec> = LazyLock::new(|| {
    let buckets = exponential_buckets(0.001, 3.0, 12).expect("the buckets grow");
    register_histogram_vec!(
        "smartfarm_handle_seconds",
        "Time to handle one batch.",
        &["stage"],
        buckets
    )
    .expect(REGISTERED_ONCE)
});

pub(crate) static IN_FLIGHT: LazyLock<IntGaugeVec> = LazyLock::new(|| {
    register_int_gauge_vec!("smartfarm_in_flight", "Messages that this process holds.", &["stage"])
        .expect(REGISTERED_ONCE)
});

static BACKLOG: LazyLock<IntGaugeVec> = LazyLock::new(|| {
    let help = "Messages that wait for a stage or are being handled, over all processes.";
    register_int_gauge_vec!("smartfarm_backlog", help, &["stage"]).expect(REGISTERED_ONCE)
});

/// Every metric of this process in Prometheus's text format.
pub async fn render(bus: &Bus) -> String {
    for stage in StageName::ALL {
        let backlog = async {
            bus.require_connection()?;
            bus.backlog(stage).await
        };
        match backlog.await {
            Ok(backlog) => BACKLOG.with_label_values(&[stage.as_str()]).set(backlog as i64),
            // No figure is better than an old one.
            Err(_) => drop(BACKLOG.remove_label_values(&[stage.as_str()])),
        }
    }
    TextEncoder::new().encode_to_string(&prometheus::gather()).unwrap_or_default()
}
