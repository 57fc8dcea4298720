"""Expected figures for questions about readings, by SQL over the rows that were sent."""

import sqlite3
from datetime import datetime

from .farm import HOUSES, midnight
from .figures import Figure, NoFigureError, Number, Words
from .logs import Row
from .spec import Readings
from .windows import Span, spans

_SAMPLES = """
CREATE TABLE samples AS
SELECT zone, metric, at, day, value, period,
       lead(at) OVER series AS next_at, lead(value) OVER series AS next_value
FROM raw WINDOW series AS (PARTITION BY zone, metric ORDER BY at);
CREATE INDEX by_time ON samples (zone, metric, at);
"""
_CHOSEN = """
WITH chosen AS (
  SELECT *, next_at - at <= 135 * 60 AS joined FROM samples
  WHERE zone = :zone AND metric = :metric AND at >= :start AND at < :end
    AND (:period IS NULL OR period = :period))
"""
_MEGAJOULES = """sum(CASE WHEN joined AND next_at <= :end
  THEN (value + next_value) / 2 * (next_at - at) ELSE 0 END) / 1e6"""
_STATS = {
    "latest": "SELECT value FROM chosen ORDER BY at DESC LIMIT 1",
    "mean": "SELECT avg(value) FROM chosen",
    "min": "SELECT min(value) FROM chosen",
    "max": "SELECT max(value) FROM chosen",
    "day_night": """SELECT avg(value) FILTER (WHERE period = 'day')
        - avg(value) FILTER (WHERE period = 'night') FROM chosen""",
    "hours": """SELECT sum(CASE
        WHEN joined AND (value > :above OR value < :below OR value BETWEEN :low AND :high)
        THEN min(next_at, :end) - at ELSE 0 END) / 3600.0 FROM chosen""",
    "radiation_sum": f"SELECT {_MEGAJOULES} FROM chosen",
    "light_sum": f"SELECT 2.02 * {_MEGAJOULES} FROM chosen",
    "degree_days": """SELECT sum(degrees) FROM (
        SELECT max(0, (min(value) + max(value)) / 2 - 10) AS degrees FROM chosen GROUP BY day)""",
}


class Series:
    def __init__(self, logs: dict[str, list[Row]]) -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.execute("CREATE TABLE raw (zone, metric, at, day, value, period)")
        for zone, rows in logs.items():
            period = None
            for at, values in rows:
                if "solar_radiation" in values:
                    period = "day" if values["solar_radiation"] > 5 else "night"
                self._db.executemany(
                    "INSERT INTO raw VALUES (?, ?, ?, ?, ?, ?)",
                    [
                        (zone, m, at.timestamp(), at.toordinal(), v, period)
                        for m, v in values.items()
                    ],
                )
        self._db.executescript(_SAMPLES)

    def figures(self, spec: Readings, now: datetime) -> list[Figure]:
        found = [
            (zone, self._number(spec, zone, choices))
            for zone in spec.zones
            for window in spec.windows
            for choices in _groups(spec, spans(window, zone, now))
        ]
        if spec.pick is None:
            return [number for _, number in found]
        choose = {"highest": max, "lowest": min}[spec.pick]
        best = choose(number.values[0] for _, number in found)
        winners = [(zone, number) for zone, number in found if number.values[0] == best]
        names = tuple(name for zone, _ in winners for name in (zone, *HOUSES[zone].names))
        return [winners[0][1], Words(names)]

    def _number(self, spec: Readings, zone: str, choices: list[Span]) -> Number:
        values = [v for span in choices if (v := self._value(spec, zone, span)) is not None]
        if not values:
            raise NoFigureError
        return Number(tuple(values), "hours" if spec.stat == "hours" else "plain")

    def _value(self, spec: Readings, zone: str, span: Span) -> float | None:
        low, high = spec.between or (None, None)
        names = vars(spec) | {"zone": zone, "low": low, "high": high}
        names |= {"start": span[0].timestamp(), "end": span[1].timestamp()}
        row = self._db.execute(_CHOSEN + _STATS[spec.stat], names).fetchone()
        return None if row is None or row[0] is None else float(row[0])


def _groups(spec: Readings, choices: list[Span]) -> list[list[Span]]:
    if not spec.daily:
        return [choices]
    start, end = choices[0]
    days = [midnight(start, n) for n in range((end.date() - start.date()).days + 1)]
    return [[(max(day, start), min(midnight(day, 1), end))] for day in days if day < end]
