//! The answer to a question about readings, which `retrieve` has worded already.

use smartfarm_schemas::advice::Report;
use smartfarm_schemas::api::{AskReply, Mode};

use crate::citations::CitedAnswer;

pub fn lines(report: &Report) -> CitedAnswer {
    let mut answer = CitedAnswer::default();
    for line in &report.lines {
        if line.sources.is_empty() {
            answer.remark(&line.text);
        } else {
            answer.push("\n", &line.text, &Vec::from_iter(&line.sources));
        }
    }
    answer
}

pub fn answer(report: &Report) -> AskReply {
    reply(report, lines(report))
}

/// `answer` starts with the report's lines.
pub fn reply(report: &Report, mut answer: CitedAnswer) -> AskReply {
    report.question_back.iter().for_each(|question| answer.remark(question));
    let (text, sources) = answer.into_parts();
    AskReply {
        answered: report.is_answer || !report.readings.is_empty() || !sources.is_empty(),
        mode: Mode::Quoted,
        sources,
        readings: report.readings.clone(),
        results: report.results.clone(),
        entry: report.entry.clone(),
        understood_as: report.understood_as.clone(),
        question_back: report.question_back.clone(),
        ..AskReply::unanswered(text)
    }
}
