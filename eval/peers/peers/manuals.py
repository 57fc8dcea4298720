"""The growers' questions about the tomato farm's manuals."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers.corpus import read_lines


@dataclass(frozen=True)
class Labelled:
    question: str
    places: list[dict[str, Any]]

    def scores(self, hits: list[dict[str, Any]]) -> dict[str, float]:
        """Any one of the places answers it, so recall is whether one is found."""
        right = [any(_is_at(hit, place) for place in self.places) for hit in hits]
        return {"In the top 2": float(any(right[:2])), "In the top 5": float(any(right[:5]))}


def load(file: Path) -> list[Labelled]:
    rows = (row for row in read_lines(file) if row["farm"] == "tomato" and row["answers"])
    return [Labelled(row["question"], row["answers"]) for row in rows]


def files_of(questions: list[Labelled], folder: Path) -> list[Path]:
    present = {unicodedata.normalize("NFC", path.name): path for path in folder.iterdir()}
    names = sorted({place["document"] for each in questions for place in each.places})
    if missing := [name for name in names if name not in present]:
        raise ValueError(f"{folder} lacks {', '.join(missing)}")
    return [present[name] for name in names]


def _is_at(hit: dict[str, Any], place: dict[str, Any]) -> bool:
    def squeezed(text: str) -> str:
        return "".join(unicodedata.normalize("NFKC", text).lower().split())

    return (
        hit["document"] == place["document"]
        and place.get("page") in (None, hit["page"])
        and all(squeezed(words) in squeezed(hit["text"]) for words in place.get("words", []))
    )
