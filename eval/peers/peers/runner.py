"""Runs the rows that have no result yet, and keeps each as soon as it is done."""

import json
import sys
import time
from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from peers.rows import Row
from peers.trial import Measured, NotRun, Trial


@dataclass
class Outcome:
    """`run` tells whether two rows were timed side by side, and `reason` why one has no figures."""

    measured: Measured | None = None
    run: str = ""
    reason: str = ""
    has_failed: bool = False


def run_rows(
    trial: Trial, rows: list[Row], only: Collection[str] = (), again: bool = False
) -> dict[str, Outcome]:
    run, outcomes = datetime.now(UTC).isoformat(), {}
    (trial.out / "rows").mkdir(parents=True, exist_ok=True)
    for row in rows:
        is_wanted = not only or row.name in only
        if not (is_wanted and again) and (kept := _kept(trial, row)):
            outcomes[row.name] = kept
        elif is_wanted:
            print(f"{row.name}: ", end="", file=sys.stderr, flush=True)
            started = time.monotonic()
            outcomes[row.name] = outcome = _measure(trial, row, run)
            print(outcome.reason or f"{time.monotonic() - started:.0f} s", file=sys.stderr)
        else:
            outcomes[row.name] = Outcome(reason="it was left out by --only")
    return outcomes


def _kept(trial: Trial, row: Row) -> Outcome | None:
    try:
        kept = json.loads((trial.out / f"rows/{row.name}.json").read_text())
    except (OSError, ValueError):
        return None
    is_current = kept["key"] == row.key(trial)
    return Outcome(Measured(**kept["measured"]), kept["run"]) if is_current else None


def _measure(trial: Trial, row: Row, run: str) -> Outcome:
    try:
        measured = row.measure(trial)
    except NotRun as reason:
        return Outcome(reason=str(reason))
    # One row's fault must not cost the others their run.
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return Outcome(reason=f"it failed with {cause}", has_failed=True)
    kept = {"key": row.key(trial), "run": run, "measured": asdict(measured)}
    (trial.out / f"rows/{row.name}.json").write_text(json.dumps(kept))
    return Outcome(measured, run)
