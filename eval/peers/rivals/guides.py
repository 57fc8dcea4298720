"""The test split's guides and questions."""

import json
import subprocess
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from peers.corpus import Passage, read_lines

QUESTIONS = Path(__file__).resolve().parents[2] / "greenhouse/questions/test.jsonl"
EVERY = 4
WARM_UP = ["When is the first harvest?", "밑거름은 얼마나 주나요?"]
# A chunk of LightRAG's holds four times as much, so it cuts none of these.
SECTION_BYTES = 1200


@dataclass
class Guides:
    binary: Path
    folder: Path

    def questions(self) -> list[str]:
        return [row.get("whole", row["question"]) for row in read_lines(QUESTIONS)[::EVERY]]

    def run(self, *arguments: str | Path) -> Any:
        done = subprocess.run([self.binary, *arguments, "--json"], capture_output=True, check=True)
        return json.loads(done.stdout)

    def sections(self) -> list[Passage]:
        """As smartfarm reads them, each with the relations that it finds there."""
        sections: dict[str, Passage] = {}
        for file in sorted(path for path in self.folder.rglob("*") if path.is_file()):
            relations = self.run("extract", file)["relations"]
            elements = [own for own in self.run("partition", file)["elements"] if own["text"]]
            for headings, group in groupby(elements, lambda own: own["headings"]):
                for text in _packed([own["text"] for own in group if not own["is_heading"]]):
                    triples = [
                        [own["subject"], own["predicate"], own["object"]]
                        for own in relations
                        if own["quote"] in text
                    ]
                    title = " / ".join([file.stem, *headings])
                    sections.setdefault(text, Passage(str(len(sections)), title, text, triples))
        return list(sections.values())


def _packed(texts: list[str]) -> list[str]:
    packed: list[str] = []
    for line in (line for text in texts for line in text.splitlines()):
        if packed and len(f"{packed[-1]}{line}".encode()) < SECTION_BYTES:
            packed[-1] += f"\n{line}"
        else:
            packed.append(line)
    return packed
