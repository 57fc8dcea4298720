"""The measures of one ranking, as trec_eval defines them, and of one answer, as SQuAD does."""

import math
import re
from collections import Counter
from collections.abc import Iterable


def ranking_scores(documents: list[str], relevant: dict[str, float]) -> dict[str, float]:
    """A document that comes more than once is ranked by its best passage."""
    ranking = list(dict.fromkeys(documents))

    def discounted(gains: Iterable[float]) -> float:
        return sum(gain / math.log2(at) for at, gain in zip(range(2, 12), gains, strict=False))

    def recall(depth: int) -> float:
        return len(relevant.keys() & ranking[:depth]) / len(relevant)

    ideal = discounted(sorted(relevant.values(), reverse=True))
    found = discounted(relevant.get(document, 0) for document in ranking)
    return {"nDCG@10": found / ideal, "Recall@2": recall(2), "Recall@5": recall(5)}


def answer_scores(answer: str, references: list[str]) -> dict[str, float]:
    """Each measure takes the reference that suits it best. Citations are not words."""
    said = _words(re.sub(r"\[\d+\]", " ", answer))
    wanted = [words for words in map(_words, references) if words]

    def f1(words: list[str]) -> float:
        return 2 * (Counter(said) & Counter(words)).total() / (len(said) + len(words))

    return {
        "EM": float(said in wanted),
        "F1": max(map(f1, wanted), default=0.0),
        "Contained": float(any(f" {' '.join(each)} " in f" {' '.join(said)} " for each in wanted)),
    }


def _words(text: str) -> list[str]:
    words = re.sub(r"[^\w\s]", "", text.lower()).split()
    return [word for word in words if word not in ("a", "an", "the")]
