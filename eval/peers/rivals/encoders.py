"""Our embedder and our reader beside the same models in ONNX Runtime, on the same texts."""

from collections.abc import Iterator
from pathlib import Path

from peers import encoder
from peers.processes import apart
from peers.system import System, up

from . import onnx_runtime
from .guides import WARM_UP, Guides

READER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
READER_WINDOW = 192
QUESTIONS = 80
MOST_HITS = 200


def measure(guides: Guides, folder: Path) -> Iterator[str]:
    from transformers import AutoTokenizer

    with up(guides.binary, folder) as system:
        system.ingest([guides.folder])
        system.settle()
        passages, asked = _passages(system), WARM_UP + guides.questions()[:QUESTIONS]
        readings = [_reading(system, question) for question in asked][len(WARM_UP) :]
    readings = [(pairs, took) for pairs, took in readings if pairs]
    bench = guides.run("bench", guides.folder, "--models", "small", "--searches", "1")
    rate = bench["embedder_passages_per_second"]
    cut = AutoTokenizer.from_pretrained(encoder.MODEL)
    calls = [cut(passages)["input_ids"]]
    yield _beside("embedder", len(passages) / rate, encoder.MODEL, calls, folder)

    cut = AutoTokenizer.from_pretrained(READER)
    calls = [
        cut(pairs, truncation=True, max_length=READER_WINDOW)["input_ids"] for pairs, _ in readings
    ]
    yield _beside("reader", sum(took for _, took in readings) / 1000, READER, calls, folder)


def _passages(system: System) -> list[str]:
    texts = []
    for document in system.http.get("documents").json()["documents"]:
        only = {"documents": [document["name"]], "channels": ["dense"], "steps": {"rerank": False}}
        for hit in system.post("search", query="crop", k=MOST_HITS, **only)[0]["hits"]:
            trail = " > ".join(filter(None, [hit.get("title"), *hit.get("headings", [])]))
            texts += [f"{trail}\n{hit['text']}"] if hit["text"] else []
    return texts


def _reading(system: System, question: str) -> tuple[list[list[str]], float]:
    """The pairs that the reader was given, and its milliseconds."""
    once = {"retries": False, "split": False}
    reply, _ = system.post("ask", question=question, mode="quoted", explain=True, steps=once)
    explanation = reply.get("explanation", {})
    read = [unit for unit in explanation.get("units", []) if "verdict" in unit["features"]]
    pairs = [[question, unit["read_as"]] for unit in read]
    return pairs, explanation["timings_ms"]["rerank"] if pairs else 0


def _beside(role: str, ours: float, model: str, calls: list[list[list[int]]], folder: Path) -> str:
    file = folder / f"{role}.onnx"
    apart(onnx_runtime.export, model, model == READER, file)
    theirs, how = onnx_runtime.fastest(file, calls)
    count = sum(map(len, calls))
    return (
        f"{role}, {count} texts: ours {count / ours:.0f} a second, ONNX Runtime "
        f"{count / theirs:.0f} ({how}), ratio {theirs / ours:.2f}"
    )
