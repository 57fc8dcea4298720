"""A set in BEIR's layout, cut down to the passages that `openie.jsonl` has triples for."""

import json
import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Passage:
    id: str
    title: str
    text: str
    triples: list[list[str]]

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.text}"


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[str]
    relevant: dict[str, float]


@dataclass(frozen=True)
class Corpus:
    passages: list[Passage]
    questions: list[Question]

    def limited(self, limit: int) -> "Corpus":
        """Questions whose passages fill up to half of `limit`, and others to distract from them."""
        if limit >= len(self.passages):
            return self
        needed: set[str] = set()
        questions = []
        for question in self.questions:
            if len(wider := needed | question.relevant.keys()) <= limit // 2:
                needed = wider
                questions.append(question)
        if not questions:
            raise ValueError(f"{limit} passages are too few for any question")
        others = [passage for passage in self.passages if passage.id not in needed]
        needed |= {passage.id for passage in sample(others, limit - len(needed))}
        return Corpus([passage for passage in self.passages if passage.id in needed], questions)

    def warm_up(self) -> list[str]:
        """Queries that are not measured, so that no cache has seen one that is."""
        named = [f"What is known about {passage.title}?" for passage in sample(self.passages, 5)]
        # A vague one wakes the reranker, which a clear winner leaves out.
        return [*named, "Who was the first to come there?"]


def sample(passages: list[Passage], count: int) -> list[Passage]:
    return random.Random(0).sample(passages, min(count, len(passages)))


def read_lines(path: Path) -> list[Any]:
    rows = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            rows += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            raise ValueError(f"{path}, line {number} is not JSON") from error
    return rows


def write_passages(passages: list[Passage], path: Path) -> Path:
    rows = ({"_id": each.id, "title": each.title, "text": each.text} for each in passages)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def load(folder: Path) -> Corpus:
    triples = {row["_id"]: row["triples"] for row in read_lines(folder / "openie.jsonl")}
    passages = [
        Passage(row["_id"], row["title"], row["text"], triples[row["_id"]])
        for row in read_lines(folder / "corpus.jsonl")
        if row["_id"] in triples
    ]
    relevant: dict[str, dict[str, float]] = defaultdict(dict)
    for file in sorted(folder.glob("qrels/*.tsv")):
        for line in filter(None, file.read_text().splitlines()[1:]):
            question, passage, gain = line.split("\t")
            if float(gain) > 0:
                relevant[question][passage] = float(gain)
    questions = [
        Question(row["text"], row["metadata"]["answers"], relevant[row["_id"]])
        for row in read_lines(folder / "queries.jsonl")
        if row["metadata"]["source_split"] == "train" and relevant[row["_id"]]
    ]
    if not questions:
        raise ValueError(f"{folder} has no `train` question with a relevant passage in qrels")
    return Corpus(passages, questions)
