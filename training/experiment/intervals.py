"""95% bootstrap intervals, from resampling the messages."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rasa_s2stemp.evaluation.scoring import paired_difference

Values = Sequence[float | None]
_RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def mean(values: Values) -> Estimate | None:
    """Of the values that aren't None."""
    return difference(values, [0.0] * len(values))


def difference(first: Values, second: Values) -> Estimate | None:
    """Over the messages for which both have a value."""
    both = [(a, b) for a, b in zip(first, second, strict=True) if a is not None and b is not None]
    found = paired_difference([a for a, _ in both], [b for _, b in both])
    return Estimate(*found) if found else None


def bleu_counts(reply: Sequence[str], reference: Sequence[str]) -> list[int]:
    """BLEU-1 is no mean over messages, but a function of the sums of these."""
    return [(Counter(reply) & Counter(reference)).total(), len(reply), len(reference)]


def bleu(
    first: Sequence[list[int] | None], second: Sequence[list[int] | None] | None = None
) -> Estimate | None:
    """One system's BLEU-1 or, given two, the first's less the second's on the messages that both answered."""
    systems = [first] if second is None else [first, second]
    counts = np.array(
        [row for row in zip(*systems, strict=True) if None not in row]
    )  # (messages, systems, 3)
    if not counts.size:
        return None
    draws = np.random.default_rng(0).integers(len(counts), size=(_RESAMPLES, len(counts)))
    shared, written, expected = counts[np.vstack([np.arange(len(counts)), draws])].sum(1).T
    written = written.clip(1)
    scores = shared / written * np.exp(np.minimum(0, 1 - expected / written))
    value, *resampled = scores[0] if second is None else scores[0] - scores[1]
    return Estimate(float(value), *np.percentile(resampled, [2.5, 97.5]).tolist())
