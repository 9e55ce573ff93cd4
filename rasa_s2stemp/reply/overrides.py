"""An author's corrections to one style, which act at reply time."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rasa_s2stemp.text.pieces import words_of

PINNED = "pinned"  # the move of a pinned reply


def key_of(text: str) -> str:
    """What a ban or a pin goes by: the words, whatever their case and punctuation."""
    return " ".join(word for word in words_of(text.lower()) if word[-1].isalnum() or "_" in word)


@dataclass(frozen=True)
class Overrides:
    """Wordings and messages are given by their ``key_of``. A banned text may be filled or not."""

    banned_wordings: frozenset[str] = frozenset()
    banned_moves: frozenset[str] = frozenset()
    pins: Mapping[str, str] = field(default_factory=dict)  # the reply to a message

    def bans(self, move: str | None, *texts: str) -> bool:
        wordings = self.banned_wordings
        return move in self.banned_moves or (bool(wordings) and not wordings.isdisjoint(map(key_of, texts)))


NO_OVERRIDES = Overrides()
