"""Averages the adapters of one run's rounds, which doubts fewer plain answers than the last."""

import argparse
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=Path, nargs="+", help="each trained on from the one before")
    parser.add_argument("adapter", type=Path, help="where to write it")
    args = parser.parse_args()
    rounds = [load_file(file) for file in args.rounds]
    stacks = {name: torch.stack([own[name].float() for own in rounds]) for name in rounds[0]}
    save_file({name: own.mean(0).half() for name, own in stacks.items()}, args.adapter)


if __name__ == "__main__":
    main()
