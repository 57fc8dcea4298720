"""The disk after many replacements of one document, and the memory of farms that are idle."""

import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from farm_questions.server import Api, serving

from . import inputs

REPLACEMENTS = 200
FARMS = 20
# What was replaced is erased by the sweep, which comes each minute and then once more.
SWEEP_SECONDS = 130


def measure(binary: Path, folder: Path) -> Iterator[str]:
    text = inputs.GUIDES[0].read_text()[:1000]
    with serving(binary, folder) as (_, endpoints):
        api = Api(endpoints["http"])
        for guide in inputs.GUIDES:
            api.call("PUT", f"documents/{guide.name}", guide.read_bytes())
        for number in range(REPLACEMENTS + 1):
            api.call("PUT", "documents/note.md", f"{text}\n\nRevision {number}.".encode())
            while api.call("GET", "documents/note.md")["state"] != "searchable":
                time.sleep(0.02)
            if number == 0:
                api.settle()
                yield f"at first: {_disk(folder)}"
        time.sleep(SWEEP_SECONDS)
        yield f"after {REPLACEMENTS} replacements: {_disk(folder)}"
    few = _memory_with_farms(binary, folder, text, range(FARMS))
    many = _memory_with_farms(binary, folder, text, range(FARMS, 3 * FARMS))
    yield f"an idle farm after a restart: {(many - few) / (2 * FARMS):.1f} MB"


def _disk(folder: Path) -> str:
    def megabytes(part: str) -> float:
        return (
            sum(file.stat().st_blocks for file in (folder / "data" / part).rglob("*")) * 512 / 1e6
        )

    parts = ["nats", "views/qdrant", "views/falkordb"]
    return ", ".join(f"{part} {megabytes(part):.1f} MB" for part in parts)


def _memory_with_farms(binary: Path, folder: Path, text: str, added: range) -> float:
    with serving(binary, folder) as (_, endpoints):
        for number in added:
            Api(endpoints["http"], f"farm-{number}").call("PUT", "documents/a.md", text.encode())
        Api(endpoints["http"]).settle()
    with serving(binary, folder) as (process_id, _):
        time.sleep(5)
        process = psutil.Process(process_id)
        return float(sum(own.memory_info().rss for own in [process, *process.children()]) / 1e6)
