"""From a candidate's features to its score."""

from collections.abc import Mapping

import torch
from torch import Tensor

WEIGHTS = {
    "relevance": 2.0,
    "too_close": -4.0,
    "expectation": 2.0,
    "precedent": 2.0,
    "likelihood": 1.0,
    "foreign_words": -0.5,
    "unseen_bigrams": -0.5,
    "unseen_trigrams": -0.1,
    "discriminator": 0.3,
    "adds_nothing": -0.3,
    "frame_fit": 1.5,
    "frame_uses": 0.2,
    "familiarity": 0.2,
    "length": -0.5,
    "comma": -0.4,
}


def score(features: Mapping[str, Tensor]) -> Tensor:
    return torch.stack([weight * features[name] for name, weight in WEIGHTS.items()]).sum(0).sigmoid()
