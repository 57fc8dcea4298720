"""The units that `smartfarm eval greenhouse --record` weighed, each with whether it is right."""

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

QUESTIONS = Path(__file__).resolve().parents[2] / "greenhouse/questions"


@dataclass
class Unit:
    text: str
    features: dict[str, float]
    # An answer that quotes it would be right.
    is_right: bool
    # So it would by the unit's own words, and not by those of the list around it.
    answers: bool


@dataclass
class Question:
    text: str
    language: str
    is_answerable: bool
    units: list[Unit]


def load(record: Path, split: str) -> list[Question]:
    """A follow-up counts as it was asked whole."""
    labels = {
        (row["question"], row.get("after")): row for row in lines(QUESTIONS / f"{split}.jsonl")
    }
    questions = []
    for row in lines(record):
        label = labels[row["question"], row["after"]]
        reply = row["asked_whole"] or row["reply"]
        parts = reply.get("understood_as") or [label.get("whole", row["question"])]
        weighed = reply.get("explanation", {}).get("units", [])
        units = [_unit(unit, label, parts[0]) for unit in weighed if "veto" not in unit]
        if len(parts) == 1:
            questions.append(Question(parts[0], label["language"], bool(label["answers"]), units))
    return questions


def lines(file: Path) -> Iterator[dict[str, Any]]:
    with file.open() as opened:
        yield from map(json.loads, opened)


def squeezed(text: str) -> str:
    return re.sub(r"[\s|]", "", unicodedata.normalize("NFKC", text).lower())


def _unit(unit: dict[str, Any], label: dict[str, Any], question: str) -> Unit:
    quote, features = squeezed(unit["quote"]), unit["features"]
    held = [
        squeezed(place["words"][0])
        for place in label["answers"]
        if place["document"] == unit["document"]
        and place.get("page") in (None, unit["page"])
        and all(squeezed(words) in quote for words in place["words"])
    ]
    askers_names = re.compile(r"\(([^()]+)\)")
    own = askers_names.sub(
        lambda name: "" if name[1] in question.lower() else name[0], unit["read_as"]
    )
    is_whole = features["row"] or features["list"] or features["table"]
    answers = any(is_whole or words in squeezed(own) for words in held)
    return Unit(unit["read_as"], features, bool(held), answers)
