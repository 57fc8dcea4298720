"""Measures what a noisy farm costs another, what larger inputs cost, and what stays behind."""

import argparse
import tempfile
from pathlib import Path

from . import fairness, growth, leftovers

MEASURES = {"fairness": fairness.measure, "growth": growth.measure, "leftovers": leftovers.measure}

parser = argparse.ArgumentParser(prog="load", description=__doc__)
parser.add_argument("--binary", type=Path, required=True, help="the smartfarm program")
parser.add_argument("what", choices=MEASURES)
args = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    for row in MEASURES[args.what](args.binary, Path(folder)):
        print(row, flush=True)
