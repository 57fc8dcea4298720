"""A picture of each table: a panel for each measure, and a bar with its interval for each row."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from peers.rows import BASES

BASE_COLOUR, OTHER_COLOUR = "#2e7d32", "#90a4ae"


def draw(report: dict[str, Any], folder: Path) -> dict[str, str]:
    """The file's name by table, for those that have figures."""
    files = {}
    for table, base in BASES.items():
        file = folder / f"{table.lower().replace(' ', '-')}.png"
        file.unlink(missing_ok=True)
        rows = {name: row for name, row in report["rows"].items() if "not_run" not in row}
        if names := [name for name, row in rows.items() if row["table"] == table]:
            shown = [name for name in dict.fromkeys([base, *names]) if name in rows]
            colours = [BASE_COLOUR if name == base else OTHER_COLOUR for name in shown]
            _figure([rows[name] for name in shown], colours).savefig(file, dpi=110)
            files[table] = file.name
    return files


def _figure(rows: list[dict[str, Any]], colours: list[str]) -> Figure:
    estimates = [row["scores"] | row["speeds"] for row in rows]
    size = (2.5 + 2 * len(estimates[0]), 0.9 + 0.35 * len(rows))
    figure = Figure(figsize=size, layout="constrained")
    panels = figure.subplots(1, len(estimates[0]), sharey=True, squeeze=False)[0]
    for panel, measure in zip(panels, estimates[0], strict=True):
        values, lows, highs = (
            [each[measure][part] for each in estimates] for part in ("value", "low", "high")
        )
        panel.barh([row["label"] for row in rows], values, color=colours)
        panel.hlines(range(len(rows)), lows, highs, color="black")
        panel.set(title=measure, xlim=(0, 1 if measure in rows[0]["scores"] else None))
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    return figure
