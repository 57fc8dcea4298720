//! The answer to a question about readings, which `retrieve` has worded already.

use smartfarm_schemas::advice::Report;
use smartfarm_schemas::api::{AskReply, Mode};

use crate::citations::CitedAnswer;

pub fn answer(report: &Report) -> AskReply {
    let mut answer = CitedAnswer::default();
    for line in &report.lines {
        if line.sources.is_empty() {
            answer.remark(&line.text);
        } else {
            answer.push("\n", &line.text, &Vec::from_iter(&line.sources));
        }
    }
    report.question_back.iter().for_each(|question| answer.remark(question));
    let (text, sources) = answer.into_parts();
    AskReply {
        answered: report.is_answer || !report.readings.is_empty() || !sources.is_empty(),
        mode: Mode::Quoted,
        sources,
        readings: report.readings.clone(),
        question_back: report.question_back.clone(),
        ..AskReply::unanswered(text)
    }
}
