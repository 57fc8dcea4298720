use smartfarm_schemas::journal::{Intervals, Logged, Work, entry_id};
use smartfarm_schemas::time::{DAY, HOUR};

use super::*;

/// 10:00 on 1 May 2026.
const NOW: i64 = 20_574 * DAY + 10 * HOUR;

/// House 1 is under both holds, house 2 under none, and nothing is known of house 3's spray.
fn reply(question: &str) -> Option<Report> {
    reply_with(Some(24.0), 0, question)
}

fn reply_with(reentry_hours: Option<f64>, asker: usize, question: &str) -> Option<Report> {
    let ids = ["house-1", "house-2", "house-3"].map(|id| id.parse::<ZoneId>().unwrap());
    let settings = [1, 2, 3].map(|at| Zone {
        names: vec![format!("house {at}"), format!("{at}동")],
        crop: Some(if at == 1 { "cucumber" } else { "tomato" }.into()),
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
        zone: Some(ids[asker].clone()),
        ..Default::default()
    })
}

fn said(question: &str) -> String {
    text_of(reply(question).unwrap_or_else(|| panic!("{question} was not taken")))
}

fn text_of(report: Report) -> String {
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
    let lines = reply_with(None, 0, "Can I harvest house 2 today?").unwrap().lines;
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
    assert_eq!(kind("Applied 20 kg of fertiliser in house 2"), Work::Feed);
    assert_eq!(kind("2동에 비료 20kg 뿌렸어"), Work::Feed);
    assert_eq!(kind("Fed house 2 5 kg of chemical fertiliser"), Work::Feed);
    for sentence in ["Applied Confidor with urea in house 2", "2동에 테부코에 요소 타서 뿌렸어"]
    {
        let entry = reply(sentence).unwrap().entry;
        assert!(entry.is_none_or(|own| own.kind == Work::Spray), "{sentence}");
    }
    assert_eq!(kind("Applied Sumilex in house 2"), Work::Spray);
    assert_eq!(kind("2동에 칼슘 약 500리터 줬어"), Work::Feed);
    assert_eq!(kind("2동에 액비 약 두 말 줬어"), Work::Feed);
}

#[test]
fn the_all_clear_of_one_house_does_not_stand_for_others() {
    for question in [
        "Can we pick in all the houses today?",
        "Which houses can we pick today?",
        "Can we pick the cucumbers today?",
        "Can we pick in house #1?",
        "Can we go in next door today?",
        "Can we pick in every house except house 2?",
        "모든 동 오늘 수확 가능?",
        "오이 오늘 따도 돼?",
        "2동 말고 다른 동은 따도 돼?",
        "1~2동 수확해도 돼?",
        "Can we go in there today?",
    ] {
        let said = text_of(reply_with(Some(24.0), 1, question).unwrap());
        assert!(said.contains("Do not") || said.contains("안 됩니다"), "{question}: {said}");
    }
    for question in [
        "Can we pick the tomatoes today?",
        "It's cold but can we pick in house 2 today?",
        "Can anyone else go in house 2 today?",
    ] {
        let said = text_of(reply_with(Some(24.0), 1, question).unwrap());
        let is_free = said.starts_with("The journal shows no hold") && !said.contains("Do not");
        assert!(is_free, "{question}: {said}");
    }
    for range in ["Can we pick in houses 1 to 3 today?", "1동부터 3동까지 따도 돼?"] {
        assert!(said(range).contains("house 2") || said(range).contains("2동"), "{range}");
    }
}

#[test]
fn leave_to_enter_tells_of_the_hold_on_picking() {
    let said =
        text_of(reply_with(Some(0.0), 0, "Can we go in house 1 and fill the crates?").unwrap());
    assert!(said.contains("no hold on entering") && said.contains("Do not pick"), "{said}");
}

#[test]
fn a_treatment_that_the_journal_may_lack_gets_no_all_clear() {
    for question in [
        "We fumigated house 2 last night, can we go in?",
        "We put sulphur on house 2 an hour ago. Can we go in?",
        "2동 아침에 소독했는데 따도 돼?",
    ] {
        assert!(reply(question).is_none_or(|own| !own.is_answer), "{question}");
    }
}

#[test]
fn no_is_not_said_where_the_answer_may_be_yes() {
    for question in [
        "Is it forbidden to pick in house 1 until tomorrow?",
        "Can we pick in house 1 on Tuesday?",
        "Do we have to wait to pick in house 1?",
    ] {
        assert!(said(question).starts_with("Do not"), "{question}: {}", said(question));
    }
}

