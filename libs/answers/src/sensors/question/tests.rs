use super::*;

fn with_zones<T>(work: impl Fn(&[(&ZoneId, &Zone)]) -> T) -> T {
    let (north, second) = ("north".parse().unwrap(), "house-2".parse().unwrap());
    work(&[
        (&north, &Zone { names: vec!["뒷동".into()], ..Default::default() }),
        (&second, &Zone::default()),
    ])
}

fn shown(asked: SensorQuestion) -> String {
    let zones = asked.zones.iter().map(ToString::to_string).chain(asked.strange_zone);
    let shape = [
        asked.period.map(|own| format!("{own:?}")),
        asked.group_by.map(|own| format!("by{own:?}")),
    ];
    format!(
        "{:?} {} {} {} {} {}",
        asked.aim,
        asked.metrics.join("+"),
        Vec::from_iter(asked.windows.iter().map(|window| format!("{window:?}"))).join("+"),
        Vec::from_iter(zones).join("+"),
        Vec::from_iter(shape.into_iter().flatten()).join(" "),
        String::from_iter(asked.unread.iter().map(|word| format!("?{word}"))),
    )
    .split_whitespace()
    .collect::<Vec<_>>()
    .join(" ")
}

fn parse(question: &str) -> Option<SensorQuestion> {
    with_zones(|zones| SensorQuestion::parse(question, zones, Glossary::built_in()))
}

#[test]
fn reads_what_is_asked_in_both_languages() {
    for (question, expected) in [
        ("지금 괜찮아?", "Check Now"),
        ("2동 지금 괜찮아요?", "Check Now house-2"),
        ("Is anything wrong?", "Check"),
        ("is everything ok in house two", "Check house-2"),
        ("뒷동에 무슨 문제 있어?", "Check north"),
        ("What's the temperature?", "Figures air_temperature"),
        ("지금온도몇도야", "Figures air_temperature Now"),
        ("지금 온도랑 습도 알려줘", "Figures air_temperature+relative_humidity Now"),
        ("지금 지온 몇 도예요?", "Figures soil_temperature Now"),
        ("현재 습도 몇 퍼센트야?", "Figures relative_humidity Now"),
        ("습도 몇 프로예요", "Figures relative_humidity"),
        ("하우스 안 온도 어때?", "Figures air_temperature"),
        ("어제 최고 온도가 몇 도였나요?", "Highest air_temperature Yesterday"),
        ("이번 주 습도가 가장 높았던 때는 언제야?", "Highest relative_humidity ThisWeek"),
        ("어젯밤에 몇 도까지 떨어졌어?", "Lowest air_temperature LastNight"),
        ("어젯밤 온도는 어땠어?", "Figures air_temperature LastNight"),
        (
            "습도가 85% 넘은 지 얼마나 됐어?",
            "TimeBeyond { limit: 85.0, is_above: true } relative_humidity",
        ),
        (
            "지난밤 습도가 90% 이상이었던 시간은?",
            "TimeBeyond { limit: 90.0, is_above: true } relative_humidity LastNight",
        ),
        (
            "오늘 습도가 85%를 얼마나 오래 넘었나요?",
            "TimeBeyond { limit: 85.0, is_above: true } relative_humidity Today",
        ),
        ("온실에 이상 없나요?", "Check"),
        ("2동 어때?", "Check house-2"),
        ("How is house 2 doing?", "Check house-2"),
        ("Are my tomatoes okay right now?", "Check Now"),
        ("Is there anything I should worry about?", "Check"),
        ("How humid is it in here?", "Figures relative_humidity"),
        ("What's the latest CO2 reading?", "Figures co2 Now"),
        ("When was the temperature highest today?", "Highest air_temperature Today"),
        (
            "What was the maximum air temperature recorded over the last 24 hours?",
            "Highest air_temperature Past(86400000)",
        ),
        (
            "For how many hours has RH exceeded 85 percent this week?",
            "TimeBeyond { limit: 85.0, is_above: true } relative_humidity ThisWeek",
        ),
        (
            "Did the temperature drop below 10 degrees last night?",
            "TimeBeyond { limit: 10.0, is_above: false } air_temperature LastNight",
        ),
        (
            "The humidity is 90% and it is 28 degrees, is that a problem?",
            r#"CheckValues([("relative_humidity", 90.0), ("air_temperature", 28.0)]) relative_humidity"#,
        ),
        ("What is the CO2 level in house 12 right now?", "Figures co2 Now house 12"),
        ("How cold did it get last night?", "Lowest air_temperature LastNight"),
        ("What was the highest humidity this week?", "Highest relative_humidity ThisWeek"),
        ("어젯밤 최저 기온이 얼마였어?", "Lowest air_temperature LastNight"),
        ("지난 3시간 평균 지온은?", "Mean soil_temperature Past(10800000)"),
        (
            "How long was the humidity above 85% yesterday?",
            "TimeBeyond { limit: 85.0, is_above: true } relative_humidity Yesterday",
        ),
        (
            "오늘 10도 이하로 몇 시간 있었어?",
            "TimeBeyond { limit: 10.0, is_above: false } air_temperature Today",
        ),
        (
            "습도 90%, 온도 28도인데 괜찮아?",
            r#"CheckValues([("relative_humidity", 90.0), ("air_temperature", 28.0)]) relative_humidity+air_temperature"#,
        ),
        ("um how far did the c o two drop today in number two", "Lowest co2 Today house-2"),
        ("지난주에 이동 최고 몇 도 찍었어", "Highest air_temperature LastWeek house-2"),
        ("밖에 지금 몇 도예요?", "Figures outside_air_temperature Now"),
        ("지금 환기해야 돼?", "Check Now"),
        (
            "어제습도팔십오퍼센트이상몇시간",
            "TimeBeyond { limit: 85.0, is_above: true } relative_humidity Yesterday",
        ),
        (
            "What was the temperature at 5 this morning?",
            "Figures air_temperature Hour { clock: Clock { hour: 5, minute: 0, may_be_pm: false }, is_yesterday: false }",
        ),
        ("What's the VPD at 26 C and 70% RH?", "Derived { celsius: 26.0, humidity: 70.0 } vpd"),
        (
            "Is 95 °F too hot for tomatoes?",
            r#"CheckValues([("air_temperature", 35.0)]) air_temperature"#,
        ),
    ] {
        assert_eq!(parse(question).map(shown).as_deref(), Some(expected), "{question}");
    }
}

