//! The sample farm. It is a farm of its own, so that its guides are never cited to a real question.

use std::time::Duration;

use anyhow::Context;
use smartfarm_client::args::ClientArgs;
use smartfarm_client::terminal::print;
use smartfarm_client::{Client, Content, Item};
use smartfarm_schemas::advice::AdvisoryState;
use smartfarm_schemas::api::AskRequest;
use smartfarm_schemas::ids::{DocumentName, ZoneId};
use smartfarm_schemas::zones::Zone;

macro_rules! guides {
    ($($name:literal),*) => { [$(($name, include_bytes!(concat!("../samples/", $name)) as &[u8])),*] };
}

const GUIDES: [(&str, &[u8]); 5] = guides!(
    "tomato-climate.md",
    "cucumber-pests.html",
    "lettuce-hydroponics.txt",
    "딸기-재배.md",
    "파프리카-양액.md"
);
const QUESTIONS: [&str; 2] = [
    "What night temperature do tomatoes need for fruit set?",
    "겨울에 딸기 하우스 야간 온도는 몇 도로 유지하나요?",
];

const SPOKEN_QUESTION: &str = "2동 지금 괜찮아?";

pub fn items() -> Vec<Item> {
    let name = |name: &str| name.parse::<DocumentName>().expect("a sample's name is valid");
    GUIDES
        .iter()
        .map(|(file, bytes)| Item { name: name(file), content: Content::Bytes(bytes.to_vec()) })
        .collect()
}

/// Returns the work that keeps the simulated readings coming.
pub async fn demonstrate(url: &str, key: &str) -> anyhow::Result<impl Future<Output = ()> + use<>> {
    let client = Client::new(&ClientArgs {
        url: url.to_owned(),
        farm: "sample".parse()?,
        token: Some(key.to_owned()),
        json: false,
    })?;
    client.ingest(items(), true, true).await?.into_result()?;
    print("The farm `sample` holds five guides. They are samples, not agronomic advice.")?;
    for question in QUESTIONS {
        print(format_args!("\n> {question}"))?;
        client.show_answer(AskRequest { question: question.into(), ..Default::default() }).await?;
    }
    let zone: ZoneId = "house-2".parse()?;
    show_advisory(&client, &zone).await?;
    let program = std::env::current_exe()?;
    print(format_args!(
        "\nNext, open {url}/?farm=sample in a browser. Or, in another terminal:\n  export PATH={}:$PATH SMARTFARM_URL={url}",
        program.parent().unwrap_or(&program).display()
    ))?;
    print(
        "  smartfarm ask --farm sample \"What causes tipburn?\"\n  smartfarm ingest --wait YOUR_MANUAL.pdf\n  smartfarm ask \"YOUR QUESTION\"\n",
    )?;
    Ok(async move { client.simulate_on(&zone).await })
}

async fn show_advisory(client: &Client, zone: &ZoneId) -> anyhow::Result<()> {
    let names = vec!["house 2".into(), "2동".into()];
    client
        .set_zone(
            zone,
            &Zone {
                crop: Some("tomato".into()),
                timezone: Some("UTC".into()),
                names,
                ..Default::default()
            },
        )
        .await?;
    client.simulate_day(zone).await?;
    let proposed = client.rules(zone, "proposed-rules").await?;
    let rule = proposed
        .iter()
        .find(|named| named.rule.metric == "relative_humidity")
        .context("the sample guide proposes no rule on humidity")?;
    client.set_rule(zone, rule).await?;
    print(format_args!(
        "\nHouse 2 has simulated readings, and the rule {} from the tomato guide.",
        rule.id
    ))?;
    for _ in 0..200 {
        let advisories = client.advisories().await?.advisories;
        if let Some(open) = advisories
            .iter()
            .map(|own| &own.advisory)
            .find(|one| one.state == AdvisoryState::Open && one.rule.as_ref() == Some(&rule.id))
        {
            print(format_args!("Advisory: {}", open.message))?;
            break;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    print(format_args!("\n> {SPOKEN_QUESTION}"))?;
    client.show_answer(AskRequest { question: SPOKEN_QUESTION.into(), ..Default::default() }).await
}
