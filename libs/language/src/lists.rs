//! Lists, as the markers at the start of their lines show them.

use std::sync::LazyLock;

use regex::Regex;

/// What the items of one list have in common.
#[derive(Clone, Debug, PartialEq)]
pub enum Marker {
    Bullet(char),
    /// The list's first marker, such as `(1)` or `가.`.
    Counter(String),
    /// The item has none, and follows a line that ends in a colon.
    Unmarked,
}

impl Marker {
    pub fn of(line: &str) -> Option<Self> {
        static MARKER: LazyLock<Regex> = LazyLock::new(|| {
            let bullet = r"[•·▪■□○◌◎◈●◦◆◇▶※❍☞\x{f020}-\x{f0ff}]|[-*–ㅇo]\s";
            let counter =
                r"\(?(?:(?<digits>\d{1,2})|(?<letter>[a-h])|[가나다라마바사아자차카타파하])[.)]\s";
            Regex::new(&format!(
                r"^(?:(?<bullet>{bullet})|(?<circled>[①-⑳])|{counter}|(?<step>Step \d))"
            ))
            .expect("the pattern is valid")
        });
        let found = MARKER.captures(line)?;
        if found.name("bullet").is_some() {
            return line.chars().next().map(Self::Bullet);
        }
        let firsts = [("circled", '①'), ("step", '1'), ("digits", '1'), ("letter", 'a')];
        let first = firsts.into_iter().find(|(name, _)| found.name(name).is_some());
        let frame = found[0].chars().filter(char::is_ascii_punctuation);
        Some(Self::Counter(frame.chain([first.map_or('가', |(_, first)| first)]).collect()))
    }
}

pub fn starts_list_item(line: &str) -> bool {
    Marker::of(line).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_of_one_list_share_a_marker_and_those_of_another_do_not() {
        assert_eq!(Marker::of("1. Sow."), Marker::of("12. Pick."));
        assert_eq!(Marker::of("(가) 심기"), Marker::of("(다) 따기"));
        assert_ne!(Marker::of("1) Sow."), Marker::of("(1) Sow."));
        assert_ne!(Marker::of("○ 심기"), Marker::of("- 심기"));
        assert_eq!(Marker::of("1.5 g is enough."), None);
    }
}
