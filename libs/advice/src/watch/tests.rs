use smartfarm_schemas::advice::Severity;
use smartfarm_schemas::forecast::{Expected, Failing, Forecast};
use smartfarm_schemas::rules::Rule;
use smartfarm_schemas::time::{DAY, HOUR, MINUTE};
use smartfarm_schemas::tongue::Tongue;
use smartfarm_schemas::zones::{Series, Zone};

use super::*;
use crate::guards::{FORECAST, id};

const NOW: i64 = 20_000 * DAY;

/// With a value every so many minutes, up to now.
fn probe(metric: &str, column: &str, minutes: i64, values: &[f64]) -> (Probe, Heard) {
    let probe =
        Probe { metric: metric.into(), unit: None, device: "a".into(), column: column.into() };
    let times = (0..values.len() as i64).rev().map(|back| NOW - back * minutes * MINUTE);
    let samples = times.zip(values.iter().copied()).collect();
    (probe, Heard { samples, patience: 3 * HOUR, ..Default::default() })
}

fn air(minutes: i64, values: &[f64]) -> (Probe, Heard) {
    probe("air_temperature", "air", minutes, values)
}

/// So that no probe counts as stuck.
fn about(value: f64, count: usize) -> Vec<f64> {
    (0..count).map(|at| value + [0.01, -0.01][at % 2]).collect()
}

fn growing(crop: &str) -> ZoneRecord {
    ZoneRecord {
        zone: Zone { crop: Some(crop.into()), ..Default::default() },
        ..Default::default()
    }
}

fn look(record: &mut ZoneRecord, probes: &[(Probe, Heard)], now: i64) -> Vec<Advisory> {
    let (zone, daylight) = ("house".parse().unwrap(), Daylight::of(&record.zone));
    let seen = record.clone();
    let look = Look {
        zone: &zone,
        record: &seen,
        probes,
        in_doubt: &[],
        season: Some(probes),
        daylight: &daylight,
        now: Time(now),
    };
    decide(record, &seen, &look.news());
    std::mem::take(&mut record.unsent)
}

fn messages(crop: &str, probes: &[(Probe, Heard)]) -> Vec<String> {
    look(&mut growing(crop), probes, NOW).into_iter().map(|one| one.message).collect()
}

#[test]
fn a_fall_toward_the_limit_is_an_emergency_in_both_languages_until_it_turns() {
    let mut record = growing("tomato");
    let [told] = &look(&mut record, &[air(10, &[16.0, 16.0, 14.0, 12.0, 10.0])], NOW)[..] else {
        panic!()
    };
    assert_eq!(
        told.message,
        "The temperature in house is 10 °C and falling by 12 °C an hour, and would reach 5 °C in about 25 minutes."
    );
    assert_eq!((told.severity(), told.since), (Severity::Emergency, Time(NOW - 30 * MINUTE)));
    assert!(told.in_tongue(Tongue::Ko).action.unwrap().contains("난방기"));
    assert_eq!(look(&mut record, &[air(10, &[8.0, 7.0, 6.0])], NOW + HOUR), []);
    let over = look(&mut record, &[air(10, &[8.0, 10.0, 12.0])], NOW + HOUR);
    assert_eq!(over[0].message, "The temperature in house is no longer heading for 5 °C.");
    assert!(over[0].in_tongue(Tongue::Ko).opened_as.unwrap().contains("25분"));
}

#[test]
fn a_frost_after_a_long_silence_is_raised_anew() {
    let (mut record, (probe, mut heard)) = (growing("tomato"), air(10, &[-1.0]));
    let mut frosts = |heard: &Heard, now| {
        let all = look(&mut record, &[(probe.clone(), heard.clone())], now);
        Vec::from_iter(all.into_iter().filter(|own| own.limit.is_some()))
    };
    let first = frosts(&heard, NOW).remove(0);
    assert_eq!(frosts(&heard, NOW + 20 * HOUR), [], "silence alone ends nothing");
    heard.samples.push((NOW + DAY, -2.0));
    let [old, new] = &frosts(&heard, NOW + DAY)[..] else { panic!() };
    assert!(old.id == first.id && old.message.starts_with("No longer watched"), "{old:?}");
    assert!(new.id != first.id && new.message.contains("-2 °C"), "{new:?}");
    assert_eq!(frosts(&heard, NOW + DAY + MINUTE), []);
}

