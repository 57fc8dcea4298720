use proptest::prelude::*;
use smartfarm_schemas::api::Kind;
use unicode_normalization::UnicodeNormalization;

use super::support::{fixture, parse, texts};
use crate::{Document, Element};

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Document {
    parse(name, bytes.into()).unwrap()
}

#[track_caller]
fn holding<'a>(document: &'a Document, text: &str) -> &'a Element {
    let found = document.elements.iter().find(|element| element.text.contains(text));
    found.unwrap_or_else(|| panic!("{text:?} is not in {:#?}", document.elements))
}

/// Each element as `HEADING > HEADING: text`.
fn outline(document: &Document) -> Vec<String> {
    let body = document.elements.iter().filter(|element| !element.is_heading);
    body.map(|element| format!("{}: {}", element.headings.join(" > "), element.text)).collect()
}

#[test]
fn a_pdf_is_read_down_its_columns_with_pages_and_heading_trails() {
    let guide = read("guide.pdf", fixture("greenhouse-guide.pdf"));
    assert_eq!(guide.title.as_deref(), Some("Greenhouse Growing Guide"));
    holding(&guide, "open the roof ventilators before the air reaches 26 degrees.");
    let across_columns =
        holding(&guide, "Close the screen an hour before sunset and open it in small steps");
    assert_eq!(
        (across_columns.page, &across_columns.headings[1..]),
        (Some(1), &["Climate", "Temperature"].map(String::from)[..])
    );
    assert_eq!(holding(&guide, "write the weekly pest totals in a notebook").page, Some(2));
    let after_the_page_break = holding(&guide, "Replace the traps every four weeks");
    assert_eq!(
        (after_the_page_break.page, after_the_page_break.headings.last().unwrap().as_str()),
        (Some(3), "Scouting")
    );
    assert!(
        guide
            .elements
            .iter()
            .all(|element| !element.text.contains("Grower Notes") && element.text.len() > 1)
    );
    assert!(guide.warnings.is_empty());
}

#[test]
fn a_ruled_table_has_one_row_a_line() {
    let guide = read("guide.pdf", fixture("greenhouse-guide.pdf"));
    let table = holding(&guide, "Lettuce | ");
    assert_eq!(table.kind, Kind::Table);
    assert_eq!(
        table.text,
        "Crop | Night temperature | Feed pH\nTomato | 17 °C | 5.8\nCucumber | 20 °C | 5.6\nLettuce | 12 °C | 6.0"
    );
}

#[test]
fn korean_lines_are_joined_inside_words_and_spaced_between_them() {
    let guide = read("오이", fixture("korean-guide.pdf"));
    assert_eq!(
        holding(&guide, "15~16℃를 유지한다.").headings[1..],
        ["1. 온도 관리", "나. 밤 온도"]
    );
    holding(&guide, "25~28℃로 유지하고 오후에는");
    assert_eq!(holding(&guide, "따뜻해진 물을 맑은 날 오전에 준다.").page, Some(1));
    assert_eq!(holding(&guide, "짧게 환기하여 잎을 말린다.").page, Some(2));
}

#[test]
fn a_page_with_no_text_is_named_in_a_warning() {
    let notes = read("notes.pdf", fixture("partly-scanned.pdf"));
    holding(&notes, "Harden the plants for seven days");
    assert_eq!(notes.warnings, ["pages with pictures in which OCR found no text: 2"]);
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    let cases: [(&str, Vec<u8>, &str); 10] = [
        ("a.txt", vec![], "empty"),
        ("a.md", b" \r\n\t\n".to_vec(), "empty"),
        ("a.html", b"<html><script>1</script></html>".to_vec(), "empty"),
        ("a.pdf", fixture("encrypted.pdf"), "encrypted"),
        ("a.pdf", fixture("no-text.pdf"), "empty: no text was found"),
        ("a.pdf", fixture("korean-guide.pdf")[..300].to_vec(), "corrupt"),
        ("a.pdf", b"<html>404</html>".to_vec(), "corrupt"),
        ("a.jsonl", b"{\"_id\": 1".to_vec(), "corrupt"),
        ("a.txt", b"\x89PNG\r\n".to_vec(), "corrupt: the picture"),
        ("a.bin", (0..=255).collect(), "unsupported"),
    ];
    for (name, bytes, cause) in cases {
        let error = parse(name, bytes).unwrap_err().to_string();
        assert!(error.starts_with(cause), "{name}: {error}");
    }
}

