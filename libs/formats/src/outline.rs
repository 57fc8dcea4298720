//! Builds a document from what its reader finds.

use std::mem::take;
use std::sync::LazyLock;

use regex::Regex;
use smartfarm_language::{
    Glossary, clean, ends_sentence, is_aspect, is_caption, pattern, starts_list_item,
};
use smartfarm_schemas::api::Kind;
use smartfarm_schemas::log::{Picture, Reference};

use crate::dates;
use crate::document::{Document, Element, Unreadable};
use crate::numbering::is_numbered;

/// Longer than this, it is a paragraph that was styled as a heading.
const LONGEST_HEADING_CHARS: usize = 200;
const LONGEST_NAME_CHARS: usize = 60;

/// Collects elements in reading order, cleans their text once, and keeps the trail of headings.
#[derive(Default)]
pub struct Outline {
    document: Document,
    open_headings: Vec<(u32, String)>,
    /// Each with the words that stand for it, for the next element.
    references: Vec<(Reference, String)>,
    file_date: Option<String>,
    pub page: Option<u32>,
}

impl Outline {
    /// The first title to be given stays.
    pub fn title(&mut self, text: &str) {
        let title = one_line(text);
        if self.document.title.is_none() && !title.is_empty() {
            self.document.title = Some(title.chars().take(LONGEST_HEADING_CHARS).collect());
        }
    }

    /// A date that the author has stated as the document's. The first to be given stays.
    pub fn date(&mut self, text: &str) {
        self.document.date = self.document.date.take().or_else(|| dates::find(text));
    }

    /// When the file was saved, which counts only if the document states no date.
    pub fn file_date(&mut self, text: &str) {
        self.file_date = dates::find(text);
    }

    pub fn alias(&mut self, alias: &str) {
        add_once(&mut self.document.aliases, alias);
    }

    pub fn tag(&mut self, tag: &str) {
        add_once(&mut self.document.tags, tag);
    }

    /// Belongs to the next element, in which it is shown as `label`.
    pub fn refer(&mut self, reference: Reference, label: &str) {
        self.references.push((reference, one_line(label)));
    }

    /// `text` is its caption and what is written in it.
    pub fn picture(&mut self, picture: Option<Picture>, text: &str) {
        self.push(Kind::Image, clean(text), false, picture);
    }

    /// A heading closes those of its own rank or a higher number.
    pub fn heading(&mut self, rank: u32, text: &str) {
        let text = one_line(text);
        if text.is_empty() || text.chars().count() > LONGEST_HEADING_CHARS || is_of_contents(&text)
        {
            return self.text(&text);
        }
        let is_aspect = is_aspect(&text);
        if is_aspect {
            self.drop_caption(&text);
        }
        let rank = if is_aspect { self.under_its_trouble(rank, &text) } else { rank };
        self.open_headings.retain(|(open, _)| *open < rank);
        self.push(Kind::Text, text.clone(), true, None);
        self.open_headings.push((rank, text));
    }

    /// Between a numbered trouble's "Symptoms" and its "Control", a line in bold is a picture's caption.
    fn drop_caption(&mut self, aspect: &str) {
        let [.., before, last] = &mut self.document.elements[..] else { return };
        let [.., trouble, earlier] = &before.headings[..] else { return };
        let is_caption = last.is_heading && !is_numbered(&last.text) && !is_aspect(&last.text);
        let is_within = is_numbered(trouble) && last.headings.last() == Some(trouble);
        if is_caption
            && is_within
            && is_aspect(earlier)
            && !is_of_signs(aspect)
            && is_of_signs(earlier)
        {
            (last.is_heading, last.headings) = (false, before.headings.clone());
            self.open_headings.pop();
        }
    }

