"""Recipes: the sizes and schedules behind each preset."""

import math
from dataclasses import dataclass, replace

from rasa_s2stemp.models.architecture import Architecture

ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
# Raise this when a change makes training give other weights, so that cached styles are trained again.
RECIPE_VERSION = 3


@dataclass(frozen=True)
class Schedule:
    """A stage runs for ``epochs`` or ``most_steps``, whichever is less, unless it stops early."""

    batch: int
    rate: float
    epochs: int
    most_steps: int = 10**9

    def steps(self, items: int) -> int:
        return min(self.epochs * math.ceil(items / self.batch), self.most_steps)


@dataclass(frozen=True)
class Recipe:
    architecture: Architecture
    vocabulary: int
    dropout: float
    pretrained_encoder: bool
    # Everything that the paper doesn't do: pre-training on the corpus, mismatched negatives, a reward
    # baseline, likelihood steps between adversarial ones, undoing them if they didn't help, and ranking.
    extended: bool
    prior: Schedule
    corpus: Schedule
    pairs: Schedule
    discriminator: Schedule
    adversarial: Schedule
    rollouts: int = 5
    top_words: int = 50


_PAPER = Recipe(
    Architecture(states=50, longest_segment=4, state_size=600, prior_size=300, hidden_size=300, filters=128),
    vocabulary=20_000,
    dropout=0.0,
    pretrained_encoder=False,
    extended=False,
    prior=Schedule(16, 1e-3, 20),
    corpus=Schedule(32, 1e-3, 20),
    pairs=Schedule(32, 1e-3, 20),
    discriminator=Schedule(32, 1e-3, 3),
    adversarial=Schedule(16, 1e-5, 1),
)
_LARGE = Recipe(
    Architecture(
        24, 4, state_size=64, prior_size=64, hidden_size=192, filters=64, informed=True, copying=True
    ),
    vocabulary=8000,
    dropout=0.2,
    pretrained_encoder=True,
    extended=True,
    prior=Schedule(32, 6e-3, 10, most_steps=1200),
    corpus=Schedule(64, 2e-3, 10, most_steps=3000),
    pairs=Schedule(32, 1e-3, 8, most_steps=2000),
    discriminator=Schedule(32, 1e-3, 6, most_steps=600),
    adversarial=Schedule(16, 5e-5, 1, most_steps=40),
)
_SMALL = replace(
    _LARGE,
    architecture=replace(_LARGE.architecture, states=16, hidden_size=128),
    dropout=0.3,
    prior=Schedule(16, 6e-3, 8, most_steps=800),
    corpus=Schedule(32, 3e-3, 25, most_steps=1500),
    pairs=Schedule(32, 1e-3, 15, most_steps=600),
)
_TINY = replace(
    _LARGE,
    architecture=Architecture(
        6, 4, 16, prior_size=16, hidden_size=32, filters=8, informed=True, copying=True
    ),
    vocabulary=2000,
    dropout=0.0,
    pretrained_encoder=False,
    prior=Schedule(16, 3e-2, 10, most_steps=40),
    corpus=Schedule(16, 1e-2, 20, most_steps=100),
    pairs=Schedule(16, 1e-2, 10, most_steps=60),
    discriminator=Schedule(16, 5e-3, 4, most_steps=20),
    adversarial=Schedule(8, 1e-4, 1, most_steps=3),
    rollouts=2,
)


def recipe_for(preset: str, sentences: int) -> Recipe:
    if preset == "default":
        return _SMALL if sentences < 6000 else _LARGE
    return {"tiny": _TINY, "paper": _PAPER}[preset]
