"""The sizes, the steps and the tuning that every system gets."""

from dataclasses import dataclass
from typing import NamedTuple

from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.training.presets import Schedule


class Setting(NamedTuple):
    rate: float
    dropout: float

    def __str__(self) -> str:
        return f"rate {self.rate} dropout {self.dropout}"


# Each kind of network tries these on its first task, and keeps the one with the least validation loss.
SETTINGS = (Setting(5e-3, 0.1), Setting(5e-3, 0.4))
_UNPAIRED = Schedule(32, 1e-2, 12, most_steps=4000)
_DISCRIMINATOR = Schedule(32, 1e-3, 3, most_steps=300)
_ADVERSARIAL = Schedule(16, 2e-4, 1, most_steps=80)


@dataclass(frozen=True)
class Budget:
    """About ten minutes a system, counted in steps so that a busy machine gives the same results.

    A network stops sooner when its validation loss does.
    """

    size: int = 64  # of every embedding and hidden state
    states: int = 24
    steps: int = 10_000  # of 32 pairs
    unpaired: Schedule = _UNPAIRED  # for each language model
    discriminator: Schedule = _DISCRIMINATOR
    adversarial: Schedule = _ADVERSARIAL
    preset: str = "default"  # the plugin's, which is outside the budget

    @property
    def architecture(self) -> Architecture:
        return Architecture(self.states, 4, self.size, self.size, self.size, filters=self.size // 2)

    def paired(self, setting: Setting) -> Schedule:
        return Schedule(32, setting.rate, 30, most_steps=self.steps)
