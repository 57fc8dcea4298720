//! The guards of frost, heat and probes.

mod needs_test_data {
    use std::collections::BTreeMap;

    use std::ops::Range;

    use smartfarm_schemas::advice::{Advisory, AdvisoryState};
    use smartfarm_schemas::time::{DAY, HOUR, MINUTE, Time};
    use smartfarm_schemas::zones::Zone;
    use smartfarm_sensors::readings::Track;
    use smartfarm_sensors::series::Sample;

    use crate::on_real_logs::{LOGS, STEP, read, span, within};

    const PLANTINGS: usize = 8;

    /// Every advisory of these guards that opens, with the key of its watch.
    fn replay(zone: &Zone, tracks: &[Track], range: Range<i64>) -> Vec<(String, Advisory)> {
        let mut all = crate::on_real_logs::replay(zone, tracks, range.step_by(STEP as usize));
        all.retain(|(key, one)| {
            one.state == AdvisoryState::Open
                && !key.starts_with("guard:")
                && !key.starts_with("ahead:")
        });
        all
    }

    /// Judged with hindsight, by what the log goes on to show: what passes by itself at once was no trouble.
    fn is_real(key: &str, alarm: &Advisory, tracks: &[Track]) -> bool {
        let after = |track: &'_ Track, length| {
            within(&track.samples, alarm.since.0..alarm.since.0 + length).to_vec()
        };
        match key.split(':').collect::<Vec<_>>()[..] {
            // A second reading bears the first out, to within a degree.
            ["rule", id] => {
                tracks.iter().filter(|track| track.probe.metric == alarm.metric).any(|track| {
                    let side = if id == "guard-heat" { 1.0 } else { -1.0 };
                    let own = after(track, DAY);
                    own.len() > 1
                        && own[..2]
                            .iter()
                            .all(|(_, value)| side * (value - alarm.limit.unwrap()) > -1.0)
                })
            }
            ["silence", device] => tracks
                .iter()
                .filter(|track| track.probe.device == device)
                .all(|track| after(track, 3 * HOUR).len() <= 1),
            // It does not come back by itself, or with a jump. One that creeps on was only steady.
            ["probe", device, column] => tracks.iter().any(|track| {
                let own = after(track, 30 * DAY);
                let change = own.iter().find(|(_, value)| *value != own[0].1);
                (track.probe.device.as_str(), track.probe.column.as_str()) == (device, column)
                    && change.is_none_or(|(time, value)| {
                        time - own[0].0 >= 3 * HOUR && (value - own[0].1).abs() > 2.0
                    })
            }),
            _ => false,
        }
    }

    #[test]
    #[ignore = "needs SMARTFARM_TEST_DATA"]
    fn there_is_at_most_one_false_alarm_for_a_zone_and_month() {
        let mut too_many = Vec::new();
        for (name, crop) in LOGS {
            let (zone, tracks) = read(name, crop);
            let (range, mut by_month) = (span(&tracks), BTreeMap::<i64, usize>::new());
            let alarms = replay(&zone, &tracks, range.clone());
            for (key, alarm) in &alarms {
                let is_real = is_real(key, alarm, &tracks);
                println!("  {is_real} {} {}", String::from(alarm.since), alarm.message);
                *by_month.entry((alarm.since.0 - range.start) / (30 * DAY)).or_default() +=
                    usize::from(!is_real);
            }
            let (days, wrong) = ((range.end - range.start) / DAY, by_month.values().sum::<usize>());
            println!("{name}: {days} days, {} alarms, {wrong} false", alarms.len());
            too_many.extend(by_month.values().any(|count| *count > 1).then_some(name));
        }
        assert_eq!(too_many, [""; 0]);
    }

    /// Changes a probe's value in the planted time, or drops it. It is given the first value of that time.
    type Fault = fn(f64) -> Option<f64>;

    #[test]
    #[ignore = "needs SMARTFARM_TEST_DATA"]
    fn every_planted_frost_overheating_and_dead_probe_is_caught() {
        let faults: [(&[&str], i64, Fault); 6] = [
            (&["rule:guard-frost"], 70 * MINUTE, |_| Some(-2.0)),
            (&["rule:guard-heat"], 70 * MINUTE, |_| Some(48.0)),
            (&["probe:"], 3 * HOUR, |_| Some(-127.0)),
            (&["probe:"], 3 * HOUR, |_| Some(85.0)),
            (&["probe:"], 27 * HOUR, Some),
            (&["probe:", "silence:"], 15 * HOUR, |_| None),
        ];
        let mut planted = 0;
        for (name, crop) in LOGS {
            let (zone, tracks) = read(name, crop);
            let at = tracks
                .iter()
                .position(|track| track.probe.metric == "air_temperature")
                .expect(name);
            let samples = &tracks[at].samples;
            // Only where the probe is sound and the zone in peace, so that the alarm is the fault's.
            let is_calm = |start: &i64| {
                let own = within(samples, start - 6 * HOUR..start + 28 * HOUR);
                own.len() > 20
                    && own.windows(2).all(|pair| pair[1].0 - pair[0].0 <= HOUR)
                    && own[own.len() - 1].0 - own[0].0 >= 32 * HOUR
                    && (12.0..33.0)
                        .contains(&within(samples, start - 6 * HOUR..*start).last().unwrap().1)
            };
            let calm =
                Vec::from_iter(samples.iter().step_by(7).map(|(time, _)| *time).filter(is_calm));
            for start in calm.iter().step_by(calm.len().div_ceil(PLANTINGS).max(1)) {
                for (keys, length, fault) in faults {
                    let (mut harmed, first) =
                        (tracks.clone(), within(samples, *start..start + 1)[0].1);
                    let harm =
                        |(time, value): &Sample| match (*start..start + length).contains(time) {
                            true => Some((*time, fault(first)?)),
                            false => Some((*time, *value)),
                        };
                    harmed[at].samples = samples.iter().filter_map(harm).collect();
                    let alarms = replay(&zone, &harmed, start - HOUR..start + length + STEP);
                    let is_caught = alarms.iter().any(|(key, alarm)| {
                        keys.iter().any(|own| key.starts_with(own))
                            && alarm.metric == "air_temperature"
                            && alarm.time.0 >= *start
                    });
                    assert!(
                        is_caught,
                        "{name}: {keys:?} {:?} at {}: {alarms:?}",
                        fault(first),
                        String::from(Time(*start))
                    );
                    planted += 1;
                }
            }
            println!("{name}: {planted} planted so far");
        }
        assert!(planted >= 200, "{planted}");
    }
}
