//! The two views of the log: Qdrant for passages and their vectors, FalkorDB for the graph.
//!
//! Neither knows which version of a document is current. Callers say what to hide in a [`Scope`].

// The FalkorDB client nests its futures deeper than the compiler follows by default.
#![recursion_limit = "256"]

mod census;
mod graph;
pub mod vectors;

pub use census::{Census, Differences, Held};
pub use graph::{Author, Extracted, Graph, LOG_QUERIES_ONLY};
use smartfarm_schemas::api::Kind;
use smartfarm_schemas::ids::{DocumentId, PassageId};
pub use vectors::{Point, QdrantServer, Query, SparseVector, VectorStore};

/// Raise this with any change to what is written, and the views are rebuilt from the log.
pub const VIEW_FORMAT: u32 = 2;

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    /// The store is away or its disk is full. No input is to blame.
    #[error("{0} is unavailable: {1}")]
    Unavailable(&'static str, String),
    #[error("{0} refused the request: {1}")]
    Refused(&'static str, String),
}

/// Which passages a search may return. An empty list of documents or kinds allows all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    pub documents: Vec<DocumentId>,
    pub kinds: Vec<Kind>,
    /// By `Revision::key`.
    pub hidden_revisions: Vec<String>,
}

impl Scope {
    pub fn document_keys(&self) -> Vec<String> {
        self.documents.iter().map(DocumentId::to_string).collect()
    }

    pub fn kind_keys(&self) -> Vec<String> {
        self.kinds.iter().map(|kind| kind.as_str().to_owned()).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scored {
    pub id: PassageId,
    pub score: f32,
}
