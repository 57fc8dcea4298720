use proptest::prelude::*;
use serde_json::json;
use smartfarm_language::Glossary;
use smartfarm_schemas::log::{Facts, Passages};

fn facts(title: &str, heading: &str, text: &str) -> Facts {
    let kind = if text.contains(" | ") { "table" } else { "text" };
    let passage =
        json!({"ordinal": 0, "span": {"start": 0, "end": text.len()}, "kind": kind, "context": ""});
    let section = json!({"ordinal": 0, "headings": [heading], "text": text, "passages": [passage]});
    let passages: Passages =
        serde_json::from_value(json!({"name": "a", "title": title, "sections": [section]}))
            .unwrap();
    super::facts(&passages, Glossary::built_in())
}

/// Each as `METRIC MIN..MAX MEANING`, then its period if it has one.
fn conditions(heading: &str, text: &str) -> String {
    let found = facts("Tomato guide", heading, text).conditions;
    let shown = found.iter().map(|condition| {
        let bound = |bound: Option<f64>| bound.map(|value| value.to_string()).unwrap_or_default();
        let period = condition.period.map(|period| format!(" {period:?}")).unwrap_or_default();
        format!(
            "{:?} {}..{} {:?}{period}",
            condition.metric,
            bound(condition.min),
            bound(condition.max),
            condition.meaning
        )
    });
    shown.collect::<Vec<_>>().join("; ")
}

#[test]
fn a_section_is_about_the_crop_in_the_title_and_anchors_the_rest_to_its_text() {
    let text = "진딧물을 본다.";
    let mentions = facts("여름 오이 길잡이", "2. 노균병", text).mentions;
    let found: Vec<_> = mentions
        .iter()
        .map(|mention| (mention.entity.id.as_str(), mention.span.clone().map(|span| &text[span])))
        .collect();
    assert_eq!(found, [("cucumber", None), ("downy mildew", None), ("aphid", Some("진딧물을"))]);
}

#[test]
fn conditions_have_their_bounds_unit_period_and_meaning() {
    let mut wrong = Vec::new();
    for (text, expected) in [
        (
            "Keep it at 70-80 °F by day and 61 °F (16 °C) at night.",
            "AirTemperature 21.1..26.7 Optimal Day; AirTemperature 16.1..16.1 Optimal Night",
        ),
        (
            "적당한 온도는 밤 17℃ 정도이며 4℃ 이하에서는 생육이 정지된다.",
            "AirTemperature 17..17 Optimal Night; AirTemperature ..4 Harmful",
        ),
        (
            "해진 후에는 14℃로 유지한다. 그 이후는 9℃ 이상으로 유지한다.",
            "AirTemperature 14..14 Optimal Night; AirTemperature 9.. Optimal Night",
        ),
        ("최저온도보다 2~3℃ 씩 높여 관리한다.", ""),
        ("Keep the humidity at no more than 80%.", "RelativeHumidity ..80 Optimal"),
        ("Keep the vents open if the temperature exceeds 28 °C.", ""),
        ("pH가 6.5를 넘으면 철 결핍이 생기므로 낮게 관리한다.", "Ph 6.5.. Harmful"),
        ("No disease develops below 14 °C.", ""),
        ("Soil pH | Lime required (t)\n5.5 | 2", ""),
        ("Pollen fails above 32°C.", "AirTemperature 32.. Harmful"),
        ("Do not let the humidity exceed 85%.", "RelativeHumidity ..85 Optimal"),
        ("The soil temperature should not exceed 21 °C.", "SoilTemperature ..21 Optimal"),
        ("Lime the soil to a pH of 5,5.", ""),
        ("The best pH is between 5.5 and 6.5.", "Ph 5.5..6.5 Optimal"),
        (
            "낮 24~26℃, 밤 15℃ 이상으로 관리한다.",
            "AirTemperature 24..26 Optimal Day; AirTemperature 15.. Optimal Night",
        ),
        (
            "지온은 20℃가 알맞고 12℃ 이하에서는 뿌리가 피해를 받는다.",
            "SoilTemperature 20..20 Optimal; SoilTemperature ..12 Harmful",
        ),
        ("밤에 8℃ 이하로 내려가지 않도록 한다.", "AirTemperature 8.. Optimal Night"),
        (
            "탄산가스는 800~1,000ppm, EC는 2.5dS/m가 적당하다.",
            "Co2 800..1000 Optimal; Ec 2.5..2.5 Optimal",
        ),
        (
            "Stage | Night (°C) | Target humidity (%)\nSeedling | keep 18 | 70",
            "AirTemperature 18..18 Optimal Night; RelativeHumidity 70..70 Optimal",
        ),
    ] {
        wrong.extend(
            Some((text, conditions("Climate", text))).filter(|(_, found)| found != expected),
        );
    }
    assert_eq!(wrong, []);
}

