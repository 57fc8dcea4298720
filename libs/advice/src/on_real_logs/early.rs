//! How early a heater's failure is warned of, and how many messages an ordinary week brings.

mod needs_test_data {
    use std::collections::{BTreeMap, BTreeSet};

    use smartfarm_schemas::advice::{AdvisoryState, Cause, Severity};
    use smartfarm_schemas::time::{DAY, HOUR, MINUTE};
    use smartfarm_schemas::zones::{Zone, ZoneRecord};
    use smartfarm_sensors::readings::Track;
    use smartfarm_sensors::series::Sample;

    use crate::guards::FROST;
    use crate::guards_in_force;
    use crate::on_real_logs::{LOGS, read, replay, span, within};

    const NIGHTS: usize = 6;
    /// The temperature outside, and the time constant in minutes with which the house follows it.
    const FAILURES: [(f64, f64); 6] =
        [(-3.0, 45.0), (-3.0, 90.0), (-3.0, 180.0), (-8.0, 45.0), (-8.0, 90.0), (-8.0, 180.0)];
    /// They had no part in the design, and are only reported on.
    const OTHER_LOGS: [(&str, Option<&str>); 2] = [
        ("../check/sensors/cornell_strawberry_fahrenheit.csv", Some("strawberry")),
        ("../check/sensors/danish_research_greenhouse.csv", None),
    ];

    fn is_air(track: &Track) -> bool {
        track.probe.metric == "air_temperature" && track.doubt.is_none()
    }

    /// Starts at 22:00 or 02:00, after a day of readings and with no gap in the hours to come.
    fn nights(samples: &[Sample]) -> Vec<Sample> {
        let is_fit = |pair: &&[Sample]| {
            let (start, own) = (pair[1].0, within(samples, pair[1].0 - DAY..pair[1].0 + 10 * HOUR));
            [2, 22].contains(&(start % DAY / HOUR))
                && pair[0].0 / HOUR != start / HOUR
                && pair[1].1 > 12.0
                && own[own.len() - 1].0 - own[0].0 >= 32 * HOUR
                && own.windows(2).all(|pair| pair[1].0 - pair[0].0 <= HOUR + MINUTE)
        };
        let all = Vec::from_iter(samples.windows(2).filter(is_fit).map(|pair| pair[1]));
        all.iter().step_by(all.len().div_ceil(NIGHTS).max(1)).copied().collect()
    }

    /// For each planted failure, how many minutes before the house truly reached its limit the first warning came.
    fn leads(zone: &Zone, tracks: &[Track]) -> Vec<i64> {
        let record = ZoneRecord { zone: zone.clone(), ..Default::default() };
        let limit = guards_in_force(&record)[FROST].below.unwrap();
        let air = tracks.iter().find(|track| is_air(track)).unwrap();
        let mut leads = Vec::new();
        for (night, (time, warm)) in nights(&air.samples).into_iter().enumerate() {
            // A heater does not wait for a reading.
            let start = time + (7 + 11 * night as i64) % 60 * MINUTE;
            for (outside, lag) in FAILURES {
                let kept =
                    |time: i64| (-((time - start).max(0) as f64) / (lag * MINUTE as f64)).exp();
                let reached =
                    start + (((warm - outside) / (limit - outside)).ln() * lag) as i64 * MINUTE;
                // The log's own ups and downs stay, and fade with the heat.
                let cooled = |&(time, own): &Sample| {
                    (time, ((outside + (own - outside) * kept(time)) * 10.0).round() / 10.0)
                };
                let mut harmed = Vec::from_iter(
                    tracks.iter().filter(|own| own.probe.metric.starts_with("air_temp")).cloned(),
                );
                for track in harmed.iter_mut().filter(|track| is_air(track)) {
                    track.samples = within(&track.samples, start - 2 * DAY..reached + HOUR)
                        .iter()
                        .map(cooled)
                        .collect();
                }
                let own = &harmed.iter().find(|track| is_air(track)).unwrap().samples;
                let below = own.windows(2).find(|pair| pair[1].0 > start && pair[1].1 < limit);
                let reached = below.map_or(reached, |pair| reached.clamp(pair[0].0, pair[1].0));
                let looks = within(own, start..reached).iter().map(|(time, _)| *time);
                let told =
                    replay(&Zone { crop: zone.crop.clone(), ..Default::default() }, &harmed, looks);
                let warned = told.iter().find(|(_, one)| one.cause == Some(Cause::Cold));
                leads.push(warned.map_or(0, |(_, one)| (reached - one.time.0) / MINUTE));
            }
        }
        leads
    }

