"""The processor time of `smartfarm extract` on a file, and on one that is ten times as large."""

import resource
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from . import inputs

_SENTENCE = b"Keep tomato nights at 16 to 18 degrees C, or grey mould comes. "
# Each gives the smaller file for 1 and the larger for 10.
FILES: dict[str, Callable[[int], bytes]] = {
    "one-line.txt": lambda times: _SENTENCE * 3900 * times,
    "no-full-stop.txt": lambda times: _SENTENCE.replace(b".", b"") * 3900 * times,
    "one-word.txt": lambda times: b"a" * 245_000 * times,
    "columns.csv": lambda times: inputs.wide_table(500 * times),
    "rows.csv": lambda times: b"crop,night (C)\n" + b"tomato,16\n" * 10_000 * times,
    "paragraphs.md": lambda times: (b"## Nights\n\n" + _SENTENCE + b"\n\n") * 2000 * times,
    "nested.html": lambda times: b"<div>" * 10_000 * times + _SENTENCE,
}


def measure(binary: Path, folder: Path) -> Iterator[str]:
    empty, _ = _seconds(binary, folder / "least.txt", _SENTENCE)
    yield f"one sentence: {empty:.2f} s"
    for name, content in FILES.items():
        (small, _), (large, was_read) = (
            _seconds(binary, folder / name, content(n)) for n in (1, 10)
        )
        ending = "" if was_read else ", refused"
        yield f"{name}: {small:.2f} s and {large:.2f} s, {large / small:.1f} times{ending}"


def _seconds(binary: Path, file: Path, content: bytes) -> tuple[float, bool]:
    file.write_bytes(content)
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run = subprocess.run([binary, "extract", file], capture_output=True, check=False)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, run.returncode == 0
