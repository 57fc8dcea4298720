"""What the measures send."""

import json
import random
from pathlib import Path

_ROOT = Path(__file__).parents[3]
GUIDES = sorted((_ROOT / "libs/host/samples").glob("*.md"))


def questions() -> list[str]:
    """Growers' questions in a fixed order. None comes twice, since the reader remembers."""
    files = sorted((_ROOT / "eval/greenhouse/questions").glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    asked = sorted({row["question"] for row in rows if not row.get("after")})
    random.Random(1).shuffle(asked)
    return asked


def wide_table(columns: int) -> bytes:
    """750 KB at 5,000 columns."""
    values = random.Random(1)
    header = [f"air temperature {column} (°C)" for column in range(columns)]
    rows = [[f"{values.uniform(10, 30):.1f}" for _ in header] for _ in range(25)]
    return "\n".join(",".join(row) for row in [header, *rows]).encode()
