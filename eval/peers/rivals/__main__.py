"""Times smartfarm beside LightRAG or ONNX Runtime, on the growers' questions and their guides."""

import argparse
import tempfile
from pathlib import Path

from . import answers, encoders
from .guides import Guides

MEASURES = {"answers": answers.measure, "encoders": encoders.measure}


def main() -> None:
    parser = argparse.ArgumentParser(prog="rivals", description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="the smartfarm program")
    parser.add_argument("--guides", type=Path, required=True, help="those of the test split")
    parser.add_argument("what", choices=MEASURES)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        guides = Guides(args.binary.resolve(), args.guides.resolve())
        for row in MEASURES[args.what](guides, Path(folder)):
            print(row, flush=True)


if __name__ == "__main__":
    main()
