"""Every row of the comparison, in the order in which they are run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from peers import measure_ours as ours
from peers import measure_peers as peers
from peers.trial import Measured, Trial, digest

SYSTEMS, ABLATIONS, ANSWERS = "Systems", "Ablations", "Generators"
MANUALS, INGEST = "Tables and pictures", "Ingest"
# The row that the others of each table are set against.
BASES = {
    SYSTEMS: "ours",
    ABLATIONS: "ours",
    ANSWERS: "quoted",
    MANUALS: "all-kinds",
    INGEST: "ingest-ours",
}


@dataclass(frozen=True)
class Row:
    name: str
    table: str
    label: str
    measure: Callable[[Trial], Measured]
    is_ours: bool = True

    def key(self, trial: Trial) -> str:
        """What its result depends on. A new binary leaves the peers' rows standing."""
        inputs: object = trial.corpus
        if self.table == INGEST:
            inputs = (trial.speed_sample, trial.repeats)
        elif self.table == MANUALS:
            inputs = trial.manuals and (trial.manuals, trial.manual_questions.read_bytes())
        llm = trial.llm if self.measure is ours.llm_answers else None
        return digest((inputs, llm, self.is_ours and trial.build))


def _search(channels: str = "", **steps: bool) -> Callable[[Trial], Measured]:
    return partial(ours.search, channels=channels.split(), steps=steps)


def _embedding(as_our_passages: bool) -> Callable[[Trial], Measured]:
    return partial(peers.embedding, as_our_passages=as_our_passages)


def _lightrag_ingest(saves_once: bool) -> Callable[[Trial], Measured]:
    return partial(peers.lightrag_ingest, saves_once=saves_once)


ROWS = [
    Row("ours", SYSTEMS, "Ours", _search()),
    Row("lightrag", SYSTEMS, "LightRAG, mix mode", peers.lightrag_search, is_ours=False),
    Row("dense", SYSTEMS, "Dense only", _search("dense", rerank=False)),
    Row("sparse", SYSTEMS, "Sparse only", _search("sparse", rerank=False)),
    Row("dense-sparse", SYSTEMS, "Dense with sparse", _search("dense sparse", rerank=False)),
    Row("graph", SYSTEMS, "Graph only", _search("graph", rerank=False)),
    Row("without-graph", ABLATIONS, "Without graph", _search("dense sparse")),
    Row("without-sparse", ABLATIONS, "Without sparse", _search("dense graph")),
    Row("without-dense", ABLATIONS, "Without dense", _search("sparse graph")),
    Row("without-rerank", ABLATIONS, "Without rerank", _search(rerank=False)),
    Row("low-level-graph", ABLATIONS, "Low-level graph only", _search(walk=False, paths=False)),
    Row("llm-extraction", ABLATIONS, "With LLM extraction", ours.search_with_triples),
    Row("quoted", ANSWERS, "Quoted", ours.quoted_answers),
    Row("llm", ANSWERS, "Worded by an LLM", ours.llm_answers),
    Row("all-kinds", MANUALS, "With tables and pictures", partial(ours.search_manuals, kinds=[])),
    Row("text-only", MANUALS, "Text only", partial(ours.search_manuals, kinds=["text"])),
    Row("ingest-ours", INGEST, "Ours, upload to searchable", ours.ingest),
    Row("ingest-embedder-same", INGEST, "sentence-transformers, our passages", _embedding(True)),
    Row("ingest-embedder", INGEST, "sentence-transformers, rows cut", _embedding(False), False),
    Row("ingest-lightrag", INGEST, "LightRAG", _lightrag_ingest(False), is_ours=False),
    Row("ingest-lightrag-once", INGEST, "LightRAG, saving once", _lightrag_ingest(True), False),
]
