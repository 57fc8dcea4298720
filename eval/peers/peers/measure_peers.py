"""The rows of LightRAG and sentence-transformers, each run in a process of its own."""

from pathlib import Path

from peers import encoder, light_rag
from peers.corpus import Passage
from peers.local_api import serve
from peers.measure_ours import passages_of_sample
from peers.metrics import ranking_scores
from peers.processes import apart
from peers.trial import HITS, Measured, NotRun, Trial
from peers.triples import InstantLlm


def _require_encoder() -> None:
    if not encoder.is_installed():
        raise NotRun("sentence-transformers is not installed; `make compare` installs it")


def _fill(folder: Path, passages: list[Passage], saves_once: bool) -> tuple[float, float, str]:
    llm = InstantLlm(passages)
    with serve(llm.chat) as url:
        seconds, peak = apart(light_rag.ingest, folder, encoder.embed, url, passages, saves_once)
    return seconds, peak, llm.account()


def lightrag_search(trial: Trial) -> Measured:
    _require_encoder()
    corpus, folder = trial.corpus, trial.store("lightrag")
    if not trial.has_store("lightrag", corpus.passages):
        with trial.new_store("lightrag", corpus.passages):
            *_, note = _fill(folder, corpus.passages, saves_once=True)
            (folder / "note").write_text(note)
    queries = corpus.warm_up() + [question.text for question in corpus.questions]
    found, peak = apart(light_rag.search, folder, encoder.embed, queries, HITS)
    measured = Measured(peak, note=(folder / "note").read_text())
    for question, (documents, took) in zip(
        corpus.questions, found[len(corpus.warm_up()) :], strict=True
    ):
        measured.scores.append(ranking_scores(documents, question.relevant))
        measured.milliseconds.append(took)
    return measured


def lightrag_ingest(trial: Trial, saves_once: bool) -> Measured:
    _require_encoder()
    measured = Measured(0)
    for _ in range(trial.repeats):
        folder = trial.empty_store("speed")
        seconds, peak, measured.note = _fill(folder, trial.speed_sample, saves_once)
        measured.rates.append(len(trial.speed_sample) / seconds)
        measured.peak_megabytes = max(measured.peak_megabytes, peak)
    return measured


def embedding(trial: Trial, as_our_passages: bool) -> Measured:
    _require_encoder()
    rows = [passage.whole for passage in trial.speed_sample]
    texts = passages_of_sample(trial) if as_our_passages else rows
    (times, note), peak = apart(encoder.time_embedding, texts, trial.repeats)
    return Measured(peak, rates=[len(rows) / seconds for seconds in times], note=note)
