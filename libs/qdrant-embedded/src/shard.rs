//! One `qdrant-edge` shard, used within the limits of version 0.7.2. Every call blocks.

use std::fs;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::anyhow;
use qdrant_edge::{
    ConditionalInsertOperation, CountRequest, CreateIndex, Distance, EdgeConfigBuilder, EdgeShard,
    EdgeSparseVectorParamsBuilder, EdgeVectorParamsBuilder, FieldIndexOperations, Filter, Modifier,
    NamedQuery, PayloadSchemaType, PointId, PointInsertOperations, PointOperations, PointStruct,
    PointStructPersisted, QueryEnum, Record, ScrollRequest, SearchRequest, UpdateMode,
    UpdateOperation, Vector, VectorInternal, VectorStructInternal, Vectors, WalOptions,
    WithPayloadInterface, WithVector,
};
use serde_json::{Value, json};
use smartfarm_ranking::StoredPassage;
use smartfarm_schemas::ids::PassageId;
use smartfarm_schemas::log::PICTURE_DIMENSIONS;
use smartfarm_stores::vectors::{
    CENSUS_PAGE, DENSE, DOCUMENT, KIND, PICTURE, Point, QDRANT, Query, REVISION, SPARSE,
    SparseVector, held,
};
use smartfarm_stores::{Census, Scope, Scored, StoreError};

use super::packing::Packer;
use super::reserve;

const WAL_SEGMENT_BYTES: usize = 4 << 20;
const COPIED_AT_ONCE: usize = 1000;
const LOCK_TRIES: usize = 50;
const LOCK_PAUSE: Duration = Duration::from_millis(20);

pub struct Shard {
    shard: EdgeShard,
    /// `flush` panics if it meets another writer.
    writer: Mutex<Packer>,
}

impl Shard {
    /// An earlier try may have built it and failed to load it.
    pub fn load_or_create(folder: &Path, dimensions: usize) -> anyhow::Result<Self> {
        if !folder.exists() {
            Self::build(folder, dimensions)?;
        }
        Self::load(folder)
    }

    /// Builds the shard beside its place and moves it there, so that a crash leaves no half of one.
    fn build(folder: &Path, dimensions: usize) -> anyhow::Result<()> {
        reserve::replenish()?;
        let unfinished = folder.with_extension("new");
        fs::remove_dir_all(&unfinished).ok();
        fs::create_dir_all(&unfinished)?;
        let config = EdgeConfigBuilder::new()
            .vector(DENSE, EdgeVectorParamsBuilder::new(dimensions, Distance::Cosine).build())
            .vector(
                PICTURE,
                EdgeVectorParamsBuilder::new(PICTURE_DIMENSIONS, Distance::Cosine)
                    .on_disk(true)
                    .build(),
            )
            .sparse_vector(
                SPARSE,
                EdgeSparseVectorParamsBuilder::new().modifier(Modifier::Idf).build(),
            )
            .on_disk_payload(true)
            .wal_options(WalOptions { segment_capacity: WAL_SEGMENT_BYTES, ..Default::default() })
            .build();
        let shard = EdgeShard::new(&unfinished, config)?;
        for field in [REVISION, DOCUMENT, KIND] {
            let field_name = field.parse().map_err(|_| anyhow!("{field} is not a payload path"))?;
            let index =
                CreateIndex { field_name, field_schema: Some(PayloadSchemaType::Keyword.into()) };
            shard.update(UpdateOperation::FieldIndexOperation(
                FieldIndexOperations::CreateIndex(index),
            ))?;
        }
        drop(shard);
        Ok(fs::rename(&unfinished, folder)?)
    }

    pub fn load(folder: &Path) -> anyhow::Result<Self> {
        wait_for_log(folder);
        old_log_segments(folder)?.into_iter().try_for_each(fs::remove_file)?;
        let settings = Packer::settings(folder)?;
        let shard =
            std::panic::catch_unwind(AssertUnwindSafe(|| EdgeShard::load(folder, settings)))
                .map_err(|_| anyhow!("it is damaged"))??;
        Ok(Self { writer: Mutex::new(Packer::of(&shard)), shard })
    }

    pub fn packer(&self) -> MutexGuard<'_, Packer> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether loading it again would free room.
    pub fn has_old_log(folder: &Path) -> bool {
        old_log_segments(folder).is_ok_and(|old| !old.is_empty())
    }

