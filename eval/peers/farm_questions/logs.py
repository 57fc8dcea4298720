"""Real sensor logs, moved by whole days so that they run up to now."""

import csv
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from pathlib import Path

from .farm import SEOUL

Row = tuple[datetime, dict[str, float]]

_DUTCH = {"Tair": "air_temperature", "RHair": "relative_humidity", "CO2air": "co2"}
_KOREAN = {
    "내부온도": "air_temperature",
    "내부습도": "relative_humidity",
    "내부co2": "co2",
    "일사량": "solar_radiation",
    "외부기온": "outside_air_temperature",
    "난방온도": "heating_setpoint",
    "환기온도": "vent_setpoint",
}
_HEADERS = {"heating_setpoint": "난방온도", "vent_setpoint": "환기온도"}


def load(data: Path, now: datetime) -> dict[str, list[Row]]:
    dutch = list(_dutch(data / "sensors/agc2018_cucumber_climate.csv"))
    korean = list(_korean(data / "sensors/korean_farm_cp949.csv"))
    # The Korean stretches lie between that log's gaps.
    return {
        "house-1": _shift(dutch, date(2018, 8, 14), date(2018, 9, 12), now),
        "house-2": _shift(korean, date(2018, 1, 3), date(2018, 3, 24), now),
        "house-3": _shift(korean, date(2017, 10, 15), date(2017, 12, 20), now),
    }


def as_csv(rows: list[Row]) -> bytes:
    metrics = sorted({metric for _, values in rows for metric in values})
    lines = [["time", *(_HEADERS.get(metric, metric) for metric in metrics)]]
    lines += [[at.isoformat(), *(str(v.get(m, "")) for m in metrics)] for at, v in rows]
    return "".join(",".join(line) + "\n" for line in lines).encode()


def _dutch(path: Path) -> Iterator[Row]:
    epoch = datetime(1899, 12, 30, tzinfo=SEOUL)
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            minutes = round(float(row["GHtime"]) * 24 * 60)
            yield epoch + timedelta(minutes=minutes), _values(row, _DUTCH)


def _korean(path: Path) -> Iterator[Row]:
    with path.open(encoding="cp949") as file:
        for row in csv.DictReader(file):
            at = datetime.strptime(row["일시"], "%Y-%m-%d %H:%M").replace(tzinfo=SEOUL)
            yield at, _values(row, _KOREAN)


def _values(row: dict[str, str], metrics: dict[str, str]) -> dict[str, float]:
    return {m: round(float(row[c]), 2) for c, m in metrics.items() if row[c] not in ("", "NaN")}


def _shift(rows: list[Row], first: date, today: date, now: datetime) -> list[Row]:
    by = now.date() - today
    return [(at + by, v) for at, v in rows if v and at.date() >= first and at + by <= now]
