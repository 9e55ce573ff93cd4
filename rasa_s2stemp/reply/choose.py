"""Choosing: how well each move that a style can make suits a message."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rasa_s2stemp.models.encoder import Encoder
from rasa_s2stemp.models.matcher import MEANING_SIZE, load_matcher, products
from rasa_s2stemp.models.moves import Slot, Wording, builtin_moves
from rasa_s2stemp.models.reader import Reader
from rasa_s2stemp.models.reading import Reading
from rasa_s2stemp.store.table import Sentence, Vectors


class Caution(NamedTuple):
    threshold: float  # the score under which a style declines, unless its author sets another
    margin: float  # how far under the safest move's chance of being sensible the chosen one's may be


# docs/quality.md says how these were set.
CAUTION = {
    "en": {"question": Caution(0.7, 0.12), "positive": Caution(0.69, 0.03), "sympathy": Caution(0.7, 0.05)},
    "zh": {
        "question": Caution(0.69, 0.015),
        "positive": Caution(0.72, 0.02),
        "sympathy": Caution(0.72, 0.02),
    },
}
OWN_MARGIN = 0.12  # for a style's own moves, whose chances are never as near to 1
_GENERIC_WORTH = 0.75  # on the scale of ``score``, where a specific reply is worth 1
_MOVES, _SENTENCES, _PAIRS = 12, 3, 3  # how many of each are considered


class Choice(NamedTuple):
    sensible: float  # the chance that a rater would find the move so
    specific: float  # and specific too, if sensible
    wordings: Sequence[Wording]  # in the order in which to try them
    number: int = -1  # of a built-in move, in a Reading

    @property
    def is_own(self) -> bool:
        return self.number < 0

    @property
    def score(self) -> float:
        """Its expected rating."""
        return round(self.sensible * (_GENERIC_WORTH + (1 - _GENERIC_WORTH) * self.specific), 4)


class OwnMoves:
    """The author's whole sentences, chosen by their pairs or by their nearness to the message.

    ``encoder`` is that of the pairs' messages, if the reader isn't.
    """

    def __init__(
        self, reader: Reader, sentences: list[Sentence], vectors: Vectors, encoder: Encoder | None
    ) -> None:
        self._matcher, self._encoder, self._language = load_matcher(reader.tuned), encoder, reader.language
        # The reader judges a built-in move with no slot better than nearness can.
        judged = {move.name for move in builtin_moves(reader.language).values() if move.slot is Slot.NONE}
        near = [number for number, each in enumerate(sentences) if each.move and each.move not in judged]
        self._near, self._offers = [sentences[n] for n in near], vectors.offers[near].astype(np.float32)
        paired = [pair for pair, reply in enumerate(vectors.replies) if sentences[reply].move]
        self._replies = [sentences[reply] for reply in vectors.replies[paired]]
        self._messages = vectors.messages[paired].astype(np.float32)

    def wordings(self) -> list[Wording]:
        return [each.as_wording(self._language) for each in dict.fromkeys([*self._near, *self._replies])]

    def choices(self, message: str, reading: Reading) -> Iterator[Choice]:
        meaning = self._matcher.meaning(reading.gist)
        rows = _highest(products(self._offers[:, :MEANING_SIZE], meaning), _SENTENCES)
        rated = dict(
            zip(
                (self._near[row] for row in rows),
                self._matcher.rate(reading.gist, self._offers[rows]).tolist(),
                strict=True,
            )
        )
        if self._replies:
            vector = self._encoder.encode([message])[0] if self._encoder else meaning
            nearness = products(self._messages, vector)
            rows = _highest(nearness, _PAIRS)
            for row, chances in zip(rows, self._matcher.rate_pairs(nearness[rows]).tolist(), strict=True):
                rated[self._replies[row]] = max(chances, rated.get(self._replies[row], chances))
        for sentence, (sensible, specific) in rated.items():
            yield Choice(sensible, specific, [sentence.as_wording(self._language)])


class Repertoire:
    """The built-in moves for which there are ``wordings``, and perhaps a style's own."""

    def __init__(self, reader: Reader, wordings: Iterable[Wording], own: OwnMoves | None = None) -> None:
        self._own, numbers = own, {name: number for number, name in enumerate(reader.moves)}
        self._wordings: dict[int, list[Wording]] = {}
        for wording in wordings:
            if wording.move in numbers:  # Another release may have stored it.
                self._wordings.setdefault(numbers[wording.move], []).append(wording)

    def wordings(self) -> list[Wording]:
        listed = [wording for number in sorted(self._wordings) for wording in self._wordings[number]]
        return list(dict.fromkeys([*listed, *(self._own.wordings() if self._own else ())]))

    def choices(self, message: str, reading: Reading) -> Iterator[Choice]:
        for number in sorted(self._wordings, key=lambda number: -reading.sensible[number])[:_MOVES]:
            chances = float(reading.sensible[number]), float(reading.specific[number])
            yield Choice(*chances, self._wordings[number], number)
        yield from self._own.choices(message, reading) if self._own else ()


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    return np.argpartition(values, -count)[-count:] if len(values) > count else np.arange(len(values))
