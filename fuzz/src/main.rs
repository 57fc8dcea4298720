//! `READER` names what is fuzzed. `scripts/fuzz` builds and runs this.

#![no_main]

mod packages;

use std::sync::LazyLock;
use std::{env, fs};

use libfuzzer_sys::fuzz_target;
use smartfarm_formats::{Contents, in_one_batch, parse};
use smartfarm_mqtt::dialects::Described;
use smartfarm_mqtt::relay::{Packet, Session};
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::readings::Readings;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::zones::Zone;
use smartfarm_sensors::readings::Body;

const TEXT_NAMES: [&str; 5] = ["a.md", "a.html", "a.txt", "a.csv", "a.jsonl"];

static READER: LazyLock<String> = LazyLock::new(|| env::var("READER").expect("READER is set"));
static PACKAGES: LazyLock<Vec<packages::Package>> = LazyLock::new(|| packages::of(&READER));

fuzz_target!(init: sow(), |input: &[u8]| {
    // The first byte chooses among a reader's kinds of input.
    let Some((kind, bytes)) = input.split_first() else { return };
    let kind = usize::from(*kind);
    match READER.as_str() {
        "text" => document(TEXT_NAMES[kind % TEXT_NAMES.len()], bytes.to_vec()),
        "pdf" => document("a.pdf", packages::page_of(bytes)),
        "readings" => readings(bytes, kind % 2 == 0),
        "mqtt" => drop(mqtt(bytes)),
        _ => document("a", PACKAGES[kind % PACKAGES.len()].with(bytes)),
    }
});

fn document(name: &str, bytes: Vec<u8>) {
    // A changed text may begin like a file of another reader.
    let is_foreign = *READER == "text" && bytes.windows(4).any(|own| own == b"%PDF");
    if !is_foreign && let Ok(document) = parse(name, bytes, Contents::Text) {
        in_one_batch("a".parse().unwrap(), document);
    }
}

fn readings(bytes: &[u8], is_history: bool) {
    let Ok(body) = Body::of(bytes) else { return };
    let place = Place::parse("farm", "zone").unwrap();
    let message = Readings::new(place, "d".parse().unwrap(), Default::default());
    let zone = Zone { timezone: Some("Europe/Amsterdam".into()), ..Default::default() };
    let body = body.under("time,temp\n");
    body.parse(&Readings { is_history, ..message }, &zone, Time(1_800_000_000_000)).ok();
    if let Body::Table(table) = body {
        table.pieces(100);
        table.read(None).and_then(|log| log.describe(&zone)).ok();
    }
}

/// Packets that are parted by 0xFF, each of which is also read as a topic and its payload.
fn mqtt(bytes: &[u8]) -> Option<()> {
    let mut described = Described::default();
    for part in bytes.split(|byte| *byte == 0xff) {
        if let Some((topic, payload)) =
            str::from_utf8(part).ok().and_then(|own| own.split_once('\n'))
        {
            described.learn(topic, payload.as_bytes());
            described.message(topic, &payload.to_owned().into());
        }
    }
    let packet = |part: &[u8]| Some(Packet { head: *part.first()?, body: part[1..].to_vec() });
    let mut packets = bytes.split(|byte| *byte == 0xff).filter_map(packet);
    let (mut session, _) = Session::open(packets.next()?, |_| "farm".parse().ok())?;
    for packet in packets {
        session.to_broker(packet.clone());
        session.to_client(packet);
    }
    Some(())
}

/// Writes the first inputs into the folder `CORPUS`.
fn sow() {
    let marked = |kind: usize, bytes: &[u8]| [&[kind as u8], bytes].concat();
    let files =
        |folder| fs::read_dir(folder).unwrap().filter_map(|own| fs::read(own.ok()?.path()).ok());
    let seeds: Vec<Vec<u8>> = match READER.as_str() {
        "text" => [
            (0, "docs/journal.md"),
            (1, "libs/formats/fixtures/misread/two-row.html"),
            (1, "libs/formats/fixtures/misread/font-face.html"),
            (2, "CONTRIBUTING.md"),
            (3, "libs/sensors/fixtures/two-row.csv"),
            (4, "eval/farm/holds.jsonl"),
        ]
        .map(|(kind, file)| marked(kind, &fs::read(file).unwrap()))
        .into(),
        "pdf" => vec![marked(0, include_bytes!("page.txt"))],
        "readings" => files("libs/sensors/fixtures").flat_map(|own| [0, 1].map(|kind| marked(kind, &own))).collect(),
        "mqtt" => [
            &b"\x10\0\x04MQTT\x05\x82\0\x3c\0\0\x01a\0\x01u\xff\x82\0\x01\x02\x0b\x07\0\x01#\x01\xff\x32\0\x01t\0\x07\0x"[..],
            br#"z/bridge/devices
[{"friendly_name":"a","definition":{"exposes":[{"property":"temperature","access":1,"unit":"C"}]}}]"#,
            b"homeassistant/sensor/a/b/config\n{\"stat_t\":\"a/sensor/b/state\"}\xffa/sensor/b/state\n20",
        ]
        .map(|own| marked(0, own))
        .into(),
        _ => PACKAGES.iter().enumerate().map(|(kind, own)| marked(kind, own.original())).collect(),
    };
    let folder = env::var("CORPUS").expect("CORPUS is set");
    for (at, seed) in seeds.iter().enumerate() {
        fs::write(format!("{folder}/seed-{at}"), seed).unwrap();
    }
}
