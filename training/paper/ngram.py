"""A trigram language model with interpolated Kneser-Ney smoothing."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from rasa_s2stemp.text.vocabulary import END, START

ORDER = 3
_DISCOUNT = 0.75


class NGramModel:
    def __init__(self, sentences: Iterable[Sequence[int]], words: int) -> None:
        self._words = words
        self._counts: Counter[tuple[int, ...]] = Counter()
        for sentence in sentences:
            self._counts.update(_windows(sentence))
        grams = list(self._counts)
        for _ in range(ORDER - 1):
            # A shorter n-gram counts the distinct words that came before it.
            shorter = Counter(gram[1:] for gram in grams)
            self._counts.update(shorter)
            grams = list(shorter)
        self._totals: Counter[tuple[int, ...]] = Counter()
        for gram, count in self._counts.items():
            self._totals[gram[:-1]] += count
        self._followers = Counter(gram[:-1] for gram in self._counts)

    def log_probs(self, sentence: Sequence[int]) -> list[float]:
        """log P of each word given the two before it, and then of the sentence's end."""
        return [math.log(self._probability(gram)) for gram in _windows(sentence)]

    def _probability(self, gram: tuple[int, ...]) -> float:
        probability = 1 / self._words
        for start in reversed(range(ORDER)):
            context = gram[start:-1]
            if total := self._totals[context]:
                kept = max(self._counts[gram[start:]] - _DISCOUNT, 0)
                probability = (kept + _DISCOUNT * self._followers[context] * probability) / total
        return probability


def _windows(sentence: Sequence[int]) -> list[tuple[int, ...]]:
    padded = (*[START] * (ORDER - 1), *sentence, END)
    return [padded[start : start + ORDER] for start in range(len(padded) - ORDER + 1)]