#[test]
fn leaves_the_manuals_their_questions() {
    for question in [
        "What night temperature do tomatoes need for fruit set?",
        "Maximum temperature for tomatoes?",
        "딸기 야간 온도는?",
        "지금 온도를 몇 도로 맞춰야 해?",
        "What is wrong with my yellow leaves?",
        "Is 90% humidity ok for healing grafts?",
        "오늘 농약 쳐도 괜찮아?",
        "What is VPD?",
        "Can I spray sulphur today at this temperature?",
        "Who won last night?",
        "When should I vent?",
        "How often do we need to ventilate?",
        "At what temperature should I heat?",
        "언제 환기해야 하나요?",
        "몇 도부터 난방을 해야 돼?",
    ] {
        assert_eq!(parse(question), None, "{question}");
    }
    for question in ["Should I vent?", "Do we need to heat?", "환기해야 돼?"] {
        assert!(parse(question).is_some(), "{question}");
    }
}

#[test]
fn a_follow_up_changes_only_what_it_names() {
    let after = |question| {
        with_zones(|zones| {
            SensorQuestion::after(
                question,
                parse("highest temperature today in north").unwrap(),
                zones,
                Glossary::built_in(),
            )
            .map(shown)
        })
    };
    assert_eq!(after("And yesterday?").unwrap(), "Highest air_temperature Yesterday north");
    assert_eq!(after("습도는?").unwrap(), "Highest relative_humidity Today north");
    assert_eq!(
        after("And house 9 yesterday?").unwrap(),
        "Highest air_temperature Yesterday house 9"
    );
    assert_eq!(after("And aphids?"), None);
}

#[test]
fn alarms_reports_and_risks_are_understood() {
    for (question, expected) in [
        ("알람 꺼 주세요", "React(Acknowledge)"),
        ("2동 경보 좀 꺼줘", "React(Acknowledge) house-2"),
        ("경보 확인했어", "React(Acknowledge)"),
        ("Please turn off the alarm.", "React(Acknowledge)"),
        ("Can you silence the frost alarm in house 2?", "React(Acknowledge) house-2"),
        ("snooze", "React(Snooze(Snooze { minutes: 60 }))"),
        ("Snooze the alarm for 2 hours", "React(Snooze(Snooze { minutes: 120 }))"),
        ("알람 30분 뒤에 다시 알려줘", "React(Snooze(Snooze { minutes: 30 }))"),
        ("경보 다시 알려 줘", "Alarms"),
        ("경보 왜 울렸어요", "Alarms"),
        ("어젯밤에 왜 2동 알람이 울린 거야?", "Alarms house-2"),
        ("Why did the alarm go off last night?", "Alarms"),
        ("What was that alert about?", "Alarms"),
        ("2동 잿빛곰팡이 위험 있어?", "Risk(\"grey mould\") house-2"),
        ("Is there a risk of late blight?", "Risk(\"late blight\")"),
        ("Should I worry about botrytis in house 2?", "Risk(\"grey mould\") house-2"),
        ("주간 보고서 보여줘", "Week"),
        ("Give me the morning brief", "Check Past(86400000)"),
    ] {
        assert_eq!(parse(question).map(shown).as_deref(), Some(expected), "{question}");
    }
}

