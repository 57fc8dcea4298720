//! A source's own words, with what must stand beside them.

use std::ops::Range;

use smartfarm_language::{
    Glossary, Language, crop_of, line_spans, missing_basis, prescribes, sentences, table_header,
};
use smartfarm_schemas::api::{Kind, Source};
use smartfarm_schemas::question::{EvidencePassage, EvidenceUnit};

/// So many of the nearest headings stand before a quote.
const NEAREST_HEADINGS: usize = 2;

pub type Quote<'a> = (&'a EvidencePassage, &'a EvidenceUnit);

/// The headings that say what a passage is about: the nearest, and any further up that names a disease or pest.
pub fn telling_headings(source: &Source) -> Vec<&str> {
    let names_trouble = |heading: &str| Glossary::built_in().trouble_in(heading).is_some();
    let trail = source.trail();
    let nearest = trail.len().saturating_sub(NEAREST_HEADINGS).max(source.title.iter().len());
    let (far, near) = trail.split_at(nearest);
    let trouble = far.iter().rfind(|heading| names_trouble(heading));
    let trouble = trouble.filter(|_| !near.iter().any(|heading| names_trouble(heading)));
    trouble.into_iter().chain(near).copied().collect()
}

/// Parts of one passage in its own order. Neighbours run on, and a gap shows.
pub fn joined(source: &Source, mut spans: Vec<Range<usize>>) -> String {
    let (text, mut quote, mut end) = (source.text.as_str(), String::new(), None);
    spans.sort_by_key(|span| span.start);
    for span in spans {
        let start = end.unwrap_or(span.start).max(span.start).min(span.end);
        quote.push_str(match end.and_then(|end| text.get(end..start)) {
            None => "",
            Some(gap) if gap.trim().is_empty() => gap,
            Some(gap) if source.kind == Kind::Table || gap.ends_with('\n') => "\n",
            Some(_) => " … ",
        });
        quote.push_str(&text[start..span.end]);
        end = end.max(Some(span.end));
    }
    quote
}

/// The same under its headings.
pub fn headed(source: &Source, spans: Vec<Range<usize>>) -> String {
    let (headings, quote) = (telling_headings(source).join(" › "), joined(source, spans));
    match (headings.trim_end_matches(':'), quote.contains('\n')) {
        ("", _) => quote,
        (headings, true) => format!("{headings}:\n{quote}"),
        (headings, false) => format!("{headings}: {quote}"),
    }
}

/// A table's row with each cell after its column's name, as in "Crop: Lettuce; pH: 6.0".
pub fn cells_as_prose(header: &str, row: &str) -> String {
    fn cells(row: &str) -> Vec<&str> {
        row.split('|').map(str::trim).collect()
    }
    let (header_rows, own) = (Vec::from_iter(header.lines().map(cells)), cells(row));
    if header_rows.iter().all(|names| names.len() != own.len()) {
        return format!("{header}\n{row}");
    }
    let named = |(column, cell): (usize, &&str)| {
        let aligned = header_rows.iter().filter(|names| names.len() == own.len());
        let mut names =
            Vec::from_iter(aligned.map(|names| names[column]).filter(|name| !name.is_empty()));
        names.dedup();
        if names.is_empty() { cell.to_string() } else { format!("{}: {cell}", names.join(" ")) }
    };
    Vec::from_iter(own.iter().enumerate().filter(|(_, cell)| !cell.is_empty()).map(named))
        .join("; ")
}

/// Sentences, or a table's rows below its header.
pub fn statements(source: &Source) -> Vec<Range<usize>> {
    if source.kind != Kind::Table || !source.text.contains('\n') {
        return sentences(&source.text);
    }
    let header = table_header(&source.text);
    line_spans(&source.text).into_iter().filter(|row| row.start > header.end).collect()
}

pub fn overlaps_any(span: &Range<usize>, others: &[Range<usize>]) -> bool {
    others.iter().any(|other| other.start < span.end && span.start < other.end)
}

/// To stand after a chemical or a dose: its crop and its basis, where the quote leaves them out.
/// None if it gives neither.
pub fn terms_of_use(source: &Source, spans: &[Range<usize>], language: Language) -> Option<String> {
    let quoted =
        Vec::from_iter(statements(source).into_iter().filter(|own| overlaps_any(own, spans)));
    let basis = quoted.iter().find_map(|span| missing_basis(source, span.clone()));
    let spray = quoted.iter().find(|span| prescribes(source, (*span).clone()));
    if basis.is_none() && spray.is_none() {
        return None;
    }
    let is_unsaid = |crop: &String| {
        let mut said = spans
            .iter()
            .flat_map(|span| Glossary::built_in().find_entities(&source.text[span.clone()]));
        said.all(|found| found.entity.id != *crop)
    };
    let crop = spray.and_then(|span| crop_of(source, span.clone())).filter(is_unsaid);
    let crop = crop.map(|id| Glossary::name_in(language, &id).to_owned());
    let terms = Vec::from_iter(crop.into_iter().chain(basis)).join(", ");
    Some(if terms.is_empty() { terms } else { format!(" — {terms}") })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::source;

    #[test]
    fn a_symptom_names_its_disease_from_however_far_up() {
        let mut symptom = source("Spots appear.");
        symptom.title = Some("Tomato guide".into());
        symptom.headings =
            ["Diseases", "Late blight", "Symptoms", "On leaves"].map(Into::into).into();
        let whole = || std::iter::once(0..13).collect();
        assert_eq!(headed(&symptom, whole()), "Late blight › Symptoms › On leaves: Spots appear.");
        (symptom.title, symptom.headings) = (Some("딸기 탄저병".into()), vec![]);
        assert_eq!(headed(&symptom, whole()), "딸기 탄저병: Spots appear.");
    }

    #[test]
    fn parts_that_overlap_are_given_once_and_a_gap_shows() {
        assert_eq!(joined(&source("A. B. C. D."), vec![9..11, 0..5, 3..5]), "A. B. … D.");
    }
}
