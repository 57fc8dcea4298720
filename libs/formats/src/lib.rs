//! Reads documents of every format, and cuts them into passages.

mod dates;
mod document;
mod numbering;
mod outline;
mod passages;
mod readers;
#[cfg(test)]
mod tests;
mod whole;

pub use document::{Document, Element, Unreadable};
pub use passages::{Batch, Window, batches};
pub use readers::{Contents, CorpusRow, corpus, is_packed, parse, sheets_as_text};
pub use whole::{add_what_the_name_says, in_one_batch, passages_of};
