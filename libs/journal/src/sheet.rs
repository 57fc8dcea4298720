//! The journal as CSV, in and out. What is written can be read again.

use smartfarm_language::decode_text;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::journal::{Entry, HoldKind, Intervals, Logged, Work, product_key};
use smartfarm_schemas::limits::MAX_JOURNAL_ROWS;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::Malformed;
use smartfarm_schemas::zones::Zone;

use crate::{Book, figure};

/// Each column's names, as `product_key` folds them. The first is the one that is written.
const COLUMNS: [&str; 13] = [
    "time date 날짜 일자 일시",
    "zone house 구역 동",
    "kind work 작업 종류",
    "product 약제 약제명 제품",
    "dilution 희석배수 배수",
    "volume_l litres liters 살포량 물량",
    "amount 양 수량",
    "unit 단위",
    "target 대상 병해충",
    "operator 작업자",
    "note notes 메모 비고",
    "harvest_interval_days 안전사용기간",
    "reentry_hours 출입제한시간",
];
/// Worked out from the others, so they are passed over when they are read.
const DERIVED: [&str; 6] = ["id", "crop", "variety", "area_m2", "harvest_from", "reentry_from"];
const KINDS: [&str; 5] = ["방제 살포 약제살포", "시비 관주 양액", "예찰 관찰", "수확", "정식 파종"];
const FORMULA_SIGNS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

fn is_one_of(names: &str, text: &str) -> bool {
    names.split(' ').any(|name| product_key(name) == product_key(text))
}

/// Year first, since the other orders cannot be told apart. A bare date is the end of that day, which no hold is too short for.
fn time(text: &str, zone: &Zone, now: Time) -> Result<Time, String> {
    if let Ok(time) = Time::try_from(text.to_owned()) {
        return Ok(time);
    }
    let (mut numbers, clock) =
        (text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()), zone.time_zone());
    let mut local = || {
        let year = numbers.next().filter(|own| own.len() == 4)?.parse().ok()?;
        let rest = numbers.by_ref().map(|own| own.parse().ok()).collect::<Option<Vec<i8>>>()?;
        let date = jiff::civil::Date::new(year, *rest.first()?, *rest.get(1)?).ok()?;
        let words = text.to_lowercase().replace(['.', ' '], "");
        let says = |all: [&str; 2]| all.iter().any(|own| words.contains(own));
        let (hour, minute) = match rest[2..] {
            [] if date == now.local(&clock).date() => return Some(now),
            [] => (23, 59),
            [hour, minute] | [hour, minute, _] if says(["pm", "오후"]) => {
                (hour % 12 + 12, minute)
            }
            [hour, minute] | [hour, minute, _] if says(["am", "오전"]) => (hour % 12, minute),
            [hour, minute] | [hour, minute, _] => (hour, minute),
            _ => return None,
        };
        Time::at(date.to_datetime(jiff::civil::Time::new(hour, minute, 0, 0).ok()?), &clock)
    };
    local().ok_or(format!("{text:?} is not a time with its year first, such as 2026-05-01 14:30"))
}

fn entry(
    cells: [Option<&str>; 13],
    zones: &[(&ZoneId, &Zone)],
    now: Time,
) -> Result<Entry, String> {
    let [
        when,
        zone,
        kind,
        product,
        dilution,
        volume,
        amount,
        unit,
        target,
        operator,
        note,
        days,
        hours,
    ] = cells;
    let (zone, kind) = (zone.ok_or("it names no zone")?, kind.ok_or("it names no kind of work")?);
    let is_it = |(id, own): &&(&ZoneId, &Zone)| {
        own.names
            .iter()
            .map(String::as_str)
            .chain([id.as_str()])
            .any(|name| product_key(name) == product_key(zone))
    };
    let (id, zone) = zones.iter().find(is_it).ok_or(format!("there is no zone {zone:?}"))?;
    let known = Work::ALL
        .into_iter()
        .find(|own| is_one_of(own.as_str(), kind) || is_one_of(KINDS[*own as usize], kind));
    let kind =
        known.ok_or(format!("{kind:?} is none of spray, feed, scouting, harvest and planting"))?;
    let text = |cell: Option<&str>| {
        cell.map(|own| {
            own.strip_prefix('\'')
                .filter(|rest| rest.starts_with(FORMULA_SIGNS))
                .unwrap_or(own)
                .to_owned()
        })
    };
    let number = |cell: Option<&str>| {
        cell.map(|text| figure(text).ok_or(format!("{text:?} is not a bare number"))).transpose()
    };
    let entry = Entry {
        product: text(product),
        dilution: number(dilution)?,
        volume_l: number(volume)?,
        amount: number(amount)?,
        unit: text(unit),
        target: text(target),
        operator: text(operator),
        note: text(note),
        intervals: Intervals {
            harvest_interval_days: number(days)?,
            reentry_hours: number(hours)?,
        },
        ..Entry::new((*id).clone(), kind, time(when.ok_or("it has no time")?, zone, now)?)
    };
    entry.check(now).map(|()| entry).map_err(|error| error.0)
}

