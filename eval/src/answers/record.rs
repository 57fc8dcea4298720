//! The answers of a run, a line each, so that it goes on from where it stopped.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answered {
    pub id: String,
    pub question: String,
    pub references: Vec<String>,
    /// The models that it was made with, by stage.
    pub models: BTreeMap<String, String>,
    pub answer: String,
    pub declined: bool,
    /// The documents that it cites.
    pub cited: Vec<String>,
    /// What an LLM is given of `passages`.
    pub contexts: Vec<String>,
    /// The best five, whole.
    pub passages: Vec<String>,
}

pub struct Record {
    file: File,
    earlier: HashMap<String, Answered>,
}

impl Record {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let file = File::options().create(true).append(true).open(path);
        let mut file = file.with_context(|| format!("cannot write {}", path.display()))?;
        let lines = fs::read(path)?;
        // A line that a crash tore must not take the next one with it.
        if lines.last().is_some_and(|last| *last != b'\n') {
            writeln!(file)?;
        }
        let whole = lines.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice::<Answered>);
        Ok(Self { file, earlier: whole.map(|answered| (answered.id.clone(), answered)).collect() })
    }

    /// Only if the question and the models are still the same.
    pub fn earlier(&self, asked: &Answered) -> Option<Answered> {
        let earlier = self.earlier.get(&asked.id)?;
        ((&earlier.question, &earlier.models) == (&asked.question, &asked.models))
            .then(|| Answered { references: asked.references.clone(), ..earlier.clone() })
    }

    pub fn add(&mut self, answered: &Answered) -> anyhow::Result<()> {
        Ok(self.file.write_all(format!("{}\n", serde_json::to_string(answered)?).as_bytes())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torn_line_is_passed_over_and_another_model_is_asked_again() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let asked = |id: &str| Answered { id: id.into(), ..Default::default() };
        let answered = |id: &str| Answered { answer: "Vent.".into(), ..asked(id) };
        Record::open(file.path()).unwrap().add(&answered("1")).unwrap();
        File::options().append(true).open(&file).unwrap().write_all(b"{\"id\": \"\xeb").unwrap();
        Record::open(file.path()).unwrap().add(&answered("2")).unwrap();

        let record = Record::open(file.path()).unwrap();
        assert_eq!(
            ["1", "2", "3"].map(|id| record.earlier(&asked(id))),
            [Some(answered("1")), Some(answered("2")), None]
        );
        let models = [("generate".to_owned(), "another".to_owned())].into();
        assert_eq!(record.earlier(&Answered { models, ..asked("1") }), None);
    }
}
