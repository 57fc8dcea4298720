"""The rows that smartfarm itself is run for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from peers import manuals
from peers.corpus import write_passages
from peers.local_api import serve
from peers.metrics import answer_scores, ranking_scores
from peers.system import System, up
from peers.trial import HITS, Measured, NotRun, Trial, digest
from peers.triples import InstantLlm


@contextmanager
def _loaded(
    trial: Trial, name: str, files: list[Path], flags: Sequence[str] = (), llm: Sequence[str] = ()
) -> Iterator[System]:
    """Started anew for each row, so that none gains from a cache that an earlier one filled."""
    made_of = (trial.build, flags, [digest(file.read_bytes()) for file in files])
    if not trial.has_store(name, made_of):
        with trial.new_store(name, made_of) as folder, up(trial.binary, folder, flags) as system:
            system.ingest(files)
            system.settle()
    with up(trial.binary, trial.store(name), [*flags, *llm]) as system:
        system.settle()
        for query in trial.corpus.warm_up():
            system.post("search", query=query, k=HITS)
        yield system


def _corpus_file(trial: Trial) -> list[Path]:
    return [write_passages(trial.corpus.passages, trial.out / "corpus.jsonl")]


def search(trial: Trial, store: str = "rules", flags: Sequence[str] = (), **only: Any) -> Measured:
    scores, times = [], []
    with _loaded(trial, store, _corpus_file(trial), flags) as system:
        for question in trial.corpus.questions:
            reply, took = system.post("search", query=question.text, k=HITS, **only)
            documents = [hit["document"] for hit in reply["hits"]]
            scores.append(ranking_scores(documents, question.relevant))
            times.append(took)
        return Measured(system.peak_megabytes(), scores, times)


def search_with_triples(trial: Trial) -> Measured:
    llm = InstantLlm(trial.corpus.passages)
    trial.empty_store("triples")
    with serve(llm.chat) as url:
        measured = search(trial, "triples", ["--extract-model", f"triples@{url}"])
    measured.note = llm.account()
    return measured


def quoted_answers(trial: Trial) -> Measured:
    return _answers(trial, "quoted", [])


def llm_answers(trial: Trial) -> Measured:
    if not trial.llm:
        raise NotRun("no LLM was given with --llm")
    name, _, url = trial.llm.partition("@")
    return _answers(trial, "llm", ["--openai-compat-model", name, "--openai-compat-base-url", url])


def _answers(trial: Trial, mode: str, llm: list[str]) -> Measured:
    scores, times, worded = [], [], 0
    with _loaded(trial, "rules", _corpus_file(trial), llm=llm) as system:
        for question in trial.corpus.questions:
            reply, took = system.post("ask", question=question.text, mode=mode, timeout_ms=300_000)
            answer = reply["answer"] if reply["answered"] else ""
            scores.append(
                answer_scores(answer, question.answers) | {"Answered": float(bool(answer))}
            )
            times.append(took)
            worded += reply["mode"] == "llm"
        peak = system.peak_megabytes()
    if llm and not worded:
        raise RuntimeError("the LLM worded no answer: it is away, or none passed the checks")
    note = f"{llm[1]} worded {worded} of them; the rest were quoted or declined" if llm else ""
    return Measured(peak, scores, times, note=note)


def search_manuals(trial: Trial, kinds: list[str]) -> Measured:
    if not trial.manuals:
        raise NotRun("no folder was given with --manuals")
    questions, scores, times = manuals.load(trial.manual_questions), [], []
    with _loaded(trial, "manuals", manuals.files_of(questions, trial.manuals)) as system:
        for labelled in questions:
            reply, took = system.post("search", query=labelled.question, k=5, kinds=kinds)
            scores.append(labelled.scores(reply["hits"]))
            times.append(took)
        return Measured(system.peak_megabytes(), scores, times)


def passages_of_sample(trial: Trial) -> list[str]:
    """What our embedder is given for the rows on which ingest is timed."""
    file, texts = write_passages(trial.speed_sample, trial.out / "sample.jsonl"), []
    with _loaded(trial, "sample", [file]) as system:
        for row in trial.speed_sample:
            only = {"documents": [row.id], "channels": ["dense"], "steps": {"rerank": False}}
            reply, _ = system.post("search", query=row.whole[:100], k=HITS, **only)
            texts += [f"{hit['title']}\n{hit['text']}" for hit in reply["hits"]]
        if len(texts) != system.status()["passages"]:
            raise RuntimeError("the searches did not list every passage")
    return texts


def ingest(trial: Trial) -> Measured:
    rows, rates, peaks = len(trial.speed_sample), [], []
    for _ in range(trial.repeats):
        folder = trial.empty_store("speed")
        with up(trial.binary, folder) as system:
            file = write_passages(trial.speed_sample, folder / "sample.jsonl")
            rates.append(rows / system.ingest([file]))
            peaks.append(system.peak_megabytes())
            passages = system.status()["passages"]
    note = f"it embeds all of each row, which made {passages} passages of the {rows}"
    return Measured(max(peaks), rates=rates, note=note)
