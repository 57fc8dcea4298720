"""Seeded 95% percentile bootstrap intervals, over questions."""

from collections.abc import Callable, Sequence
from typing import Any, TypedDict

import numpy as np

RESAMPLES = 10_000


class Estimate(TypedDict):
    value: float
    low: float
    high: float


def mean(values: Sequence[float]) -> Estimate:
    return _bootstrap(lambda drawn: drawn.mean(axis=-1), values)


def percentile(values: Sequence[float], share: float) -> Estimate:
    return _bootstrap(lambda drawn: np.percentile(drawn, share, axis=-1), values)


def difference(values: Sequence[float], others: Sequence[float]) -> Estimate:
    return _bootstrap(lambda one, other: (one - other).mean(axis=-1), values, others)


def median_ratio(values: Sequence[float], others: Sequence[float]) -> Estimate:
    return _bootstrap(lambda one, other: np.median(one, -1) / np.median(other, -1), values, others)


def spread(values: Sequence[float]) -> Estimate:
    """The median and the extremes: a few repeats are too few to resample."""
    return Estimate(value=float(np.median(values)), low=min(values), high=max(values))


def _bootstrap(statistic: Callable[..., Any], *columns: Sequence[float]) -> Estimate:
    """The same questions are drawn from every column, which is what pairs them."""
    table = np.array(columns, dtype=float)
    count = table.shape[1]
    draws = np.random.default_rng(0).integers(count, size=(RESAMPLES, count))
    low, high = np.percentile(statistic(*table[:, draws]), [2.5, 97.5])
    return Estimate(value=float(statistic(*table)), low=float(low), high=float(high))
