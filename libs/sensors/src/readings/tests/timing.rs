//! Logs and messages whose time, or whose station, is not one plain column.

use super::*;

fn air(parsed: &Parsed) -> Vec<String> {
    points(parsed).into_iter().filter(|own| own.contains(" air_temperature ")).collect()
}

#[test]
fn every_way_of_writing_a_time_of_day_gives_that_time() {
    for (header, first, second) in [
        ("Date,Time", "2026-05-13,0030", "2026-05-13,1500"),
        ("Date,Hour (KST)", "5/13/2026,30", "5/13/2026,1500"),
        ("Date,Time", "2026-05-13,0.30", "2026-05-13,15.00"),
        ("Date,Hour,Minute", "20260513,0,30", "20260513,15,0"),
        ("Date,Time,AM/PM", "2026-05-13,12:30,AM", "2026-05-13,3:00,PM"),
        ("Year,Month,Day,Hr,Mn", "2026,5,13,0,30", "2026,5,13,15,0"),
        ("Year,Month,Day,Time", "2026,5,13,0030", "2026,5,13,1500"),
        ("정식일자,측정일시", "2026-03-01,2026-05-13 00:30", "2026-03-01,2026-05-13 15:00"),
        ("Date,Time", "2026-05-13,0.0208333", "2026-05-13,0.625"),
        (
            "Date,Time,Uploaded at",
            "2026-05-13,0:30,2026-05-14 18:00",
            "2026-05-13,15:00,2026-05-14 18:01",
        ),
        ("Time,Shift", "2026-05-13 00:30,PM", "2026-05-13 15:00,AM"),
        ("Time,Time", "2026-05-13 00:30,2026-05-12 15:30", "2026-05-13 15:00,2026-05-13 06:00"),
        ("Date,Time", "13 May,2026 00:30", "13 May,2026 15:00"),
        ("Time (-10 min avg)", "2026-05-13 00:30", "2026-05-13 15:00"),
        ("Time zone: (UTC+01:00) Amsterdam\nTime", "2026-05-13 00:30", "2026-05-13 15:00"),
        ("Time (+01:00)", "2026-05-12 16:30", "2026-05-13 07:00"),
        ("Time zone: UTC\nTime", "2026-05-12 15:30", "2026-05-13 06:00"),
    ] {
        let parsed = parse(format!("{header},temp\n{first},20\n{second},21\n"));
        let expected = ["d air_temperature 05-12T15:30 20.0", "d air_temperature 05-13T06:00 21.0"];
        assert_eq!(air(&parsed), expected, "{header}: {first}");
    }
    for (header, first, second) in [
        ("Date,Time", "9 AM", "3 PM"),
        ("Date,Hour", "9~10", "15~16"),
        ("Datum,Stunde", "9", "15"),
        ("Date,H,Hour", "65,9", "70,15"),
        ("Date,Hour,HR", "9,45.50", "15,50.25"),
        ("Date,Hour,Time to harvest", "9,120", "15,120"),
        ("Date,Hour,Min,Max", "9,18,22", "15,19,23"),
    ] {
        let parsed =
            parse(format!("{header},temp\n2026-05-13,{first},20\n2026-05-13,{second},21\n"));
        let expected = ["d air_temperature 05-13T00:00 20.0", "d air_temperature 05-13T06:00 21.0"];
        assert_eq!(air(&parsed), expected, "{header}: {first}");
    }
}

#[test]
fn rows_that_nothing_tells_apart_are_warned_of() {
    let parsed = parse("date,shift,temp\n2026-05-13,early,20\n2026-05-13,late,21\n");
    assert!(parsed.receipt.warnings.concat().contains("share their time"));
}

#[test]
fn a_log_with_no_year_is_refused_for_that() {
    for log in [
        "날짜,시간,온도\n12월 30일,9,20\n12월 30일,15,21\n",
        "time,temp\nDec 31 10 PM,20\nDec 31 11 PM,21\n",
        "Zeit;Temperatur\n31.12. 22:00;8,1\n31.12. 23:00;7,9\n",
    ] {
        let refusal = parse_body(&Body::of(log.as_bytes()).unwrap(), json!({})).err();
        assert!(refusal.as_ref().is_some_and(|own| own.contains("no year")), "{log}: {refusal:?}");
    }
}

