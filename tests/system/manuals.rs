//! Real manuals, which are not in the repository.

mod needs_test_data {
    use std::collections::BTreeSet;

    use serde_json::{Value, json};
    use unicode_normalization::UnicodeNormalization;

    use crate::support::{System, smartfarm};

    const ISU: &str = "isu_tomato_diseases.pdf";
    const FAO: &str = "fao_tomato_ipm_guide.pdf";
    const KOREAN: &str = "과채류(토마토).pdf";

    #[test]
    #[ignore = "needs SMARTFARM_TEST_DATA"]
    fn partition_gives_the_expected_strings_and_rows() {
        let folder = format!("{}/files", std::env::var("SMARTFARM_TEST_DATA").unwrap());
        let expected: Value =
            serde_json::from_slice(&std::fs::read(format!("{folder}/expected.json")).unwrap())
                .unwrap();
        let squeezed = |text: &Value| {
            text.as_str()
                .unwrap()
                .nfkc()
                .filter(|c| !c.is_whitespace() || *c == '\n')
                .collect::<String>()
        };
        let list = |value: &Value| {
            value.as_array().into_iter().flatten().map(squeezed).collect::<Vec<_>>()
        };
        let (mut sought, mut missed) = (0, Vec::new());
        for (name, wanted) in expected["files"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, wanted)| wanted["label"].is_null())
        {
            let output = smartfarm()
                .args(["partition", "--json", &format!("{folder}/{name}")])
                .output()
                .unwrap();
            assert_eq!(
                output.status.success(),
                wanted["error"].is_null() && wanted["empty"].is_null(),
                "{name}"
            );
            let document: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
            let text: String = document["elements"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|element| squeezed(&element["text"]) + "\n")
                .collect();
            let (whole, strings, cells) =
                (text.replace('\n', ""), list(&wanted["must_contain"]), list(&wanted["table_row"]));
            let is_the_row = |line: &str| {
                cells
                    .iter()
                    .try_fold(line, |rest, cell| Some(rest.split_once(cell.as_str())?.1))
                    .is_some()
            };
            for field in ["tags", "aliases"].into_iter().filter(|field| wanted[field].is_array()) {
                assert_eq!(document[field], wanted[field], "{name}");
            }
            if wanted["wikilinks"].is_array() {
                let elements = document["elements"].as_array().unwrap().iter();
                let references =
                    elements.filter_map(|element| element["references"].as_array()).flatten();
                let links = references.filter(|reference| reference["role"] == "LINKS_TO");
                let targets: BTreeSet<_> = links.map(|link| squeezed(&link["target"])).collect();
                assert_eq!(targets, BTreeSet::from_iter(list(&wanted["wikilinks"])), "{name}");
            }
            sought += strings.len() + usize::from(!cells.is_empty());
            missed.extend(
                strings
                    .iter()
                    .filter(|string| !whole.contains(*string))
                    .map(|string| format!("{name}: {string}")),
            );
            missed.extend(
                (!cells.is_empty() && !text.lines().any(is_the_row))
                    .then(|| format!("{name}: {cells:?}")),
            );
            assert!(
                list(&wanted["must_not_contain"]).iter().all(|string| !whole.contains(string)),
                "{name}"
            );
        }
        println!("missed {} of {sought}: {missed:#?}", missed.len());
        assert!(sought > 0 && missed.len() * 20 <= sought, "{missed:#?}");
    }

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs SMARTFARM_TEST_DATA"]
    async fn questions_get_the_right_sentence_and_page() {
        let system = System::start();
        let paths = [ISU, FAO, KOREAN]
            .map(|name| format!("{}/files/{name}", std::env::var("SMARTFARM_TEST_DATA").unwrap()));
        let output = system.cli(&["ingest", "--wait", &paths[0], &paths[1], &paths[2]]);
        assert!(output.status.success(), "{output:?}");

        let (mut missed, mut answered) = (Vec::new(), 0);
        // Some are answered in two of the manuals, and either will do.
        for (question, answers) in [
            (
                "How warm should nights be for tomatoes to set fruit?",
                &[("58 and 68", ISU, 11), ("below 12°C", FAO, 11)][..],
            ),
            ("Which fungus causes Septoria leaf spot?", &[("Septoria lycopersici", ISU, 1)]),
            ("How much compost should go on a field each year?", &[("20 tons/ha", FAO, 27)]),
            ("토마토 광포화점이 얼마나 되나요?", &[("7만룩스", KOREAN, 1)]),
            (
                "토마토 밭 흙의 산도는 어느 정도로 맞춰야 하나요?",
                &[("pH 6.5", KOREAN, 2), ("6.0 to 7.0", FAO, 21)],
            ),
            ("토마토 씨앗 싹 틔우려면 온도를 몇 도로 해야 하죠?", &[("25∼30℃", KOREAN, 9)]),
            ("풀잠자리는 어떤 해충을 잡아먹나요?", &[("aphids", FAO, 0)]),
        ] {
            let reply = system.ask(question).await;
            // The quote with these words, and the source that it cites.
            let is_given = |(words, document, page): &(&str, &str, u64)| {
                let after_words =
                    reply["answer"].as_str().unwrap().split_once(words).map(|(_, after)| after);
                let cited = after_words
                    .and_then(|after| after.split(['[', ']']).nth(1)?.parse::<usize>().ok());
                let source = &reply["sources"][cited.unwrap_or(99) - 1];
                source["document"] == *document && (*page == 0 || source["page"] == *page)
            };
            let is_close = |(words, document, page): &(&str, &str, u64)| {
                reply["closest"].as_array().unwrap().iter().any(|source| {
                    source["text"].as_str().unwrap().contains(words)
                        && source["document"] == *document
                        && (*page == 0 || source["page"] == *page)
                })
            };
            let is_sure = reply["answered"] == true;
            answered += usize::from(is_sure);
            if !answers
                .iter()
                .any(|answer| if is_sure { is_given(answer) } else { is_close(answer) })
            {
                missed.push(json!([question, reply]));
            }
        }
        assert!(missed.is_empty(), "{:#}", json!(missed));
        assert!(answered >= 4, "it is sure of only {answered}");

        for question in
            ["Who won the football World Cup in 2018?", "전세 계약할 때 확정일자는 어디서 받나요?"]
        {
            assert_eq!(system.ask(question).await["answered"], false, "{question}");
        }
    }
}