#[test]
fn no_question_about_an_alarm_silences_it_and_the_manuals_keep_theirs() {
    for question in [
        "알람 끄지 마",
        "알람 꺼졌어?",
        "알람 꺼?",
        "경보 확인해 줘",
        "알람 어떻게 꺼?",
        "Don't turn off the alarm",
        "How do I turn off the alarm?",
        "Did you silence the alarm?",
        "Turn off the heater",
    ] {
        assert!(
            !matches!(parse(question).map(|asked| asked.aim), Some(Aim::React(_))),
            "{question}"
        );
    }
    for question in [
        "What raises the risk of grey mould?",
        "How do I lower the risk of late blight in house 2?",
        "Is powdery mildew a danger to cucumbers?",
        "Why does the boiler's low-water alarm need testing?",
        "Give me a brief history of tomatoes",
    ] {
        assert_eq!(parse(question), None, "{question}");
    }
}

#[test]
fn no_part_of_a_question_is_dropped() {
    for (question, expected) in [
        ("2동 이번 주 야간 평균온도는?", "Mean air_temperature ThisWeek house-2 Night"),
        ("이번 주 평균온도 지난주랑 비교해줘", "Mean air_temperature ThisWeek+LastWeek"),
        ("Was it warmer than yesterday?", "Figures air_temperature Today+Yesterday"),
        (
            "Mean humidity in house 2 and north last week",
            "Mean relative_humidity LastWeek north+house-2",
        ),
        ("2동 난방 설정온도", "Figures heating_setpoint house-2"),
        ("2동 정식 후 적산온도", "Sum growing_degree_days SincePlanting house-2"),
        ("지난주 일별 최저기온", "Lowest air_temperature LastWeek byDay"),
        (
            "Day-night temperature difference this week",
            "DayNightDifference air_temperature ThisWeek",
        ),
        (
            "How much warmer were the days than the nights this week?",
            "DayNightDifference air_temperature ThisWeek",
        ),
        ("어제 누적 일사량", "Sum solar_radiation Yesterday"),
        (
            "How many hours was it between 15 and 25 °C yesterday?",
            "TimeInRange { min: 15.0, max: 25.0, is_within: true } air_temperature Yesterday",
        ),
        (
            "2동 습도 높은데 밖이 영하야. 환기해야 돼 난방해야 돼?",
            "Check relative_humidity+outside_air_temperature house-2",
        ),
        ("How far did the temperature rise yesterday?", "Highest air_temperature Yesterday"),
        ("How far did the temperature drop yesterday?", "Lowest air_temperature Yesterday"),
        ("Mean humidity since last week", "Mean relative_humidity Since(LastWeek)"),
        (
            "How many hours was the outside temperature between 0 and 5 degrees yesterday?",
            "TimeInRange { min: 0.0, max: 5.0, is_within: true } outside_air_temperature Yesterday",
        ),
        (
            "How many hours was the temperature outside 18 to 25 degrees yesterday?",
            "TimeInRange { min: 18.0, max: 25.0, is_within: false } air_temperature Yesterday",
        ),
        (
            "How many hours was the temperature outside my 18 to 25 degree range yesterday?",
            "TimeInRange { min: 18.0, max: 25.0, is_within: false } air_temperature Yesterday",
        ),
        ("지난 7일에 대한 평균 온도 알려줘", "Mean air_temperature Past(604800000)"),
        (
            "어제 습도 85% 안 넘은 시간은?",
            "TimeBeyond { limit: 85.0, is_above: true } relative_humidity Yesterday ?안 넘은",
        ),
        ("2동 설정온도 몇 도야?", "Figures heating_setpoint house-2"),
        ("2동 온도 몇 도로 맞춰져 있어?", "Figures heating_setpoint house-2"),
        ("What's the temperature set to in house 2?", "Figures heating_setpoint house-2"),
        ("What's the humidity set to in house 2?", "Figures relative_humidity house-2 ?set to"),
        ("2동 배액 EC 얼마야", "Figures ec house-2 ?배액"),
        (
            "2동 어제 주야간 평균온도",
            "DayNightDifference air_temperature Yesterday house-2 ?주야간",
        ),
        (
            "House 2 temperature this time yesterday",
            "Figures air_temperature Ago(86400000) house-2",
        ),
        ("어제 저녁 2동 평균온도", "Mean air_temperature PartOf(Ago(1), Evening) house-2"),
        ("2동 어제까지 적산온도", "Sum growing_degree_days Until(Yesterday) house-2"),
        (
            "Average of the highs in house 2 and north last week",
            "Figures air_temperature LastWeek north+house-2 ?average the highs",
        ),
        (
            "When did house 2 drop below 10 degrees last night?",
            "TimeBeyond { limit: 10.0, is_above: false } air_temperature LastNight house-2 ?when",
        ),
        ("What was the median humidity yesterday?", "Figures relative_humidity Yesterday ?median"),
    ] {
        assert_eq!(parse(question).map(shown).as_deref(), Some(expected), "{question}");
    }
}
