//! One contract for both vector stores, and what the graph's server must log.

use std::time::Duration;

use sha2::{Digest, Sha256};
use smartfarm_qdrant_embedded::EmbeddedQdrant;
use smartfarm_schemas::api::{Kind, Source};
use smartfarm_schemas::ids::{DocumentName, FarmId, Revision};
use smartfarm_schemas::log::{EmbedderId, PICTURE_DIMENSIONS};
use smartfarm_stores::{Census, Graph, Held, Point, Query, Scope, VectorStore};

use crate::support::{count_in_graph, eventually, falkordb};

fn embedder(dimensions: usize) -> EmbedderId {
    EmbedderId { model: "test".into(), dimensions, fingerprint: "0123".into() }
}

fn point(
    farm: &FarmId,
    name: &str,
    version: u64,
    kind: Kind,
    terms: &[u32],
    dense: Option<&[f32]>,
) -> Point {
    let document: DocumentName = name.parse().unwrap();
    let revision = Revision { farm: farm.clone(), document: document.id(), version };
    let (title, headings, text) =
        (Some("제목".into()), vec!["온도".into()], format!("{name} 본문"));
    let source =
        Source { page: Some(3), title, headings, kind, ..Source::new(document, version, text) };
    Point {
        id: revision.passage_id(0),
        picture: None,
        revision,
        source,
        sparse: terms.iter().map(|term| (*term, 0.5)).collect(),
        dense: dense.map(<[f32]>::to_vec),
    }
}

