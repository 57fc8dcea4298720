//! Office, Hancom, CSV and scanned files. The pictures need Tesseract, which `make` installs.

use std::io::{Cursor, Write};

use proptest::prelude::*;

use super::support::{fixture, package, parse, texts};
use crate::Document;

fn read(name: &str) -> Document {
    // With no extension, so that the content alone decides.
    parse("file", fixture(name)).unwrap()
}

/// Each element as `KIND PAGE HEADING > HEADING: text`.
fn outline(document: &Document) -> Vec<String> {
    let body = document.elements.iter().filter(|element| !element.is_heading);
    body.map(|element| {
        format!(
            "{} {} {}: {}",
            element.kind.as_str(),
            element.page.unwrap_or(0),
            element.headings.join(" > "),
            element.text
        )
    })
    .collect()
}

#[test]
fn a_word_file_keeps_headings_merged_cells_captions_formulas_and_the_text_in_pictures() {
    let guide = read("guide.docx");
    assert_eq!(guide.title.as_deref(), Some("Pepper Guide"));
    let expected = [
        "text 0 Pepper Guide > Feeding: Feed every morning.",
        "table 0 Pepper Guide > Feeding > Table 1. Doses: Stage | Salt | Grams\nSeedling | Nitrate | 5\nSeedling | Potash | 3",
        r"formula 0 Pepper Guide > Feeding > Mixing: \frac{m}{V}\times 10^{3}",
        "image 0 Pepper Guide > Feeding > Mixing: 딸기 하우스 환기 기준\nOpen the vents above 25 degrees",
    ];
    assert_eq!(outline(&guide), expected);
}

#[test]
fn a_slide_is_a_page_with_its_notes_tables_and_chart_data() {
    let expected = [
        "text 1 Cucumber Talk: Keep the leaves dry.",
        "text 1 Cucumber Talk: Mention the fans.",
        "table 2 Yields: House | Kilos\nNorth | 40",
        "text 2 Yields: Weekly harvest",
        "table 2 Yields: | Boxes\nMay | 12\nJune | 18",
    ];
    assert_eq!(outline(&read("talk.pptx")), expected);
}

#[test]
fn a_workbook_shows_dates_and_percentages_and_hides_hidden_sheets() {
    let table = "table 0 관수: Date | House | Litres | Drain\n2026-05-01 | East | 0.3 | 25%\n2026-05-02 | East | 12 | 30%";
    assert_eq!(outline(&read("log.xlsx")), ["text 0 관수: Irrigation log", table]);
}