    fn in_time(logs: &[(&str, Option<&str>)]) -> (usize, usize) {
        let (mut early, mut planted) = (0, 0);
        for (name, crop) in logs {
            let (zone, tracks) = read(name, *crop);
            let mut leads = leads(&zone, &tracks);
            leads.sort_unstable();
            let own = leads.iter().filter(|lead| **lead >= 20).count();
            println!(
                "{name}: {own} of {} in time, median lead {:?} minutes",
                leads.len(),
                leads.get(leads.len() / 2)
            );
            (early, planted) = (early + own, planted + leads.len());
        }
        (early, planted)
    }

    #[test]
    #[ignore = "needs SMARTFARM_TEST_DATA"]
    fn nine_frosts_in_ten_are_warned_of_twenty_minutes_ahead() {
        let (early, planted) = in_time(&LOGS);
        println!("{early} of {planted}; in other logs {:?}", in_time(&OTHER_LOGS));
        assert!(planted >= 200 && early * 10 >= planted * 9, "{early} of {planted}");
    }

    /// Of each week of a log: how many messages a recipient with the usual wishes gets, and whether a limit was broken or a sensor failed.
    fn weeks(name: &str, crop: Option<&str>) -> Vec<(usize, bool)> {
        let (zone, tracks) = read(name, crop);
        let (range, mut weeks) = (span(&tracks), BTreeMap::<i64, (BTreeSet<_>, bool)>::new());
        weeks.extend(
            (0..=(range.end - range.start) / (7 * DAY)).map(|week| (week, Default::default())),
        );
        let air = &tracks.iter().find(|track| is_air(track)).unwrap().samples;
        let mut looks = Vec::from_iter(
            air.iter().map(|(time, _)| *time).chain(range.clone().step_by(HOUR as usize)),
        );
        looks.sort_unstable();
        looks.dedup_by(|later, own| {
            *later - *own < 5 * MINUTE && air.binary_search_by_key(own, |own| own.0).is_ok()
        });
        for (key, one) in replay(&zone, &tracks, looks.into_iter()) {
            if one.severity() >= Severity::Warning {
                let week = weeks.entry((one.time.0 - range.start) / (7 * DAY)).or_default();
                week.0.insert((one.time, one.cause(), one.state == AdvisoryState::Open));
                week.1 |= !key.starts_with("guard:") && !key.starts_with("ahead:");
            }
        }
        weeks.into_values().map(|(messages, has_trouble)| (messages.len(), has_trouble)).collect()
    }

    #[test]
    #[ignore = "needs SMARTFARM_TEST_DATA"]
    fn a_normal_week_brings_at_most_three_messages() {
        // The Korean farm is run as tomato too, which turns the guards against diseases on.
        let designed = [&LOGS[..], &[("korean_farm_cp949.csv", Some("tomato"))]].concat();
        for (name, crop) in designed.iter().chain(&OTHER_LOGS) {
            let all = weeks(name, *crop);
            let normal = Vec::from_iter(all.iter().filter(|week| !week.1).map(|week| week.0));
            println!("{name} ({crop:?}): {} weeks; in the normal ones {normal:?}", all.len());
            assert!(
                !designed.contains(&(name, *crop)) || normal.iter().all(|count| *count <= 3),
                "{name}"
            );
        }
    }
}
