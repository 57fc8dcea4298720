use unicode_normalization::UnicodeNormalization;

/// What Windows-1252 has at 0x80 to 0x9F. Text that was read as Latin-1 shows control characters there.
const WINDOWS_1252: [char; 32] = [
    '€', ' ', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', ' ', 'Ž', ' ', //
    ' ', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', ' ', 'ž', 'Ÿ',
];

/// Text as it is stored and quoted: NFC, one space between words, no empty lines, nothing invisible.
pub fn clean(text: &str) -> String {
    let mut visible = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        match c {
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => visible.push('\n'),
            '\u{80}'..='\u{9f}' => visible.push(WINDOWS_1252[c as usize - 0x80]),
            '\u{ad}'
            | '\u{200b}'
            | '\u{2060}'
            | '\u{feff}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}' => {}
            // Ligatures and mathematical letters; NFKC on all text would turn m² into m2.
            '\u{fb00}'..='\u{fb06}' | '\u{1d400}'..='\u{1d7ff}' => visible.extend(c.nfkc()),
            // Signs of the Symbol font that have lost their font. The other codes are mostly bullets.
            '\u{f02d}' => visible.push('−'),
            '\u{f025}' | '\u{f02b}'..='\u{f03e}' | '\u{f07e}' => visible.push(char::from(c as u8)),
            '\u{f0a3}' => visible.push('≤'),
            '\u{f0b0}'..='\u{f0b4}' => visible.push(['°', '±', '″', '≥', '×'][c as usize - 0xf0b0]),
            '\u{f06d}' if text[at + 3..].starts_with(['g', 'm', 'l', 'L', 'S', 'M', 'E']) => {
                visible.push('µ')
            }
            '\u{e000}'..='\u{f8ff}' | '\u{f0000}'.. => visible.push(' '),
            _ if c.is_control() => visible.push(' '),
            _ => visible.push(c),
        }
    }
    let lines = visible.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").nfc().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn repairs_what_extraction_damages_and_keeps_units() {
        assert_eq!(
            clean("0.3\u{96}0.4\u{0}  ﬁeld\u{ad}s\r\n\r\n\u{feff}25℃, 2 m²"),
            "0.3–0.4 fields\n25℃, 2 m²"
        );
        assert_eq!(clean("\u{f06d} \u{f02d}2\u{f0b0}C, 5 \u{f06d}g"), "−2°C, 5 µg");
        assert_eq!(clean(&"딸기".nfd().collect::<String>()), "딸기");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn cleaning_once_is_enough(text in any::<String>()) {
            let cleaned = clean(&text);
            prop_assert!(!cleaned.chars().any(|c| c.is_control() && c != '\n'));
            prop_assert_eq!(clean(&cleaned), cleaned);
        }
    }
}
