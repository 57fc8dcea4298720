//! Makers' messages, in which not all that looks like a reading is one.

use super::*;

#[test]
fn only_a_devices_measurements_are_its_readings() {
    let fixture = |name| std::fs::read_to_string(format!("fixtures/{name}")).unwrap();
    let uplink = |payload| json!({"deviceInfo": {"devEui": "a1"}, "object": payload}).to_string();
    for (message, expected) in [
        (fixture("zigbee-soil.json"), "air_temperature 16 16 1, soil_moisture 38 38 1"),
        (
            json!({"local_temperature": 19, "device_temperature": 31, "comfort_temperature": 21, "eco_temperature": 2,
                "local_temperature_calibration": -1, "temperature_unit": "fahrenheit", "humidity_min": 20}).to_string(),
            "air_temperature 19 19 1",
        ),
        (json!({"temperature": 1, "value": 512}).to_string(), "air_temperature 1 1 1"),
        (json!({"sensor": "temperature", "value": 33.8, "unit": "F"}).to_string(), "air_temperature 1 1 1"),
        (json!({"sensor": "temp_probe_3", "type": "battery", "value": 3.1}).to_string(), ""),
        (json!({"sensor": "soil", "type": "temperature", "value": 12}).to_string(), "soil_temperature 12 12 1"),
        (json!({"soil": {"tC": 12}, "cpu": {"tC": 55}}).to_string(), "soil_temperature 12 12 1"),
        (uplink(json!({"BatV": 3.6, "TempC_DS18B20": 0})), "air_temperature 0 0 1"),
        (json!({"id": 0, "tC": 1.2, "tF": 34.2}).to_string(), "air_temperature 1.2 1.2 1"),
        (json!({"apower": 9, "temperature": {"tC": 46.2, "tF": 115.2}}).to_string(), ""),
        (json!({"ANALOG": {"Temperature": 48}, "ENERGY": {"Power": 9}}).to_string(), ""),
        (uplink(json!({"Distance": 1200, "TempC_DS18B20": "0.00"})), ""),
        (json!({"humidity": 80, "valley_temperature": 1, "linkquality": 9}).to_string(), "relative_humidity 80 80 1"),
        (
            fixture("sensecap-ttn.json").replace("2026-11-10", "2026-05-10"),
            "air_temperature 23.6 23.6 1, co2 640 640 1, relative_humidity 77 77 1",
        ),
        (
            uplink(json!({"messages": [[{"measurementId": 4101, "measurementValue": 101_200}], [{"battery": 90}]]})),
            "air_pressure 101.2 101.2 1",
        ),
        (
            uplink(json!({"temp_SOIL": "14.50", "water_SOIL": "30.10", "conduct_SOIL": 1200, "TempC_DS18B20": "0.00"})),
            "ec 1.2 1.2 1, soil_moisture 30.1 30.1 1, soil_temperature 14.5 14.5 1",
        ),
        (
            uplink(json!({"Leaf_Moisture": "12.5", "Leaf_Temperature": "17.0", "TempC_DS": 327.67})),
            "leaf_temperature 17 17 1, leaf_wetness 12.5 12.5 1",
        ),
        (
            "PASSKEY=1E5&dateutc=2026-05-31+23:59:7&tempinf=68&tempf=23&humidity=90&co2_24h=900&tf_ch1=59&windspeedmph=3".into(),
            "air_temperature 20 20 1, outside_air_temperature -5 -5 1, outside_relative_humidity 90 90 1, soil_temperature 15 15 1",
        ),
    ] {
        let parsed = parse(&message);
        assert_eq!((&*ranges(&parsed), parsed.receipt.rejected), (expected, 0), "{message}");
    }
}

#[test]
fn a_devices_own_columns_go_before_its_zones_and_an_ignored_one_is_not_stored() {
    let body = Body::of(br#"{"temperature": 20, "humidity": 80, "co2": 500}"#).unwrap();
    let zone = json!({
        "columns": {"temperature": {"metric": "leaf_temperature"}, "humidity": {"metric": "ignore"}},
        "devices": {
            "d": {"columns": {"temperature": {"metric": "soil_temperature"}}},
            "other": {"columns": {"co2": {"metric": "ignore"}}},
        },
    });
    let parsed = parse_body(&body, zone).unwrap();
    assert_eq!(
        (&*ranges(&parsed), parsed.tracks.len()),
        ("co2 500 500 1, soil_temperature 20 20 1", 2)
    );
}
