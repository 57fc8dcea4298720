"""The real binary and the real LightRAG on six passages. No time is asserted."""

import json
import os
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import write_lines

from peers import corpus, encoder, light_rag
from peers.__main__ import compare, parser
from peers.local_api import serve
from peers.measure_ours import passages_of_sample
from peers.system import up
from peers.trial import Trial
from peers.triples import InstantLlm

BINARY = os.environ.get("SMARTFARM_BINARY")
ROWS = "ours,lightrag,llm-extraction,quoted,llm,all-kinds,text-only,ingest-ours"
MANUAL = """# Sowing

Sow in trays, and keep them moist.

| Crop | Sowing depth |
|---|---|
| Radish | 12 mm |
| Leek | 7 mm |
"""


def hashed_words(texts):
    """Stands in for sentence-transformers, so that the tests need no torch."""
    vectors = np.zeros((len(texts), encoder.DIMENSIONS), dtype=np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(word.encode()) % len(vector)] += 1
    return vectors


@pytest.mark.parametrize("saves_once", [False, True])
def test_lightrag_reaches_a_passage_through_the_triples_alone(data, tmp_path, saves_once):
    passages = corpus.load(data).passages
    llm = InstantLlm(passages)
    with serve(llm.chat) as url:
        light_rag.ingest(tmp_path, hashed_words, url, passages, saves_once)
    assert llm.account().startswith("6 of 6 triples")
    # These words are in a triple, and in no passage.
    [(found, _)] = light_rag.search(tmp_path, hashed_words, ["depth"], 10)
    assert "lake" in found and "tea" not in found


@pytest.mark.skipif(not BINARY, reason="SMARTFARM_BINARY is not set")
def test_the_peer_embedder_is_given_the_words_of_every_row(data, tmp_path):
    loaded = corpus.load(data)
    trial = Trial(Path(BINARY), tmp_path, loaded, 200, 1, None, None, tmp_path)
    assert sorted(passages_of_sample(trial)) == sorted(row.whole for row in loaded.passages)


@pytest.mark.skipif(not BINARY, reason="SMARTFARM_BINARY is not set")
def test_the_command_writes_its_tables_and_plots(data, tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "is_installed", lambda: True)
    monkeypatch.setattr(encoder, "embed", hashed_words)
    (tmp_path / "sowing.md").write_text(MANUAL)
    place = {"document": "sowing.md", "page": None, "words": ["12 mm"]}
    asked = {"question": "What is the sowing depth of radish?", "answers": [place]}
    splits = [asked | {"farm": farm} for farm in ("tomato", "potato")]
    questions, out = write_lines(tmp_path / "questions.jsonl", splits), tmp_path / "out"

    with serve(lambda _: "Lake Ombra is 41 metres deep. [1]") as url:
        flags = {
            "binary": BINARY,
            "data": data,
            "out": out,
            "only": ROWS,
            "repeats": 1,
            "llm": f"scripted@{url}",
            "manuals": tmp_path,
            "manual-questions": questions,
        }
        args = parser().parse_args([f"--{name}={value}" for name, value in flags.items()])
        assert compare(args)

    rows = json.loads((out / "comparison.json").read_text())["rows"]
    assert {name for name, row in rows.items() if "not_run" not in row} == set(ROWS.split(","))

    def score(row, measure):
        return rows[row]["scores"][measure]["value"]

    assert score("ours", "Recall@5") == score("lightrag", "Recall@5") == 1
    assert score("llm", "Contained") >= 0.5
    assert (score("all-kinds", "In the top 5"), score("text-only", "In the top 5")) == (1, 0)
    assert rows["text-only"]["count"] == 1
    assert "| LightRAG, mix mode | 2 |" in (out / "comparison.md").read_text()
    assert (out / "systems.png").read_bytes().startswith(b"\x89PNG")

    with up(args.binary, out / "stores/triples") as system:
        system.settle()
        [oda] = system.http.get("graph/entities", params={"query": "Brenn"}).json()["entities"]
        edges = system.http.get("graph/neighbourhood", params={"entity": oda["id"]}).json()["edges"]
    assert "AFFECTS" in [edge["predicate"] for edge in edges], "enrich kept none of the triples"
