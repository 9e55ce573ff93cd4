"""95% bootstrap intervals, from resampling the messages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rasa_s2stemp.evaluation.scoring import bleu_1

Values = Sequence[float | None]
_RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def paired_difference(first: Values, second: Values) -> Estimate | None:
    """Between two systems' means. A None counts for nothing in that system's mean."""
    values = np.array([first, second], dtype=float)
    values = values[:, ~np.isnan(values).all(0)]
    if not values.size or np.isnan(values).all(1).any():
        return None
    draws = np.random.default_rng(0).integers(values.shape[1], size=(_RESAMPLES, values.shape[1]))
    resampled = values[:, draws]
    resampled = resampled[:, ~np.isnan(resampled).all(2).any(0)]
    low, high = np.percentile(np.subtract(*np.nanmean(resampled, 2)), [2.5, 97.5])
    return Estimate(float(np.subtract(*np.nanmean(values, 1))), float(low), float(high))


def mean(values: Values) -> Estimate | None:
    """Of the values that aren't None."""
    return difference(values, [0.0] * len(values))


def difference(first: Values, second: Values) -> Estimate | None:
    """Over the messages for which both have a value."""
    both = [(a, b) for a, b in zip(first, second, strict=True) if a is not None and b is not None]
    return paired_difference([a for a, _ in both], [b for _, b in both])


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
    scores = bleu_1(counts[np.vstack([np.arange(len(counts)), draws])].swapaxes(1, 2)).T
    value, *resampled = scores[0] if second is None else scores[0] - scores[1]
    return Estimate(float(value), *np.percentile(resampled, [2.5, 97.5]).tolist())
