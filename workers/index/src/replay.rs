//! Writes the stores again from the log, or has an earlier stage do its work again.

use smartfarm_jetstream::{Failure, FarmRecords, Outcome, Sink};
use smartfarm_schemas::catalog::DocumentRecord;
use smartfarm_schemas::ids::Revision;
use smartfarm_schemas::log::{AnyEvent, Findings, Logged, Note, Vectors};
use smartfarm_schemas::replay::{FarmReplay, Start, View};
use smartfarm_schemas::wire::Decode;

use crate::{BATCH_SIZE, Index, Stores, failure};

/// Events that are written together.
#[derive(Default)]
struct Run<'a> {
    /// The revisions whose first event is among them.
    begun: Vec<&'a Revision>,
    events: Vec<Logged<AnyEvent>>,
}

impl Index {
    pub(crate) async fn replay(&self, order: &FarmReplay, sink: &Sink) -> Outcome {
        let FarmReplay { farm, replay } = order;
        let chosen = |records: &FarmRecords| -> Vec<DocumentRecord> {
            records.documents.values().filter(|record| replay.covers(record)).cloned().collect()
        };
        let mut heads = Vec::new();
        for record in self.bus.catalog().view(farm, chosen).await? {
            let Some(latest) = &record.latest else { continue };
            let name = &latest.original.name;
            if replay.from == Start::Partition {
                sink.submit_again(farm, name.clone(), latest.version).await?;
            } else if let Some(version) = record.whole_head() {
                heads.push(Revision { farm: farm.clone(), document: name.id(), version });
            }
        }
        if replay.from == Start::Index {
            let stores = Stores {
                vectors: replay.rebuilds(View::Vectors),
                graph: replay.rebuilds(View::Graph),
            };
            self.rebuild(&heads, stores).await?;
            return self.audit(farm).await.map(drop);
        }
        for revision in &heads {
            match replay.from {
                Start::Embed => self.bus.purge_events::<Vectors>(revision).await?,
                Start::Enrich => {
                    self.bus.purge_events::<Note>(revision).await?;
                    self.bus.purge_events::<Findings>(revision).await?;
                }
                _ => {}
            }
            self.bus.repeat_passages(revision, sink.trace()).await?;
        }
        Ok(())
    }

    /// The revisions are of one farm. Points are overwritten in place, so questions go on being answered.
    pub(crate) async fn rebuild(&self, revisions: &[Revision], stores: Stores) -> Outcome {
        for some in revisions.chunks(BATCH_SIZE) {
            let mut run = Run::default();
            for revision in some {
                run.begun.push(revision);
                let mut after = 0;
                while let Some((sequence, raw)) = self.bus.next_event(revision, after).await? {
                    after = sequence;
                    run.events.extend(Logged::decode(&raw));
                    if run.events.len() == BATCH_SIZE {
                        self.write_again(std::mem::take(&mut run), stores).await?;
                    }
                }
            }
            self.write_again(run, stores).await?;
            // One that was deleted meanwhile is erased.
            for revision in some {
                self.record_of(revision).await?;
            }
        }
        Ok(())
    }

    /// An event that fails by itself is a dead letter already.
    async fn write_again(&self, Run { begun, events }: Run<'_>, stores: Stores) -> Outcome {
        if stores.graph {
            self.graph.erase(&begun).await.map_err(failure)?;
        }
        let written = self.write(&Vec::from_iter(&events), stores).await;
        let mut failures = written.into_iter().filter_map(Result::err);
        failures.find(|failure| matches!(failure, Failure::Outage(_))).map_or(Ok(()), Err)
    }
}
