//! The Prometheus metrics. Labels come from small fixed sets only.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use prometheus::{
    GaugeVec, HistogramVec, IntCounterVec, TextEncoder, exponential_buckets, register_gauge_vec,
    register_histogram_vec, register_int_counter_vec,
};
use smartfarm_schemas::StageName;
use smartfarm_schemas::api::{AskReply, Mode, Timings};

use crate::bus::Bus;

const REGISTERED_ONCE: &str = "each metric has its own name";
const NO_LABELS: &[&str] = &[];
/// A scrape must not hang on a cluster that has no leader.
const ASKING_TIMEOUT: Duration = Duration::from_secs(4);

macro_rules! metrics {
    ($($metric:ident: $kind:ident = $make:ident($name:literal, $labels:expr, $help:literal);)*) => {
        $(pub(crate) static $metric: LazyLock<$kind> =
            LazyLock::new(|| $make(concat!("smartfarm_", $name), $help, &$labels));)*
    };
}

metrics! {
    MESSAGES: IntCounterVec = counter("messages_total", ["stage", "outcome"],
        "Tries of messages, by how they ended: done, retried, outage or dead.");
    HANDLE_SECONDS: HistogramVec = histogram("handle_seconds", ["stage"], "Time to handle one batch.");
    IN_FLIGHT: GaugeVec = gauge("in_flight", ["stage"], "Messages that this process holds.");
    BACKLOG: GaugeVec = gauge("backlog", ["stage"],
        "Messages that wait for a stage or are being handled, over all processes.");
    OLDEST: GaugeVec = gauge("oldest_message_seconds", ["stage"], "The age of the oldest of them.");
    DEAD_LETTERS: GaugeVec = gauge("dead_letters", [], "Dead letters of all farms.");
    DISK_FREE: GaugeVec = gauge("disk_free_bytes", [], "Room left beside the data folder.");
    REPAIRED: IntCounterVec = counter("repaired_documents_total", [],
        "Documents that a store had lost, and that were written again from the log.");
    SEARCH_SECONDS: HistogramVec = histogram("search_seconds", ["step"], "Time in one step of a search.");
    FIRST_TEXT: HistogramVec = histogram("first_text_seconds", ["mode"],
        "From a question to its quoted answer, or to the LLM's first checked sentence.");
    ANSWER_SECONDS: HistogramVec = histogram("answer_seconds", [], "From a question to its final reply.");
    ANSWERS: IntCounterVec = counter("answers_total", ["outcome"], "Answers: quoted, llm or declined.");
    DEGRADED: IntCounterVec = counter("degraded_total", ["part"], "Answers that had to do without a part.");
}

fn counter(name: &str, help: &str, labels: &[&str]) -> IntCounterVec {
    register_int_counter_vec!(name, help, labels).expect(REGISTERED_ONCE)
}

fn gauge(name: &str, help: &str, labels: &[&str]) -> GaugeVec {
    register_gauge_vec!(name, help, labels).expect(REGISTERED_ONCE)
}

fn histogram(name: &str, help: &str, labels: &[&str]) -> HistogramVec {
    let buckets = exponential_buckets(0.001, 3.0, 12).expect("the buckets grow");
    register_histogram_vec!(name, help, labels, buckets).expect(REGISTERED_ONCE)
}

/// Prometheus sees no increase in a series that first appears at 1.
pub(crate) fn start_counting(stage: StageName) {
    for outcome in ["done", "retried", "outage", "dead"] {
        MESSAGES.with_label_values(&[stage.as_str(), outcome]);
    }
    IN_FLIGHT.with_label_values(&[stage.as_str()]);
    HANDLE_SECONDS.with_label_values(&[stage.as_str()]);
    if stage == StageName::Index {
        count_repairs(0);
    }
    if stage == StageName::Generate {
        for outcome in ["quoted", "llm", "declined"] {
            ANSWERS.with_label_values(&[outcome]);
        }
        for part in ["dense", "sparse", "graph", "rerank", "llm", "image"] {
            DEGRADED.with_label_values(&[part]);
        }
    }
}

pub fn count_repairs(documents: usize) {
    REPAIRED.with_label_values(NO_LABELS).inc_by(documents as u64);
}

pub fn time_search(timings_ms: &Timings) {
    for (step, took) in timings_ms {
        SEARCH_SECONDS.with_label_values(&[step]).observe(took / 1000.0);
    }
}

pub fn time_first_text(mode: Mode, asked_at: SystemTime) {
    FIRST_TEXT.with_label_values(&[mode_label(mode)]).observe(seconds_since(asked_at));
}

pub fn count_answer(reply: &AskReply, asked_at: SystemTime) {
    ANSWER_SECONDS.with_label_values(NO_LABELS).observe(seconds_since(asked_at));
    let outcome = if reply.answered { mode_label(reply.mode) } else { "declined" };
    ANSWERS.with_label_values(&[outcome]).inc();
    reply.degraded.iter().for_each(|part| DEGRADED.with_label_values(&[part]).inc());
}

fn mode_label(mode: Mode) -> &'static str {
    if mode == Mode::Llm { "llm" } else { "quoted" }
}

fn seconds_since(time: SystemTime) -> f64 {
    time.elapsed().unwrap_or_default().as_secs_f64()
}

/// Every metric of this process in Prometheus's text format.
pub async fn render(bus: &Bus) -> String {
    let of_stage = async |stage: StageName| {
        let labels = [stage.as_str()];
        let backlog = async { bus.backlog(stage).await.map(|count| count as f64).ok() };
        let oldest = async { bus.longest_wait(stage).await.map(|age| age.as_secs_f64()).ok() };
        tokio::join!(show(&BACKLOG, &labels, backlog), show(&OLDEST, &labels, oldest))
    };
    let dead = async { bus.dead.get_info().await.map(|info| info.state.messages as f64).ok() };
    tokio::join!(
        futures::future::join_all(StageName::ALL.map(of_stage)),
        show(&DEAD_LETTERS, NO_LABELS, dead),
        show(&DISK_FREE, NO_LABELS, async { bus.free_bytes().map(|bytes| bytes as f64) }),
    );
    TextEncoder::new().encode_to_string(&prometheus::gather()).unwrap_or_default()
}

async fn show(gauge: &GaugeVec, labels: &[&str], value: impl Future<Output = Option<f64>>) {
    match tokio::time::timeout(ASKING_TIMEOUT, value).await {
        Ok(Some(value)) => gauge.with_label_values(labels).set(value),
        // No figure is better than an old one.
        _ => drop(gauge.remove_label_values(labels)),
    }
}