const MARKDOWN: &str = "---\ntitle: 딸기 안내\n---\n# 딸기\n\n## 온도\n\n밤에는 **5℃** 이상으로 유지한다.\n\n- 환기\n  - 천창\n\n\
    | 시기 | 온도 |\n|---|---|\n| 낮 | 25 |\n\n## 물\n\n```\n# not a heading\n```\n";

#[test]
fn markdown_keeps_its_structure_and_loses_its_marks() {
    let document = read("a.md", MARKDOWN);
    assert_eq!(document.title.as_deref(), Some("딸기 안내"));
    let expected = [
        "딸기 > 온도: 밤에는 5℃ 이상으로 유지한다.",
        "딸기 > 온도: 환기",
        "딸기 > 온도: 천창",
        "딸기 > 온도: 시기 | 온도\n낮 | 25",
        "딸기 > 물: # not a heading",
    ];
    assert_eq!(outline(&document), expected);
}

#[test]
fn a_text_reads_the_same_however_it_was_saved() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{MARKDOWN}").encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let variants = [
        MARKDOWN.replace('\n', "\r\n").into_bytes(),
        MARKDOWN.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{MARKDOWN}").into_bytes(),
        MARKDOWN.replace("# ", "#\u{a0}").into_bytes(),
        MARKDOWN.nfd().collect::<String>().into_bytes(),
        encoding_rs::EUC_KR.encode(MARKDOWN).0.into_owned(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in variants {
        assert_eq!(read("a.md", bytes), read("a.md", MARKDOWN));
    }
    let english = "Keep 18 °C at night – the grower’s rule.";
    assert_eq!(
        read("a.txt", encoding_rs::WINDOWS_1252.encode(english).0).elements[0].text,
        english
    );
}

#[test]
fn html_keeps_the_numbers_of_a_list_and_its_stated_date() {
    let page = "<html><meta property='article:modified_time' content='2022-03-09T10:00:00Z'>\
        <ol start=3><li><p>Mix.</p><ul><li>Slowly.</ul><li><li value=7> Spray.</ol><p>Rest.";
    let document = read("a.html", page);
    assert_eq!(texts(&document), ["3. Mix.", "Slowly.", "7. Spray.", "Rest."]);
    assert_eq!(document.date.unwrap(), "2022-03-09");
}

#[test]
fn html_loses_its_furniture_and_repeats_a_cell_that_spans_rows() {
    let page = "<!DOCTYPE html><title>Pests</title><nav>Home</nav><script>let a;</script><h2>Mites</h2>\
        <div>Look <b>under</b>\nleaves.<p hidden>Secret</p><p>Act &amp; check.</p></div>\
        <table><tr><th>Crop<th>Pest<tr><td rowspan=2>Bean<td>Mite<tr><td>Thrips</table><footer>Legal</footer>";
    let document = read("download", page);
    assert_eq!(document.title.as_deref(), Some("Pests"));
    assert_eq!(
        outline(&document),
        [
            "Mites: Look under leaves.",
            "Mites: Act & check.",
            "Mites: Crop | Pest\nBean | Mite\nBean | Thrips"
        ]
    );
}

#[test]
fn bold_words_that_stand_alone_are_a_heading_and_those_in_a_sentence_are_not() {
    let page =
        "<html><p>Leeks are hardy. <b>Sowing</b> Sow in March. <b>Rust</b> is rare.</p></html>";
    let note = "Leeks are hardy.\n\n**Sowing**\nSow in March. **Rust** is rare.\n";
    for document in [read("a.html", page), read("a.md", note)] {
        assert_eq!(texts(&document), ["Leeks are hardy.", "Sowing", "Sow in March. Rust is rare."]);
        assert_eq!(holding(&document, "March").headings, ["Sowing"]);
    }
}