#[test]
fn what_was_not_done_or_is_other_work_is_not_read_back() {
    for sentence in [
        "2동 스미렉스 안쳤어",
        "2동 토마토 못땄어",
        "2동 응애 미발견",
        "내일 2동 방제",
        "2동 마지막 방제",
        "어제 2동 수확 기록",
        "2동 곁순 쳤어",
        "2동 잎 땄어",
        "2동에 물 줬어",
        "Sprayed nothing in house 2 today",
        "Found no aphids in house 2",
        "Picked up 20 kg of Calcinit for house 2",
        "Planted sticky traps in house 2",
    ] {
        assert_eq!(reply(sentence).and_then(|own| own.entry), None, "{sentence}");
    }
}

#[test]
fn an_unclear_day_product_or_amount_is_asked_for() {
    for (sentence, question) in [
        ("Sprayed Sumilex in house 2 on May 2", "which day"),
        ("Picked 40 kg in house 2 over the weekend", "which day"),
        ("30일에 2동 테부코 쳤어", "어느 날"),
        ("Sprayed house 2 again", "Which product"),
        ("2동 아침에 약 쳤어", "어떤 약제"),
        ("Sprayed Teldor, Luna in house 2", "Which product"),
        ("Picked 3 crates of 10 kg in house 2", "How much"),
        ("Picked 12 x 5 kg boxes in house 2", "How much"),
        ("Fed house 2 with 2 kg Calcinit and 1 kg urea", "How much"),
        ("2동 토마토 2kg짜리 30박스 땄어", "얼마"),
        ("2동 토마토 3키로 반 땄어", "얼마"),
    ] {
        assert!(said(sentence).contains(question), "{sentence}: {}", said(sentence));
    }
}

#[test]
fn a_time_of_day_is_no_product_and_a_rate_is_no_amount() {
    let entry = |sentence| reply(sentence).and_then(|own| own.entry).expect(sentence);
    assert_eq!(entry("Sprayed Teldor in house 2 after breakfast").product.unwrap(), "Teldor");
    assert_eq!(entry("어제 오후에 2동 스미렉스 쳤어").time.0, NOW - 16 * HOUR - 60_000);
    assert_eq!(entry("Sprayed Sumilex in house 2 on 2 May 2025").time.0 / DAY, NOW / DAY - 364);
    assert_eq!(entry("Sprayed Sumilex at 10 g per 20 L in house 2").amount, None);
    let ton = entry("2동 토마토 1톤 수확했어");
    assert_eq!((ton.amount, ton.unit.as_deref(), ton.volume_l), (Some(1000.0), Some("kg"), None));
}

#[test]
fn the_last_time_is_one_entry_whatever_is_asked_of_it() {
    for question in [
        "How much did we pick last time in house 2?",
        "How many days since we sprayed house 2?",
        "2동 마지막 수확 몇 키로였어?",
        "2동 약 친 지 얼마나 됐어?",
    ] {
        let said = said(question);
        assert!(said.starts_with("The last entry") || said.starts_with("마지막 기록"), "{said}");
    }
    for question in
        ["What did we spray in house 2 before Sumilex?", "How much did we pick up to Apr 30?"]
    {
        assert!(reply(question).unwrap().question_back.is_some(), "{question}");
    }
    assert!(said("Did we spray house 1 at 7 this morning?").contains("07:00 to 1 May 08:00"));
    assert!(said("When did we last spray fungicide in house 2?").contains("counts every spray"));
}

#[test]
fn work_is_read_back_whatever_else_its_sentence_says() {
    for (sentence, amount) in [
        ("Picked 40 kg (8 boxes) in house 2", Some(40.0)),
        ("Harvested house 1 - 40 kg", Some(40.0)),
        ("Picked 20 kg of lettuce leaves in house 2", Some(20.0)),
        ("좀 전에 2동 토마토 2명이서 20kg 땄어", Some(20.0)),
        ("2동 계획대로 칼시니트 2kg 줬어", Some(2.0)),
        ("오늘 2동 토마토 수확", None),
        ("Found aphids in house 2, no damage yet", None),
    ] {
        let entry = reply(sentence).and_then(|own| own.entry);
        assert_eq!(entry.map(|own| own.amount), Some(amount), "{sentence}");
    }
    let spray = reply("Sprayed house 2 with Sumilex at 1 g per litre, 200 L").unwrap().entry;
    assert_eq!(spray.map(|own| (own.amount, own.volume_l)), Some((None, Some(200.0))));
}