#[test]
fn the_usual_evening_fall_and_a_slow_one_are_no_news() {
    let evening = [about(14.0, 60), about(26.0, 60), vec![23.0, 20.0, 17.0]].concat();
    assert_eq!(messages("tomato", &[air(10, &evening)]), [""; 0]);
    assert_eq!(messages("tomato", &[air(10, &[10.4, 10.2, 10.0])]), [""; 0]);
    assert_eq!(messages("tomato", &[air(10, &[30.0, 31.5, 33.0])]).len(), 1);
}

#[test]
fn a_house_is_held_against_its_heating_setpoint_and_not_its_vents() {
    let setpoint = |column, value| probe("air_temperature_setpoint", column, 60, &[value; 3]);
    let with = |setpoint| messages("tomato", &[air(10, &about(13.0, 7)), setpoint]);
    assert_eq!(
        with(setpoint("난방온도", 17.5)),
        [
            "The temperature in house is 13 °C, and has been well below its heating setpoint of 17.5 °C for 1 hour."
        ]
    );
    assert_eq!(with(setpoint("환기온도", 25.0)), [""; 0]);
    assert_eq!(with(setpoint("heating", 15.0)), [""; 0]);
}

#[test]
fn dew_forms_on_cold_leaves_and_on_fruit_that_lags_behind_the_morning() {
    let damp = probe("relative_humidity", "rh", 10, &about(88.0, 7));
    let severities = |probes: &[_]| {
        Vec::from_iter(look(&mut growing("basil"), probes, NOW).iter().map(Advisory::severity))
    };
    let (steady, leaf) =
        (air(10, &about(18.0, 7)), probe("leaf_temperature", "leaf", 10, &[16.0; 7]));
    assert_eq!(severities(&[steady.clone(), damp.clone()]), []);
    assert_eq!(severities(&[steady, damp.clone(), leaf]), [Severity::Warning]);
    assert_eq!(
        severities(&[air(10, &[14.0, 15.5, 17.0, 18.5, 20.0, 21.5, 23.0]), damp]),
        [Severity::Notice]
    );
}

#[test]
fn a_forecast_counts_only_once_it_is_turned_on_and_is_missed_when_it_fails() {
    let mut record = growing("tomato");
    let points = vec![Expected { time: Time(NOW + 14 * HOUR), air_temperature: -2.0 }];
    let failure = Some(Failing::after(None, Time(NOW), "it does not answer".into()));
    record.forecast = Some(Forecast { points, failure, ..Default::default() });
    assert_eq!(look(&mut record, &[], NOW), []);
    record.rules.insert(id(FORECAST), Rule::default());
    assert_eq!(
        look(&mut record, &[], NOW)[0].message,
        "Frost is forecast at house: -2 °C outside on 4 Oct 14:00."
    );
    assert!(look(&mut record, &[], NOW + 4 * HOUR)[0].message.starts_with("There is no forecast"));
}

#[test]
fn a_long_damp_night_is_a_risk_for_the_crops_that_take_the_disease() {
    let night = [
        air(60, &about(20.0, 31)),
        probe("relative_humidity", "rh", 60, &[about(95.0, 18), about(70.0, 13)].concat()),
    ];
    assert_eq!(
        messages("strawberry", &night),
        [
            "The risk of grey mould in house is high. The humidity was 90% or more for 18 hours in the last week (of 30 hours with readings). \
          The worst spell of the last four days, 18 hours at 20 °C, gives an infection index of 0.79, where 0.70 is high \
          (Bulger, Ellis and Madden 1987, for strawberry)."
        ]
    );
    assert_eq!(messages("basil", &night), [""; 0]);
}

#[test]
fn a_guard_that_an_earlier_release_stored_is_still_an_emergency() {
    let mut record = growing("tomato");
    let edited = Rule {
        metric: "air_temperature".into(),
        below: Some(7.0),
        duration_minutes: 0,
        ..Default::default()
    };
    record.rules.insert(id("guard-frost"), edited);
    assert_eq!(look(&mut record, &[air(10, &[6.0])], NOW)[0].severity(), Severity::Emergency);
}

#[test]
fn a_device_that_has_just_sent_an_old_time_is_not_silent() {
    let silences = |is_catching_up| {
        let (probe, heard) = air(10, &[20.0]);
        let series = Series {
            probe: probe.clone(),
            epoch: 0,
            first_day: 0,
            last_day: 0,
            is_live: true,
            doubt: None,
        };
        let mut record = ZoneRecord { series: vec![series], ..growing("tomato") };
        look(&mut record, &[(probe, Heard { is_catching_up, ..heard })], NOW + 9 * HOUR).len()
    };
    assert_eq!([false, true].map(silences), [1, 0]);
}
