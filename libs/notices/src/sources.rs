//! How a source is named outside the web app.

use smartfarm_language::say;
use smartfarm_schemas::api::Source;
use smartfarm_sensors::Words;

pub fn place_of(words: Words, source: &Source) -> String {
    let document = &source.document;
    source
        .page
        .map_or_else(|| document.to_string(), |page| say!(words, "source-page", document, page))
}
