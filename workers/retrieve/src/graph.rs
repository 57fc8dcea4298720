//! The two levels of the graph channel: around the question's entities, and onward from the best hits.

use std::collections::BTreeSet;

use smartfarm_language::Question;
use smartfarm_ranking::{Link, Path, PathSearch, Sought, Walk};
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::steps::Step;
use smartfarm_stores::{Scope, StoreError};

use crate::Retrieve;
use crate::channels::{Found, Search};

pub struct Around {
    links: Vec<Link>,
    paths: Vec<Path>,
}

impl Around {
    pub fn into_walk(self, asked: &Sought) -> Walk {
        let mut walk = Walk::default();
        walk.leave_question(asked, &self.links);
        self.paths
            .into_iter()
            .for_each(|path| walk.along_path(path.evidence, path.confidence, path.words));
        walk
    }
}

impl Retrieve {
    pub(crate) async fn around_question(
        &self,
        Search { farm, filters, .. }: Search<'_>,
        question: &Question,
        scope: &Scope,
    ) -> Result<Around, StoreError> {
        let paths = async {
            let mut search =
                PathSearch::new(question.names.iter().map(|name| name.id.clone()).collect());
            while filters.takes(Step::Paths) && !search.frontier().is_empty() {
                let edges = self.edges(farm, &search.frontier(), scope).await?;
                search.hop(&edges);
            }
            Ok(search.paths)
        };
        let ids: Vec<&str> = question.entity_ids().collect();
        let (links, paths) =
            tokio::try_join!(self.graph.links_of_entities(farm, &ids, scope), paths)?;
        Ok(Around { links, paths })
    }

    pub(crate) async fn walk_on(
        &self,
        farm: &FarmId,
        scope: &Scope,
        found: &Found,
        walk: &mut Walk,
    ) -> Result<(), StoreError> {
        let seeds: Vec<_> = Walk::seeds(&found.ranked).iter().map(|seed| seed.passage.id).collect();
        let outward = self.graph.links_of_passages(farm, &seeds).await?;
        let leading_on = outward.iter().filter(|link| link.degree > 1);
        let entities: BTreeSet<&str> = leading_on.map(|link| link.entity.as_str()).collect();
        let onward = self.graph.links_of_entities(farm, &Vec::from_iter(entities), scope).await?;
        walk.leave_hits(&found.asked, &found.ranked, &outward, &onward);
        Ok(())
    }
}
