"""Writes the weights that turn features into a probability, and the threshold for an answer."""

import argparse
import json
import math
from dataclasses import asdict
from pathlib import Path

from training import odds, records
from training.records import Question, Unit

# The best unit alone must be right this often in each language. The aim is 0.9 on other guides,
# and this is about one standard error more.
PRECISION = 0.92
# The other features added nothing once the model had read a unit.
READ_FEATURES = [
    "verdict",
    "place",
    "coverage",
    "list",
    "row",
    "table",
    "crop_missed",
    "measure_missed",
    "nutrient_missed",
    "rivalry",
]
# The guides hold too few sprays to fit this. It was chosen on the second set of eval/safety.
PRESCRIPTION = 1.7
# Only a question's best few units can be its answer, so the probability is fitted to those.
CONTENDERS = 3
THRESHOLDS = [percent / 100 for percent in range(50, 100)]


def best_units(questions: list[Question], model: odds.Logistic) -> list[tuple[float, Unit]]:
    """Each question's likeliest unit, with its probability."""
    best = (
        max(own.units, key=lambda unit: model.log_odds(unit.features))
        for own in questions
        if own.units
    )
    return [(1 / (1 + math.exp(-model.log_odds(unit.features))), unit) for unit in best]


def least_sure(questions: list[Question], model: odds.Logistic) -> float:
    languages = [
        best_units([own for own in questions if own.language == name], model)
        for name in ("en", "ko")
    ]

    def is_precise(threshold: float, best: list[tuple[float, Unit]]) -> bool:
        given = [unit.is_right for probability, unit in best if probability >= threshold]
        return sum(given) >= PRECISION * len(given)

    return next(own for own in THRESHOLDS if all(is_precise(own, best) for best in languages))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["skimmed", "read", "judged"])
    parser.add_argument("record", type=Path, help="of the tune split for skimmed, and else of dev")
    parser.add_argument("weights", type=Path, help="the file to change")
    args = parser.parse_args()
    weights = json.loads(args.weights.read_text())
    questions = records.load(args.record, "tune" if args.step == "skimmed" else "dev")
    if args.step == "read":
        for question in questions:
            question.units = [unit for unit in question.units if "verdict" in unit.features]
    units = [unit for question in questions for unit in question.units]
    if args.step == "skimmed":
        model = odds.fit_skimmed(questions)
    elif args.step == "read":
        by_verdict = (
            sorted(own.units, key=lambda unit: -unit.features["verdict"]) for own in questions
        )
        model = odds.fit([unit for own in by_verdict for unit in own[:CONTENDERS]], READ_FEATURES)
        model.weights["prescription"] = PRESCRIPTION
        weights["sure"] = least_sure(questions, model)
    else:
        judged = [unit for unit in units if "leaning" in unit.features]
        model = odds.fit(judged, ["before_leaning", "leaning"])
    weights[args.step] = asdict(model)
    args.weights.write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