    pub fn write(&self, points: Vec<Point>) -> anyhow::Result<()> {
        let (whole, keywords_only): (Vec<_>, Vec<_>) =
            points.into_iter().partition(|point| point.dense.is_some());
        let (vectors, mut operations) = (whole.len(), Vec::new());
        if !whole.is_empty() {
            operations.push(PointOperations::UpsertPoints(persisted(whole)?));
        }
        if !keywords_only.is_empty() {
            operations.push(PointOperations::UpsertPointsConditional(ConditionalInsertOperation {
                points_op: persisted(keywords_only)?,
                condition: Filter::default(),
                update_mode: Some(UpdateMode::InsertOnly),
            }));
        }
        self.apply(operations, vectors)
    }

    pub fn erase(&self, revision_key: String) -> anyhow::Result<()> {
        let filter = serde_json::from_value(
            json!({"must": [{"key": REVISION, "match": {"value": revision_key}}]}),
        )?;
        self.apply(vec![PointOperations::DeletePointsByFilter(filter)], 0)
    }

    fn apply(&self, operations: Vec<PointOperations>, vectors: usize) -> anyhow::Result<()> {
        let mut packer = self.packer();
        reserve::replenish()?;
        for operation in operations {
            self.shard.update(UpdateOperation::PointOperation(operation))?;
        }
        // Loading does not replay the write-ahead log, so only what is flushed survives a crash.
        self.shard.flush();
        packer.count_in(&self.shard, vectors);
        Ok(())
    }

    /// A new shard at `folder` with the same points, and none of the bytes of those that were erased.
    pub fn copy_to(&self, folder: &Path, dimensions: usize) -> anyhow::Result<()> {
        fs::remove_dir_all(folder).ok();
        let (copy, mut offset) = (Self::load_or_create(folder, dimensions)?, None);
        loop {
            let (records, next) = self.shard.scroll(ScrollRequest {
                offset,
                limit: Some(COPIED_AT_ONCE),
                filter: None,
                with_payload: Some(WithPayloadInterface::Bool(true)),
                with_vector: WithVector::Bool(true),
                order_by: None,
            })?;
            let points = records.into_iter().map(copied).collect::<Result<Vec<_>, _>>()?;
            let count = points.len();
            copy.apply(
                vec![PointOperations::UpsertPoints(PointInsertOperations::PointsList(points))],
                count,
            )?;
            offset = next;
            if offset.is_none() {
                return Ok(());
            }
        }
    }

    pub fn search(&self, query: Query, scope: &Scope, limit: usize) -> anyhow::Result<Vec<Scored>> {
        let (vector, name) = match query {
            Query::Dense(values) => (Vector::new_dense(values), DENSE),
            Query::Picture(values) => (Vector::new_dense(values), PICTURE),
            Query::Sparse(weights) => (sparse_vector(&weights)?, SPARSE),
        };
        let hits = self.shard.search(SearchRequest {
            query: QueryEnum::Nearest(NamedQuery {
                query: vector.into(),
                using: Some(name.into()),
            }),
            filter: filter(scope)?,
            params: Some(Packer::search_params()),
            limit,
            offset: 0,
            with_payload: None,
            with_vector: None,
            score_threshold: None,
        })?;
        Ok(hits
            .into_iter()
            .filter_map(|hit| Some(Scored { id: number(hit.id)?, score: hit.score }))
            .collect())
    }

    pub fn fetch(&self, mut ids: Vec<PassageId>) -> anyhow::Result<Vec<StoredPassage>> {
        ids.sort_unstable();
        ids.dedup();
        let ids: Vec<PointId> = ids.into_iter().map(PointId::NumId).collect();
        let records = self.shard.retrieve(
            &ids,
            Some(WithPayloadInterface::Bool(true)),
            Some(WithVector::Selector(vec![DENSE.into(), SPARSE.into()])),
        )?;
        Ok(records.into_iter().map(stored_passage).collect::<Result<_, _>>()?)
    }

    pub fn census(&self) -> anyhow::Result<Census> {
        let mut census = Census::new();
        for (clause, is_whole) in [("must_not", false), ("must", true)] {
            let filter: Filter = serde_json::from_value(json!({clause: [{"has_vector": DENSE}]}))?;
            let mut offset = None;
            loop {
                let (records, next) = self.shard.scroll(ScrollRequest {
                    offset,
                    limit: Some(CENSUS_PAGE as usize),
                    filter: Some(filter.clone()),
                    with_payload: Some(serde_json::from_value(json!([REVISION]))?),
                    with_vector: WithVector::Bool(false),
                    order_by: None,
                })?;
                let entry = |record: Record| {
                    Some(held(number(record.id)?, &json!(record.payload), is_whole))
                };
                census.extend(records.into_iter().filter_map(entry));
                offset = next;
                if offset.is_none() {
                    break;
                }
            }
        }
        Ok(census)
    }

