//! The same seeded work for a cluster that is being harmed and for one box that is left in peace.
//!
//! `FAULTS` and `SEED` set the run's length and its course. `PARTITIONS=1` also cuts the network.

mod harm;
mod work;

use std::ffi::OsStr;

use futures::StreamExt;
use harm::Harm;
use serde_json::Value;
use work::Work;

use crate::support::{Cluster, Network, System, count_in_graph, smartfarm, until};

const GRAPH_COUNTS: [&str; 2] =
    ["MATCH (node) RETURN count(node)", "MATCH ()-[edge]->() RETURN count(edge)"];

/// SplitMix64. A seed must mean the same run whatever the dependencies' versions.
pub struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) as usize % bound
    }
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

/// Each names the part that differs, and then how.
async fn differences(cluster: &Cluster, calm: &System) -> Vec<(&'static str, String)> {
    let mut sides = Vec::new();
    for system in [&cluster.door, calm] {
        system.idle_but_for(&["mqtt"]).await;
        let mut holdings = system.knowledge().await;
        holdings.insert("series", system.temperatures().await);
        holdings.insert("journal", system.notes().await);
        let letters = system.get("dead-letters?limit=1000").await["dead_letters"].take();
        // A question that was refused while a store was away leaves a letter, and its asker was told.
        let lost =
            letters.as_array().unwrap().iter().filter(|letter| letter["stage"] != "retrieve");
        holdings.insert("dead letters", lost.map(Value::to_string).collect());
        // These count what the stores hold, past the filters that hide a deleted document.
        let checkup = system.get("checkup").await["findings"].take();
        let of_stores = checkup
            .as_array()
            .into_iter()
            .flatten()
            .filter(|own| own["check"] == "vectors" || own["check"] == "graph");
        holdings.insert("stores", of_stores.map(Value::to_string).collect());
        sides.push(holdings);
    }
    for cypher in GRAPH_COUNTS {
        let counts = [
            count_in_graph(cluster.falkordb_url.clone(), cypher).await,
            calm.count_in_graph(cypher).await,
        ];
        for (side, count) in sides.iter_mut().zip(counts) {
            side.entry("graph").or_default().push(format!("{cypher}: {count}"));
        }
    }
    let only_in = |side: usize, part| -> Vec<&String> {
        sides[side][part].iter().filter(|row| !sides[1 - side][part].contains(row)).collect()
    };
    let differing = sides[0].keys().filter(|part| sides[0][*part] != sides[1][*part]);
    differing
        .map(|part| (*part, format!("{:?} for {:?}", only_in(0, *part), only_in(1, *part))))
        .collect()
}

async fn assert_a_backup_holds_it_all(cluster: &Cluster, calm: &System) {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str, flag: &str, place: &OsStr| {
        let output = smartfarm()
            .arg(command)
            .arg(folder.path().join("backup.tar"))
            .arg(flag)
            .arg(place)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    run("backup", "--nats-url", cluster.door.nats.as_ref());
    let restored = System::start_after(|data| run("restore", "--data-dir", data.as_ref()));
    restored.idle().await;
    assert_eq!(restored.knowledge().await, calm.knowledge().await);
    assert_eq!(restored.temperatures().await, calm.temperatures().await);
    assert_eq!(restored.notes().await, calm.notes().await);
}

/// As a worker would that acknowledges before it writes, and is then killed.
async fn acknowledge_without_writing(cluster: &Cluster, stream: &str, consumer: &str) {
    let client = async_nats::connect(Vec::from_iter(cluster.door.nats.split(','))).await.unwrap();
    let consumer: async_nats::jetstream::consumer::PullConsumer =
        async_nats::jetstream::new(client)
            .get_consumer_from_stream(consumer, stream)
            .await
            .unwrap();
    let mut messages = consumer.stream().max_messages_per_batch(1).messages().await.unwrap();
    messages.next().await.unwrap().unwrap().double_ack().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cluster_under_faults_ends_as_one_box_without_them() {
    let (faults, seed) = (setting("FAULTS", 10), setting("SEED", 1));
    let network = (setting("PARTITIONS", 0) > 0).then(|| Network::new(3));
    let (mut cluster, calm) = (Cluster::start_on(network, &[]).await, System::start());
    let mut work = Work::new(Dice(seed), &cluster.door).await;
    let mut harm = Harm::new(Dice(!seed), &cluster);
    work.upload(&cluster.door, &calm).await;
    until(async || differences(&cluster, &calm).await, Vec::is_empty).await;

    for _ in 0..faults {
        // Some work is in hand when the fault comes, and more arrives while it lasts.
        work.send_some(&cluster.door, &calm).await;
        harm.begin(&mut cluster).await;
        work.send_some(&cluster.door, &calm).await;
        harm.end(&mut cluster).await;
    }
    harm.wake_all(&mut cluster).await;
    until(async || differences(&cluster, &calm).await, Vec::is_empty).await;
    work.is_all_in(&cluster.door).await;
    let stores = Vec::from_iter(cluster.stores.iter().map(|store| &store.name));
    println!("seed {seed}, stores {stores:?}\nfaults: {:?}\nwork: {:?}", harm.tally, work.tally);

    assert_a_backup_holds_it_all(&cluster, &calm).await;

    // The check must be able to fail.
    let writes = |name: &str| ["partition", "measure", "up"].contains(&name);
    cluster
        .workers
        .iter_mut()
        .chain(&mut cluster.stores)
        .filter(|own| writes(&own.name))
        .for_each(|own| own.kill());
    work.upload(&cluster.door, &calm).await;
    work.measure(&cluster.door, &calm).await;
    acknowledge_without_writing(&cluster, "SMARTFARM_INBOX", "intake").await;
    acknowledge_without_writing(&cluster, "SMARTFARM_READINGS", "measure").await;
    cluster
        .workers
        .iter_mut()
        .chain(&mut cluster.stores)
        .filter(|own| writes(&own.name))
        .for_each(|own| own.start_again());
    let parts =
        Vec::from_iter(differences(&cluster, &calm).await.into_iter().map(|(part, _)| part));
    assert!(["documents", "dense", "series"].iter().all(|part| parts.contains(part)), "{parts:?}");
}
