//! The sample farm. It is a farm of its own, so that its guides are never cited to a real question.

use smartfarm_schemas::api::AskRequest;
use smartfarm_schemas::ids::DocumentName;

use crate::args::ClientArgs;
use crate::client::{Client, Content, Item};
use crate::terminal::print;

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

pub fn items() -> Vec<Item> {
    let name = |name: &str| name.parse::<DocumentName>().expect("a sample's name is valid");
    GUIDES
        .iter()
        .map(|(file, bytes)| Item { name: name(file), content: Content::Bytes(bytes.to_vec()) })
        .collect()
}

pub async fn demonstrate(url: &str) -> anyhow::Result<()> {
    let client = Client::new(&ClientArgs {
        url: url.to_owned(),
        farm: "sample".parse()?,
        token: None,
        json: false,
    })?;
    client.ingest(items(), true).await?.into_result()?;
    print("The farm `sample` holds five guides. They are samples, not agronomic advice.")?;
    for question in QUESTIONS {
        print(format_args!("\n> {question}"))?;
        client.show_answer(AskRequest { question: question.into(), ..Default::default() }).await?;
    }
    let program = std::env::current_exe()?;
    print(format_args!(
        "\nNext, in another terminal:\n  export PATH={}:$PATH SMARTFARM_URL={url}",
        program.parent().unwrap_or(&program).display()
    ))?;
    print(
        "  smartfarm ask --farm sample \"What causes tipburn?\"\n  smartfarm ingest --wait YOUR_MANUAL.pdf\n  smartfarm ask \"YOUR QUESTION\"\n",
    )
}