/// All of its rows, each with the id that it was exported with, or else an error that names the first bad one.
pub fn read_sheet(
    bytes: &[u8],
    zones: &[(&ZoneId, &Zone)],
    now: Time,
) -> Result<Vec<(Option<String>, Entry)>, Malformed> {
    let text =
        decode_text(bytes).ok_or(Malformed("this is no text: save the sheet as CSV".into()))?;
    let (stated, text) =
        match text.trim_start().strip_prefix("sep=").and_then(|rest| rest.split_once('\n')) {
            Some((sign, rest)) => (sign.bytes().next(), rest),
            None => (None, text.as_str()),
        };
    let first = text.trim_start().lines().next().unwrap_or_default();
    let delimiter = stated.or([b',', b';', b'\t']
        .into_iter()
        .max_by_key(|sign| first.bytes().filter(|own| own == sign).count()));
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader
        .delimiter(delimiter.unwrap_or(b','))
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let rows = reader
        .into_records()
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| Malformed(error.to_string()))?;
    let rows =
        Vec::from_iter(rows.into_iter().filter(|row| row.iter().any(|cell| !cell.is_empty())));
    let (header, rows) = rows
        .split_first()
        .filter(|(_, rows)| (1..=MAX_JOURNAL_ROWS).contains(&rows.len()))
        .ok_or(Malformed(format!("a sheet has a header and 1 to {MAX_JOURNAL_ROWS} rows")))?;
    let is_known = |name: &&str| COLUMNS.iter().chain(&DERIVED).any(|own| is_one_of(own, name));
    if let Some(strange) = header.iter().find(|name| !name.is_empty() && !is_known(name)) {
        return Err(Malformed(format!(
            "the column {strange:?} would be lost: name it as one of {}",
            written_columns().join(", ")
        )));
    }
    let place = |names: &str| header.iter().position(|name| is_one_of(names, name));
    let places = COLUMNS.map(place);
    let read = |row: &csv::StringRecord| {
        let cell = |at: Option<usize>| row.get(at?).filter(|own| !own.is_empty());
        let is_placed = |at: usize| {
            places.contains(&Some(at)) || DERIVED.iter().any(|own| place(own) == Some(at))
        };
        let entry = match (0..row.len()).find(|at| cell(Some(*at)).is_some() && !is_placed(*at)) {
            Some(at) => Err(format!("{:?} stands in no column of its own", &row[at])),
            None => entry(places.map(cell), zones, now),
        };
        let line = row.position().map_or(0, csv::Position::line);
        Ok((
            cell(place("id")).map(str::to_owned),
            entry.map_err(|cause| {
                Malformed(format!("line {line}: {cause}. Nothing was entered."))
            })?,
        ))
    };
    rows.iter().map(read).collect()
}

fn written_columns() -> Vec<&'static str> {
    COLUMNS.iter().filter_map(|names| names.split(' ').next()).collect()
}

