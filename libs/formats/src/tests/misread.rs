//! Files that are easily read as something else. The older Office formats need LibreOffice, which `make` installs.

use super::support::{fixture, parse, texts};

fn text(name: &str) -> String {
    let document = parse(name, fixture(&format!("misread/{name}")));
    texts(&document.unwrap_or_else(|error| panic!("{name}: {error}"))).join("\n")
}

fn assert_in_order(name: &str, parts: &[&str]) {
    let whole = text(name);
    parts.iter().fold(&*whole, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{name} lacks {part:?} there:\n{whole}")).1
    });
}

#[test]
fn a_symbol_fonts_letters_are_its_signs() {
    assert_in_order("symbol-font.docx", &["1800 µS/cm", "≥ 85%", "14 °C", "−2 °C", "2×100"]);
    for name in ["font-face.html", "fonts.xlsx", "style-ascii.docx", "sym-pua.pptx"] {
        assert_in_order(name, &["−3 °C", "2400 µS/cm", "≥ 88%", "4×25", "250 µg/L", "20 mg/L"]);
    }
}

#[test]
fn a_watermark_is_left_out_and_a_pale_heading_is_not() {
    let rows = ('A'..='H')
        .zip(1..)
        .map(|(name, at)| format!("\nProduct {name} | Thrips | {} | {at}", 25 + 5 * at));
    assert!(
        text("watermark.pdf").ends_with(&format!("Days to harvest{}", String::from_iter(rows)))
    );
    let clean = text("watermark-artifact-flat.pdf");
    assert!(clean.contains(" | "), "{clean}");
    assert_eq!([text("watermark-flat-grey.pdf"), text("watermark-tiled.pdf")], [&*clean; 2]);
    assert_in_order("pale-heading.pdf", &["Winter watering"]);
}

#[test]
fn a_number_keeps_the_unit_and_the_sign_that_its_format_shows() {
    assert_in_order("units-in-format.xlsx", &["12.5kg | 100배 | ₩28,000", "350g", "800 mL"]);
    let shown =
        ["72%", "2,500천원", "-2.5°C", "-1,200", "| -6", "| 영하 8도", "2.5E+07 cfu", "0.04 g"];
    assert_in_order("formats.xlsx", &shown);
}

#[test]
fn a_merged_header_stands_over_each_of_its_columns() {
    let header = "Crop | Temperature (°C) | Temperature (°C) | ";
    for name in ["two-row-header.xlsx", "two-row.docx", "two-row.html", "two-row.pptx"] {
        assert_in_order(name, &[header, "\nCrop | Day | Night | Day | Night\n"]);
    }
}

#[test]
fn a_slide_is_read_as_it_is_seen() {
    assert_in_order("shape-order.pptx", &["Tomato", "16 and 18 °C", "Lettuce", "8 and 12 °C"]);
    for name in ["groups-moved-scaled.pptx", "layout-placeholders.pptx", "deck.ppt"] {
        assert_in_order(name, &["Night settings", "Cucumber\nKeep nights at 18 to 20 °C."]);
    }
    assert_in_order("label-value-rows.pptx", &["Feed EC: 2.6 dS/m", "Drain share: 30 percent"]);
}

#[test]
fn the_older_office_formats_are_read_or_refused_with_their_cause() {
    for name in ["guide.doc", "guide-wordpad949.rtf"] {
        assert_in_order(name, &["Frost", "−2 °C", "1800 µS/cm", "보온 커튼", "Tomato | "]);
    }
    assert_in_order("book.xls", &["질산칼슘 | 12.5kg"]);
    let locked = parse("a.doc", fixture("misread/password.doc")).unwrap_err();
    assert!(locked.to_string().contains("password-protected"), "{locked}");
}

#[test]
fn an_older_file_keeps_its_own_pictures_and_takes_in_none_that_it_links_to() {
    let read = |body: String| {
        parse("a.rtf", format!(r"{{\rtf1 Hello there.\par {body}\par}}").into()).unwrap()
    };
    let sign = hex::encode(fixture("sign.png"));
    let own = read(format!(r"{{\pict\pngblip\picwgoal4000\pichgoal1000 {sign}}}"));
    assert!(texts(&own).concat().contains("Open the vents"), "{own:?}");
    let path = std::fs::canonicalize("fixtures/sign.png").unwrap();
    let linked = read(format!(r"{{\field{{\*\fldinst INCLUDEPICTURE {path:?}}}{{\fldrslt}}}}"));
    assert_eq!(texts(&linked), ["Hello there."]);
}

#[test]
fn tags_that_are_nested_very_deep_are_refused_and_those_left_open_are_read() {
    for name in ["deep.html", "deep.md"] {
        let refusal = parse(name, ("<div>".repeat(100_000) + "Vent early.").into()).unwrap_err();
        assert!(refusal.to_string().contains("nested more than 2000 deep"), "{refusal}");
    }
    let old_page = "<font>".repeat(600) + &"<p>물을 준다.".repeat(5000);
    assert_eq!(texts(&parse("old.html", old_page.into()).unwrap()), ["물을 준다."; 5000]);
}
