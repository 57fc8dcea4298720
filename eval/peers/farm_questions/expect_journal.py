"""Expected figures for questions about the journal."""

from datetime import datetime

from .farm import PRODUCTS, Entry
from .figures import Figure, NoFigureError, Number, Words
from .spec import Journal
from .windows import spans


def figures(spec: Journal, journal: list[Entry], now: datetime) -> list[Figure]:
    entries = [entry for entry in journal if _is_meant(spec, entry, now)]
    if not entries:
        raise NoFigureError
    last = entries[-1]
    match spec.ask:
        case "last":
            at = last.time
            return [Words((f"{at.day} {at:%b}", f"{at.month}월 {at.day}일"))]
        case "last_product":
            return [_names(last.product)]
        case "products":
            return [_names(product) for product in dict.fromkeys(e.product for e in entries)]
        case "count":
            return [Number((len(entries),), "count")]
        case "total":
            return [Number((sum(entry.amount or 0 for entry in entries) * 1000,), "g")]
    raise ValueError(f"unknown ask {spec.ask!r}")


def _is_meant(spec: Journal, entry: Entry, now: datetime) -> bool:
    start, end = spans(spec.window, entry.zone, now)[0]
    return (
        entry.zone in spec.zones
        and entry.kind == spec.entry
        and spec.product in (None, entry.product)
        and start <= entry.time < end
    )


def _names(product: str | None) -> Words:
    if product is None:
        raise ValueError("only sprays and feeds have a product")
    return Words((product, *(PRODUCTS[product].aliases if product in PRODUCTS else ())))
