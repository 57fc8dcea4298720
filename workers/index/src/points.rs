use smartfarm_language::bm25_weights;
use smartfarm_schemas::api::Source;
use smartfarm_schemas::ids::Revision;
use smartfarm_schemas::log::Passages;
use smartfarm_stores::Point;

/// A batch's points, with no dense vectors yet.
pub fn by_keywords(revision: &Revision, passages: &Passages) -> Vec<Point> {
    let sources = passages.iter().map(|(section, passage)| Source {
        document: passages.name.clone(),
        version: revision.version,
        page: passage.page,
        title: passages.title.clone(),
        headings: section.headings.clone(),
        kind: passage.kind,
        passage: passage.ordinal,
        text: section.text_of(passage),
    });
    let point = |source: Source| {
        let sparse = bm25_weights(&format!("{}\n{}", source.trail().join("\n"), source.text));
        Point { revision: revision.clone(), source, sparse, dense: None }
    };
    sources.map(point).collect()
}
