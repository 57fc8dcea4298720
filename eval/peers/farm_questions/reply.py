"""Finds the expected figures in a reply's text."""

import re
from dataclasses import dataclass

from .figures import Figure, Number, Words

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
# Digits that are no figures, and that would otherwise match one by chance.
_NOISE = re.compile(
    rf"\d{{4}}-\d\d-\d\d|\d+:\d\d|\d+월 ?\d+일|(?<![\d.])\d\d? {_MONTH}\b"
    r"|\[\d+\]|(?i:house)[ -]\d|\d동|(?i:co2)|(?:past|last|최근|지난) \d+ ?(?:hours|days|시간|일)"
)
_NUMBER = re.compile(r"((?<![\w.%])-)?(\d+(?:,\d{3})*(?:\.(\d+))?) ?([A-Za-z]+|[가-힣]+|[°%])?")
_DURATION = re.compile(
    r"(?=\d)(?<![\d.])(?:(\d+) ?(?:days?|일) ?)?(?:(\d+(?:\.\d+)?) ?(?:hours?|시간) ?)?"
    r"(?:(\d+) ?(?:minutes?|분))?"
)
_AMOUNTS = {"mg": ("g", 1e-3), "g": ("g", 1), "kg": ("g", 1e3), "mL": ("mL", 1), "L": ("mL", 1e3)}
_TIME = re.compile(r"days?$|hours?$|minutes?$|일|시간|분")
_TALLY = re.compile(r"times?$|readings?$|samples?$|회|번|건|개")
_MEASURE = re.compile(r"[°%]|ppm|MJ|mol|W$|배")
_NEVER = re.compile(r"\bnever\b|\bnot\b|no time|없|않았")


@dataclass(frozen=True)
class _Found:
    value: float
    units: tuple[str, ...]
    rounding: float


def missing(figures: list[Figure], answer: str) -> list[Figure]:
    """The figures that the answer lacks. One number in it stands for one figure at most."""
    found = _numbers(answer)
    holder: dict[int, Number] = {}

    def place(figure: Number, tried: set[int]) -> bool:
        for index, number in enumerate(found):
            if index not in tried and _fits(figure, number):
                tried.add(index)
                if index not in holder or place(holder[index], tried):
                    holder[index] = figure
                    return True
        return False

    return [
        figure
        for figure in figures
        if not (_says(figure, answer) if isinstance(figure, Words) else place(figure, set()))
    ]


def _says(words: Words, answer: str) -> bool:
    return any(re.search(rf"(?<!\d){re.escape(w)}", answer, re.IGNORECASE) for w in words.any_of)


def _fits(figure: Number, found: _Found) -> bool:
    return any(unit in found.units for unit in figure.unit.split(" or ")) and any(
        abs(found.value - value) <= max(found.rounding, abs(value) / 100) + 1e-4
        for value in figure.values
    )


def _numbers(answer: str) -> list[_Found]:
    text = _NOISE.sub("|", answer.replace("\N{MINUS SIGN}", "-").replace("영하 ", "-"))
    text = text.replace("once", "1 time").replace("twice", "2 times")
    found = [_number(match) for match in _NUMBER.finditer(text)]
    for days, hours, minutes in _DURATION.findall(text):
        if days or hours or minutes:
            total = float(days or 0) * 24 + float(hours or 0) + float(minutes or 0) / 60
            rounding = 1 / 120 if minutes else 0.05 if "." in hours else 0.5
            found.append(_Found(total, ("hours",), rounding))
    return found + [_Found(0, ("hours",), 0) for _ in _NEVER.findall(text)]


def _number(match: re.Match[str]) -> _Found:
    sign, digits, decimals, word = match.groups("")
    value, rounding = float(sign + digits.replace(",", "")), 0.5 * 10.0 ** -len(decimals)
    if word in _AMOUNTS:
        unit, size = _AMOUNTS[word]
        return _Found(value * size, (unit,), rounding * size)
    if _TIME.match(word):
        return _Found(value, (), rounding)
    if _TALLY.match(word):
        return _Found(value, ("count",), 0)
    is_count = not decimals and not _MEASURE.match(word)
    return _Found(value, ("plain", "count") if is_count else ("plain",), rounding)
