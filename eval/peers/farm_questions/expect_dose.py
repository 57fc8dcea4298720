"""Expected amounts for questions about doses."""

from .farm import HOUSES
from .figures import Number
from .spec import Dose

# Each unit's base unit, and how many of those it holds.
_UNITS = {
    "g": ("g", 1.0),
    "kg": ("g", 1000.0),
    "oz": ("g", 28.3495),
    "lb": ("g", 453.592),
    "mL": ("mL", 1.0),
    "L": ("mL", 1000.0),
    "t": ("mL", 1e6),
    "말": ("mL", 20_000.0),
    "gal": ("mL", 3785.0),
    "m2": ("m2", 1.0),
    "평": ("m2", 3.3058),
    "a": ("m2", 100.0),
    "ha": ("m2", 10_000.0),
    "acre": ("m2", 4046.86),
}


def figure(spec: Dose) -> Number:
    target, base = _quantity(spec.target)
    if spec.dilution is not None and base == "mL":
        return Number((target / spec.dilution,), "g or mL")
    if spec.ppm is not None and base == "mL":
        return Number((target * spec.ppm / 1e6 * 100 / spec.active_percent,), "g or mL")
    if spec.rate is not None and spec.per is not None:
        (rate, unit), (per, per_base) = _quantity(spec.rate), _quantity(spec.per)
        if per_base == base:
            return Number((rate * target / per,), unit)
    raise ValueError(f"no dose follows from {spec}")


def _quantity(text: str) -> tuple[float, str]:
    if text in HOUSES:
        return HOUSES[text].area_m2, "m2"
    number, unit = text.split()
    base, size = _UNITS[unit]
    return float(number) * size, base
