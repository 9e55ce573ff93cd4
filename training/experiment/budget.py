"""The sizes, the steps and the tuning that every system gets."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.training.presets import Recipe, Schedule


class Setting(NamedTuple):
    rate: float
    dropout: float

    def __str__(self) -> str:
        return f"rate {self.rate} dropout {self.dropout}"


# Each kind of network tries these on its first task, and keeps the one with the least validation loss.
SETTINGS = (Setting(5e-3, 0.1), Setting(1.5e-2, 0.1))
_UNPAIRED = Schedule(32, 1e-2, 30, most_steps=400)
_DISCRIMINATOR = Schedule(32, 1e-3, 1, most_steps=60)
_ADVERSARIAL = Schedule(8, 2e-4, 1, most_steps=20)


@dataclass(frozen=True)
class Budget:
    """In steps, so that a busy machine gives the same results."""

    size: int = 64  # of every embedding and hidden state
    states: int = 24
    steps: int = 400  # of 32 pairs
    steps_on_all_pairs: int = 1500
    unpaired: Schedule = _UNPAIRED  # for each language model
    discriminator: Schedule = _DISCRIMINATOR
    adversarial: Schedule = _ADVERSARIAL

    @property
    def architecture(self) -> Architecture:
        return Architecture(self.states, 4, self.size, self.size, self.size, filters=self.size // 2)

    def paired(self, setting: Setting) -> Schedule:
        return Schedule(32, setting.rate, 30, most_steps=self.steps)

    def shortened(self, recipe: Recipe) -> Recipe:
        """The recipe at its own sizes, with no stage longer than the experiment's."""
        return replace(
            recipe,
            prior=self.unpaired,
            corpus=replace(recipe.corpus, most_steps=self.steps),
            pairs=replace(recipe.pairs, most_steps=self.steps),
            discriminator=self.discriminator,
            adversarial=self.adversarial,
        )
