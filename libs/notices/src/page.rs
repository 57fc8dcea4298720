//! The weekly report as one web page that needs no other file, so that it can be mailed and printed.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use smartfarm_language::say;
use smartfarm_schemas::brief::{MetricWeek, Spread, WeeklyReport, ZoneWeek};
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::log::Metric;
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_sensors::Words;

use crate::sources::place_of;

const WIDTH: f64 = 380.0;
const HEIGHT: f64 = 150.0;
/// Room for the labels of the two axes.
const LEFT: f64 = 62.0;
const BOTTOM: f64 = 20.0;

pub fn report_page(farm: &FarmId, report: &WeeklyReport) -> String {
    let (brief, words) = (&report.brief, Words::from(report.brief.language));
    let title = format!("{}: {farm}", say!(words, "title-report"));
    let page = html! {
        (DOCTYPE)
        html lang=(format!("{:?}", brief.language).to_lowercase()) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("../report.css"))) }
            }
            body { main {
                h1 { (title) }
                p.aside { (report.period) }
                h2 { (say!(words, "report-matters")) }
                @for line in brief.text.lines() { p { (line) } }
                @for (at, source) in brief.sources.iter().enumerate() {
                    p.aside { "[" (at + 1) "] " (place_of(words, source)) }
                }
                @for metric in Metric::ALL { (section(words, report, metric.as_str())) }
                p.aside { (say!(words, "report-chart")) }
                h2 { (say!(words, "report-advisories")) }
                table {
                    (heads([say!(words, "report-zone"), say!(words, "report-this-week"), say!(words, "report-week-before")]))
                    @for zone in &report.zones {
                        tr { th scope="row" { (zone.name) } @for count in zone.advisories { td { (count) } } }
                    }
                }
                h2 { (say!(words, "report-all")) }
                ul.aside { @for finding in &brief.findings { li { (finding.text) } } }
            } }
        }
    };
    page.into_string()
}

fn heads(names: impl IntoIterator<Item = String>) -> Markup {
    html! { tr { @for name in names { th scope="col" { (name) } } } }
}

/// One metric in every zone. The charts share their scale, so that houses can be compared by eye.
fn section(words: Words, report: &WeeklyReport, metric: &str) -> Markup {
    let measured = |zone| Some((zone, ZoneWeek::of(zone, metric)?));
    let zones = Vec::from_iter(report.zones.iter().filter_map(measured));
    let days = || zones.iter().flat_map(|(_, week)| &week.days).map(|day| day.spread);
    let (low, high) =
        days().fold((f64::MAX, f64::MIN), |(low, high), day| (low.min(day.min), high.max(day.max)));
    let step = 10f64.powf((high - low).max(0.1).log10().floor());
    let (low, high) = ((low / step).floor() * step, (high / step).ceil() * step);
    let cell = |value: Option<f64>| value.map_or("–".to_owned(), |own| words.value(metric, own));
    let names = [
        say!(words, "report-zone"),
        say!(words, "report-lowest"),
        say!(words, "report-mean"),
        say!(words, "report-highest"),
        say!(words, "report-mean-before"),
        say!(words, "report-change"),
    ];
    let name = words.metric(metric);
    let (initial, rest) = name.split_at(name.ceil_char_boundary(1));
    html! {
        @if !zones.is_empty() {
            h2 { @if name == "pH" { (name) } @else { (initial.to_uppercase()) (rest) } }
            table {
                (heads(names))
                @for (zone, MetricWeek { this_week: now, week_before: before, .. }) in &zones {
                    @let change = now.zip(*before).map(|(now, before)| words.rounded(metric, now.mean) - words.rounded(metric, before.mean));
                    tr {
                        th scope="row" { (zone.name) }
                        @for value in [now.map(|own| own.min), now.map(|own| own.mean), now.map(|own| own.max), before.map(|own| own.mean)] {
                            td { (cell(value)) }
                        }
                        td { @if change > Some(0.0) { "+" } (cell(change)) }
                    }
                }
            }
            @for (zone, week) in zones.iter().filter(|(_, week)| !week.days.is_empty()) {
                figure { figcaption { (zone.name) } (chart(words, week, (low, high), report.brief.to)) }
            }
        }
    }
}

fn chart(words: Words, week: &MetricWeek, (low, high): (f64, f64), now: Time) -> Markup {
    let y = |value: f64| {
        (8.0 + (HEIGHT - BOTTOM - 16.0) * (high - value) / (high - low).max(1e-6)).round()
    };
    let days_back = |start: Time| (now.0 - start.0) / DAY;
    let x = |start: Time| (WIDTH - (days_back(start) as f64 + 0.7) * (WIDTH - LEFT) / 14.4).round();
    html! {
        svg viewBox=(format!("0 0 {WIDTH} {HEIGHT}")) role="img" aria-label=(say!(words, "report-chart")) {
            @for value in [low, (low + high) / 2.0, high] {
                line x1=(LEFT) x2=(WIDTH) y1=(y(value)) y2=(y(value)) stroke="#dde3df" {}
                text x=(LEFT - 4.0) y=(y(value) + 4.0) text-anchor="end" { (words.value(&week.metric, value)) }
            }
            @for day in &week.days {
                @let (Spread { min, mean, max }, at) = (day.spread, x(day.start));
                @let colour = if days_back(day.start) < 7 { "#4c9a6a" } else { "#b4bcb7" };
                line x1=(at) x2=(at) y1=(y(max)) y2=(y(min)) stroke=(colour) stroke-width="9" stroke-linecap="round" {}
                circle cx=(at) cy=(y(mean)) r="2.5" fill="#1c2420" {}
                @if days_back(day.start) % 2 == 0 {
                    text x=(at) y=(HEIGHT - 3.0) text-anchor="middle" { (day.date.get(5..).unwrap_or_default()) }
                }
            }
        }
    }
}
