use smartfarm_schemas::journal::{Intervals, Logged, Work, entry_id};
use smartfarm_schemas::time::{DAY, HOUR};

use super::*;

/// 10:00 on 1 May 2026.
const NOW: i64 = 20_574 * DAY + 10 * HOUR;

/// House 1 is under both holds, house 2 under none, and nothing is known of house 3's spray.
fn reply(question: &str) -> Option<Report> {
    reply_with(Some(24.0), question)
}

fn reply_with(reentry_hours: Option<f64>, question: &str) -> Option<Report> {
    let ids = ["house-1", "house-2", "house-3"].map(|id| id.parse::<ZoneId>().unwrap());
    let settings = [1, 2, 3].map(|at| Zone {
        names: vec![format!("house {at}"), format!("{at}동")],
        ..Default::default()
    });
    let logged = |(zone, kind, product, ago, known): (usize, Work, &str, i64, Option<f64>)| {
        let entry = Entry {
            product: (kind != Work::Harvest).then(|| product.into()),
            amount: (kind == Work::Harvest).then_some(40.5),
            unit: Some("kg".into()),
            intervals: Intervals {
                harvest_interval_days: known,
                reentry_hours: known.and(reentry_hours),
            },
            ..Entry::new(ids[zone].clone(), kind, Time(NOW - ago))
        };
        Logged {
            id: entry_id(product.as_bytes()),
            entry,
            written: Time(NOW),
            has_photo: false,
            is_corrected: false,
            is_struck_out: false,
        }
    };
    let entries = [
        (0, Work::Spray, "Sumilex", HOUR, Some(3.0)),
        (1, Work::Harvest, "", 2 * HOUR, None),
        (2, Work::Spray, "Mystery", DAY, None),
        (1, Work::Harvest, "", 2 * DAY, None),
        (1, Work::Spray, "Sumilex", 9 * DAY, Some(3.0)),
        (1, Work::Feed, "Calcinit", 10 * DAY, None),
        (1, Work::Planting, "tomatoes", 60 * DAY, None),
    ];
    let (book, zones) = (
        Book { entries: entries.map(logged).into(), products: vec![] },
        Vec::from_iter(ids.iter().zip(&settings)),
    );
    let diary =
        Diary { book: &book, zones: &zones, glossary: Glossary::built_in(), now: Time(NOW) };
    diary.answer(&AskRequest {
        question: question.into(),
        zone: Some(ids[0].clone()),
        ..Default::default()
    })
}

fn said(question: &str) -> String {
    let report = reply(question).unwrap_or_else(|| panic!("{question} was not taken"));
    Vec::from_iter(report.lines.into_iter().map(|line| line.text).chain(report.question_back))
        .join("\n")
}

#[test]
fn a_hold_says_no_until_and_an_unknown_interval_is_not_guessed() {
    assert!(said("Can we pick in house 1 today?").starts_with(
        "No. Do not pick in house 1 until 4 May 09:00: Sumilex was applied on 1 May 09:00."
    ));
    assert!(
        said("여기 오늘 토마토 따도 돼요")
            .starts_with("안 됩니다. 1동은 5월 4일 09:00까지 수확하면 안 됩니다")
    );
    assert!(said("Is there a hold on house 1?").starts_with("Do not pick"));
    assert!(
        said("Is it safe to go into house 1?")
            .starts_with("No. Do not enter house 1 until 2 May 09:00")
    );
    assert!(said("Can I harvest house 3 today?").contains("not known"));
    assert!(
        said("Can I harvest house 2 today?")
            .starts_with("The journal shows no hold on picking in house 2.")
    );
    for unrecorded in [
        "Sprayed dimethomorph in house 2 this morning, when is harvest allowed",
        "2동 펜헥사미드 오늘 치면 출하는 언제 돼",
    ] {
        assert!(reply(unrecorded).is_none(), "{unrecorded}");
    }
    assert_eq!(
        reply("How do I harvest tomatoes?").unwrap().goes_on_to.as_deref(),
        Some("How do I harvest tomatoes?")
    );
    assert!(
        reply("How do I harvest in house 2?").is_none()
            && reply("What EC suits tomatoes?").is_none()
    );
}

#[test]
fn the_journal_tells_the_last_time_the_count_and_the_total() {
    assert_eq!(
        said("마지막으로 약 친 게 언제야?"),
        "마지막 기록은 1시간 전입니다. 5월 1일 09:00 1동 방제: Sumilex."
    );
    assert!(said("When did we last use Sumilex in house 2?").contains("22 Apr 10:00"));
    assert!(said("How much did we harvest in house 2 this week?").starts_with(
        "The journal has 2 entries for house 2 · harvest · 27 Apr to 1 May, with 81 kg in all."
    ));
    assert!(said("When did we last spray Switch in house 2?").contains("“switch”"));
}

