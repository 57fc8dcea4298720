//! Whole messages and logs, as devices send them.

mod devices;
mod exports;
mod timing;

use std::collections::BTreeMap;

use crate::series::standard;
use proptest::prelude::*;
use serde_json::json;
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::readings::Readings;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::zones::Zone;

use crate::readings::{Body, Parsed};

const RECEIVED: &str = "2026-06-01T00:00:00Z";

fn parse_body(body: &Body, zone: serde_json::Value) -> Result<Parsed, String> {
    let message = Readings::new(
        Place::parse("farm", "zone").unwrap(),
        "d".parse().unwrap(),
        Default::default(),
    );
    let message = Readings { is_history: matches!(body, Body::Table(_)), ..message };
    let zone: Zone = serde_json::from_value(zone).unwrap();
    body.parse(&message, &zone, RECEIVED.to_owned().try_into().unwrap()).map_err(|error| error.0)
}

fn parse(bytes: impl AsRef<[u8]>) -> Parsed {
    parse_body(&Body::of(bytes.as_ref()).unwrap(), json!({"timezone": "Asia/Seoul"})).unwrap()
}

/// Of each standard metric, as `METRIC LOWEST HIGHEST COUNT`.
fn ranges(parsed: &Parsed) -> String {
    let mut values = BTreeMap::<_, Vec<f64>>::new();
    for track in parsed.tracks.iter().filter(|own| standard(&own.probe.metric).is_some()) {
        let held = if track.doubt.is_some() { " held" } else { "" };
        let own = values.entry(format!("{}{held}", track.probe.metric)).or_default();
        own.extend(track.samples.iter().map(|(_, value)| (value * 100.0).round() / 100.0));
    }
    let range = |(metric, mut all): (String, Vec<f64>)| {
        all.sort_by(f64::total_cmp);
        format!("{metric} {} {} {}", all[0], all[all.len() - 1], all.len())
    };
    Vec::from_iter(values.into_iter().map(range)).join(", ")
}

/// Each value as `DEVICE METRIC TIME VALUE`, sorted.
fn points(parsed: &Parsed) -> Vec<String> {
    let each = parsed
        .tracks
        .iter()
        .flat_map(|track| track.samples.iter().map(move |sample| (&track.probe, sample)));
    let mut points: Vec<String> = each
        .map(|(probe, (time, value))| {
            format!(
                "{} {} {} {value:.1}",
                probe.device,
                probe.metric,
                &String::from(Time(*time))[5..16]
            )
        })
        .collect();
    points.sort();
    points
}

