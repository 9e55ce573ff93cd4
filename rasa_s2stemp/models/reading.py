"""What the reader makes of a text."""

from dataclasses import dataclass, field

import numpy as np

KINDS = ("good", "plain", "bad", "grave", "off")
DETERMINERS = ("", "the", "your")
WIDEST_FILLER = 10
MOST_TOKENS = 256


def _none() -> np.ndarray:
    return np.zeros(0)


@dataclass(frozen=True)
class Reading:
    """The outputs of the reader's heads, in order. A reader with no moves gives only ``kinds``.

    The others have an entry for each of its moves.
    """

    kinds: np.ndarray  # the probability of each of KINDS
    sensible: np.ndarray = field(
        default_factory=_none
    )  # that a rater would find the move sensible, with its filler
    specific: np.ndarray = field(default_factory=_none)  # and specific too, if sensible
    first: np.ndarray = field(default_factory=_none)  # the filler's first word
    width: np.ndarray = field(default_factory=_none)  # how many words it has
    determiner: np.ndarray = field(default_factory=_none)  # which of DETERMINERS goes before it
    covered: np.ndarray = field(
        default_factory=_none
    )  # for a bot's own text, that it makes the move needless
