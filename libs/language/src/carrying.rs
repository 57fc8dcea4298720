//! Which words of the question before it a follow-up leaves unsaid and still means. A classifier decides
//! for each word, trained at first use on `follow_ups.tsv`.

use std::ops::Range;
use std::sync::LazyLock;

use smartfarm_schemas::log::{Entity, EntityKind};

use crate::learning::{Features, HASHED, Softmax, named, runs, surroundings};
use crate::words::{Script, words};
use crate::{Glossary, Question, Treatment, asks_something, english, korean};

/// A word that is carried for nothing misleads the search, but a crop or pest that is left behind does more harm.
const LEAST_PROBABILITY: f32 = 0.55;
const LEAST_FOR_CROP_OR_PEST: f32 = 0.4;
const MOST_IDEAS_TOLD_APART: usize = 6;

static CLASSIFIER: LazyLock<Softmax> = LazyLock::new(|| {
    let mut examples = Vec::new();
    for (marked, question) in
        include_str!("../follow_ups.tsv").lines().filter_map(|row| row.split_once('\t'))
    {
        let (mut previous, mut carried) = (String::new(), Vec::new());
        for (at, piece) in marked.split(['[', ']']).enumerate() {
            carried.extend((at % 2 == 1).then_some(previous.len()..previous.len() + piece.len()));
            previous.push_str(piece);
        }
        for Subject { span, features, .. } in subjects(Glossary::built_in(), &previous, question) {
            let is_carried = carried.iter().any(|own| own.start < span.end && span.start < own.end);
            examples.push((features, usize::from(is_carried)));
        }
    }
    Softmax::fit(
        &Vec::from_iter(examples.iter().map(|(features, class)| (features, *class))),
        HASHED,
        2,
    )
});

struct Subject {
    span: Range<usize>,
    /// Without its particle.
    name: String,
    features: Features,
    least_probability: f32,
}

pub fn carried(glossary: &Glossary, previous: &str, question: &str) -> Vec<String> {
    let mut subjects = subjects(glossary, previous, question);
    subjects
        .retain(|subject| CLASSIFIER.chances(&subject.features)[1] >= subject.least_probability);
    subjects.into_iter().map(|subject| subject.name).collect()
}

fn sort_of(entity: &Entity) -> String {
    let kind = if entity.kind == EntityKind::Pest { EntityKind::Disease } else { entity.kind };
    format!("{kind:?}")
}

/// The glossary's names in `previous` and its other nouns and verbs, unless `question` has them too.
fn subjects(glossary: &Glossary, previous: &str, question: &str) -> Vec<Subject> {
    let (earlier, own) = (words(previous), words(question));
    let (names, own_names) =
        (glossary.matches(previous, &earlier), glossary.matches(question, &own));
    let mut candidates = Vec::new();
    for (at, word) in earlier.iter().enumerate() {
        for name in names.iter().filter(|name| name.words.start == at) {
            let span = word.span.start..earlier[name.words.end - 1].span.end;
            let written = name.korean.clone().unwrap_or_else(|| previous[span.clone()].to_owned());
            let is_repeated = own_names.iter().any(|own| own.entity == name.entity);
            candidates.extend(
                (!is_repeated)
                    .then(|| (span, written, sort_of(name.entity), name.entity.id.as_str())),
            );
        }
        let noun = Some(korean::noun(&word.folded)).filter(|_| word.script == Script::Hangul);
        let written = noun.unwrap_or(&previous[word.span.clone()]);
        let says_little =
            english::is_function_word(&word.folded) || korean::is_asking_word(&word.folded);
        if !says_little
            && !question.contains(written)
            && !names.iter().any(|name| name.words.contains(&at))
        {
            candidates.push((word.span.clone(), written.to_owned(), "Word".into(), &word.folded));
        }
    }
    let ideas = Question::with_glossary(question, glossary).idea_count().min(MOST_IDEAS_TOLD_APART);
    let mut traits =
        vec![String::new(), format!("{ideas} ideas"), format!("asks {}", asks_something(question))];
    traits.extend(own_names.iter().map(|name| sort_of(name.entity)));
    traits.extend(own.iter().take(1).map(|first| format!("opens {}", first.folded)));
    traits.extend(own.iter().map(|word| word.folded.clone()));
    let lacks_target = Treatment::of(question, None, glossary).is_asked
        && !traits.iter().any(|own| own == "Crop" || own == "Disease");
    let subject = |(span, name, sort, id): (Range<usize>, String, String, &str)| {
        let mut features = surroundings(&previous[..span.start], &previous[span.end..]);
        features.iter_mut().for_each(|(_, value)| *value /= 2.0);
        features.push(named(id, 0.5));
        features.extend(runs("own", &previous[span.clone()], 1.0));
        let is_crop = sort == "Crop";
        features.extend(runs(&format!("question {is_crop}"), question, 1.0));
        for own in &traits {
            features.extend([
                named(&format!("{sort} {own}"), 0.5),
                named(&format!("{is_crop} {own}"), 0.5),
            ]);
        }
        let least_probability = match sort.as_str() {
            // A spray is never sought without its pest.
            "Disease" if lacks_target => 0.0,
            "Crop" | "Disease" => LEAST_FOR_CROP_OR_PEST,
            _ => LEAST_PROBABILITY,
        };
        Subject { span, name, features, least_probability }
    };
    candidates.into_iter().map(subject).collect()
}
