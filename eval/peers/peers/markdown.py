"""The report as Markdown."""

from typing import Any

from peers.intervals import Estimate
from peers.rows import BASES


def render(report: dict[str, Any], plots: dict[str, str]) -> str:
    setup = report["setup"]
    versions = "".join(f", {name} {version}" for name, version in setup["versions"].items())
    parts = [
        "# Comparison",
        f"{setup['passages']} passages and {setup['questions']} questions, with ingest timed on "
        f"{setup['speed_sample']}. {setup['cores']} cores of {setup['processor']}{versions}.\n"
        "In brackets is the 95% bootstrap interval, or for ingest the range of the repeats.",
    ]
    for table, base in BASES.items():
        rows = [row for row in report["rows"].values() if row["table"] == table]
        parts += [f"## {table}", *_section(rows, report["rows"][base]["label"])]
        parts += [f"![{table}]({plots[table]})"] if table in plots else []
    ratios = [_ratio_cells(each) for each in report["ratios"]]
    parts += ["## Ratios", _table(["Measure", "Rows", "Ratio", "Target"], ratios)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _section(rows: list[dict[str, Any]], base: str) -> list[str]:
    measured = [row for row in rows if "not_run" not in row]
    notes = [f"- {row['label']}: not run, as {row['not_run']}." for row in rows if "not_run" in row]
    notes += [f"- {row['label']}: {row['note']}." for row in measured if row["note"]]
    if not measured:
        return ["\n".join(notes)]
    scores, speeds = list(measured[0]["scores"]), list(measured[0]["speeds"])
    figures = [
        [
            row["label"],
            str(row["count"]),
            *(_shown(row["scores"][name], ".3f") for name in scores),
            *(_shown(row["speeds"][name], ".1f") for name in speeds),
            f"{row['peak_megabytes']:.0f}",
        ]
        for row in measured
    ]
    differences = [
        [row["label"], *(_shown(row["differences"][name], "+.3f") for name in scores)]
        for row in measured
        if row["differences"]
    ]
    return [
        _table(["", "Questions" if scores else "Repeats", *scores, *speeds, "Peak MB"], figures),
        _table([f'Paired difference from "{base}"', *scores], differences),
        "\n".join(notes),
    ]


def _ratio_cells(ratio: dict[str, Any]) -> list[str]:
    shown = "not run"
    if ratio["ratio"]:
        shown = _shown(ratio["ratio"], ".2f") + ("" if ratio["same_run"] else ", from two runs")
    return [ratio["measure"], f"`{ratio['ours']}` / `{ratio['theirs']}`", shown, ratio["target"]]


def _shown(estimate: Estimate, form: str) -> str:
    return f"{estimate['value']:{form}} ({estimate['low']:{form}} to {estimate['high']:{form}})"


def _table(head: list[str], rows: list[list[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows] if rows else []
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