#[test]
fn one_log_is_the_same_however_it_is_laid_out_and_saved() {
    let korean = "일시,내부온도,내부습도\n2026-05-13 12:00,20.5,91\n2026-05-13 13:00,21,90\n";
    let utf_16: Vec<u8> = format!("\u{feff}{}", korean.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let latin = encoding_rs::WINDOWS_1252
        .encode(
            "No,Time,Temp(°F),RH(%)\r\n1,5/13/26 12:00 PM,68.9,91\r\n2,5/13/26 1:00 PM,69.8,90\r\n",
        )
        .0
        .to_vec();
    let texts = [
        korean,
        "sep=;\nDate;Time;Temperature;Humidity\n;;°C;%\n13.05.2026;12:00;20,5;91\n13.05.2026;13:00;21;90\n",
        "Temperature log,,\nSerial,4711,\nStart,2026-05-13 12:00,\n\n\"Time, GMT+00:00\",Temp,RH\n2026-05-13 03:00,20.5,91\n\"Time, GMT+00:00\",Temp,RH\n2026-05-13 04:00,21,90",
        "Date,Time,Temp,RH\n2026-05-13 00:00:00,12:00:00,20.5,91\n2026-05-13 00:00:00,13:00:00,21,90\n",
        "날짜,시간,온도,습도\n2026-05-13,12,20.5,91\n2026-05-13,13,21,90\n",
        "timestamp_utc,temp,rh\n2026-05-13 03:00:00,20.5,91\n2026-05-13 04:00:00,21,90\n",
        "time,temp,unit,rh\n2026-05-13 12:00,68.9,F,91\n2026-05-13 13:00,21,C,90\n",
        "{\"ts\": 1778641200, \"temp\": 68.9, \"hum\": 91, \"unit\": \"F\"}\n{\"ts\": 1778644800, \"tmp\": {\"value\": 69.8, \"units\": \"F\"}, \"hum\": 90}",
        "MESS_DATUM;TT_TU;RF_TU\n2026051303;20.5;91\n2026051304;21;90\n",
        "temp,rh,GHtime\r20.5,91,46155.5\r21,90,46155.5416666667\r",
        "year,month,day,hour,temp,rh\n2026,5,13,12,20.5 °C,91%\n2026,5,13,13,21 °C,90%\n",
        "time,metric,value,unit\n1778641200,temperature,68.9,°F\n1778641200,humidity,91,%\n1778644800,temperature,21,°C\n1778644800,humidity,90,%\n",
        r#"[{"time": "2026-05-13T03:00:00Z", "air_temperature": 20.5, "relative_humidity": 91}, {"time": "2026-05-13 13:00", "온도": "21", "습도": 90}]"#,
        "{\"ts\": 1778641200000, \"temp\": 20.5, \"hum\": 91}\n{\"ts\": 1778644800000, \"temp\": {\"value\": 69.8, \"unit\": \"F\"}, \"hum\": 90}",
        r#"[{"bt": 1778641200, "n": "temperature", "u": "Cel", "v": 20.5}, {"n": "humidity", "u": "%RH", "v": 91}, {"n": "temperature", "u": "K", "v": 294.15, "t": 3600}, {"n": "humidity", "u": "/", "v": 0.9, "t": 3600}]"#,
    ];
    let saved = [encoding_rs::EUC_KR.encode(korean).0.to_vec(), utf_16, latin];
    for bytes in texts.map(|text| text.as_bytes().to_vec()).into_iter().chain(saved) {
        let (parsed, shown) = (parse(&bytes), String::from_utf8_lossy(&bytes));
        let expected = [
            "d air_temperature 05-13T03:00 20.5",
            "d air_temperature 05-13T04:00 21.0",
            "d relative_humidity 05-13T03:00 91.0",
            "d relative_humidity 05-13T04:00 90.0",
        ];
        assert_eq!(points(&parsed), expected, "{shown}");
        assert_eq!(parsed.receipt.rejected, 0, "{shown}");
    }
}

#[test]
fn an_uptime_that_looks_like_a_date_is_none() {
    for uptime in [17, 40_000, 20_456_789, 20_110_203, 2_045_678_901] {
        let parsed = parse(json!({"timestamp": uptime, "temperature": -2}).to_string());
        assert_eq!(points(&parsed), ["d air_temperature 06-01T00:00 -2.0"], "{uptime}");
    }
}

#[test]
fn each_gateway_gives_its_device_time_and_values() {
    for (message, expected) in [
        (
            json!({"time": "2026-05-13T03:00:00.123456789+00:00", "deviceInfo": {"devEui": "a1"}, "fCnt": 4, "object": {"TempC_SHT": 20.5}}),
            "d/a1 air_temperature 05-13T03:00 20.5",
        ),
        (
            json!({"end_device_ids": {"device_id": "n1"}, "received_at": "2026-05-13T03:00:00Z", "uplink_message": {"f_port": 1, "decoded_payload": {"co2": 600}}}),
            "d/n1 co2 05-13T03:00 600.0",
        ),
        (
            json!({"humidity": 91, "linkquality": 80, "state": "ON", "update": {"installed_version": 3}}),
            "d relative_humidity 06-01T00:00 91.0",
        ),
        (
            json!({"Time": "2026-05-13T12:00:00", "DS18B20-1": {"Id": "0316", "Temperature": 68.9}, "TempUnit": "F"}),
            "d air_temperature 05-13T03:00 20.5",
        ),
        (
            json!([{"bn": "urn:dev:ow:10e2073a01080063", "u": "S/m", "v": 0.25, "t": -60}]),
            "d/urn:dev:ow:10e2073a01080063 ec 05-31T23:59 2.5",
        ),
    ] {
        assert_eq!(points(&parse(message.to_string())), [expected]);
    }
    let undecoded = parse(json!({"deviceInfo": {"devEui": "a1"}, "data": "qg=="}).to_string());
    assert!(undecoded.receipt.rejected_rows[0].cause.contains("no decoded payload"));
}

#[test]
fn a_bad_row_is_rejected_alone_with_its_line_and_cause() {
    let parsed = parse(
        "time,temp\nyesterday,19\n2026-05-13 12:00,20\n\n2026-05-13 13:00,warm\n\"noon,1\n2026-02-30 12:00,5\n2026-05-13 15:00,2,3\n1970-01-01 00:00,4\n2026-05-13 16:00,21\n",
    );
    assert_eq!(
        points(&parsed),
        ["d air_temperature 05-13T03:00 20.0", "d air_temperature 05-13T07:00 21.0"]
    );
    let expected = [
        (2, "not a date"),
        (5, "not a number"),
        (6, "not a date"),
        (7, "no such date"),
        (8, "3 cells"),
        (9, "clock"),
    ];
    let found: Vec<_> = parsed.receipt.rejected_rows.iter().collect();
    assert_eq!(found.len(), expected.len(), "{found:?}");
    assert!(
        found
            .iter()
            .zip(expected)
            .all(|(row, (line, cause))| row.line == line && row.cause.contains(cause)),
        "{found:?}"
    );
}

#[test]
fn probes_stay_apart_and_a_mapping_names_an_unknown_column() {
    let body = Body::of(b"time,node,temp,temp,field1\n2026-05-13 12:00,7,20,22,68.9\n").unwrap();
    let plain = parse_body(&body, json!({})).unwrap();
    let probes: Vec<_> = plain
        .tracks
        .iter()
        .map(|track| {
            format!("{} {} {}", track.probe.device, track.probe.metric, track.probe.column)
        })
        .collect();
    assert_eq!(
        probes,
        ["d/7 air_temperature temp", "d/7 air_temperature temp #2", "d/7 field1 field1"]
    );
    assert!(plain.receipt.warnings[0].contains("timezone"));
    let mapped = parse_body(&body, json!({"timezone": "UTC", "columns": {"Field1": {"metric": "soil_temperature", "unit": "°F"}}})).unwrap();
    assert_eq!(
        (points(&mapped)[2].as_str(), mapped.receipt.warnings.len()),
        ("d/7 soil_temperature 05-13T12:00 20.5", 0)
    );
}

#[test]
fn bare_rows_need_a_header_and_count_their_own_lines() {
    let rows = || Body::of(b"ERR;ERR\n2026-05-13 12:00;20,5").unwrap();
    let Body::Table(header) = Body::of(b"time;temp").unwrap() else { panic!("it is a header") };
    let parsed = parse_body(&rows().under(header.header()), json!({})).unwrap();
    assert_eq!(
        (points(&parsed), parsed.receipt.rejected_rows[0].line),
        (vec!["d air_temperature 05-13T12:00 20.5".to_owned()], 1)
    );
    assert!(parse_body(&rows(), json!({})).is_err_and(|cause| cause.contains("no header")));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_is_read_or_refused(text in r#"(time|temp|value|name|2026-05-13 12:00|[0-9]{1,3}|[,;"\n{}\[\]:]|온도|\PC){0,30}"#) {
        if let Ok(Ok(parsed)) = Body::of(text.as_bytes()).map(|body| parse_body(&body, json!({}))) {
            prop_assert!(parsed.tracks.iter().flat_map(|track| &track.samples).all(|(_, value)| value.is_finite()));
        }
    }

    #[test]
    fn the_pieces_of_a_log_hold_what_the_whole_does(values in prop::collection::vec(0u8..40, 1..40), bytes in 1usize..200) {
        let rows: String = values.iter().enumerate().map(|(minute, value)| format!("2026-05-13 12:{minute:02},{value}\n")).collect();
        let text = format!("Title\ntime,temp\n,°F\n{rows}");
        let Body::Table(table) = Body::of(text.as_bytes()).unwrap() else { panic!("it has a header") };
        let in_pieces: Vec<String> = table.pieces(bytes).iter().flat_map(|(piece, _)| points(&parse(piece))).collect();
        prop_assert_eq!(in_pieces, points(&parse(&text)));
    }
}

#[test]
fn what_a_header_says_of_its_dates_units_and_places_is_heeded() {
    for log in [
        "Time(dd/mm/yyyy),Temp,Outside temp\n01/05/2026 21:00,20,5\n",
        "\t\tIn\tTemp\nDate\tTime\tTemp\tOut\n5/1/26\t9:00 p\t20\t5\n",
        "Date & Time,Inside Temp - °C,Temp - °C\n2026-05-01 21:00,20,5\n",
        "Time,°F Air Temperature,°F Outside Temperature\n2026-05-01 21:00,68,41\n",
        "#datatype,dateTime:RFC3339,dateTime:RFC3339,double,string\n,_start,_time,_value,_field\n\
         ,2026-05-01T00:00:00Z,2026-05-01T12:00:00Z,20,temp\n\
         ,2026-05-01T00:00:00Z,2026-05-01T12:00:00Z,5,outside temp\n",
    ] {
        assert_eq!(
            points(&parse(log)),
            ["d air_temperature 05-01T12:00 20.0", "d outside_air_temperature 05-01T12:00 5.0"],
            "{log}"
        );
    }
}

#[test]
fn a_unit_that_was_assumed_and_looks_wrong_is_told() {
    let warnings = |header| parse(format!("time,{header}\n2026-05-01 21:00,62\n")).receipt.warnings;
    assert!(warnings("Temp")[0].contains("looks like °F"));
    assert_eq!((warnings("Temp (°C)"), warnings("RH")), (vec![], vec![]));
}

#[test]
fn a_devices_remark_is_a_rejected_row_and_no_header() {
    let body = Body::of(b"Failed to read temperature").unwrap().under("time,temp,rh\n");
    let live = Readings::new(
        Place::parse("farm", "zone").unwrap(),
        "d".parse().unwrap(),
        Default::default(),
    );
    assert_eq!(body.parse(&live, &Zone::default(), Time::now()).unwrap().receipt.rejected, 1);
    assert!(matches!(Body::of(b"air temperature"), Ok(Body::Table(_))));
}
