//! Logs as stations, services and spreadsheets export them.

use super::*;
use crate::readings::log_among;

const INSIDE: &str = "air_temperature 19.5 23 6";
const OUTSIDE: &str = "outside_air_temperature -1.5 4 6, outside_relative_humidity 78 93 6";

fn imported(bytes: impl AsRef<[u8]>, timezone: &str) -> Result<Parsed, String> {
    let place = Place::parse("farm", "zone").unwrap();
    let message = Readings::new(place, "d".parse().unwrap(), Default::default());
    let zone = Zone { timezone: Some(timezone.into()), ..Default::default() };
    let now = "2026-12-01T00:00:00Z".to_owned().try_into().unwrap();
    let parsed = Body::of(bytes.as_ref()).unwrap().parse(
        &Readings { is_history: true, ..message },
        &zone,
        now,
    );
    parsed.map_err(|error| error.0)
}

fn fixture(name: &str, timezone: &str) -> Parsed {
    let parsed = imported(std::fs::read(format!("fixtures/{name}")).unwrap(), timezone);
    parsed.unwrap_or_else(|cause| panic!("{name}: {cause}"))
}

#[test]
fn each_export_gives_its_rows_and_values() {
    let flagged = "air_temperature 19.5 23 5, relative_humidity 72 82 5";
    let both = format!("{INSIDE}, co2 880 1250 6, {OUTSIDE}, relative_humidity 72 82 6");
    for (name, rows, expected) in [
        (
            "davis-downld02.txt",
            6,
            "air_temperature 21 23.5 6, dew_point 17.4 17.4 6, outside_air_temperature 4 6.5 6",
        ),
        (
            "davis-fixed.txt",
            6,
            "air_temperature 19.5 23 5, dew_point 16.3 17.8 5, outside_air_temperature -1.5 4 6",
        ),
        (
            "fixed-units-row.txt",
            6,
            "co2 880 1250 6, relative_humidity 72 82 6, soil_temperature 15 15.5 5",
        ),
        ("two-row.csv", 6, &both),
        ("two-row-ko.csv", 6, &both),
        ("title-names-metric.csv", 6, "air_temperature -1.5 4 6, relative_humidity 78 93 6"),
        ("smhi.csv", 6, "air_temperature -1.5 4 6"),
        ("knmi-hourly.txt", 6, "air_temperature 12.8 18.2 6"),
        ("dwd-hourly.txt", 6, "relative_humidity 78 93 6"),
        ("flag-zero-good.csv", 6, flagged),
        ("flag-ok-err.csv", 6, flagged),
        ("flag-whole-row.csv", 6, flagged),
        ("thousands-points.csv", 10, "air_temperature 18.5 24.8 10, co2 950 1130 10"),
        ("thousands-commas.csv", 6, "co2 880 1250 6, ec 1.85 2.48 6, illuminance 850 41250 6"),
        ("newline-in-note.csv", 10, "air_temperature 18.5 24.8 10, co2 950 1130 10"),
        ("notes-newlines.csv", 6, INSIDE),
        ("radiation-sum-resets.csv", 38, "radiation_sum 0 6.12 38, solar_radiation 0 400 37"),
    ] {
        let parsed = fixture(name, "UTC");
        assert!(ranges(&parsed).contains(expected), "{name}: {}", ranges(&parsed));
        assert_eq!((parsed.receipt.rows, parsed.receipt.rejected), (rows, 0), "{name}");
    }
}

#[test]
fn both_passes_of_the_hour_that_autumn_repeats_are_kept() {
    let amsterdam = "Europe/Amsterdam";
    for (name, timezone, first, second) in [
        ("clock-goes-back.csv", amsterdam, "10-25T00:00 3.0", "10-25T01:00 13.0"),
        ("autumn-newest.csv", amsterdam, "10-25T00:00 2.5", "10-25T01:00 10.0"),
        ("autumn-long-by-metric.csv", amsterdam, "10-25T00:00 2.5", "10-25T01:00 10.0"),
        ("autumn-hourly.csv", "America/New_York", "11-01T05:00 2.5", "11-01T06:00 10.0"),
    ] {
        let parsed = fixture(name, timezone);
        let all = points(&parsed);
        assert!(
            [first, second].iter().all(|own| all.iter().any(|point| point.ends_with(own))),
            "{all:?}"
        );
        assert_eq!(all.len() as u64, parsed.receipt.rows);
    }
}

#[test]
fn what_people_and_services_put_around_the_rows_changes_nothing() {
    for log in [
        "기온분석\n기간 : 20260101~20260102\n\n날짜,평균기온(℃)\n\t2026-01-01,-1.5\n\t2026-01-02,4\n",
        "```csv\ntime,temp\n2026-01-01,(1.5)\n2026-01-02,4\nTotal,2.5\n```\n",
        "time,temp,outside light\n,Bay:1,Weather\n2026-01-01,-1.5,\n2026-01-02,4,\n",
        ",,Air temperature log\ntime,temp,fan\n2026-01-01,-1.5,1\n2026-01-02,4,0\n",
        "time,temp,quality\n2026-01-01,-1.5,0\n2026-01-02,4,87\n",
        "time temp\n2026-01-01T00:00 -1.5\n2026-01-02T00:00 4\n",
        "time,기온,기온 QC플래그\n2026-01-01,-1.5,\n2026-01-02,4,0\n2026-01-03,-25,1\n",
    ] {
        let parsed = imported(log, "UTC").unwrap();
        assert_eq!(
            (&*ranges(&parsed), parsed.receipt.rejected),
            ("air_temperature -1.5 4 2", 0),
            "{log}"
        );
    }
}

#[test]
fn a_sum_for_each_hour_becomes_power_and_a_mark_that_nothing_explains_is_told() {
    let hourly =
        imported("time,일사(MJ/m2)\n2026-01-01 10:00,0.36\n2026-01-01 11:00,0.72\n", "UTC");
    assert_eq!(ranges(&hourly.unwrap()), "radiation_sum 0.36 0.72 2, solar_radiation 100 200 2");
    let open = imported("time;EC (µS/cm)\n2026-01-01 10:00;1.250\n", "UTC").unwrap();
    assert!(open.receipt.warnings[0].contains("read as 1.25"), "{:?}", open.receipt);
}

#[test]
fn a_log_with_no_measurement_is_an_error_that_says_why() {
    for (log, cause) in [
        ("time,temp\n", "no rows"),
        ("time,temp\nnoon,20\n", "line 2"),
        ("time,note\n2026-01-01,warm\n", "holds numbers"),
        ("time,temp,quality\n2026-01-01,20,bad\n", "marks as bad"),
        (r#"{"temperature_sensitivity": 0.5}"#, "a setting"),
    ] {
        let error = imported(log, "UTC").err().unwrap_or_default();
        assert!(error.contains("no measurement") && error.contains(cause), "{log}: {error}");
    }
}

#[test]
fn sheets_of_months_are_one_log_and_sheets_of_houses_are_not() {
    let sheet =
        |name: &str, day: u8| (name.to_owned(), format!("time\ttemp\n2026-01-{day:02}\t20\n"));
    let notes = ("Notes".to_owned(), "Temperature log\n".to_owned());
    let months = log_among(vec![notes, sheet("a", 1), sheet("b", 2)]).unwrap();
    assert_eq!(months, "time\ttemp\n2026-01-01\t20\n2026-01-02\t20\n");
    assert!(
        log_among(vec![sheet("a", 1), sheet("b", 1)]).unwrap_err().0.contains("different logs")
    );
}