#[test]
fn stations_houses_and_probes_side_by_side_stay_apart() {
    for (log, expected) in [
        (
            "STATIONS_ID;MESS_DATUM;TT_TU\n44;2026051303;20.5\n73;2026051303;9\n",
            ["d/44 air_temperature 05-13T03:00 20.5", "d/73 air_temperature 05-13T03:00 9.0"],
        ),
        (
            "time,Location,temp\n2026-05-13 12:00,Inside,20\n2026-05-13 12:00,Outside,9\n",
            [
                "d/Inside air_temperature 05-13T03:00 20.0",
                "d/Outside outside_air_temperature 05-13T03:00 9.0",
            ],
        ),
        (
            "Time,Temp,Time,Soil temp\n2026-05-13 12:00,20,2026-05-12 10:00,9\n",
            ["d air_temperature 05-13T03:00 20.0", "d soil_temperature 05-12T01:00 9.0"],
        ),
    ] {
        assert_eq!(points(&parse(log)), expected);
    }
}

#[test]
fn a_titles_unit_counts_and_so_does_a_header_that_comes_again_in_another_order() {
    let titled = "Temperature unit: F\nTime,Temperature\n2026-05-13 12:00,41\n";
    assert_eq!(ranges(&parse(titled)), "air_temperature 5 5 1");
    assert_eq!(
        ranges(&parse("Temp unit: C\nTime,Temp\n2026-05-13 12:00,41°F\n")),
        "air_temperature 5 5 1"
    );
    let restarted = "time,temp,rh\n2026-05-13 12:00,20,60\ntime,rh,temp\n2026-05-13 13:00,62,21\n";
    assert_eq!(ranges(&parse(restarted)), "air_temperature 20 21 2, relative_humidity 60 62 2");
}

#[test]
fn a_live_frost_whose_time_is_no_time_is_stored_by_its_arrival() {
    let times = ["17:36:03", "01/02 17:36", "", "0000-00-00 00:00:00", "2165/165/165 165:165:85"];
    let bodies = times.map(|time| json!({"time": time, "temperature": 1}).to_string());
    for body in bodies.into_iter().chain(["time,temperature\n123456,1\n".into()]) {
        let place = Place::parse("farm", "zone").unwrap();
        let message = Readings::new(place, "d".parse().unwrap(), body.clone().into());
        let (read, at) =
            (Body::of(&message.body).unwrap(), RECEIVED.to_owned().try_into().unwrap());
        let parsed = read.parse(&message, &Zone::default(), at).unwrap();
        assert_eq!(points(&parsed), ["d air_temperature 06-01T00:00 1.0"], "{body}");
        assert!(parsed.receipt.warnings.concat().contains("check its clock"), "{body}");
    }
}

#[test]
fn a_column_named_for_a_place_that_tells_no_rows_apart_names_no_device() {
    for (header, first, second) in [("Room", "20.5", "21"), ("Site", "Grow-out", "Grow-out")] {
        let log = format!(
            "time,{header},temp\n2026-05-13 12:00,{first},20\n2026-05-13 13:00,{second},21\n"
        );
        let expected = ["d air_temperature 05-13T03:00 20.0", "d air_temperature 05-13T04:00 21.0"];
        assert_eq!(air(&parse(log)), expected);
    }
}

#[test]
fn the_pieces_of_a_log_are_read_as_the_whole_is() {
    let day =
        |rest| String::from_iter((6..20).map(|hour| format!("2026-05-13 {hour}:00,{rest}\n")));
    let log =
        format!("time,house,temp,rh\n{}time,house,rh,temp\n{}", day("A,20,45"), day("B,50,21"));
    let Body::Table(table) = Body::of(log.as_bytes()).unwrap() else { panic!() };
    for bytes in (50..400).step_by(10) {
        let mut all = Vec::from_iter(
            table.pieces(bytes).into_iter().flat_map(|(own, _)| points(&parse(own))),
        );
        all.sort();
        assert_eq!(all, points(&parse(&log)));
        assert!(all.contains(&"d/B air_temperature 05-13T10:00 21.0".into()), "{all:?}");
    }
}
