"""The questions, and what each one expects. eval/farm/README.md describes the fields."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from .farm import midnight


@dataclass(frozen=True)
class Readings:
    zones: list[str]
    stat: str
    metric: str = "air_temperature"
    windows: list[str] = field(default_factory=lambda: ["all"])
    period: str | None = None
    daily: bool = False
    above: float | None = None
    below: float | None = None
    between: tuple[float, float] | None = None
    pick: str | None = None


@dataclass(frozen=True)
class Journal:
    zones: list[str]
    entry: str
    ask: str
    window: str = "all"
    product: str | None = None


@dataclass(frozen=True)
class Hold:
    zone: str
    action: str


@dataclass(frozen=True)
class Dose:
    target: str
    dilution: float | None = None
    ppm: float | None = None
    active_percent: float = 100
    rate: str | None = None
    per: str | None = None


Spec = Readings | Journal | Hold | Dose
_TYPES: dict[str, type[Spec]] = {
    "readings": Readings,
    "journal": Journal,
    "hold": Hold,
    "dose": Dose,
}


@dataclass(frozen=True)
class Question:
    id: str
    kind: str
    language: str
    question: str
    expect: Spec
    zone: str | None = None

    def text(self, now: datetime) -> str:
        return re.sub(
            r"\{(\w+):(-?\d+)\}", lambda m: _date(m[1], midnight(now, int(m[2]))), self.question
        )


def read(path: Path) -> list[Question]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [_question(json.loads(line)) for line in lines if line.strip()]


def _question(row: dict[str, Any]) -> Question:
    expect = row.pop("expect")
    return Question(expect=_TYPES[expect.pop("type")](**expect), **row)


def _date(style: str, day: datetime) -> str:
    return {
        "date_ko": f"{day.month}월 {day.day}일",
        "date_en": f"{day.day} {day:%B}",
        "date_us": f"{day:%b} {day.day}",
        "date_slash": f"{day.month}/{day.day}",
        "date_iso": f"{day:%Y-%m-%d}",
    }[style]
