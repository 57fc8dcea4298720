"""The farm's houses, products and journal. All of it is made up, the intervals too."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

# Seoul has no summer time, so a fixed offset is exact and needs no zone database.
SEOUL = timezone(timedelta(hours=9))


@dataclass(frozen=True)
class House:
    names: tuple[str, ...]
    crop: str
    variety: str
    area_m2: float
    planted_days_ago: int


HOUSES = {
    "house-1": House(("1동", "house 1"), "cucumber", "Hi Power", 660, 26),
    "house-2": House(("2동", "house 2"), "tomato", "Dafnis", 1650, 56),
    "house-3": House(("3동", "house 3"), "tomato", "Dotaerang", 2400, 45),
}


@dataclass(frozen=True)
class Product:
    aliases: tuple[str, ...]
    harvest_interval_days: int
    reentry_hours: int


PRODUCTS = {
    "스미렉스": Product(("Sumilex",), 3, 12),
    "다코닐": Product(("Daconil",), 7, 48),
    "Switch": Product(("스위치",), 2, 12),
}

# These follow from the sprays below, for picking and entering alike, at any hour.
HOLDS = {"house-1": "held", "house-2": "free", "house-3": "unknown"}


@dataclass(frozen=True)
class Entry:
    zone: str
    kind: str
    time: datetime
    product: str | None = None
    dilution: int | None = None
    volume_l: float | None = None
    amount: float | None = None
    unit: str | None = None
    note: str | None = None


def midnight(now: datetime, days: int = 0) -> datetime:
    """The start of the local day that is `days` after the day of `now`."""
    return now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=days)


# House, days ago, product, dilution and litres.
_SPRAYS = [
    (1, 19, "Switch", 2000, 200),
    (1, 12, "스미렉스", 1000, 250),
    (1, 1, "다코닐", 600, 300),
    (2, 33, "다코닐", 600, 400),
    (2, 24, "스미렉스", 1000, 450),
    (2, 17, "Switch", 2000, 480),
    (2, 11, "스미렉스", 1000, 500),
    (2, 6, "스미렉스", 1000, 520),
    (3, 21, "스미렉스", 1000, 600),
    (3, 1, "Movento", 2000, 700),
]
# House, days ago, product and kilograms.
_FEEDS = [
    (1, 15, "질산칼슘", 4),
    (1, 5, "질산칼슘", 6.5),
    (2, 27, "질산칼슘", 12),
    (2, 18, "MKP", 8),
    (2, 10, "질산칼슘", 14),
    (2, 3, "MKP", 9),
    (3, 8, "MKP", 17),
]
# Kilograms by days ago.
_HARVESTS = {
    1: {8: 46, 6: 71, 4: 88, 2: 103},
    2: {20: 95, 14: 132, 12: 158, 7: 187, 2: 214, 1: 126},
    3: {13: 64, 9: 119, 5: 173, 3: 241},
}
_SCOUTING = [(1, 3, "노균병 초기 병반"), (2, 13, "잿빛곰팡이 조금"), (2, 4, "whitefly on traps")]


def journal(now: datetime) -> list[Entry]:
    def at(days_ago: int, hour: int) -> datetime:
        return midnight(now, -days_ago) + timedelta(hours=hour)

    entries = [Entry(z, "planting", at(h.planted_days_ago, 9)) for z, h in HOUSES.items()]
    entries += [
        Entry(f"house-{house}", "spray", at(ago, 17), product, dilution, litres)
        for house, ago, product, dilution, litres in _SPRAYS
    ]
    entries += [
        Entry(f"house-{house}", "feed", at(ago, 10), product, amount=kg, unit="kg")
        for house, ago, product, kg in _FEEDS
    ]
    entries += [
        Entry(f"house-{house}", "harvest", at(ago, 8), amount=kg, unit="kg")
        for house, picks in _HARVESTS.items()
        for ago, kg in picks.items()
    ]
    entries += [Entry(f"house-{h}", "scouting", at(ago, 11), note=n) for h, ago, n in _SCOUTING]
    return sorted(entries, key=lambda entry: entry.time)
