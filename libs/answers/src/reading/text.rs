//! A unit as the reader's model gets it.

use smartfarm_language::{Found, Glossary, Shape, Unit};
use smartfarm_schemas::api::Source;

use crate::quotes::{cells_as_prose, telling_headings};

const TITLE_CHARS: usize = 40;
const HEADING_CHARS: usize = 50;

pub fn under_its_trail(source: &Source, unit: &Unit) -> String {
    let start = |text: &str, chars| text.chars().take(chars).collect::<String>();
    // A web page's title goes on with its site's name.
    let title = source.title.as_deref().and_then(|title| title.split(" | ").next());
    let title = title.map(|title| start(title, TITLE_CHARS));
    let headings = telling_headings(source)
        .into_iter()
        .filter(|heading| Some(*heading) != source.title.as_deref());
    let trail = Vec::from_iter(
        title
            .into_iter()
            .chain(headings.map(|heading| start(heading.trim_end_matches(':'), HEADING_CHARS))),
    );
    let (lead, body) =
        (unit.lead.clone().map(|lead| &source.text[lead]), &source.text[unit.body.clone()]);
    let own = match (unit.shape, lead) {
        (Shape::Row, Some(header)) => cells_as_prose(header, body),
        (_, Some(lead)) => format!("{lead} {body}"),
        (_, None) => body.to_owned(),
    };
    let own = own.replace('\n', " ");
    if trail.is_empty() { own } else { format!("{}: {own}", trail.join(" / ")) }
}

/// Puts the asker's word for a thing beside the text's, as in "웃거름(추비)". The model knows neither
/// growers' slang nor both languages' names for a pest, and the glossary does.
pub fn with_askers_names(
    text: &str,
    question: &str,
    names: &[Found],
    glossary: &Glossary,
) -> String {
    let (mut annotated, folded, mut done) = (String::new(), text.to_lowercase(), 0);
    let mut wanted = Vec::from_iter(
        names.iter().map(|name| (&name.entity.id, question[name.span.clone()].to_lowercase())),
    );
    wanted.retain(|(_, spelling)| !folded.contains(spelling));
    for found in if wanted.is_empty() { vec![] } else { glossary.find_entities(text) } {
        let Some(at) = wanted.iter().position(|(id, _)| **id == found.entity.id) else { continue };
        let (_, spelling) = wanted.swap_remove(at);
        let is_inflected = spelling.contains(&text[found.span.clone()].to_lowercase());
        if found.span.end > done && !is_inflected {
            annotated.push_str(&format!("{}({spelling})", &text[done..found.span.end]));
            done = found.span.end;
        }
    }
    annotated + &text[done..]
}

#[cfg(test)]
mod tests {
    use smartfarm_language::units;
    use smartfarm_schemas::api::Kind;

    use super::*;
    use crate::fixtures::source;

    #[test]
    fn each_cell_is_read_beside_its_column() {
        let mut table = source("Stage | Night | Night\nStage | Low | High\nSeedling | 17 | 19");
        (table.title, table.headings) = (Some("Tomato".into()), vec!["Climate".into()]);
        assert_eq!(
            under_its_trail(&table, &units(&table.text, Kind::Table)[0]),
            "Tomato / Climate: Stage: Seedling; Night Low: 17; Night High: 19"
        );
    }

    #[test]
    fn the_askers_word_stands_beside_the_manuals() {
        let (glossary, question) = (Glossary::built_in(), "토마토 추비 언제 줘요?");
        let annotated =
            |text| with_askers_names(text, question, &glossary.find_entities(question), glossary);
        assert_eq!(annotated("토마토 웃거름 시기"), "토마토 웃거름(추비) 시기");
        assert_eq!(annotated("Tomatoes like sun."), "Tomatoes(토마토) like sun.");
    }
}
