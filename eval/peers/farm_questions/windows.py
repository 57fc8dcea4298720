"""What a window's name means at a given moment."""

import math
from datetime import datetime, timedelta

from .farm import HOUSES, SEOUL, midnight

# From the start up to, but not including, the end.
Span = tuple[datetime, datetime]

_LATITUDE, _LONGITUDE = math.radians(37.5665), 126.978


def spans(window: str, zone: str, now: datetime) -> list[Span]:
    """Every span that the window may fairly be taken for. The first is the plain one."""
    if window == "last_night":
        return _last_night(now)
    start, end = _span(window, zone, now)
    if window.startswith("past_"):
        # The server reads its clock a moment later, which may drop the first sample.
        return [(start, end), (start + timedelta(seconds=10), end)]
    return [(start, end)]


def _span(window: str, zone: str, now: datetime) -> Span:
    monday = midnight(now, -now.weekday())
    first = midnight(now).replace(day=1)
    match window.split(":"):
        case ["today"]:
            return midnight(now), now
        case ["yesterday"]:
            return midnight(now, -1), midnight(now)
        case ["this_week"]:
            return monday, now
        case ["last_week"]:
            return midnight(monday, -7), monday
        case ["last_week", day]:
            return midnight(monday, int(day) - 7), midnight(monday, int(day) - 6)
        case ["this_month"]:
            return first, now
        case ["last_month"]:
            return midnight(first, -1).replace(day=1), first
        case ["past_days", days]:
            return now - timedelta(days=int(days)), now
        case ["past_hours", hours]:
            return now - timedelta(hours=int(hours)), now
        case ["date", day]:
            return midnight(now, int(day)), midnight(now, int(day) + 1)
        case ["dates", start, end]:
            return midnight(now, int(start)), midnight(now, int(end) + 1)
        case ["since_planting"]:
            return midnight(now, -HOUSES[zone].planted_days_ago), now
        case ["all"]:
            return datetime(2000, 1, 1, tzinfo=SEOUL), now
    raise ValueError(f"unknown window {window!r}")


def _last_night(now: datetime) -> list[Span]:
    # Before dawn, people mean either the night that is running or the one before it.
    mornings = [0, -1] if now < _sun(midnight(now))[0] else [0]
    slack = [timedelta(minutes=minutes) for minutes in (0, -6, 6)]
    return [
        (_sun(midnight(now, day - 1))[1] + dusk, min(_sun(midnight(now, day))[0] + dawn, now))
        for day in mornings
        for dusk in slack
        for dawn in slack
    ]


def _sun(day: datetime) -> Span:
    """Sunrise and sunset at Seoul by NOAA's series, good to a minute or two."""
    year = 2 * math.pi * (day.timetuple().tm_yday - 1) / 365

    def series(constant: float, *terms: tuple[float, float]) -> float:
        return constant + sum(
            a * math.cos(n * year) + b * math.sin(n * year) for n, (a, b) in enumerate(terms, 1)
        )

    equation = 229.18 * series(0.000075, (0.001868, -0.032077), (-0.014615, -0.040849))
    tilt = series(0.006918, (-0.399912, 0.070257), (-0.006758, 0.000907), (-0.002697, 0.00148))
    cosine = math.cos(math.radians(90.833)) / (math.cos(_LATITUDE) * math.cos(tilt))
    half = 4 * math.degrees(math.acos(cosine - math.tan(_LATITUDE) * math.tan(tilt)))
    noon = 720 + 9 * 60 - 4 * _LONGITUDE - equation
    return day + timedelta(minutes=noon - half), day + timedelta(minutes=noon + half)
