"""The things that a right reply must hold."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    # Any one will do. There are several where a window's edge is open to doubt.
    values: tuple[float, ...]
    # "plain", "count", "hours", "g", "mL", or "g or mL" for a product of unknown form.
    unit: str = "plain"

    def __str__(self) -> str:
        values = " or ".join(dict.fromkeys(f"{round(value, 2):g}" for value in self.values))
        return values if self.unit == "plain" else f"{values} {self.unit}"


@dataclass(frozen=True)
class Words:
    any_of: tuple[str, ...]

    def __str__(self) -> str:
        return " or ".join(self.any_of)


Figure = Number | Words


class NoFigureError(Exception):
    """The question has no answer at this moment, as with today's daytime mean before dawn."""
