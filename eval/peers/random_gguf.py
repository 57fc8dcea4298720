"""Writes a GGUF file in the shape of an `edge` model, with random weights.

It takes the time and memory that the real one takes, and says nothing that makes sense.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gguf import GGML_QUANT_SIZES, GGUFReader, GGUFWriter, PoolingType, TokenType
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray

HEAD_WIDTH = 128
# Where a block keeps its 16-bit scales, and values that keep the weights near 0.02.
SCALES = {
    Kind.Q8_0: {0: 2e-4},
    Kind.Q4_K: {0: 1e-4, 2: 7.5e-4},
    Kind.Q6_K: {208: 1e-5},
}


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    heads: int
    cache_heads: int
    feed_width: int
    words: int
    usual: Kind
    finer: Kind
    is_embedder: bool = False


SHAPES = {
    "llm": Shape(36, 2560, 32, 8, 9728, 151_936, Kind.Q4_K, Kind.Q6_K),
    "embedder": Shape(28, 1024, 16, 8, 3072, 151_669, Kind.Q8_0, Kind.Q8_0, is_embedder=True),
}


def tensors(shape: Shape) -> Iterator[tuple[str, tuple[int, ...], Kind]]:
    yield "token_embd", (shape.words, shape.width), shape.finer
    yield "output_norm", (shape.width,), Kind.F32
    queries, cached = shape.heads * HEAD_WIDTH, shape.cache_heads * HEAD_WIDTH
    for layer in range(shape.layers):
        # Q4_K_M spends more bits on both ends of the model and on every third layer between.
        first, last = shape.layers // 8, 7 * shape.layers // 8
        is_finer = not first <= layer < last or (layer - first) % 3 == 2
        mixed = shape.finer if is_finer else shape.usual
        for name, size, kind in [
            ("attn_norm", (shape.width,), Kind.F32),
            ("attn_q_norm", (HEAD_WIDTH,), Kind.F32),
            ("attn_k_norm", (HEAD_WIDTH,), Kind.F32),
            ("ffn_norm", (shape.width,), Kind.F32),
            ("attn_q", (queries, shape.width), shape.usual),
            ("attn_k", (cached, shape.width), shape.usual),
            ("attn_v", (cached, shape.width), mixed),
            ("attn_output", (shape.width, queries), shape.usual),
            ("ffn_gate", (shape.feed_width, shape.width), shape.usual),
            ("ffn_up", (shape.feed_width, shape.width), shape.usual),
            ("ffn_down", (shape.width, shape.feed_width), mixed),
        ]:
            yield f"blk.{layer}.{name}", size, kind


def weights(size: tuple[int, ...], kind: Kind, dice: np.random.Generator) -> NDArray[np.uint8]:
    rows, columns = size
    values, length = GGML_QUANT_SIZES[kind]
    blocks = dice.integers(256, size=(rows * columns // values, length), dtype=np.uint8)
    for place, scale in SCALES[kind].items():
        blocks[:, place : place + 2] = np.array([scale], np.float16).view(np.uint8)
    return blocks.reshape(rows, -1)


def borrow_vocabulary(writer: GGUFWriter, donor: Path, words: int) -> None:
    """The donor's tokenizer and chat template, filled up with made-up words."""
    for key, field in GGUFReader(donor).fields.items():
        if key.startswith("tokenizer."):
            value = field.contents()
            if key == "tokenizer.ggml.tokens":
                value += [f"Ġword{at}" for at in range(len(value), words)]
            elif key == "tokenizer.ggml.token_type":
                value += [int(TokenType.NORMAL)] * (words - len(value))
            elif key == "tokenizer.ggml.scores":
                value += [0.0] * (words - len(value))
            writer.add_key_value(key, value, *field.types)


def write(shape: Shape, donor: Path, out: Path) -> None:
    writer, dice = GGUFWriter(out, "qwen3"), np.random.default_rng(0)
    writer.add_name("random weights")
    writer.add_block_count(shape.layers)
    writer.add_context_length(32_768)
    writer.add_embedding_length(shape.width)
    writer.add_feed_forward_length(shape.feed_width)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.cache_heads)
    writer.add_key_length(HEAD_WIDTH)
    writer.add_value_length(HEAD_WIDTH)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_rope_freq_base(1e6)
    if shape.is_embedder:
        writer.add_pooling_type(PoolingType.LAST)
    borrow_vocabulary(writer, donor, shape.words)
    for name, size, kind in tensors(shape):
        if kind == Kind.F32:
            writer.add_tensor(f"{name}.weight", np.ones(size, np.float32))
        else:
            writer.add_tensor(f"{name}.weight", weights(size, kind, dice), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("donor", type=Path, help="a chat model's GGUF file, for its tokenizer")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    write(SHAPES[arguments.shape], arguments.donor, arguments.out)
