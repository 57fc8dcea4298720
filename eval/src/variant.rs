use std::str::FromStr;

use serde::Serialize;
use smartfarm_schemas::api::{Channel, Filters};
use smartfarm_schemas::steps::Step;

/// Which channels and steps a run uses, and how it fuses them.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Variant {
    name: String,
    #[serde(skip)]
    filters: Filters,
}

impl Variant {
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn filters(&self) -> Filters {
        self.filters.clone()
    }
}

impl FromStr for Variant {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let stepped = |step, is_taken| Filters {
            steps: Some([(step, is_taken)].into()),
            ..Default::default()
        };
        let alone =
            |channel| Filters { channels: Some(vec![channel]), ..stepped(Step::Rerank, false) };
        let filters = match name {
            "dense" => alone(Channel::Dense),
            "sparse" => alone(Channel::Sparse),
            "graph" => alone(Channel::Graph),
            "without-graph" => Filters {
                channels: Some(vec![Channel::Dense, Channel::Sparse]),
                ..Default::default()
            },
            "rrf" => Filters { rrf: Some(Default::default()), ..Default::default() },
            "whole" => Filters::default(),
            _ => match name
                .split_once('-')
                .map(|(how, step)| (how, serde_json::from_value(step.into())))
            {
                Some((how @ ("with" | "without"), Ok(step))) => stepped(step, how == "with"),
                _ => {
                    return Err(format!(
                        "use dense, sparse, graph, whole, rrf, without-graph, or with-STEP or without-STEP for one of {}",
                        Step::NAMES.join(", ")
                    ));
                }
            },
        };
        Ok(Self { name: name.to_owned(), filters })
    }
}