/// The oldest first, in each zone's own time. It starts with the mark by which spreadsheets know UTF-8.
pub fn write_sheet(entries: &[Logged], book: &Book, zones: &[(&ZoneId, &Zone)]) -> Vec<u8> {
    let mut sheet = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    let mut write = |row: Vec<String>| sheet.write_record(row).expect("it is written to memory");
    write(written_columns().into_iter().chain(DERIVED).map(str::to_owned).collect());
    for logged @ Logged { entry, id, .. } in entries.iter().rev() {
        let zone = zones
            .iter()
            .find(|(id, _)| **id == entry.zone)
            .map(|(_, zone)| (*zone).clone())
            .unwrap_or_default();
        let time =
            |time: Time| time.local(&zone.time_zone()).strftime("%Y-%m-%d %H:%M").to_string();
        let text = |cell: &Option<String>| {
            let cell = cell.clone().unwrap_or_default();
            if cell.starts_with(FORMULA_SIGNS) { format!("'{cell}") } else { cell }
        };
        let number = |cell: Option<f64>| cell.map(|own| own.to_string()).unwrap_or_default();
        let (intervals, holds) = (book.intervals(entry, &zone), book.holds_of(logged, &zone));
        let free = |kind| {
            holds
                .iter()
                .find(|own| own.kind == kind)
                .map(|own| own.until.map_or("not known".into(), time))
                .unwrap_or_default()
        };
        write(vec![
            time(entry.time),
            text(&Some(entry.zone.to_string())),
            entry.kind.as_str().into(),
            text(&entry.product),
            number(entry.dilution),
            number(entry.volume_l),
            number(entry.amount),
            text(&entry.unit),
            text(&entry.target),
            text(&entry.operator),
            text(&entry.note),
            number(intervals.harvest_interval_days),
            number(intervals.reentry_hours),
            text(&Some(id.to_string())),
            text(&zone.crop),
            text(&zone.variety),
            number(zone.area_m2),
            free(HoldKind::Harvest),
            free(HoldKind::Reentry),
        ]);
    }
    sheet.into_inner().expect("it is written to memory")
}

#[cfg(test)]
mod tests {
    use smartfarm_schemas::journal::entry_id;

    use super::*;

    fn with_zones<T>(work: impl Fn(&[(&ZoneId, &Zone)]) -> T) -> T {
        let zone = Zone {
            names: vec!["2동".into()],
            timezone: Some("Asia/Seoul".into()),
            ..Default::default()
        };
        work(&[(&"house-2".parse().unwrap(), &zone)])
    }

    fn read(text: impl AsRef<[u8]>) -> Result<Vec<Entry>, String> {
        let rows = with_zones(|zones| read_sheet(text.as_ref(), zones, Time::now()))
            .map_err(|error| error.0)?;
        Ok(rows.into_iter().map(|(_, entry)| entry).collect())
    }

    #[test]
    fn a_korean_sheet_is_read_and_what_is_written_is_read_again_as_text() {
        let all = read("날짜;구역;작업;약제;희석배수;살포량;메모\r\n2026. 5. 1.;2동;방제;스미렉스;1,000;12,5;=1+1\r\n;;;;;;\r\n").unwrap();
        assert_eq!(
            (String::from(all[0].time), all[0].dilution, all[0].volume_l),
            ("2026-05-01T14:59:00Z".into(), Some(1000.0), Some(12.5))
        );
        let logged = Logged {
            id: entry_id(b""),
            entry: all[0].clone(),
            written: Time(0),
            has_photo: false,
            is_corrected: false,
            is_struck_out: false,
        };
        let sheet =
            with_zones(|zones| write_sheet(std::slice::from_ref(&logged), &Book::default(), zones));
        assert!(String::from_utf8_lossy(&sheet).contains(",'=1+1,"));
        assert_eq!(read(sheet), Ok(all));
    }

    #[test]
    fn an_afternoon_and_a_decimal_comma_are_read_as_they_were_meant() {
        let all =
            read("time;zone;kind;amount;unit\n2026-05-01 2:30 p.m.;2동;harvest;0,250;kg").unwrap();
        assert_eq!(
            (String::from(all[0].time), all[0].amount),
            ("2026-05-01T05:30:00Z".into(), Some(0.25))
        );
    }

    #[test]
    fn a_sheet_that_would_lose_or_misread_something_is_refused_with_the_cause() {
        for (sheet, cause) in [
            ("time,zone,kind\n05/01/2026,2동,harvest", "line 2: \"05/01/2026\" is not a time"),
            ("time,zone,kind\n2026-05-01,3동,harvest", "no zone"),
            ("time,zone,kind\n2026-05-01,2동,spray", "needs its `product`"),
            ("time,zone,kind\n2026-05-01,2동,harvest,40", "stands in no column"),
            ("time,zone,kind,wind\n2026-05-01,2동,harvest,3", "\"wind\" would be lost"),
            ("time,zone,kind\n", "1 to 5000 rows"),
        ] {
            assert!(read(sheet).unwrap_err().contains(cause), "{sheet}");
        }
    }
}
