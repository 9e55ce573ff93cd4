"""Recipes: the sizes and schedules behind each preset."""

import math
from dataclasses import dataclass, replace

from rasa_s2stemp.models.architecture import Architecture

# Raise this when a change makes training give other weights, so that cached styles are trained again.
RECIPE_VERSION = 5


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
    # What the paper doesn't do: mismatched negatives, a reward baseline, likelihood steps between
    # adversarial ones, and undoing those if they didn't help.
    extended: bool
    prior: Schedule
    generator: Schedule
    discriminator: Schedule
    adversarial: Schedule
    rollouts: int = 5
    top_words: int = 50
    samples: int = 48  # wordings written for each move that the corpus lacks, before filtering


_PAPER = Recipe(
    Architecture(states=50, longest_segment=4, state_size=600, prior_size=300, hidden_size=300, filters=128),
    vocabulary=20_000,
    dropout=0.0,
    extended=False,
    prior=Schedule(16, 1e-3, 20),
    generator=Schedule(32, 1e-3, 20),
    discriminator=Schedule(32, 1e-3, 3),
    adversarial=Schedule(16, 1e-5, 1),
)
_DEFAULT = Recipe(
    Architecture(
        16, 4, state_size=64, prior_size=64, hidden_size=96, filters=48, informed=True, copying=True
    ),
    vocabulary=8000,
    dropout=0.1,
    extended=True,
    prior=Schedule(16, 6e-3, 10, most_steps=1200),
    generator=Schedule(32, 4e-3, 8, most_steps=600),
    discriminator=Schedule(32, 2e-3, 4, most_steps=300),
    adversarial=Schedule(16, 1e-4, 1, most_steps=30),
)
_TINY = replace(
    _DEFAULT,
    architecture=Architecture(
        6, 4, 16, prior_size=16, hidden_size=32, filters=8, informed=True, copying=True
    ),
    vocabulary=2000,
    dropout=0.0,
    prior=Schedule(16, 3e-2, 10, most_steps=40),
    generator=Schedule(16, 1e-2, 20, most_steps=60),
    discriminator=Schedule(16, 5e-3, 4, most_steps=20),
    adversarial=Schedule(8, 1e-4, 1, most_steps=3),
    rollouts=2,
    samples=2,
)
RECIPES = {"default": _DEFAULT, "tiny": _TINY, "paper": _PAPER}