async fn keeps_the_contract(store: &dyn VectorStore, farm: &FarmId) {
    let search = async |query: &Query, scope: &Scope| -> Vec<u64> {
        store.search(farm, vec![query.clone()], scope, 10).await.unwrap()[0]
            .iter()
            .map(|hit| hit.id)
            .collect()
    };
    let (by_meaning, by_keyword, everything) = (
        Query::Dense(vec![1.0, 0.0]),
        Query::Sparse([(1, 1.0), (2, 1.0)].into()),
        Scope::default(),
    );
    let a = point(farm, "a", 1, Kind::Text, &[1, 2], Some(&[1.0, 0.0]));
    let look = vec![0.05; PICTURE_DIMENSIONS];
    let b = Point {
        picture: Some(look.clone()),
        ..point(farm, "b", 2, Kind::Table, &[1], Some(&[0.6, 0.8]))
    };
    let wordless = point(farm, "c", 3, Kind::Text, &[], None);

    assert_eq!(
        (store.count(farm).await.unwrap(), search(&by_meaning, &everything).await),
        (0, vec![])
    );
    store.erase(&a.revision).await.unwrap();

    // Keywords, then vectors, then the keywords again.
    let keywords_only = Point { dense: None, ..a.clone() };
    store.write(farm, vec![keywords_only.clone()]).await.unwrap();
    assert_eq!(
        (search(&by_keyword, &everything).await, search(&by_meaning, &everything).await),
        (vec![a.id], vec![])
    );
    store.write(farm, vec![a.clone(), b.clone(), b.clone()]).await.unwrap();
    store.write(farm, vec![keywords_only]).await.unwrap();
    let stored = store.fetch(farm, vec![a.id, a.id, 42]).await.unwrap();
    assert_eq!(
        stored
            .iter()
            .map(|stored| (&stored.source, &stored.sparse, &stored.dense))
            .collect::<Vec<_>>(),
        [(&a.source, &a.sparse, &a.dense)]
    );
    assert_eq!(
        (store.count(farm).await.unwrap(), store.fetch(farm, vec![]).await.unwrap()),
        (2, vec![])
    );

    assert_eq!(search(&Query::Picture(look), &everything).await, [b.id]);

    let idf = store.idf(farm, vec![1, 2, 3]).await.unwrap();
    assert!(
        idf.len() == 2
            && (idf[&1] - 1.2f32.ln()).abs() < 1e-4
            && (idf[&2] - 2f32.ln()).abs() < 1e-4,
        "{idf:?}"
    );
    assert!(store.idf(farm, vec![]).await.unwrap().is_empty());

    store.write(farm, vec![wordless.clone()]).await.unwrap();
    let held =
        |point: &Point, is_whole| (point.id, Held { revision: point.revision.key(), is_whole });
    let census = Census::from([held(&a, true), held(&b, true), held(&wordless, false)]);
    assert_eq!(store.census(farm).await.unwrap(), census);

    let next = store.of(&EmbedderId { fingerprint: "4567".into(), ..embedder(3) });
    next.write(farm, vec![Point { dense: Some(vec![0.0, 1.0, 0.0]), ..a.clone() }]).await.unwrap();
    assert_eq!(next.count(farm).await.unwrap(), 1);
    store.discard("4567").await.unwrap();
    assert_eq!(next.census(farm).await.unwrap(), Census::new());

    for query in [&by_meaning, &by_keyword] {
        assert_eq!(search(query, &everything).await, [a.id, b.id]);
        for scope in [
            Scope { documents: vec![b.revision.document.clone()], ..Default::default() },
            Scope { kinds: vec![Kind::Table], ..Default::default() },
            Scope { hidden_revisions: vec![a.revision.key()], ..Default::default() },
        ] {
            assert_eq!(search(query, &scope).await, [b.id], "{scope:?}");
        }
    }

    store.erase(&Revision { version: 9, ..b.revision.clone() }).await.unwrap();
    store.erase(&a.revision).await.unwrap();
    assert_eq!(
        (store.count(farm).await.unwrap(), search(&by_keyword, &everything).await),
        (2, vec![b.id])
    );
    assert_eq!(store.count(&"another-farm".parse().unwrap()).await.unwrap(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_embedded_qdrant_keeps_the_contract() {
    let folder = tempfile::tempdir().unwrap();
    keeps_the_contract(
        &EmbeddedQdrant::open(folder.path(), embedder(2)).unwrap(),
        &"default".parse().unwrap(),
    )
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shard_takes_new_writes_after_its_old_log_segments_are_dropped() {
    let (folder, farm) = (tempfile::tempdir().unwrap(), "default".parse().unwrap());
    let open = || EmbeddedQdrant::open(folder.path(), embedder(4096)).unwrap();
    let segments =
        || std::fs::read_dir(folder.path().join("smartfarm-default-v2-0123/wal")).unwrap().count();
    let points = |round: u64| {
        (0..100)
            .map(|at| point(&farm, "a", round * 100 + at, Kind::Text, &[1], Some(&[0.1; 4096])))
            .collect::<Vec<_>>()
    };
    let store = open();
    for round in 0..10 {
        store.write(&farm, points(round)).await.unwrap();
    }
    drop(store);
    let before = segments();
    let store = open();
    assert!(segments() < before);
    store.erase(&points(9)[0].revision).await.unwrap();
    drop(store);
    assert_eq!(open().count(&farm).await.unwrap(), 999);
}

#[tokio::test(flavor = "multi_thread")]
async fn idle_farms_are_closed_and_open_again_whole_and_the_others_logs_are_trimmed() {
    let folder = tempfile::tempdir().unwrap();
    let store = EmbeddedQdrant::open(folder.path(), embedder(4096)).unwrap();
    let farms = Vec::from_iter((0..7).map(|at| format!("farm-{at}").parse::<FarmId>().unwrap()));
    let points = |farm, versions: std::ops::Range<u64>| {
        Vec::from_iter(
            versions.map(|at| point(farm, "a", at, Kind::Text, &[1], Some(&[0.1; 4096]))),
        )
    };
    // This process starts children too, and each holds the lock of a log for a moment.
    for farm in &farms {
        eventually(async || store.write(farm, points(farm, 0..1)).await).await;
    }
    for round in 0..10 {
        store.write(&farms[6], points(&farms[6], round * 100..round * 100 + 100)).await.unwrap();
    }
    let shard = |at: usize| folder.path().join(format!("smartfarm-farm-{at}-v2-0123"));
    let open = || {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        Vec::from_iter((0..7).filter(|at| maps.contains(shard(*at).to_str().unwrap())))
    };
    let segments = || std::fs::read_dir(shard(6).join("wal")).unwrap().count();
    let before = segments();
    store.close_idle(Duration::from_secs(3600)).await;
    assert_eq!((open().len(), segments()), (7, before));
    store.close_idle(Duration::ZERO).await;
    assert!(segments() < before);
    assert_eq!(eventually(async || store.count(&farms[6]).await).await, 1000);
    assert_eq!(eventually(async || store.census(&farms[0]).await).await.len(), 1);
    assert_eq!(open(), [3, 4, 5, 6]);
    assert_eq!(eventually(async || store.count(&farms[0]).await).await, 1);
    assert_eq!(open(), [0, 3, 4, 5, 6]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shard_whose_log_was_locked_at_the_first_write_takes_the_next() {
    let (folder, farm) = (tempfile::tempdir().unwrap(), "default".parse().unwrap());
    let [store, holder] =
        [(); 2].map(|()| EmbeddedQdrant::open(folder.path(), embedder(2)).unwrap());
    let points = |at| vec![point(&farm, "a", at, Kind::Text, &[1], Some(&[0.6, 0.8]))];
    holder.write(&farm, points(1)).await.unwrap();
    assert!(store.write(&farm, points(2)).await.is_err());
    drop(holder);
    // This process starts children too.
    crate::support::until(async || store.write(&farm, points(2)).await, Result::is_ok)
        .await
        .unwrap();
    assert_eq!(store.count(&farm).await.unwrap(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_farm_is_packed_and_is_searched_changed_and_opened_as_before() {
    const SIZE: u64 = 20_000;
    let (folder, farm) = (tempfile::tempdir().unwrap(), "default".parse().unwrap());
    let open = || EmbeddedQdrant::open(folder.path(), embedder(32)).unwrap();
    let vector = |at: u64| {
        let bytes = Sha256::digest(at.to_le_bytes());
        let values = Vec::from_iter(bytes.iter().map(|byte| f32::from(*byte) - 127.5));
        let length = values.iter().map(|value| value * value).sum::<f32>().sqrt();
        Vec::from_iter(values.iter().map(|value| value / length))
    };
    let numbered = |at: u64| point(&farm, "a", at, Kind::Text, &[at as u32], Some(&vector(at)));
    let is_packed = || {
        let segments = folder.path().join("smartfarm-default-v2-0123/segments");
        let described = |entry: std::fs::DirEntry| std::fs::read(entry.path().join("segment.json"));
        let descriptions = std::fs::read_dir(segments).unwrap().flatten().flat_map(described);
        descriptions.flat_map(String::from_utf8).any(|text| text.contains("int8"))
    };
    let best = async |store: &EmbeddedQdrant, query: Query| {
        store.search(&farm, vec![query], &Scope::default(), 10).await.unwrap().remove(0)
    };
    let nearest = async |store: &EmbeddedQdrant| {
        let hits = best(store, Query::Dense(vector(SIZE))).await;
        Vec::from_iter(hits.iter().map(|hit| (hit.id, (hit.score * 1000.0).round())))
    };

    let store = open();
    store.write(&farm, (1..SIZE).map(numbered).collect()).await.unwrap();
    let before = nearest(&store).await;
    assert!(!is_packed());
    drop(store);
    let store = open();
    store.write(&farm, vec![numbered(0)]).await.unwrap();
    assert!(is_packed());
    assert_eq!(nearest(&store).await, before);

    let (erased, kept, moved) = (numbered(5), numbered(6), numbered(7));
    store.erase(&erased.revision).await.unwrap();
    let changes = vec![
        Point { dense: None, ..kept.clone() },
        Point { dense: Some(vector(SIZE)), ..moved.clone() },
        numbered(SIZE + 1),
    ];
    store.write(&farm, changes).await.unwrap();
    drop(store);
    let store = open();
    let census = store.census(&farm).await.unwrap();
    assert_eq!((store.count(&farm).await.unwrap(), census.len() as u64), (SIZE, SIZE));
    assert!(census.values().all(|held| held.is_whole) && !census.contains_key(&erased.id));
    assert_eq!(nearest(&store).await[0], (moved.id, 1000.0));
    for (term, ids) in [(5, vec![]), (6, vec![kept.id]), (7, vec![moved.id])] {
        let hits = best(&store, Query::Sparse([(term, 1.0)].into())).await;
        assert_eq!(Vec::from_iter(hits.iter().map(|hit| hit.id)), ids);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn falkordb_logs_a_write_as_its_query_though_it_was_set_to_log_effects() {
    let folder = tempfile::TempDir::new().unwrap();
    let (_server, url) = falkordb(folder.path());
    let client = eventually(async || {
        let builder = falkordb::FalkorClientBuilder::new_async();
        builder.with_connection_info(url.as_str().try_into()?).build().await
    })
    .await;
    client.config_set("EFFECTS_THRESHOLD", 0).await.unwrap();
    let document = "a.md".parse::<DocumentName>().unwrap().id();
    let revision = Revision { farm: "default".parse().unwrap(), document, version: 1 };
    let create = format!("CREATE (:Section {{revision: '{}'}}) RETURN 1", revision.key());
    count_in_graph(url.clone(), &create).await;

    Graph::new(&url).unwrap().erase(&revision.farm, &[&revision]).await.unwrap();

    assert_eq!(count_in_graph(url, "MATCH (n) RETURN count(n)").await, 0);
    let files = std::fs::read_dir(folder.path().join("appendonlydir")).unwrap();
    let log = files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap_or_default());
    let log = String::from_utf8_lossy(&Vec::from_iter(log)).into_owned();
    assert!(log.contains("MATCH (node:Section {revision: key}) DELETE node"), "{log}");
}

mod needs_qdrant_server {
    use smartfarm_stores::QdrantServer;

    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    #[ignore = "needs QDRANT_URL"]
    async fn a_qdrant_server_keeps_the_contract() {
        let store = QdrantServer::new(
            &std::env::var("QDRANT_URL").unwrap(),
            std::env::var("QDRANT_API_KEY").ok(),
            embedder(2),
        )
        .unwrap();
        let farm = format!("test-{}", std::time::UNIX_EPOCH.elapsed().unwrap().as_millis());
        keeps_the_contract(&store, &farm.parse().unwrap()).await;
    }
}
