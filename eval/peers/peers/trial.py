"""What a row is given to work with, and what it hands back."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from peers.corpus import Corpus, Passage, sample

# Passages asked of each system: LightRAG's default, and enough for ten documents.
HITS = 20


class NotRun(Exception):
    """The row needs something that is not there. This is no fault."""


@dataclass
class Measured:
    """`scores` and `milliseconds` have a value for each question, and `rates` for each repeat."""

    peak_megabytes: float
    scores: list[dict[str, float]] = field(default_factory=list)
    milliseconds: list[float] = field(default_factory=list)
    rates: list[float] = field(default_factory=list)
    note: str = ""


@dataclass
class Trial:
    binary: Path
    out: Path
    corpus: Corpus
    speed_limit: int
    repeats: int
    llm: str | None
    manuals: Path | None
    manual_questions: Path

    @cached_property
    def speed_sample(self) -> list[Passage]:
        return sample(self.corpus.passages, self.speed_limit)

    @cached_property
    def build(self) -> str:
        with self.binary.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def store(self, name: str) -> Path:
        return self.out / "stores" / name

    def empty_store(self, name: str) -> Path:
        shutil.rmtree(self.store(name), ignore_errors=True)
        self.store(name).mkdir(parents=True)
        return self.store(name)

    def has_store(self, name: str, made_of: object) -> bool:
        mark = self.store(name) / "complete"
        return mark.exists() and mark.read_text() == digest(made_of)

    @contextmanager
    def new_store(self, name: str, made_of: object) -> Iterator[Path]:
        """Marked last, so that a store which was cut short is never measured."""
        yield self.empty_store(name)
        (self.store(name) / "complete").write_text(digest(made_of))


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
