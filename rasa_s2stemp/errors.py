"""The errors that a user can cause and mend. Each message names the cause."""

from collections.abc import Iterable
from difflib import get_close_matches

INSTALL_TRAIN = 'Install the extra "train": in the repository, pip install ".[train]".'


class S2STempError(Exception):
    """Base class of every error that the package raises on purpose."""


class ConfigError(S2STempError):
    """A setting is unknown, missing or has a wrong value."""


class DataError(S2STempError):
    """A corpus, pairs or domain file can't be used."""


class ModelError(S2STempError):
    """A trained model can't be found, read or written."""


class EncoderError(ModelError):
    """The pretrained sentence encoder can't be loaded."""


class TrainingError(S2STempError):
    """Training can't go on."""


class UnknownStyleError(S2STempError):
    """The model has no style of that name."""


def did_you_mean(given: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name or, if none is near, lists them."""
    names = sorted(known)
    by_folded = {name.casefold(): name for name in names}
    nearest = get_close_matches(str(given)[:100].casefold(), by_folded, n=1)
    if nearest:
        return f"Did you mean {by_folded[nearest[0]]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."
