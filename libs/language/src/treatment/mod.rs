//! Chemicals, doses and intervals: which sentences may answer which question. A spray for another
//! crop, pest or product is worse than no answer, however well its words fit.

mod basis;
mod names;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use basis::{is_rate, missing_basis};
use names::{
    Named, Sort, asks_for_chemical, is_prescription, may_go_on_prescribing, speaks_of_spraying,
    strange_names,
};
use smartfarm_schemas::api::{Kind, Source};

use crate::{Glossary, is_same_crop, sentences};

/// What a question would have treated, and with what.
pub struct Treatment<'a> {
    glossary: &'a Glossary,
    /// It asks for a chemical, a dose or an interval.
    pub is_asked: bool,
    /// So it does, and not for a way to do without.
    pub wants_prescription: bool,
    crops: Vec<String>,
    troubles: Vec<String>,
    products: Vec<String>,
    /// The glossary's other things, such as weeds or fruit set, which may be what a product is for.
    purposes: Vec<String>,
    /// Words that may name a pest or a product that the glossary lacks.
    strange: Vec<String>,
}

/// Whether a sentence of a passage names a chemical, or gives a spray's dose or interval.
pub fn prescribes(source: &Source, sentence: Range<usize>) -> bool {
    let (glossary, text) = (Glossary::built_in(), &source.text[sentence.clone()]);
    is_prescription(text, &Named::all(glossary, text))
        || (may_go_on_prescribing(text)
            && !Context::of(glossary, source, sentence).about(Sort::Product).is_empty())
}

/// The crop that a sentence of a passage is about, as its id.
pub fn crop_of(source: &Source, sentence: Range<usize>) -> Option<String> {
    Context::of(Glossary::built_in(), source, sentence).about(Sort::Crop).into_iter().next()
}

impl<'a> Treatment<'a> {
    /// `grown` is the crop of the asker's zone. One that the question names comes first.
    pub fn of(question: &str, grown: Option<&str>, glossary: &'a Glossary) -> Self {
        let named = Named::all(glossary, question);
        let is_asked = asks_for_chemical(question, &named);
        let mut crops = Named::ids(&named, Sort::Crop);
        crops.extend(grown.filter(|_| crops.is_empty()).map(str::to_owned));
        let mut products = Named::ids(&named, Sort::Product);
        products.extend(Named::ids(&named, Sort::Nutrient).into_iter().filter(|_| is_asked));
        Self {
            glossary,
            is_asked,
            wants_prescription: is_asked && !names::would_do_without(question),
            crops,
            products,
            troubles: Named::ids(&named, Sort::Trouble),
            purposes: Named::ids(&named, Sort::Other),
            strange: strange_names(glossary, question, is_asked),
        }
    }

    /// Whether this sentence of the passage may be given as an answer.
    pub fn allows(&self, source: &Source, sentence: Range<usize>) -> bool {
        let text = &source.text[sentence.clone()];
        let named = Named::all(self.glossary, text);
        let has_target = !(self.troubles.is_empty() && self.products.is_empty());
        let is_prescription = prescribes(source, sentence.clone());
        let must_fit = is_prescription
            || (has_target && (self.is_asked || speaks_of_spraying(text, &named)))
            || (self.is_asked && !self.strange.is_empty());
        if !must_fit {
            return true;
        }
        let context = Context::of(self.glossary, source, sentence);
        let written_crops = context.about(Sort::Crop);
        let is_for_crop = |grown: &String| {
            let is_written = written_crops.iter().any(|written| is_same_crop(grown, written));
            // A crop that the glossary lacks is known by its name alone.
            is_written || (self.glossary.known_crop(grown).is_none() && context.holds(grown))
        };
        let crop_fits = self.crops.is_empty()
            || self.crops.iter().any(is_for_crop)
            || (written_crops.is_empty() && !is_prescription);
        let is_tied = match (has_target, &self.strange[..]) {
            (false, []) => {
                context.about(Sort::Trouble).is_empty()
                    && !self.purposes.is_empty()
                    && self.purposes.iter().all(|id| context.mentions(id))
            }
            (_, strange) => {
                strange.iter().all(|name| context.holds(name) && !context.has_moved_on_from(name))
            }
        };
        crop_fits
            && is_tied
            && context.is_about_any(Sort::Trouble, &self.troubles)
            && context.is_about_any(Sort::Product, &self.products)
    }
}

/// A sentence with all that stands before and above it.
struct Context {
    /// The nearest first: the sentence, those before it, its headings and its file's name.
    near: Vec<Vec<Named>>,
    /// Where the headings begin in `near`.
    headings: usize,
    /// Of the headings and the passage up to its end, in lower case and without spaces.
    letters: String,
}

impl Context {
    fn of(glossary: &Glossary, source: &Source, sentence: Range<usize>) -> Self {
        let before = &source.text[..sentence.start];
        // Another row of a table is about something else.
        let lead = match source.kind {
            Kind::Table => before.lines().next().unwrap_or_default(),
            _ => before,
        };
        let whole = [&source.trail().concat(), lead, &source.text[sentence.clone()]].concat();
        let earlier =
            before.lines().flat_map(|line| sentences(line).into_iter().map(|own| &line[own]));
        let mut texts: Vec<&str> = earlier.chain([&source.text[sentence]]).collect();
        texts.reverse();
        let (headings, file) = (texts.len(), source.document.as_str().replace(['_', '/'], " "));
        texts.extend(source.trail().into_iter().rev().chain([file.as_str()]));
        Self {
            near: texts.iter().map(|text| Named::all(glossary, text)).collect(),
            headings,
            letters: whole.to_lowercase().replace([' ', '-'], ""),
        }
    }

    fn nearest(texts: &[Vec<Named>], sort: Sort) -> Vec<String> {
        let mut each = texts.iter().map(|named| Named::ids(named, sort));
        each.find(|ids| !ids.is_empty()).unwrap_or_default()
    }

    fn about(&self, sort: Sort) -> Vec<String> {
        let own = Named::ids(&self.near[0], sort);
        let headed = Self::nearest(&self.near[self.headings..], sort);
        // A tomato guide's "it also attacks potatoes" does not make what follows about potatoes.
        match (sort, own.is_empty(), headed.len()) {
            (Sort::Crop, true, 1) => headed,
            _ => Self::nearest(&self.near, sort),
        }
    }

    /// True if nothing of that sort was asked about.
    fn is_about_any(&self, sort: Sort, asked: &[String]) -> bool {
        let mut written = self.about(sort);
        match sort {
            // Under a virus's own heading, the spray is for the insect that carries it.
            Sort::Trouble => {
                let headed = Self::nearest(&self.near[self.headings..], sort);
                written.extend(Some(headed).filter(|own| own.len() == 1).into_iter().flatten());
            }
            _ => written.extend(Named::ids(&self.near[0], Sort::Nutrient)),
        }
        asked.is_empty() || asked.iter().any(|own| written.iter().any(|id| names::covers(own, id)))
    }

    fn mentions(&self, id: &str) -> bool {
        self.near.iter().flatten().any(|named| named.id == id)
    }

    /// It is a product that was named earlier, and another has been since.
    fn has_moved_on_from(&self, name: &str) -> bool {
        let is_among = |ids: Vec<String>| ids.iter().any(|id| id == name);
        self.near.iter().any(|named| is_among(Named::ids(named, Sort::Product)))
            && !is_among(self.about(Sort::Product))
    }

    fn holds(&self, name: &str) -> bool {
        self.letters.contains(&name.replace([' ', '-'], ""))
    }
}