    /// "Symptoms" belongs to the disease above it, though that be set in the same type, or in that of the text.
    fn under_its_trouble(&mut self, rank: u32, aspect: &str) -> u32 {
        let names_trouble = |text: &str| Glossary::built_in().trouble_in(text).is_some();
        // No trouble has its symptoms twice, so another has begun, though the glossary may lack its name.
        let trouble =
            self.open_headings.iter().rfind(|(open, text)| *open <= rank && names_trouble(text));
        let is_over = |(_, name): &&(u32, String)| {
            let mut own =
                self.document.elements.iter().rev().take_while(|own| own.headings.contains(name));
            let is_again =
                |earlier: &str| earlier == aspect || (is_of_signs(aspect) && is_of_remedy(earlier));
            own.any(|own| {
                own.is_heading && is_again(&own.text) && own.headings.last() == Some(name)
            })
        };
        let (is_headed, ended) = (
            trouble.is_some_and(|(open, _)| *open < rank),
            trouble.filter(is_over).map(|(open, _)| *open),
        );
        let is_name = |last: &mut Element| {
            let text = last.text.as_str();
            let is_phrase = text.chars().count() <= LONGEST_NAME_CHARS && !text.contains('\n');
            let is_text = last.kind == Kind::Text && !last.is_heading && last.references.is_empty();
            let is_more = ends_sentence(text) || starts_list_item(text) || is_caption(text);
            is_text
                && is_phrase
                && !is_more
                && (ended.is_some() || (!is_headed && names_trouble(text)))
        };
        if let Some(name) = self.document.elements.pop_if(is_name) {
            let outer = ended.unwrap_or(rank);
            self.heading(outer, &name.text);
            return rank.max(outer + 1);
        }
        let goes_on = self.open_headings.last().is_some_and(|(_, last)| last == aspect);
        if let Some(ended) = ended.filter(|_| !goes_on) {
            self.open_headings.retain(|(open, _)| *open < ended);
        }
        let Some(at) = self.open_headings.iter().position(|(open, _)| *open == rank) else {
            return rank;
        };
        let beside = &self.open_headings[at].1;
        let has_aspect = self.open_headings.get(at + 1).is_some_and(|(_, own)| is_aspect(own));
        rank + u32::from(names_trouble(beside) || has_aspect)
    }

    pub fn close_headings(&mut self) {
        self.open_headings.clear();
    }

    pub fn text(&mut self, text: &str) {
        self.element(Kind::Text, text);
    }

    pub fn element(&mut self, kind: Kind, text: &str) {
        self.push(kind, clean(text), false, None);
    }

    pub fn table(&mut self, rows: &[Vec<String>]) {
        let cells = |row: &Vec<String>| row.iter().map(|cell| one_line(cell)).collect::<Vec<_>>();
        let lines: Vec<_> = rows
            .iter()
            .map(cells)
            .filter(|row| row.iter().any(|cell| !cell.is_empty()))
            .map(|row| row.join(" | "))
            .collect();
        self.element(Kind::Table, &lines.join("\n"));
        // A caption heads its table, so that every row is found by it.
        if let [.., caption, table] = &mut self.document.elements[..]
            && !lines.is_empty()
            && caption.kind == Kind::Text
            && is_caption(&caption.text)
            && caption.text.chars().count() <= LONGEST_HEADING_CHARS
        {
            table.headings.push(caption.text.clone());
            caption.is_heading = true;
        }
    }

    pub fn warn(&mut self, warning: String) {
        self.document.warnings.push(warning);
    }

    pub fn is_empty(&self) -> bool {
        self.document.elements.is_empty()
    }

    pub fn has_text(&self) -> bool {
        self.document.elements.iter().any(|element| !element.text.is_empty())
    }

    pub fn finish(mut self) -> Result<Document, Unreadable> {
        if !self.has_text() {
            if self.is_empty() {
                return Err(Unreadable::Empty("the file holds no text".into()));
            }
            self.warn(
                "no text was found: only the file's name or a photo can find its pictures".into(),
            );
        }
        let mut document = self.document;
        if let Some(last) = document.elements.iter_mut().rfind(|element| !element.is_heading) {
            last.references.extend(self.references.into_iter().map(|(reference, _)| reference));
        }
        document.date =
            document.date.or_else(|| dates::printed(&document.elements)).or(self.file_date);
        Ok(document)
    }

