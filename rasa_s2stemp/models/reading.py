"""What the reader makes of a text."""

from typing import NamedTuple

import numpy as np

KINDS = ("good", "plain", "bad", "grave", "off")  # good news, neither, a setback, grave news, off limits
DETERMINERS = ("", "the", "your")
WIDEST_FILLER = 10
MOST_TOKENS = 256


class Reading(NamedTuple):
    """Between ``kinds`` and ``gist``, each field has an entry for each built-in move."""

    kinds: np.ndarray  # the probability of each of KINDS
    sensible: np.ndarray  # that a rater would find the move sensible, with its filler
    specific: np.ndarray  # and specific too, if sensible
    first: np.ndarray  # the filler's first word
    width: np.ndarray  # how many words it has
    determiner: np.ndarray  # which of DETERMINERS goes before it
    covered: np.ndarray  # for a bot's own text, that it makes the move needless
    gist: np.ndarray  # the mean of the tokens' states
