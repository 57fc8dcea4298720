"""Turns the rows' raw values into the report: estimates, paired differences and ratios."""

import os
import platform
import re
from importlib import metadata
from pathlib import Path
from typing import Any

from peers import intervals
from peers.intervals import Estimate
from peers.rows import BASES, ROWS, Row
from peers.runner import Outcome
from peers.trial import Measured, Trial

RATE = "Rows a second"
# What is divided, ours, theirs, and the target.
RATIOS = [
    ("Ingest rate", "ingest-ours", "ingest-embedder-same", "over 1; the aim is 2"),
    ("Ingest rate", "ingest-ours", "ingest-embedder", ""),
    ("Ingest rate", "ingest-ours", "ingest-lightrag", "at least 5"),
    ("Ingest rate", "ingest-ours", "ingest-lightrag-once", ""),
    ("Search p50", "ours", "lightrag", "at most 1/3"),
    ("Search p50", "without-rerank", "lightrag", ""),
]


def summarise(trial: Trial, outcomes: dict[str, Outcome]) -> dict[str, Any]:
    return {
        "setup": _setup(trial),
        "rows": {row.name: _row(row, outcomes) for row in ROWS},
        "ratios": [
            {"measure": measure, "ours": ours, "theirs": theirs, "target": target}
            | _ratio(outcomes[ours], outcomes[theirs])
            for measure, ours, theirs, target in RATIOS
        ],
    }


def _setup(trial: Trial) -> dict[str, Any]:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    packages = ("lightrag-hku", "sentence-transformers")
    return {
        "passages": len(trial.corpus.passages),
        "questions": len(trial.corpus.questions),
        "speed_sample": len(trial.speed_sample),
        "processor": processor[1] if processor else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "binary_sha256": trial.build,
        "versions": {
            name: found.version for name in packages for found in metadata.distributions(name=name)
        },
    }


def _columns(measured: Measured) -> dict[str, list[float]]:
    names = measured.scores[0] if measured.scores else ()
    return {name: [scores[name] for scores in measured.scores] for name in names}


def _row(row: Row, outcomes: dict[str, Outcome]) -> dict[str, Any]:
    head, outcome = {"table": row.table, "label": row.label}, outcomes[row.name]
    if not (measured := outcome.measured):
        return head | {"not_run": outcome.reason}
    columns, base = _columns(measured), outcomes[BASES[row.table]].measured
    speeds, differences = {}, {}
    if measured.milliseconds:
        speeds = {f"p{at} ms": intervals.percentile(measured.milliseconds, at) for at in (50, 95)}
    if measured.rates:
        speeds[RATE] = intervals.spread(measured.rates)
    if base and row.name != BASES[row.table]:
        pairs = _columns(base).items()
        differences = {name: intervals.difference(columns[name], other) for name, other in pairs}
    return head | {
        "run": outcome.run,
        "count": len(measured.scores or measured.rates),
        "scores": {name: intervals.mean(values) for name, values in columns.items()},
        "differences": differences,
        "speeds": speeds,
        "peak_megabytes": measured.peak_megabytes,
        "note": measured.note,
    }


def _ratio(ours: Outcome, theirs: Outcome) -> dict[str, Any]:
    if not ours.measured or not theirs.measured:
        return {"ratio": None}
    if ours.measured.rates:
        one, other = intervals.spread(ours.measured.rates), intervals.spread(theirs.measured.rates)
        ratio = Estimate(
            value=one["value"] / other["value"],
            low=one["low"] / other["high"],
            high=one["high"] / other["low"],
        )
    else:
        ratio = intervals.median_ratio(ours.measured.milliseconds, theirs.measured.milliseconds)
    return {"ratio": ratio, "same_run": ours.run == theirs.run}
