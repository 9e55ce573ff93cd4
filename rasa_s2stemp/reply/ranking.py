"""From a candidate's features to its score: an estimate of how a reader would rate it, from 0 to 1."""

from collections.abc import Mapping
from functools import cache

import torch
from torch import Tensor

from rasa_s2stemp.store.manifest import Manifest
from rasa_s2stemp.text.words import word_list

# The columns of the table of weights, which training/fit_ranking.py writes.
KINDS = ("en question", "en statement", "zh question", "zh statement")
BIAS = "bias"


def kind_of(manifest: Manifest) -> str:
    return f"{manifest.language} {'question' if manifest.check == 'question' else 'statement'}"


@cache
def weights(kind: str) -> dict[str, float]:
    rows = map(str.split, word_list("ranking", __package__))
    return {name: float(values[KINDS.index(kind)]) for name, *values in rows}


def score(features: Mapping[str, Tensor], kind: str) -> Tensor:
    chosen = weights(kind)
    values = torch.stack(list(features.values()), 1)
    return (values @ torch.tensor([chosen[name] for name in features]) + chosen[BIAS]).sigmoid()