#[test]
fn a_cell_is_read_as_its_format_shows_it() {
    let cells = [
        (r"0\%", "<v>85</v>", "85%"),
        ("0.0%", "<v>0.855</v>", "85.5%"),
        ("0 ppm", "<v>800</v>", "800 ppm"),
        ("G/표준", "<v>25.5</v>", "25.5"),
        ("[h]:mm", "<v>1.5</v>", "36:00:00"),
        ("h:mm:ss.0", "<v>0.25</v>", "06:00:00"),
        ("yyyy-mm-dd h:mm", "<v>46143.5</v>", "2026-05-01 12:00:00"),
        ("General", "<f>1+2</f>", "=1+2"),
    ];
    let (mut formats, mut styles, mut row) = (String::new(), String::new(), String::new());
    for (at, (format, value, _)) in cells.iter().enumerate() {
        formats += &format!(r#"<numFmt numFmtId="{}" formatCode="{format}"/>"#, 164 + at);
        styles += &format!(r#"<xf numFmtId="{}"/>"#, 164 + at);
        row += &format!(r#"<c s="{at}">{value}</c>"#);
    }
    let link = |kind, target| {
        let kind =
            format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(
            r#"<Relationships><Relationship Id="one" Type="{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let styles =
        format!("<styleSheet><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>");
    let sheet = format!("<worksheet><sheetData><row>{row}</row></sheetData></worksheet>");
    let document = package(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").as_bytes()),
        (
            "xl/workbook.xml",
            br#"<workbook xmlns:r="r"><sheets><sheet name="Log" r:id="one"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/log.xml").as_bytes()),
        ("xl/styles.xml", styles.as_bytes()),
        ("xl/worksheets/log.xml", sheet.as_bytes()),
    ]);
    assert_eq!(texts(&document), ["Log", &cells.map(|(.., shown)| shown).join(" | ")]);
}

#[test]
fn a_hancom_box_is_a_heading_and_a_running_head_is_dropped() {
    let under = "0 온도 관리 > 가. 밤 온도";
    let expected = [
        format!("text {under}: 밤에는 8℃를 지킨다."),
        format!("table {under}: 시기 | 온도\n겨울 | 5"),
        format!(r"formula {under}: \frac{{a}}{{b}}"),
    ];
    assert_eq!(outline(&read("notes.hwpx")), expected);
}

fn record(tag: u32, level: u32, data: &[u8]) -> Vec<u8> {
    [&(tag | level << 10 | (data.len() as u32) << 20).to_le_bytes(), data].concat()
}

fn paragraph(level: u32, text: &str) -> Vec<u8> {
    [
        record(66, level, &[]),
        record(67, level + 1, &text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
    ]
    .concat()
}

/// A paragraph with a tab, then a table whose first cell spans two rows.
fn hwp_section() -> Vec<u8> {
    let cell = |column: u8, row: u8, rows: u8, text| {
        [
            record(72, 2, &[1, 0, 0, 0, 0, 0, 0, 0, column, 0, row, 0, 1, 0, rows, 0]),
            paragraph(2, text),
        ]
        .concat()
    };
    let table = [
        paragraph(0, "\u{b}.......\r"),
        record(71, 1, b" lbt"),
        record(77, 2, &[]),
        cell(0, 0, 2, "딸기"),
        cell(1, 0, 1, "낮"),
        cell(1, 1, 1, "밤"),
    ];
    [paragraph(0, "물을\t.......준다.\r"), table.concat()].concat()
}

fn hwp(flags: u8, section: &[u8]) -> Vec<u8> {
    let mut container = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    container
        .create_stream("/FileHeader")
        .unwrap()
        .write_all(&[&[0; 36][..], &[flags, 0, 0, 0]].concat())
        .unwrap();
    container.create_storage("/BodyText").unwrap();
    container.create_stream("/BodyText/Section0").unwrap().write_all(section).unwrap();
    container.into_inner().into_inner()
}

#[test]
fn a_binary_hwp_file_is_read_unless_it_has_a_password_and_warns_if_it_is_cut() {
    let section = hwp_section();
    assert_eq!(
        outline(&parse("file", hwp(0, &section)).unwrap()),
        ["text 0 : 물을 준다.", "table 0 : 딸기 | 낮\n딸기 | 밤"]
    );
    assert!(parse("file", hwp(2, &section)).unwrap_err().to_string().starts_with("encrypted"));
    assert!(
        parse("file", hwp(0, &section[..section.len() - 1])).unwrap().warnings[0]
            .contains("section 1")
    );
}

#[test]
fn a_csv_file_reads_the_same_with_any_delimiter() {
    let expected = [
        "text 0 : Doses",
        "table 0 : Salt | Grams | Note\nNitrate | 1,5 | mix, then wait\nPotash | 3 |",
    ];
    for text in [
        "Doses\n\nSalt,Grams,Note\nNitrate,\"1,5\",\"mix, then wait\"\nPotash,3,\n",
        "Doses;;\r\n;;\r\nSalt;Grams;Note\r\nNitrate;1,5;mix, then wait\r\n\r\nPotash;3;\r\n",
        "sep=\t\nDoses\nSalt\tGrams\tNote\t\nNitrate\t1,5\tmix, then wait\t\nPotash\t3\t\t",
    ] {
        assert_eq!(outline(&parse("doses.csv", text.into()).unwrap()), expected, "{text}");
    }
}

#[test]
fn notes_above_a_header_are_not_the_header() {
    let document = parse("log.csv", "Site,North\nDay,Min,Max,Mean\n1,9,20,14".into()).unwrap();
    assert_eq!(
        outline(&document),
        ["text 0 : Site North", "table 0 : Day | Min | Max | Mean\n1 | 9 | 20 | 14"]
    );
}

#[test]
fn a_second_table_below_a_gap_has_its_own_header() {
    let document =
        parse("log.csv", "Crop,Kilos\nBean,3\n,\nHouse,Humidity\nEast,85".into()).unwrap();
    assert_eq!(
        outline(&document),
        ["table 0 : Crop | Kilos\nBean | 3", "table 0 : House | Humidity\nEast | 85"]
    );
}

#[test]
fn word_formatting_never_changes_a_figure() {
    let run = |format: &str, text: &str| format!("<r><rPr>{format}</rPr><t>{text}</t></r>");
    let runs = [
        run("<strike/>", "30"),
        run("<strike val='0'/>", "20 mL for 10"),
        run("<vertAlign val='superscript'/>", "6"),
    ]
    .concat();
    let body = format!("<document><body><p>{runs}</p></body></document>");
    assert_eq!(texts(&package(&[("word/document.xml", body.as_bytes())])), ["20 mL for 10^6"]);
}

#[test]
fn formatting_never_changes_a_figure_on_a_slide_or_in_a_hancom_file() {
    let slide = package(&[
        ("ppt/presentation.xml", b"<p><sldIdLst><sldId id='a'/></sldIdLst></p>"),
        ("ppt/_rels/presentation.xml.rels", b"<r><r Id='a' Target='s.xml'/></r>"),
        ("ppt/s.xml", b"<s><sp><p><r><rPr strike='sngStrike'/><t>30</t></r><r><rPr strike='noStrike' baseline='0'/><t>10</t></r>\
            <r><rPr baseline='30000'/><t>6</t></r></p></sp></s>"),
    ]);
    let hwpx = package(&[
        ("Contents/content.hpf", b"<p><meta name='ModifiedDate'>2020-02-03T00:00:00Z</meta></p>"),
        ("Contents/header.xml", b"<h><charPr id='0'><strikeout shape='NONE'/></charPr><charPr id='1'><strikeout shape='SOLID'/></charPr>\
            <charPr id='2'><supscript/></charPr></h>"),
        ("Contents/section0.xml", b"<s><p><run charPrIDRef='1'><t>30</t></run><run charPrIDRef='0'><t>10</t></run><run charPrIDRef='2'><t>6</t></run></p></s>"),
    ]);
    assert_eq!(hwpx.date.as_deref(), Some("2020-02-03"));

    let format = |bits: u32| record(21, 1, &[&[0; 46][..], &bits.to_le_bytes()].concat());
    let runs = [0u32, 1, 2, 0, 4, 2].map(u32::to_le_bytes).concat();
    let mut container = cfb::CompoundFile::open(Cursor::new(hwp(
        0,
        &[paragraph(0, "30106\r"), record(68, 1, &runs)].concat(),
    )))
    .unwrap();
    let formats = [record(17, 0, &[]), format(0), format(1 << 18), format(1 << 15)].concat();
    container.create_stream("/DocInfo").unwrap().write_all(&formats).unwrap();
    let hwp = parse("file", container.into_inner().into_inner()).unwrap();
    for document in [slide, hwpx, hwp] {
        assert_eq!(texts(&document), ["10^6"]);
    }
}

#[test]
fn words_automatic_numbers_are_written_out() {
    let level = |at, format, pattern| {
        format!(
            "<lvl ilvl='{at}'><start val='1'/><numFmt val='{format}'/><lvlText val='{pattern}'/></lvl>"
        )
    };
    let numbering = format!(
        "<n><abstractNum abstractNumId='0'>{}{}{}</abstractNum><num numId='1'><abstractNumId val='0'/></num>\
         <num numId='2'><abstractNumId val='0'/><lvlOverride ilvl='0'><startOverride val='1'/></lvlOverride></num></n>",
        level(0, "decimal", "%1."),
        level(1, "lowerLetter", "%1%2)"),
        level(2, "bullet", "o"),
    );
    let item = |(list, level)| {
        format!(
            "<p><pPr><numPr><ilvl val='{level}'/><numId val='{list}'/></numPr></pPr><r><t>Mix</t></r></p>"
        )
    };
    let body = format!(
        "<d>{}</d>",
        [(1, 0), (1, 1), (1, 2), (1, 1), (1, 0), (1, 1), (2, 0), (0, 0)].map(item).concat()
    );
    let document = package(&[
        ("word/document.xml", body.as_bytes()),
        ("word/numbering.xml", numbering.as_bytes()),
    ]);
    assert_eq!(
        texts(&document),
        ["1. Mix", "1a) Mix", "Mix", "1b) Mix", "2. Mix", "2a) Mix", "1. Mix", "Mix"]
    );
}

#[test]
fn a_scanned_page_and_a_turned_photo_are_read_by_ocr() {
    for (name, page) in [("scanned.pdf", Some(1)), ("sign-turned.jpg", None)] {
        let document = read(name);
        let first = &document.elements[0];
        assert!(
            first.text.starts_with("Wash the pruning knives after every row.")
                && first.page == page,
            "{first:?}"
        );
        assert!(document.warnings[0].contains("OCR"));
    }
}

#[test]
fn a_zip_bomb_is_refused() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(
        "word/document.xml",
        zip::write::SimpleFileOptions::default().compression_level(Some(1)),
    )
    .unwrap();
    let spaces = vec![b' '; 1 << 20];
    (0..513).for_each(|_| zip.write_all(&spaces).unwrap());
    let error = parse("bomb.docx", zip.finish().unwrap().into_inner()).unwrap_err();
    assert_eq!(error.to_string(), "oversized: the file unpacks to more than 512 MiB");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damage_to_an_hwp_table_never_costs_the_text_before_it(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..8)) {
        let mut section = hwp_section();
        let intact = paragraph(0, "물을\t.......준다.\r").len();
        for (at, byte) in damage {
            let at = intact + at.index(section.len() - intact);
            section[at] = byte;
        }
        prop_assert_eq!(&parse("file", hwp(0, &section)).unwrap().elements[0].text, "물을 준다.");
    }
}
