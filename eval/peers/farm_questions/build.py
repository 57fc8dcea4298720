"""Puts the farm into a running smartfarm."""

import sys
from dataclasses import asdict
from datetime import datetime
from typing import Any
from urllib.error import HTTPError

from .farm import HOUSES, PRODUCTS, Entry, midnight
from .logs import Row, as_csv
from .server import Api


def build(api: Api, logs: dict[str, list[Row]], journal: list[Entry], now: datetime) -> None:
    for zone, house in HOUSES.items():
        settings = {
            "timezone": "Asia/Seoul",
            "names": house.names,
            "crop": house.crop,
            "variety": house.variety,
            "area_m2": house.area_m2,
            "planted": f"{midnight(now, -house.planted_days_ago):%Y-%m-%d}",
        }
        api.call("PUT", f"zones/{zone}", settings)
        receipt = api.call("POST", f"readings/{zone}?history=true", as_csv(logs[zone]))
        if receipt["rejected"] or receipt.get("warnings"):
            print(f"warning: {zone} was not read cleanly: {receipt}", file=sys.stderr)
    try:
        for name, product in PRODUCTS.items():
            api.call("PUT", f"products/{name}", asdict(product))
        for entry in journal:
            api.call("POST", "journal", _body(entry))
    except HTTPError as error:
        if error.code != 404:
            raise
        print("warning: this binary has no products or no journal", file=sys.stderr)
    api.settle()


def _body(entry: Entry) -> dict[str, Any]:
    given = {name: value for name, value in asdict(entry).items() if value is not None}
    return given | {"time": entry.time.isoformat()}
