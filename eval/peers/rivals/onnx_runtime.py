"""A model of the hub in ONNX Runtime, with fused layers and int8 weights."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

Tokens = list[int]
CORES = len(os.sched_getaffinity(0))
# As threads for one batch, batches at once, and texts in a batch.
ARRANGEMENTS = [(CORES, 1, 1), (CORES, 1, 4), (CORES, 1, 16), (1, CORES, 1), (1, CORES, 4)]


def export(name: str, is_cross_encoder: bool, file: Path) -> None:
    import torch
    import transformers
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers import optimizer

    kind = "AutoModelForSequenceClassification" if is_cross_encoder else "AutoModel"
    settings = {"attn_implementation": "eager", "dtype": torch.float32}
    model = getattr(transformers, kind).from_pretrained(name, **settings).eval()
    # The exporter passes every argument by position, which the model refuses.
    plain = torch.nn.ModuleList([model])
    plain.forward = lambda tokens, mask: model(input_ids=tokens, attention_mask=mask)[0]
    tokens, names = torch.tensor([[0, 9, 9, 2], [0, 9, 2, 1]]), ["input_ids", "attention_mask"]
    torch.onnx.export(
        plain.eval(),
        (tokens, (tokens != 1).long()),
        file,
        input_names=names,
        dynamic_axes={own: {0: "texts", 1: "tokens"} for own in names},
        dynamo=False,
    )
    sizes = model.config.num_attention_heads, model.config.hidden_size
    optimizer.optimize_model(str(file), "bert", *sizes).save_model_to_file(str(file))
    quantize_dynamic(file, file, extra_options={"DefaultTensorType": 1})


def fastest(file: Path, calls: Sequence[list[Tokens]]) -> tuple[float, str]:
    """The seconds for these calls, one after another, and how they were arranged."""
    timed = [(_seconds(file, calls, *own), own) for own in ARRANGEMENTS]
    seconds, (threads, at_once, size) = min(timed)
    return seconds, f"{at_once} batches of {size} at once, on {threads} threads each"


def _seconds(
    file: Path, calls: Sequence[list[Tokens]], threads: int, at_once: int, size: int
) -> float:
    run = _session(file, threads)

    def batches(texts: list[Tokens]) -> Iterable[list[Tokens]]:
        texts = sorted(texts, key=len, reverse=True)
        return (texts[at : at + size] for at in range(0, len(texts), size))

    run(calls[0][:size])
    with ThreadPoolExecutor(at_once) as pool:
        started = time.perf_counter()
        for texts in calls:
            list(pool.map(run, batches(texts)))
        return time.perf_counter() - started


def _session(file: Path, threads: int) -> Callable[[list[Tokens]], Any]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])

    def run(batch: list[Tokens]) -> Any:
        longest = max(map(len, batch))
        tokens = np.array([own + [1] * (longest - len(own)) for own in batch])
        mask = (tokens != 1).astype(np.int64)
        return session.run(None, {"input_ids": tokens, "attention_mask": mask})

    return run
