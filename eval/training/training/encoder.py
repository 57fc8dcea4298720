"""The stock cross-encoder with low-rank changes (LoRA), written out to train fast on a CPU."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

BASE = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
RANK = 16
FROZEN_LAYERS = 3
# Of what was learnt. With all of it the model ranks as well, but doubts some plain answers.
KEPT = 0.7
# As in libs/llama/src/rerank.rs.
WINDOW = 192
# Lengths are rounded up to this, since a kernel is compiled for each shape.
LENGTH_STEP = 8
HALF = torch.bfloat16

Tensor = Any


class Encoder:
    def __init__(self) -> None:
        model = (
            AutoModelForSequenceClassification.from_pretrained(BASE).requires_grad_(False).eval()
        )
        self.tokenizer = AutoTokenizer.from_pretrained(BASE)
        self.heads = model.config.num_attention_heads
        self.embeddings, self.score = model.roberta.embeddings, model.classifier.out_proj
        self.layers = model.roberta.encoder.layer.to(HALF)
        # By their names in a GGUF file.
        self.linears = {"cls": model.classifier.dense}
        for at, layer in enumerate(self.layers):
            self.linears |= {
                f"blk.{at}.attn_q": layer.attention.self.query,
                f"blk.{at}.attn_k": layer.attention.self.key,
                f"blk.{at}.attn_v": layer.attention.self.value,
                f"blk.{at}.attn_output": layer.attention.output.dense,
                f"blk.{at}.ffn_up": layer.intermediate.dense,
                f"blk.{at}.ffn_down": layer.output.dense,
            }
        self.adapter: dict[str, Tensor] = {}

    def start_adapter(self) -> None:
        for name, linear in self.linears.items():
            if name == "cls" or int(name.split(".")[1]) >= FROZEN_LAYERS:
                rows, columns = linear.weight.shape
                self.adapter[f"{name}.weight.up"] = torch.zeros(rows, RANK, requires_grad=True)
                down = torch.randn(RANK, columns) / columns**0.5
                self.adapter[f"{name}.weight.down"] = down.requires_grad_()

    def save(self, file: Path) -> None:
        kept = {
            name: own * (KEPT if name.endswith(".up") else 1) for name, own in self.adapter.items()
        }
        save_file({name: own.detach().half() for name, own in kept.items()}, file)

    def load(self, file: Path, as_learnt: bool = False) -> None:
        for name, own in load_file(file).items():
            share = KEPT if as_learnt and name.endswith(".up") else 1
            self.adapter[name] = (own.float() / share).requires_grad_()

    def tokens(self, question: str, text: str) -> list[int]:
        return list(self.tokenizer(question, text, truncation=True, max_length=WINDOW)["input_ids"])

    def __call__(self, pairs: list[list[int]]) -> Tensor:
        pad = self.tokenizer.pad_token_id
        length = -(-max(map(len, pairs)) // LENGTH_STEP) * LENGTH_STEP
        tokens = torch.tensor([pair + [pad] * (length - len(pair)) for pair in pairs])
        mask = ((tokens == pad) * -1e4).to(HALF)[:, None, None, :]
        states = self.embeddings(tokens).to(HALF)
        for at, layer in enumerate(self.layers):
            # Nothing reads the other tokens after the last layer.
            kept = states[:, :1] if at + 1 == len(self.layers) else states
            queries, keys, values = (
                self._linear(f"blk.{at}.attn_{part}", own)
                .unflatten(2, (self.heads, -1))
                .transpose(1, 2)
                for part, own in (("q", kept), ("k", states), ("v", states))
            )
            # Plain attention trains twice as fast on a CPU as the fused kernel.
            shares = (queries * queries.shape[-1] ** -0.5) @ keys.transpose(2, 3) + mask
            gathered = (shares.softmax(-1) @ values).transpose(1, 2).flatten(2)
            states = layer.attention.output.LayerNorm(
                kept + self._linear(f"blk.{at}.attn_output", gathered)
            )
            widened = functional.gelu(self._linear(f"blk.{at}.ffn_up", states))
            states = layer.output.LayerNorm(states + self._linear(f"blk.{at}.ffn_down", widened))
        return self.score(self._linear("cls", states.float()).tanh()).flatten()

    def _linear(self, name: str, states: Tensor) -> Tensor:
        linear, rows = self.linears[name], states.flatten(0, 1)
        result = functional.linear(rows, linear.weight, linear.bias)
        if (up := self.adapter.get(f"{name}.weight.up")) is not None:
            narrow = functional.linear(rows, self.adapter[f"{name}.weight.down"].to(rows.dtype))
            result = result.addmm(narrow, up.to(rows.dtype).T)
        return result.unflatten(0, states.shape[:2])
