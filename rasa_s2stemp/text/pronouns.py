"""Turning a user's words to face the user."""

from collections.abc import Sequence
from itertools import pairwise

_TURNED = {
    **dict.fromkeys(("i", "we", "me", "us"), "you"),
    **dict.fromkeys(("my", "our"), "your"),
    **dict.fromkeys(("mine", "ours"), "yours"),
    **dict.fromkeys(("i'm", "im", "we're"), "you're"),
    **dict.fromkeys(("i've", "ive", "we've"), "you've"),
    **dict.fromkeys(("i'll", "we'll"), "you'll"),
    **dict.fromkeys(("i'd", "we'd"), "you'd"),
    **dict.fromkeys("我咱俺", "你"),
    "myself": "yourself",
    "ourselves": "yourselves",
}
_AFTER_I = {"am": "are", "was": "were", "wasn't": "weren't", "wasnt": "weren't"}


def turn(words: Sequence[str]) -> list[str]:
    """Word for word: "I was late for my train" gives "you were late for your train"."""
    turned = []
    for before, word in zip(("", *words), words, strict=False):
        changes = _TURNED | _AFTER_I if before.lower() == "i" else _TURNED
        turned.append(word if word == "US" else changes.get(word.lower(), word))
    return turned


def can_turn(words: Sequence[str]) -> bool:
    """Not if they already say "you", or if a verb may belong to an "I" that stands apart from it."""
    folded = [word.lower() for word in words]
    if any(word in ("u", "您") or word in _TURNED.values() for word in folded):
        return False
    if folded[-1] == "i" or any(
        word == "mine" and before != "of" for before, word in pairwise(["", *folded])
    ):
        return False  # "World War I", "the coal mine"
    turned = [word.lower() for word in turn(words)]
    first = next((place for place, word in enumerate(folded) if word in ("i", "i'm", "im")), len(words))
    return _AFTER_I.keys().isdisjoint(turned[first:])
