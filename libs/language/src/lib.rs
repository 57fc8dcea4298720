//! Korean and English analysis. The index and the question go through the same functions.

mod broad;
mod carrying;
mod clean;
mod crops;
mod decode;
mod dialogue;
mod english;
mod entities;
mod glossary;
mod keywords;
mod korean;
pub mod learning;
mod lists;
mod messages;
mod quantities;
mod question;
mod sentences;
mod spelling;
mod texts;
mod treatment;
mod units;
mod wanted;
mod words;

pub use broad::Survey;
pub use clean::clean;
pub use crops::{are_related_crops, is_same_crop};
pub use decode::decode_text;
pub use entities::{Found, is_trouble};
pub use glossary::Glossary;
pub use keywords::{Term, analyser_fingerprint, bm25_weights};
pub use lists::{Marker, starts_list_item};
pub use quantities::{Quantity, quantities};
pub use question::{Question, Rarity};
pub use sentences::{ends_sentence, is_aspect, is_caption, sentences};
pub use texts::Texts;
pub use treatment::{Treatment, crop_of, is_rate, missing_basis, prescribes};
pub use units::{List, Shape, Unit, line_spans, table_header, units};
pub use wanted::{Wanted, asks_something};
pub use words::{Language, is_hangul, numbers};

/// One of our own patterns, which ignores case.
pub fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(&format!("(?i){source}")).expect("the patterns are valid")
}