#[test]
fn a_warning_in_bold_is_text_and_no_heading() {
    for warning in ["Do not spray in bloom", "NEVER mix with lime", "개화기 살포 금지"] {
        let page =
            format!("<html><h2>Sprays</h2><p><b>{warning}</b></p><p>Use a fine mist.</p></html>");
        let note = format!("## Sprays\n\n**{warning}**\n\nUse a fine mist.\n");
        for document in [read("a.html", page), read("a.md", note)] {
            assert!(!holding(&document, warning).is_heading, "{warning}");
            assert_eq!(holding(&document, "mist").headings, ["Sprays"]);
        }
    }
}

#[test]
fn prose_between_fences_is_unwrapped_and_code_is_not() {
    let fenced = |text: &str| texts(&read("a.md", format!("```\n{text}\n```\n"))).join("/");
    assert_eq!(fenced("Water the young plants\nevery day."), "Water the young plants every day.");
    assert_eq!(fenced("vent = 0.5\nheat = 12"), "vent = 0.5\nheat = 12");
}

#[test]
fn plain_text_is_unwrapped_but_its_lists_are_not() {
    let text = "Lettuce\n=======\n\nTipburn is a browning of the inner leaf edges, caused by too\nlittle calcium.\n\nMix:\n- 1 kg A\n- 2 kg B\n";
    let expected = [
        "Lettuce: Tipburn is a browning of the inner leaf edges, caused by too little calcium.",
        "Lettuce: Mix:\n- 1 kg A\n- 2 kg B",
    ];
    assert_eq!(outline(&read("a.txt", text)), expected);
}

#[test]
fn a_corpus_keeps_its_good_rows_and_names_the_bad_lines() {
    let rows = "{\"_id\":\"a\",\"title\":\"Mites\",\"text\":\"Small.\"}\nnot json\n\n{\"_id\":7,\"text\":\"Green.\"}\n";
    let document = read("rows.jsonl", rows);
    assert_eq!(outline(&document), ["Mites: Small.", "7: Green."]);
    assert!(document.warnings[0].ends_with(": 2"), "{:?}", document.warnings);
    let row = read("a.pdf", rows.lines().next().unwrap());
    assert_eq!((row.title.as_deref(), outline(&row)), (Some("Mites"), vec![": Small.".to_owned()]));
}

#[test]
fn marks_never_change_a_figure() {
    for (name, text, expected) in [
        (
            "a.md",
            "30*40cm, 10*10cm, *very* 20~25 or 30~35",
            "30*40cm, 10*10cm, very 20~25 or 30~35",
        ),
        ("a.md", "Use ~~30~~ 20 mL for 10<sup>6</sup> spores", "Use 20 mL for 10^6 spores"),
        ("a.md", "3. [x] Spray", "3. [x] Spray"),
        (
            "a.html",
            "<p>Use <del>30</del>20 mL for 10<sup>6</sup> spores</p>",
            "Use 20 mL for 10^6 spores",
        ),
    ] {
        assert_eq!(read(name, text).elements[0].text, expected);
    }
}

#[test]
fn a_few_syllables_of_cp949_are_korean() {
    for text in ["물 주기", "온도 25℃", "습도 70%"] {
        assert_eq!(read("a.txt", encoding_rs::EUC_KR.encode(text).0).elements[0].text, text);
    }
}

fn is_clean(document: &Document) -> bool {
    document.elements.iter().all(|element| {
        !element.text.is_empty() && element.text == smartfarm_language::clean(&element.text)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_markup_gives_clean_text_or_a_cause(
        text in r"(<(table|tr|td|td rowspan=3|td colspan=2|h2|p|/td|/table)>|[#|*`\-\n ]|\|---|\PC){0,60}",
        name in r"a\.(md|html|txt|jsonl)",
    ) {
        prop_assert!(parse(&name, text.into_bytes()).ok().as_ref().is_none_or(is_clean));
    }

    #[test]
    fn a_damaged_pdf_gives_clean_text_or_a_cause(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..20)) {
        let mut bytes = fixture("greenhouse-guide.pdf");
        for (at, byte) in damage {
            let at = at.index(bytes.len());
            bytes[at] = byte;
        }
        prop_assert!(parse("a.pdf", bytes).ok().as_ref().is_none_or(is_clean));
    }
}
