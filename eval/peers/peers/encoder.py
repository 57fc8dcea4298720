"""The `small` profile's embedder in sentence-transformers, which is an optional extra."""

import importlib.util
import os
import time
from collections.abc import Callable
from functools import cache
from typing import Any

MODEL = "ibm-granite/granite-embedding-107m-multilingual"
DIMENSIONS = 384
BATCH_SIZES = (4, 8, 16, 32, 64)

Embed = Callable[[list[str]], Any]


def is_installed() -> bool:
    return importlib.util.find_spec("sentence_transformers") is not None


@cache
def _model() -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MODEL, device="cpu")


def embed(texts: list[str], batch_size: int = 16) -> Any:
    return _model().encode(texts, batch_size=batch_size, show_progress_bar=False)


def time_embedding(texts: list[str], repeats: int) -> tuple[list[float], str]:
    """The seconds of each repeat at the fastest batch size, and a note on how it ran."""
    import torch

    def seconds(batch_size: int) -> float:
        started = time.perf_counter()
        embed(texts, batch_size)
        return time.perf_counter() - started

    embed(texts[:8])
    best, window = min(BATCH_SIZES, key=seconds), _model().max_seq_length
    lengths = [len(ids) for ids in _model().tokenizer(texts, verbose=False)["input_ids"]]
    read = sum(min(length, window) for length in lengths) / sum(lengths)
    note = (
        f"torch {torch.__version__} on {torch.get_num_threads()} threads, batches of {best}; "
        f"it cuts each of {len(texts)} texts at {window} tokens, and so reads {read:.0%}"
    )
    return [seconds(best) for _ in range(repeats)], note
