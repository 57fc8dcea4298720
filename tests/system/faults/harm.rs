//! The faults. Each kind comes once in a round, in an order and with a victim that the dice choose.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::Dice;
use crate::support::{Cluster, Service};

/// Longer than the server waits for an acknowledgement.
const STALL: Duration = Duration::from_secs(10);
const STREAMS: [&str; 4] =
    ["SMARTFARM_INBOX", "SMARTFARM_LOG", "SMARTFARM_READINGS", "KV_smartfarm-catalog"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    KillWorker,
    StallWorker,
    KillLeader,
    KillStore(usize),
    FillDisk,
    CutOffLeader,
}

pub struct Harm {
    dice: Dice,
    kinds: Vec<Fault>,
    round: Vec<Fault>,
    /// With its victim's place.
    current: Option<(Fault, usize)>,
    /// These outlast the next faults.
    stalled: BTreeMap<usize, Instant>,
    /// The node whose disk was full, until it is seen to be back.
    was_full: Option<usize>,
    pub tally: BTreeMap<Fault, usize>,
}

impl Harm {
    pub fn new(dice: Dice, cluster: &Cluster) -> Self {
        let mut kinds =
            [[Fault::KillWorker; 4].as_slice(), &[Fault::StallWorker; 2], &[Fault::KillLeader]]
                .concat();
        kinds.extend((0..cluster.stores.len()).map(Fault::KillStore));
        kinds.extend((!cluster.disks.is_empty()).then_some(Fault::FillDisk));
        kinds.extend(cluster.network.as_ref().map(|_| Fault::CutOffLeader));
        let (round, current, stalled, tally) = Default::default();
        Self { dice, kinds, round, current, stalled, was_full: None, tally }
    }

    pub async fn begin(&mut self, cluster: &mut Cluster) {
        if self.round.is_empty() {
            self.round = self.kinds.clone();
        }
        let fault = self.round.swap_remove(self.dice.below(self.round.len()));
        let victim = match fault {
            Fault::KillWorker | Fault::StallWorker => self.dice.below(cluster.workers.len()),
            Fault::KillStore(store) => store,
            Fault::KillLeader | Fault::FillDisk | Fault::CutOffLeader => {
                // Three nodes can do without one, and no more.
                self.mend_nats(cluster).await;
                cluster.leader_of(STREAMS[self.dice.below(STREAMS.len())]).await
            }
        };
        *self.tally.entry(fault).or_default() += 1;
        println!(
            "{}: {fault:?} {}",
            self.tally.values().sum::<usize>(),
            service(cluster, fault, victim).name
        );
        match fault {
            Fault::StallWorker => {
                cluster.workers[victim].process.signal(Signal::STOP);
                self.stalled.insert(victim, Instant::now());
            }
            Fault::FillDisk => cluster.disks[victim].fill(),
            Fault::CutOffLeader => cluster.network.iter().for_each(|own| own.cut_off(victim)),
            _ => service(cluster, fault, victim).kill(),
        }
        self.current = Some((fault, victim));
    }

    pub async fn end(&mut self, cluster: &mut Cluster) {
        tokio::time::sleep(Duration::from_millis(self.dice.below(1500) as u64)).await;
        match self.current.take().unwrap() {
            (Fault::StallWorker, _) => {}
            // A node that could not write leaves JetStream off until it is restarted.
            (Fault::FillDisk, victim) => {
                cluster.disks[victim].free();
                cluster.nodes[victim].kill();
                cluster.nodes[victim].start_again();
                self.was_full = Some(victim);
            }
            (Fault::CutOffLeader, victim) => {
                cluster.network.iter().for_each(|own| own.join(victim))
            }
            (fault, victim) => service(cluster, fault, victim).start_again(),
        }
        for (worker, _) in self.stalled.extract_if(.., |_, since| since.elapsed() > STALL) {
            cluster.workers[worker].process.signal(Signal::CONT);
        }
    }

    pub async fn wake_all(&mut self, cluster: &mut Cluster) {
        for (worker, since) in std::mem::take(&mut self.stalled) {
            tokio::time::sleep(STALL.saturating_sub(since.elapsed())).await;
            cluster.workers[worker].process.signal(Signal::CONT);
        }
        self.mend_nats(cluster).await;
    }

    async fn mend_nats(&mut self, cluster: &mut Cluster) {
        if let Some(node) = self.was_full.take()
            && cluster.bring_back(node).await
        {
            println!("{} did not rejoin, and was emptied", cluster.nodes[node].name);
        }
        cluster.nats_is_whole().await;
    }
}

fn service(cluster: &mut Cluster, fault: Fault, victim: usize) -> &mut Service {
    match fault {
        Fault::KillWorker | Fault::StallWorker => &mut cluster.workers[victim],
        Fault::KillLeader | Fault::FillDisk | Fault::CutOffLeader => &mut cluster.nodes[victim],
        Fault::KillStore(_) => &mut cluster.stores[victim],
    }
}
