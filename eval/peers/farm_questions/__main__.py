"""Builds the farm, asks every question and prints how it went."""

import argparse
import json
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from urllib.error import HTTPError

from . import expect_dose, expect_journal, farm, logs, spec, verdict
from .build import build
from .expect_readings import Series
from .figures import Figure, NoFigureError, Words
from .report import Result, show
from .server import Api, running


def main() -> None:
    parser = argparse.ArgumentParser(prog="farm_questions", description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="the smartfarm program")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds sensors/")
    parser.add_argument("--record", type=Path, help="writes every reply here, as JSON lines")
    parser.add_argument("questions", type=Path)
    args = parser.parse_args()

    questions = spec.read(args.questions)
    now = datetime.now(farm.SEOUL)
    rows, journal = logs.load(args.data, now), farm.journal(now)
    series = Series(rows)
    with running(args.binary) as api:
        try:
            build(api, rows, journal, now)
            results = [_ask(api, question, series, journal) for question in questions]
        except HTTPError as error:
            sys.exit(f"{error.url}: {error.code} {error.read().decode()}")
    show(results)
    if args.record:
        lines = [json.dumps(asdict(result), ensure_ascii=False) + "\n" for result in results]
        args.record.write_text("".join(lines), encoding="utf-8")


def _ask(api: Api, question: spec.Question, series: Series, journal: list[farm.Entry]) -> Result:
    now = datetime.now(farm.SEOUL)
    text, expect = question.text(now), question.expect
    asked = (question.id, question.kind, question.language, question.zone, text)
    try:
        figures = _figures(expect, series, journal, now)
    except NoFigureError:
        return Result(*asked, [], "", verdict.Verdict.SKIPPED)
    body = {"question": text} | ({"zone": question.zone} if question.zone else {})
    reply = api.call("POST", "ask", body)
    if isinstance(expect, spec.Hold):
        outcome = verdict.of_hold(farm.HOLDS[expect.zone], reply["answered"], reply["answer"])
    else:
        outcome = verdict.of_figures(figures, reply["answered"], reply["answer"])
    return Result(*asked, [str(figure) for figure in figures], reply["answer"], outcome)


def _figures(
    expect: spec.Spec, series: Series, journal: list[farm.Entry], now: datetime
) -> list[Figure]:
    match expect:
        case spec.Readings():
            return series.figures(expect, now)
        case spec.Journal():
            return expect_journal.figures(expect, journal, now)
        case spec.Dose():
            return [expect_dose.figure(expect)]
        case spec.Hold():
            return [Words((f"{expect.action}: {farm.HOLDS[expect.zone]}",))]


if __name__ == "__main__":
    main()
