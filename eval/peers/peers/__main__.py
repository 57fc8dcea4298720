"""The command: python -m peers --binary FILE --data FOLDER"""

import argparse
import json
import re
import signal
import sys
from pathlib import Path

from peers import corpus, markdown, plots
from peers.rows import ROWS
from peers.runner import run_rows
from peers.summary import summarise
from peers.trial import Trial

QUESTIONS = Path(__file__).resolve().parents[2] / "greenhouse/questions/tune.jsonl"
NAMES = [row.name for row in ROWS]


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def row_names(text: str) -> list[str]:
    if unknown := [name for name in text.split(",") if name not in NAMES]:
        raise argparse.ArgumentTypeError(f"'{unknown[0]}' is none of {', '.join(NAMES)}")
    return text.split(",")


def served_model(text: str) -> str:
    if not re.match(r"[^@]+@https?://", text):
        raise argparse.ArgumentTypeError("expected NAME@URL, as in qwen@http://127.0.0.1:8080/v1")
    return text


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser("peers", description="Measure smartfarm beside its peers.")
    add = result.add_argument
    add("--binary", type=existing, required=True, metavar="FILE", help="smartfarm")
    add("--data", type=existing, required=True, metavar="DIR", help="MuSiQue, with openie.jsonl")
    add("--out", type=Path, default="comparison", metavar="DIR", help="default: comparison")
    add("--limit", type=count, metavar="N", help="use so many passages, and questions on them")
    add("--speed-limit", type=count, default=200, metavar="N", help="passages to time ingest on")
    add("--repeats", type=count, default=3, metavar="N", help="of each timed ingest")
    add("--only", type=row_names, default=[], metavar="ROW,…", help=f"of {', '.join(NAMES)}")
    add("--again", action="store_true", help="also measure the rows that have a result")
    add("--llm", type=served_model, metavar="NAME@URL", help="an OpenAI-compatible generator")
    add("--manuals", type=existing, metavar="DIR", help="the greenhouse questions' manuals")
    add("--manual-questions", type=existing, default=QUESTIONS, metavar="FILE", help="other ones")
    return result


def compare(args: argparse.Namespace) -> bool:
    """Whether no row failed."""
    whole, out = corpus.load(args.data), args.out.resolve()
    trial = Trial(
        binary=args.binary,
        out=out,
        corpus=whole.limited(args.limit or len(whole.passages)),
        speed_limit=args.speed_limit,
        repeats=args.repeats,
        llm=args.llm,
        manuals=args.manuals,
        manual_questions=args.manual_questions,
    )
    outcomes = run_rows(trial, ROWS, args.only, args.again)
    report = summarise(trial, outcomes)
    (out / "comparison.json").write_text(json.dumps(report, indent=2) + "\n")
    text = markdown.render(report, plots.draw(report, out))
    (out / "comparison.md").write_text(text, encoding="utf-8")
    print(text, end="")
    return not any(outcome.has_failed for outcome in outcomes.values())


def main() -> None:
    args = parser().parse_args()
    # As an exception, so that the systems that were started are stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(0 if compare(args) else "error: some rows failed")
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    except KeyError as error:
        sys.exit(f"error: a row in {args.data} lacks the field {error}")
    except KeyboardInterrupt:
        sys.exit("stopped; the same command goes on from this row")


if __name__ == "__main__":
    main()
