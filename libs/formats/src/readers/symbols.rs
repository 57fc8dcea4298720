//! Fonts that draw signs for letters. In Symbol an `m` is µ, so the letter alone is a thousand times too much.

/// What Symbol draws from 0x20 to 0x7E, and from 0xA1 to 0xE5.
const LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~";
const HIGH: &str = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Font {
    #[default]
    Letters,
    Symbol,
    Wingdings,
    Wingdings2,
    /// It has no sign that says anything.
    Ornaments,
}

impl Font {
    pub fn named(name: &str) -> Self {
        match name.trim_matches([' ', '"', '\'']).to_ascii_lowercase().as_str() {
            "symbol" | "symbol mt" | "symbolmt" => Self::Symbol,
            "wingdings" => Self::Wingdings,
            "wingdings 2" => Self::Wingdings2,
            "wingdings 3" | "webdings" => Self::Ornaments,
            _ => Self::Letters,
        }
    }

    /// A sign's code is written as it is, or moved to the private area at U+F000.
    pub fn read(self, text: &str) -> String {
        let code = |c: char| u8::try_from(c).ok().filter(|_| !"µ×÷\u{a0}".contains(c));
        text.chars()
            .map(|c| code(c).map_or_else(|| self.private(c), |own| self.sign(own)))
            .collect()
    }

    /// For a font that is used for the private area alone.
    pub fn private(self, c: char) -> char {
        match u32::from(c).checked_sub(0xf000).and_then(|code| u8::try_from(code).ok()) {
            Some(code) if self != Self::Letters => self.sign(code),
            _ => c,
        }
    }

    fn sign(self, code: u8) -> char {
        let of = |signs: &str, first: u8| signs.chars().nth((code - first).into()).unwrap_or(' ');
        match (self, code) {
            (Self::Letters, _) | (_, ..=0x20) => code.into(),
            (Self::Symbol, ..0xa1) => of(LOW, 0x20),
            (Self::Symbol, _) => of(HIGH, 0xa1),
            (Self::Wingdings, 0x6c..=0x6f) => of("●○■□", 0x6c),
            (Self::Wingdings, 0x81..=0x8a) => of("①②③④⑤⑥⑦⑧⑨⑩", 0x81),
            (Self::Wingdings, 0xa8) => '☐',
            (Self::Wingdings, 0xdf..=0xe2) => of("←→↑↓", 0xdf),
            (Self::Wingdings, 0xe7..=0xea) => of("←→↑↓", 0xe7),
            (Self::Wingdings, 0xfb..=0xfe) => of("✗✓☒☑", 0xfb),
            (Self::Wingdings2, 0x4f..=0x54) => of("✗✓☒☑☒☒", 0x4f),
            _ => '•',
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_is_the_sign_that_its_font_draws() {
        let signs = Font::Symbol.read("-2 \u{f0b0} m\u{f06d}µ \u{b3}\u{f0a3}\u{f0b4}D~\u{f0e5} ℃");
        assert_eq!(signs, "−2 ° µµµ ≥≤×Δ~∑ ℃");
        assert_eq!(Font::named("Wingdings").read("\u{f0fc}û"), "✓✗");
        assert_eq!(Font::named("Arial").read("m\u{f06d}"), "m\u{f06d}");
    }
}
