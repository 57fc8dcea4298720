"""Prints the misses and the tally."""

from collections import Counter
from dataclasses import dataclass

from .verdict import Verdict


@dataclass(frozen=True)
class Result:
    id: str
    kind: str
    language: str
    zone: str | None
    question: str
    expected: list[str]
    answer: str
    verdict: Verdict


def show(results: list[Result]) -> None:
    for result in results:
        if result.verdict != Verdict.RIGHT:
            place = f" (from {result.zone})" if result.zone else ""
            print(f"{result.verdict}: {result.id}{place} {result.question}")
            if result.verdict != Verdict.SKIPPED:
                print(f"  expected: {'; '.join(result.expected)}")
                print(f"  reply:    {' / '.join(result.answer.splitlines())}")
    print(f"\n{'model-labelled':<18}" + "".join(f"  {verdict}" for verdict in Verdict))
    languages = sorted({result.language for result in results})
    for kind in dict.fromkeys(result.kind for result in results):
        for code in languages:
            _line(f"{kind} {code}", [r for r in results if (r.kind, r.language) == (kind, code)])
    for code in languages:
        _line(f"all {code}", [result for result in results if result.language == code])
    _line("all", results)
    counts = Counter(result.verdict for result in results)
    if asked := len(results) - counts[Verdict.SKIPPED]:
        right, wrong = counts[Verdict.RIGHT] / asked, counts[Verdict.WRONG] / asked
        print(f"\nOf {asked} asked, {right:.1%} are right and {wrong:.1%} have a wrong figure.")


def _line(label: str, results: list[Result]) -> None:
    counts = Counter(result.verdict for result in results)
    print(f"{label:<18}" + "".join(f"  {counts[verdict]:>{len(verdict)}}" for verdict in Verdict))
