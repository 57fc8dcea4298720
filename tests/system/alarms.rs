//! An advisory on its way to people, and their answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use reqwest::Method;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{
    Process, Receiver, System, assert_holds, column, http_client, rows, smartfarm, until,
};

pub async fn frost(system: &System, zone: &str) {
    system.send_readings(zone, json!({"air_temperature": -1})).await;
}

fn hook(receiver: &Receiver, path: &str) -> Value {
    json!({"channel": "webhook", "url": format!("{}/{path}", receiver.url)})
}

#[tokio::test(flavor = "multi_thread")]
async fn a_frost_is_told_once_by_several_workers_in_each_language_and_a_replay_tells_nothing() {
    let (mut system, receiver) = (System::start_on_fixed_port(), Receiver::start().await);
    let worker =
        Process::spawn(smartfarm().env("NATS_URL", &system.nats).args(["worker", "notify"]));
    until(async || worker.output(), |output| output.contains("running")).await;
    system.set("recipients/en", hook(&receiver, "en")).await;
    system
        .set(
            "recipients/ko",
            json!({"channel": "webhook", "url": format!("{}/ko", receiver.url), "language": "ko"}),
        )
        .await;
    frost(&system, "a").await;
    let (english, korean) =
        (receiver.nth(1, "/en").await.json(), receiver.nth(1, "/ko").await.json());
    let id = system.advisories(|_| true).await[0]["id"].take();
    assert_eq!(
        (&english["id"], &english["state"], &english["severity"]),
        (&id, &json!("open"), &json!("emergency"))
    );
    assert_eq!(korean["message"], "a 온도가 2 °C보다 낮습니다 (-1 °C).");
    ["below 2 °C (-1 °C). Since ", "What to do: Check the heater", "Source: "]
        .iter()
        .for_each(|part| assert_holds(&english["text"], part));

    assert_holds(&system.ask("경보 왜 울렸어요").await["answer"], "a 온도가 2 °C보다 낮습니다");
    let is_acknowledged = async || system.advisories(|_| true).await[0]["acknowledged"].is_string();
    system.post("ask", json!({"question": "알람 꺼 주세요", "read_only": true})).await;
    assert_holds(
        &system.post("ask", json!({"question": "알람 꺼 주세요", "zone": "b"})).await["answer"],
        "구역 이름과 함께",
    );
    assert!(!is_acknowledged().await);
    assert_holds(&system.ask("알람 꺼 주세요").await["answer"], "다시 알리지 않지만");
    assert!(is_acknowledged().await);

    system.run(&["replay", "--wait"]);
    system
        .jetstream()
        .await
        .delete_consumer_from_stream("notify", "SMARTFARM_ADVISORIES")
        .await
        .unwrap();
    assert!(system.process.end(Signal::TERM).success());
    system.restart();
    system.idle().await;
    system.send_readings("a", json!({"air_temperature": 15})).await;
    assert_eq!(receiver.nth(2, "/en").await.json()["state"], "cleared");
    assert_eq!(receiver.nth(2, "/ko").await.json()["id"], id);
    assert_eq!(receiver.calls("").len(), 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_fall_is_warned_of_before_the_frost_and_a_messages_link_answers_it_with_no_token() {
    let (mut system, receiver) = (System::start(), Receiver::start().await);
    system.set("alerting", json!({"public_url": system.http})).await;
    system.set("recipients/a", hook(&receiver, "a")).await;
    system.send_readings("a", rows("air_temperature", &[16.0, 13.0, 10.0], 0)).await;
    let warning = receiver.nth(1, "/a").await.json();
    assert_holds(&warning["message"], "would reach 2 °C in about 25 minutes");

    system.token = Some(system.new_token("default", "read"));
    let link = warning["reply"].as_str().unwrap();
    let press = async |link: String| http_client().post(link).send().await.unwrap().status();
    assert_eq!(
        press(format!("{}/acknowledge", link.replace("/replies/1", "/replies/2"))).await,
        404
    );
    assert_eq!(press(format!("{link}/snooze")).await, 200);
    let listed = system.advisories(|_| true).await.remove(0);
    assert!(listed["snoozed_until"].is_string() && listed["acknowledged"].is_null(), "{listed}");
    let route = format!("advisories/{}/acknowledge", listed["id"].as_str().unwrap());
    assert!(system.post(&route, json!({})).await["acknowledged"].is_string());
    assert_eq!(system.call(Method::POST, "advisories/none/acknowledge", "").await.0, 404);
    assert_eq!(system.call(Method::GET, "recipients", "").await.0, 403);
}

#[tokio::test(flavor = "multi_thread")]
async fn wider_wishes_bring_no_news_of_what_was_already_over() {
    let (system, receiver) = (System::start(), Receiver::start().await);
    let mut late = hook(&receiver, "late");
    late["escalations_only"] = true.into();
    system.set("recipients/late", late).await;
    system.set("recipients/first", hook(&receiver, "first")).await;
    system.send_readings("a", rows("air_temperature", &[-1.0], 5)).await;
    receiver.nth(1, "/first").await;
    system.send_readings("a", rows("air_temperature", &[8.0], 0)).await;
    assert_eq!(receiver.nth(2, "/first").await.json()["state"], "cleared");

    system.set("recipients/late", hook(&receiver, "late")).await;
    system.send_readings("b", rows("air_temperature", &[-1.0], 0)).await;
    receiver.nth(3, "/first").await;
    system.post("recipients/late/test", json!({})).await;
    assert!(receiver.calls("/late").iter().all(|call| call.json()["zone"] != "a"));
    assert_eq!(receiver.calls("/late").len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_channel_that_fails_is_an_advisory_and_no_secret_comes_back_out() {
    let works = Arc::new(AtomicBool::new(false));
    let seen = works.clone();
    let receiver = Receiver::answering(move |call| {
        match call.path.contains("sesame") && !seen.load(Ordering::SeqCst) {
            true => (403, json!(call.path)),
            false => (200, Value::Null),
        }
    })
    .await;
    let system = System::start();
    system.set("recipients/broken", json!({"channel": "webhook", "url": format!("{}/sesame", receiver.url), "secret": "sesame"})).await;
    system.set("recipients/other", hook(&receiver, "other")).await;
    system.set("alerting", json!({"heartbeat_url": format!("{}/beat/sesame", receiver.url)})).await;
    assert_holds(&system.refusal(&["recipients", "test", "broken"]), "403 Forbidden");
    assert_holds(
        &receiver.nth(1, "/other").await.json()["message"],
        "Messages to broken are not getting through",
    );
    until(async || system.get("alerting").await, |status| status["heartbeat_failure"].is_object())
        .await;

    let mut shown = vec![
        system.process.output(),
        format!("{:?}", receiver.calls("/other")),
        system.run(&["recipients", "list"]).to_string(),
    ];
    for route in [
        "recipients",
        "recipients/broken",
        "alerting",
        "advisories",
        "brief",
        "status",
        "dead-letters",
    ] {
        shown.push(system.get(route).await.to_string());
    }
    assert!(shown.iter().all(|text| !text.contains("sesame")), "{shown:#?}");
    assert_holds(&system.get("brief").await["text"], "Messages to broken");

    works.store(true, Ordering::SeqCst);
    system.run(&["recipients", "set", "broken", "--quiet-hours", "22:00-06:00"]);
    system.run(&["recipients", "test", "broken"]);
    assert!(
        receiver.calls("/sesame").iter().any(|call| call.headers.contains_key("webhook-signature"))
    );
    assert_holds(&receiver.nth(2, "/other").await.json()["message"], "getting through again");
    system.set("alerting", json!({"heartbeat_url": format!("{}/alive", receiver.url)})).await;
    receiver.nth(1, "/alive").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_recipient_who_could_never_be_reached_is_refused_with_the_cause() {
    let system = System::start();
    let url = "http://127.0.0.1:9/topic";
    for (recipient, cause) in [
        (json!({"channel": "pigeon"}), "pigeon"),
        (json!({"channel": "webhook"}), "must start with http://"),
        (json!({"channel": "ntfy", "url": "http://127.0.0.1:9"}), "ends in its topic"),
        (json!({"channel": "telegram", "token": "1:a"}), "chat_id"),
        (
            json!({"channel": "email", "url": "smtp://127.0.0.1:9", "to": "a@example.org\r\nBcc: b@example.org"}),
            "not one e-mail address",
        ),
        (
            json!({"channel": "web_push", "url": url, "keys": {"p256dh": "AAAA", "auth": "AAAA"}}),
            "push subscription",
        ),
        (json!({"channel": "ntfy", "url": url, "zones": ["typo"]}), "no zone typo"),
        (json!({"channel": "ntfy", "url": url, "escalate_to": "a"}), "another recipient"),
        (json!({"channel": "ntfy", "url": url, "brief_at": "7am"}), "time of day"),
    ] {
        let (status, problem) =
            system.call(Method::PUT, "recipients/a", recipient.to_string()).await;
        assert_eq!(status, 400, "{recipient}");
        assert_holds(&problem["detail"], cause);
    }
    system.run(&["recipients", "set", "b", "--channel", "ntfy", "--address", url]);
    system.run(&[
        "recipients",
        "set",
        "a",
        "--channel",
        "ntfy",
        "--address",
        url,
        "--escalate-to",
        "b",
    ]);
    assert_holds(&system.refusal(&["recipients", "delete", "b"]), "a escalates to b");
    system.run(&["recipients", "delete", "a"]);
    assert_eq!(column(&system.get("recipients").await["recipients"], "id"), ["b"]);
}

mod needs_ntfy_and_aiosmtpd {
    use smartfarm_schemas::time::{Time, time_zone};

    use super::*;
    use crate::support::{MailServer, Ntfy};

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs ntfy and aiosmtpd"]
    async fn a_frost_reaches_a_phone_and_a_mailbox_across_kills_and_outages_and_escalates() {
        let (mut system, ntfy, mut mail) =
            (System::start(), Ntfy::start().await, MailServer::away());
        let topic = |name: &str| format!("{}/{name}", ntfy.url);
        system
            .set(
                "recipients/second",
                json!({"channel": "ntfy", "url": topic("second"), "escalations_only": true}),
            )
            .await;
        let first = json!({"channel": "ntfy", "url": topic("first"), "escalate_to": "second", "escalate_after_minutes": 1});
        system.set("recipients/first", first).await;
        system.set("recipients/mail", json!({"channel": "email", "url": mail.url(), "to": "grower@example.org", "language": "ko"})).await;

        assert_eq!(
            system.call(Method::POST, "readings/a", r#"{"air_temperature": -1}"#).await.0,
            202
        );
        system.process.end(Signal::KILL);
        system.restart();
        let told = ntfy.messages("first", 1).await.remove(0);
        assert_eq!((&told["title"], &told["priority"]), (&json!("Emergency: cold (a)"), &json!(5)));
        until(async || system.get("recipients/mail").await, |own| own["failure"].is_object()).await;
        system.process.end(Signal::KILL);
        system.restart();
        mail.start().await;
        let mailed = mail.mails(1).await.remove(0);
        assert_eq!(
            (&mailed["to"], &mailed["subject"]),
            (&json!("grower@example.org"), &json!("긴급: 저온 (a)"))
        );
        assert_holds(&mailed["text"], "할 일: 난방기");

        let escalated = ntfy.messages("second", 1).await.remove(0);
        assert_eq!(escalated["title"], "Emergency, not yet answered: cold (a)");
        // As the app does when its button is pressed.
        let button = |field: &str| escalated["actions"][0][field].as_str().unwrap().to_owned();
        http_client()
            .post(button("url"))
            .body(button("body"))
            .send()
            .await
            .unwrap()
            .error_for_status()
            .unwrap();
        system
            .advisories(|all| {
                all.iter().any(|one| one["zone"] == "a" && one["acknowledged"].is_string())
            })
            .await;
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs ntfy and aiosmtpd"]
    async fn the_brief_and_the_report_are_mailed_at_their_time() {
        let (system, mut mail) = (System::start(), MailServer::away());
        mail.start().await;
        system
            .send_readings("a?history=true", rows("air_temperature", &[12.0, 0.4, 12.0], 60))
            .await;
        let soon = Time(Time::now().0 + 70_000);
        let soon = soon.local(&time_zone("UTC").unwrap());
        let (at, day) =
            (soon.strftime("%H:%M").to_string(), soon.strftime("%A").to_string().to_lowercase());
        system.set("recipients/a", json!({"channel": "email", "url": mail.url(), "to": "a@example.org", "brief_at": at, "report_on": day})).await;
        let mails = json!(mail.mails(2).await);
        assert_eq!(column(&mails, "subject"), ["Morning brief: default", "Weekly report: default"]);
        assert_holds(&mails[0]["text"], "fell to 0.4 °C");
        assert_eq!(mails[1]["files"], json!(["report.html"]));
    }
}