    pub fn count(&self) -> anyhow::Result<u64> {
        Ok(self.shard.count(CountRequest { filter: None, exact: true })? as u64)
    }
}

/// A child process that is being started holds a copy of the log's lock for a moment.
fn wait_for_log(folder: &Path) {
    let Ok(log) = fs::File::open(folder.join("wal")) else { return };
    for _ in 0..LOCK_TRIES {
        // Closing would not release a copy that another child has taken meanwhile.
        if log.try_lock().is_ok() && log.unlock().is_ok() {
            return;
        }
        std::thread::sleep(LOCK_PAUSE);
    }
}

/// The library never trims its write-ahead log and never reads it back. It needs the newest closed
/// segment only, from which it numbers the next operation.
fn old_log_segments(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut closed = Vec::new();
    for entry in fs::read_dir(folder.join("wal"))? {
        let entry = entry?;
        let first_operation = entry
            .file_name()
            .to_str()
            .and_then(|name| name.strip_prefix("closed-")?.parse::<u64>().ok());
        closed.extend(first_operation.map(|first_operation| (first_operation, entry.path())));
    }
    closed.sort();
    closed.pop();
    Ok(closed.into_iter().map(|(_, path)| path).collect())
}

fn sparse_vector(weights: &SparseVector) -> Result<Vector, StoreError> {
    let (terms, values): (Vec<u32>, Vec<f32>) = weights.iter().unzip();
    Vector::new_sparse(terms, values)
        .map_err(|error| StoreError::Refused(QDRANT, error.to_string()))
}

fn persisted(points: Vec<Point>) -> Result<PointInsertOperations, StoreError> {
    let mut persisted: Vec<PointStructPersisted> = Vec::new();
    for point in points {
        let (id, payload) = (point.id, point.payload());
        let dense = [(DENSE, point.dense), (PICTURE, point.picture)]
            .into_iter()
            .filter_map(|(name, values)| Some((name, Vector::new_dense(values?))));
        let vectors = Vectors::new_named(dense.chain([(SPARSE, sparse_vector(&point.sparse)?)]));
        persisted.push(PointStruct::new(PointId::NumId(id), vectors, payload).into());
    }
    Ok(PointInsertOperations::PointsList(persisted))
}

fn copied(record: Record) -> Result<PointStructPersisted, StoreError> {
    let mut vectors = Vec::new();
    if let Some(VectorStructInternal::Named(named)) = record.vector {
        for (name, vector) in named {
            match vector {
                VectorInternal::Dense(values) => vectors.push((name, Vector::new_dense(values))),
                VectorInternal::Sparse(own) => vectors.push((
                    name,
                    sparse_vector(&own.indices.into_iter().zip(own.values).collect())?,
                )),
                VectorInternal::MultiDense(_) => {}
            }
        }
    }
    Ok(PointStruct::new(record.id, Vectors::new_named(vectors), json!(record.payload)).into())
}

fn filter(scope: &Scope) -> serde_json::Result<Option<Filter>> {
    if *scope == Scope::default() {
        return Ok(None);
    }
    let any_of = |key: &str, values: &[String]| {
        (!values.is_empty()).then(|| json!({"key": key, "match": {"any": values}}))
    };
    let must: Vec<Value> = any_of(DOCUMENT, &scope.document_keys())
        .into_iter()
        .chain(any_of(KIND, &scope.kind_keys()))
        .collect();
    let must_not: Vec<Value> = any_of(REVISION, &scope.hidden_revisions).into_iter().collect();
    serde_json::from_value(json!({"must": must, "must_not": must_not})).map(Some)
}

fn number(id: PointId) -> Option<PassageId> {
    match id {
        PointId::NumId(number) => Some(number),
        PointId::Uuid(_) => None,
    }
}

fn stored_passage(record: Record) -> Result<StoredPassage, StoreError> {
    let (mut sparse, mut dense) = (SparseVector::new(), None);
    if let Some(VectorStructInternal::Named(vectors)) = record.vector {
        for vector in vectors.into_values() {
            match vector {
                VectorInternal::Dense(values) => dense = Some(values),
                VectorInternal::Sparse(vector) => {
                    sparse = vector.indices.into_iter().zip(vector.values).collect()
                }
                VectorInternal::MultiDense(_) => {}
            }
        }
    }
    smartfarm_stores::vectors::with_payload(
        number(record.id).unwrap_or_default(),
        json!(record.payload),
        sparse,
        dense,
    )
}