#[test]
fn the_last_work_is_that_of_the_kind_that_is_asked() {
    for (question, entry) in [
        ("When did we last spray the tomatoes in house 2?", "Sumilex"),
        ("What was the latest spray in house 2?", "Sumilex"),
        ("What was the last day we sprayed in house 2?", "Sumilex"),
        ("Have we sprayed house 2 before?", "Sumilex"),
        ("When did we last apply fertiliser in house 2?", "Calcinit"),
        ("2동 비료 언제 뿌렸어?", "Calcinit"),
    ] {
        assert!(said(question).contains(entry), "{question}: {}", said(question));
    }
}

#[test]
fn a_word_that_turns_a_question_about_work_round_is_asked_about() {
    for question in [
        "Did we spray house 2 before today?",
        "Which houses were not sprayed this week?",
        "이번 주에 약 안 친 하우스는?",
    ] {
        assert!(reply(question).unwrap().question_back.is_some(), "{question}");
    }
}

#[test]
fn a_sentence_is_read_back_whole_or_asked_about() {
    assert_eq!(
        said("오늘 2동에 스미렉스 1000배 500리터 쳤어"),
        "5월 1일 10:00 2동 방제: 스미렉스, 1000배, 500 L. 이대로 기록할까요?"
    );
    let entry =
        reply("We sprayed Amistar Top in house 2 yesterday at 1:2000, 300 litres, for grey mould")
            .unwrap()
            .entry
            .unwrap();
    assert_eq!(
        (
            entry.product.as_deref(),
            entry.dilution,
            entry.volume_l,
            entry.target.as_deref(),
            entry.time
        ),
        (
            Some("Amistar Top"),
            Some(2000.0),
            Some(300.0),
            Some("grey mould"),
            Time(NOW - 10 * HOUR - 60_000)
        )
    );
    assert_eq!(reply("2동 토마토 120kg 땄어").unwrap().entry.unwrap().amount, Some(120.0));
    for unclear in [
        "2동에 약 쳤어",
        "Sprayed Sumilex and Switch in house 2",
        "7동에 스미렉스 쳤어",
        "2동에 스미렉스랑 스위치 섞어서 쳤어",
    ] {
        assert!(
            reply(unclear).is_some_and(|own| own.entry.is_none() && own.question_back.is_some()),
            "{unclear}"
        );
    }
    for no_work in ["2동에 약 안 쳤어", "I sprayed sulphur yesterday but the mildew is back, why?"]
    {
        assert!(reply(no_work).is_none_or(|own| own.entry.is_none()), "{no_work}");
    }
}

#[test]
fn leave_to_pick_says_so_if_the_time_to_enter_is_not_known() {
    let lines = reply_with(None, "Can I harvest house 2 today?").unwrap().lines;
    assert!(lines[0].text.starts_with("The journal shows no hold on picking"), "{lines:?}");
    assert!(lines[1].text.starts_with("When house 2 may be entered is not known"), "{lines:?}");
}

#[test]
fn a_sprays_time_is_never_taken_for_earlier_than_it_may_have_been() {
    for (sentence, minutes_ago) in [
        ("Sprayed Sumilex in house 2 tonight", 0),
        ("Sprayed Sumilex in house 2 yesterday at 2:45 pm", 19 * 60 + 15),
        ("어제 3시에 2동에 스미렉스 쳤어", 19 * 60),
        ("어제 새벽 3시에 2동에 스미렉스 쳤어", 31 * 60),
        ("오늘 8시 30분에 2동에 스미렉스 쳤어", 90),
    ] {
        let entry = reply(sentence).and_then(|own| own.entry);
        assert_eq!(entry.map(|own| (NOW - own.time.0) / 60_000), Some(minutes_ago), "{sentence}");
    }
}

#[test]
fn a_pesticide_that_was_given_is_a_spray_and_no_feed() {
    let kind = |sentence| reply(sentence).unwrap().entry.unwrap().kind;
    assert_eq!(kind("2동에 농약 스미렉스 1000배 줬어"), Work::Spray);
    assert_eq!(kind("2동에 칼슘 약 500리터 줬어"), Work::Feed);
    assert_eq!(kind("2동에 액비 약 두 말 줬어"), Work::Feed);
}
