"""From a candidate's features to its score: an estimate of how a reader would rate it, from 0 to 1."""

from collections.abc import Mapping
from functools import cache

import torch
from torch import Tensor

from rasa_s2stemp.text.words import word_list

# The columns of the table of weights, which training/fit_ranking.py writes.
KINDS = ("question", "statement")
BIAS = "bias"


def kind_of(check: str) -> str:
    return "question" if check == "question" else "statement"


@cache
def weights(kind: str) -> dict[str, float]:
    rows = map(str.split, word_list("ranking", __package__))
    return {name: float(values[KINDS.index(kind)]) for name, *values in rows}


def score(features: Mapping[str, Tensor], check: str) -> Tensor:
    chosen = weights(kind_of(check))
    values = torch.stack(list(features.values()), 1)
    return (values @ torch.tensor([chosen[name] for name in features]) + chosen[BIAS]).sigmoid()