#[test]
fn a_right_number_about_the_wrong_thing_is_no_condition_of_the_crop() {
    assert_eq!(
        conditions("Leaf mould", "The optimum temperature is 22 °C."),
        "AirTemperature 22..22 FavoursDisease"
    );
    assert_eq!(
        conditions("Leaf mould", "Keep the humidity below 80%."),
        "RelativeHumidity ..80 Optimal"
    );
    for text in [
        "Soak the seed, best at 30 °C.",
        "Keep nights 5 °C lower.",
        "The best germination rate is 90%.",
        "Keep the water temperature at 20 °C.",
        "Aim to raise the temperature by no more than 1.5 °C an hour.",
        "벌은 20~25℃에서 잘 움직이므로 그 온도가 좋다.",
        "It was 25 °C in May.",
        "수확한 과실은 10℃로 저장하는 것이 좋다.",
    ] {
        assert_eq!(conditions("Notes", text), "", "{text}");
    }
}

#[test]
fn a_condition_takes_its_crop_and_stage_from_above_unless_it_names_its_own() {
    let found = facts(
        "딸기 재배",
        "개화기",
        "낮에는 25℃로 관리한다.\n오이는 육묘할 때 발아 적온이 28℃이다.",
    )
    .conditions;
    let whose: Vec<_> = found
        .iter()
        .map(|condition| (condition.crop.as_deref().unwrap(), condition.stage.as_deref().unwrap()))
        .collect();
    assert_eq!(whose, [("strawberry", "flowering"), ("cucumber", "germination")]);
}

#[test]
fn relations_need_a_cue_and_no_denial_and_take_a_side_from_the_heading() {
    let relations = |heading, text| {
        let found = facts("", heading, text).relations;
        found
            .iter()
            .map(|one| {
                let level =
                    one.level.map(|level| format!("{} ", level.in_words())).unwrap_or_default();
                format!("{level}{} {} {}", one.subject.id, one.predicate.as_str(), one.object.id)
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        relations("Notes", "High humidity favours leaf mould."),
        ["high humidity CAUSES leaf mould"]
    );
    assert_eq!(
        relations("잎곰팡이병", "환기를 하여 예방한다."),
        ["leaf mould TREATED_BY ventilation"]
    );
    assert_eq!(
        relations("Notes", "Aphids transmit cucumber mosaic virus."),
        ["aphid CAUSES cucumber mosaic virus"]
    );
    assert_eq!(relations("토마토 역병", "여름에 본다."), ["tomato SUSCEPTIBLE_TO late blight"]);
    for (heading, text, expected) in [
        ("Tipburn", "It is caused by too little calcium.", "too little calcium CAUSES tipburn"),
        ("잿빛곰팡이병", "밀식재배를 피하고 자주 살핀다.", "dense planting CAUSES grey mould"),
        (
            "Bacterial speck",
            "Copper reduces the losses that it causes.",
            "bacterial speck TREATED_BY copper",
        ),
    ] {
        assert_eq!(relations(heading, text), [expected]);
    }
    for text in ["Fungicides do not control bacterial wilt.", "Leaf mould and humidity."] {
        assert_eq!(relations("Notes", text), [""; 0], "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_fact_lies_in_its_text(text in r"([0-9]{1,2}|℃| \| |\n|keep |above |pH |이하|적온|역병|rust |Aa |of |[-~ .(%]|\PC){0,40}") {
        let facts = facts("", "", &text);
        let spans = facts.mentions.iter().filter_map(|mention| mention.span.clone());
        let mut spans = spans.chain(facts.conditions.iter().map(|one| one.span.clone())).chain(facts.relations.iter().map(|one| one.span.clone()));
        prop_assert!(spans.all(|span| text.get(span).is_some()));
        prop_assert!(facts.conditions.iter().all(|one| one.min.zip(one.max).is_none_or(|(min, max)| min <= max)));
    }
}