    fn push(&mut self, kind: Kind, text: String, is_heading: bool, picture: Option<Picture>) {
        if text.is_empty() && picture.is_none() {
            return;
        }
        let references = if is_heading { vec![] } else { take(&mut self.references) };
        let place = |(reference, label): (Reference, String)| Reference {
            at: text.find(&label).unwrap_or(0),
            ..reference
        };
        let references = references.into_iter().map(place).collect();
        let headings = self.open_headings.iter().map(|(_, heading)| heading.clone()).collect();
        self.document.elements.push(Element {
            kind,
            text,
            page: self.page,
            headings,
            is_heading,
            references,
            picture,
        });
    }
}

fn is_of_signs(aspect: &str) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| pattern("symptom|증상|병징"));
    SIGNS.is_match(aspect)
}

fn is_of_remedy(heading: &str) -> bool {
    static REMEDY: LazyLock<Regex> =
        LazyLock::new(|| pattern("control|management|treatment|방제|대책"));
    is_aspect(heading) && REMEDY.is_match(heading) && !is_of_signs(heading)
}

/// A table of contents or one of its lines, which would head the introduction after it.
fn is_of_contents(heading: &str) -> bool {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^((table of )?contents?|목 ?차|차 ?례)$|\.{4}|…{2}"));
    NAME.is_match(heading)
}

fn add_once(names: &mut Vec<String>, name: &str) {
    const MOST_NAMES: usize = 100;
    let name: String = one_line(name).chars().take(LONGEST_HEADING_CHARS).collect();
    if !name.is_empty() && !names.contains(&name) && names.len() < MOST_NAMES {
        names.push(name);
    }
}

fn one_line(text: &str) -> String {
    clean(text).replace('\n', " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symptoms_and_control_stay_under_their_disease_however_its_name_is_set() {
        let mut outline = Outline::default();
        outline.heading(1, "Late blight");
        outline.heading(1, "Symptoms");
        outline.text("Leaves blacken.");
        outline.heading(1, "Control");
        outline.text("Vent early.");
        outline.heading(1, "Harvest");
        outline.text("Powdery mildew");
        outline.heading(2, "Symptoms:");
        outline.text("Leaves whiten.");
        outline.text("Crown bend");
        outline.heading(2, "Symptoms:");
        outline.text("Tips curl.");
        let texts = outline.finish().unwrap().elements.into_iter().filter(|own| !own.is_heading);
        assert_eq!(
            Vec::from_iter(texts.map(|own| own.headings.join("/"))),
            [
                "Late blight/Symptoms",
                "Late blight/Control",
                "Harvest/Powdery mildew/Symptoms:",
                "Harvest/Crown bend/Symptoms:"
            ]
        );
    }

    #[test]
    fn a_caption_in_bold_does_not_take_a_diseases_remedy() {
        let mut outline = Outline::default();
        outline.heading(1, "(ii) Rust");
        outline.heading(2, "Symptoms");
        outline.text("Leaves redden.");
        outline.heading(2, "Damage by cutworms");
        outline.heading(2, "Control");
        outline.text("Use sulphur.");
        let remedy = outline.finish().unwrap().elements.pop().unwrap();
        assert_eq!(remedy.headings, ["(ii) Rust", "Control"]);
    }

    #[test]
    fn second_symptoms_end_a_disease_though_the_next_ones_name_is_lost() {
        let mut outline = Outline::default();
        outline.heading(1, "Contents");
        outline.text("Leeks are hardy.");
        outline.heading(1, "Rust");
        for aspect in ["Symptoms", "Control", "Symptoms"] {
            outline.heading(2, aspect);
            outline.text("So it is.");
        }
        let texts = outline.finish().unwrap().elements.into_iter().filter(|own| !own.is_heading);
        assert_eq!(
            Vec::from_iter(texts.map(|own| own.headings.join("/"))),
            ["", "", "Rust/Symptoms", "Rust/Control", "Symptoms"]
        );
    }
}
