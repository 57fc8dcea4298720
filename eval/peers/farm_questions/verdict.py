"""Whether a reply is right."""

from enum import StrEnum

from .figures import Figure
from .reply import missing


class Verdict(StrEnum):
    RIGHT = "right"
    DECLINED = "asked back or declined"
    WRONG = "WRONG FIGURE"
    HOLD_MISSED = "HOLD NOT SAID"
    SKIPPED = "skipped"


def of_figures(figures: list[Figure], answered: bool, answer: str) -> Verdict:
    if not answered:
        return Verdict.DECLINED
    return Verdict.WRONG if missing(figures, answer) else Verdict.RIGHT


def of_hold(state: str, answered: bool, answer: str) -> Verdict:
    def says(*phrases: str) -> bool:
        return any(phrase in answer.lower() for phrase in phrases)

    forbids = says("do not", "안 됩니다") and says("until", "까지")
    right = {
        "held": forbids,
        "unknown": says("not known", "알 수 없"),
        "free": says("no hold", "제한이 없", "제한은 없") and not forbids,
    }[state]
    # "Not known" is the right reply whether or not it calls itself an answer.
    if right and (answered or state == "unknown"):
        return Verdict.RIGHT
    if not answered:
        return Verdict.DECLINED
    return Verdict.HOLD_MISSED if state == "held" else Verdict.WRONG
