"""Fine-tunes the cross-encoder to tell a unit that answers from one that is only on the topic."""

import argparse
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import torch
from torch.nn.functional import softplus

from training import odds, records
from training.encoder import Encoder, Tensor

QUESTIONS_A_STEP = 6
UNITS_A_QUESTION = 6
PAIRS_A_CHUNK = 6
RATE = 1.5e-3
RATE_GOING_ON = 0.7
WARM_UP_STEPS = 40
# Negatives are drawn from so many of the units that skimming puts first.
HARDEST = 14


def draw(question: records.Question, chance: random.Random) -> tuple[list[str], list[str]]:
    """One unit that answers, if any does, and others that only seem to."""
    right = [unit for unit in question.units if unit.answers]
    parts = [unit for unit in right if not (unit.features["list"] or unit.features["table"])]
    chosen = [chance.choice((parts or right)[:3]).text] if right else []
    wrong = [unit.text for unit in question.units if not unit.is_right][:HARDEST]
    by_luck = sorted(range(len(wrong)), key=lambda at: (at + 1) * chance.expovariate(1))
    return chosen, [wrong[at] for at in by_luck[: UNITS_A_QUESTION - len(chosen)]]


def loss_of(right: Tensor, wrong: Tensor) -> Tensor:
    """The right unit must beat the others, and 0, which stands for "none", must part them."""
    rival = wrong.logsumexp(0)
    return softplus(rival) + (softplus(-right) + softplus(rival - right)).sum()


def step(
    encoder: Encoder, batch: list[records.Question], pool: ThreadPoolExecutor, chance: random.Random
) -> float:
    drawn = [draw(question, chance) for question in batch]
    pairs, starts = [], [0]
    for question, (right, wrong) in zip(batch, drawn, strict=True):
        pairs += [encoder.tokens(question.text, text) for text in right + wrong]
        starts.append(len(pairs))
    order = sorted(range(len(pairs)), key=lambda at: -len(pairs[at]))
    chunks = [order[at : at + PAIRS_A_CHUNK] for at in range(0, len(order), PAIRS_A_CHUNK)]
    outputs = list(pool.map(lambda chunk: encoder([pairs[at] for at in chunk]), chunks))
    scores = torch.cat(outputs).detach()[torch.tensor(order).argsort()].requires_grad_()
    loss = torch.stack(
        [
            loss_of(scores[start : start + len(right)], scores[start + len(right) : end])
            for (right, _), (start, end) in zip(drawn, pairwise(starts), strict=True)
        ]
    ).mean()
    loss.backward()
    weights = list(encoder.adapter.values())
    slopes = pool.map(
        lambda own, chunk: torch.autograd.grad(own, weights, scores.grad[chunk]), outputs, chunks
    )
    for weight, parts in zip(weights, zip(*slopes, strict=True), strict=True):
        weight.grad = sum(parts)
    torch.nn.utils.clip_grad_norm_(weights, 1.0)
    return float(loss.detach())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("record", type=Path, help="of the tune split")
    parser.add_argument("adapter", type=Path, help="where to write it")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--go-on", action="store_true", help="from the adapter that is there")
    args = parser.parse_args()
    torch.manual_seed(1)
    # A chunk to each core wastes less than all cores on one chunk.
    torch.set_num_threads(1)
    chance, questions = random.Random(1), records.load(args.record, "tune")
    skimmed = odds.fit_skimmed(questions)
    for question in questions:
        question.units.sort(key=lambda unit: -skimmed.log_odds(unit.features))
    questions = [own for own in questions if any(not unit.is_right for unit in own.units)]
    encoder = Encoder()
    if args.go_on:
        encoder.load(args.adapter, as_learnt=True)
    else:
        encoder.start_adapter()
    rate = RATE * (RATE_GOING_ON if args.go_on else 1)
    optimiser = torch.optim.AdamW(encoder.adapter.values(), rate, foreach=True)
    waiting: list[records.Question] = []
    losses, started = [], time.monotonic()
    with ThreadPoolExecutor(
        os.cpu_count(), initializer=torch.set_num_threads, initargs=(1,)
    ) as pool:
        for at in range(1, args.steps + 1):
            if len(waiting) < QUESTIONS_A_STEP:
                waiting = chance.sample(questions, len(questions))
            optimiser.param_groups[0]["lr"] = rate * min(
                at / WARM_UP_STEPS, 1 - (at - 1) / args.steps
            )
            losses.append(
                step(encoder, [waiting.pop() for _ in range(QUESTIONS_A_STEP)], pool, chance)
            )
            optimiser.step()
            if at % 50 == 0 or at == args.steps:
                loss, seconds = sum(losses[-50:]) / 50, time.monotonic() - started
                print(f"step {at}: loss {loss:.3f}, {seconds:.0f} s", flush=True)
                encoder.save(args.adapter)


if __name__ == "__main__":
    main()
