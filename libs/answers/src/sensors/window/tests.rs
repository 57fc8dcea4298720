use super::*;

#[test]
fn windows_follow_the_zones_own_clock() {
    let now = Time::try_from("2026-03-30T10:00:00+02:00".to_owned()).unwrap();
    for (text, from, to) in [
        ("last night", "03-29T18:10", "03-30T05:20"),
        // The clocks went forward that day.
        ("어제", "03-28T23:00", "03-29T22:00"),
        ("어젯밤에", "03-29T18:10", "03-30T05:20"),
        ("this week", "03-29T22:00", "03-30T08:00"),
        ("지난주", "03-22T23:00", "03-29T22:00"),
        ("in the last week", "03-23T08:00", "03-30T08:00"),
        ("last month", "01-31T23:00", "02-28T23:00"),
        ("최근 3시간", "03-30T05:00", "03-30T08:00"),
        ("지난 이틀 동안", "03-28T08:00", "03-30T08:00"),
        ("past 2 days", "03-28T08:00", "03-30T08:00"),
        ("24시간 평균", "03-29T08:00", "03-30T08:00"),
        ("2시간 전에", "03-30T05:45", "03-30T06:15"),
        ("그저께", "03-27T23:00", "03-28T23:00"),
        ("at 5 this morning", "03-30T03:00", "03-30T04:00"),
        ("at 2:45 pm", "03-29T12:45", "03-29T13:45"),
        ("새벽 3시 반에", "03-30T01:30", "03-30T02:30"),
        ("오늘 밤새", "03-29T18:10", "03-30T05:20"),
        ("어제 밤 12시에", "03-29T22:00", "03-29T23:00"),
        ("지난 25일에", "03-24T23:00", "03-25T23:00"),
        ("from march 28 until now", "03-27T23:00", "03-30T08:00"),
        ("from march 28", "03-27T23:00", "03-28T23:00"),
        ("2월부터 지금까지", "01-31T23:00", "03-30T08:00"),
        ("지난주부터", "03-22T23:00", "03-30T08:00"),
        ("since last night", "03-29T18:10", "03-30T08:00"),
        ("3시간 전부터", "03-30T05:00", "03-30T08:00"),
        ("tonight", "03-30T08:00", "03-30T08:00"),
        ("어제 저녁", "03-29T16:00", "03-29T22:00"),
        ("오늘 새벽", "03-29T22:00", "03-30T05:20"),
        ("어제 오후에", "03-29T10:00", "03-29T16:00"),
        ("yesterday morning", "03-28T23:00", "03-29T10:00"),
        ("어제 저녁부터", "03-29T16:00", "03-30T08:00"),
        ("on thursday night", "03-26T18:05", "03-27T05:27"),
        ("last monday", "03-22T23:00", "03-23T23:00"),
        ("지난 월요일", "03-22T23:00", "03-23T23:00"),
        ("어제 3시에", "03-29T13:00", "03-29T14:00"),
        ("오늘 3시에", "03-30T01:00", "03-30T02:00"),
        ("그저께 오후 2시", "03-28T13:00", "03-28T14:00"),
        ("오늘 저녁 8시", "03-30T08:00", "03-30T08:00"),
        ("3월 25일 오후 3시", "03-25T14:00", "03-25T15:00"),
        ("목요일 아침 5시에", "03-26T04:00", "03-26T05:00"),
        ("3월 25일 밤 11시", "03-25T22:00", "03-25T23:00"),
        ("yesterday at 5 o'clock in the morning", "03-29T03:00", "03-29T04:00"),
        ("어젯밤 새벽", "03-29T22:00", "03-30T05:20"),
        ("오늘 새벽까지", "03-29T22:00", "03-30T05:20"),
        ("what did it get up to yesterday", "03-28T23:00", "03-29T22:00"),
        ("since 6 am", "03-30T04:00", "03-30T08:00"),
        ("지난주부터 어제까지", "03-22T23:00", "03-29T22:00"),
        ("from last month to yesterday", "01-31T23:00", "03-29T22:00"),
        ("지난달 25일", "02-24T23:00", "02-25T23:00"),
        ("the 25th of last month", "02-24T23:00", "02-25T23:00"),
        ("밤 11시에", "03-29T21:00", "03-29T22:00"),
    ] {
        let zone = Zone { timezone: Some("Europe/Amsterdam".into()), ..Default::default() };
        let range = Window::take_all(&mut text.to_owned())[0].range(now, &zone);
        let range = if range.is_empty() { now.0..now.0 } else { range };
        assert_eq!(
            [range.start, range.end].map(|time| String::from(Time(time))[5..16].to_owned()),
            [from, to],
            "{text}"
        );
    }
}

#[test]
fn three_days_of_a_daily_value_are_today_and_the_two_before() {
    let (today, now) = (20_000 * DAY, 20_000 * DAY + 15 * HOUR);
    let range = Window::Past(3 * DAY).in_whole_days().range(Time(now), &Zone::default());
    assert_eq!(range, today - 2 * DAY..now + 1);
}

#[test]
fn tonight_is_the_night_that_is_running() {
    let (zone, dusk) = (Zone::default(), 20_000 * DAY + 18 * HOUR);
    for now in [dusk + 4 * HOUR, dusk + 9 * HOUR] {
        assert_eq!(Window::find("오늘 밤").unwrap().0.range(Time(now), &zone), dusk..now + 1);
    }
}

#[test]
fn a_year_beside_a_date_is_its_year_and_until_is_no_single_day() {
    let now = Time::try_from("2027-03-10T10:00:00Z".to_owned()).unwrap();
    let zone = Zone { planted: Some("2026-11-01".parse().unwrap()), ..Default::default() };
    for (text, days) in [
        ("작년 2월", "2026-02-01 2026-03-01"),
        ("in february last year", "2026-02-01 2026-03-01"),
        ("작년 2월 25일", "2026-02-25 2026-02-26"),
        ("올해 2월 25일", "2027-02-25 2027-02-26"),
        ("작년 2월 25일부터", "2026-02-25 2027-03-10"),
        ("12월 31일까지", "2026-11-01 2027-01-01"),
        ("up to dec 31", "2026-11-01 2027-01-01"),
    ] {
        let [window] = &Window::take_all(&mut text.to_owned())[..] else { panic!("{text}") };
        let range = window.range(now, &zone);
        let ends = [range.start, range.end].map(|own| String::from(Time(own))[..10].to_owned());
        assert_eq!(ends.join(" "), days, "{text}");
    }
    assert_eq!(Window::take_all(&mut "change from last week to this week".to_owned()).len(), 2);
}
