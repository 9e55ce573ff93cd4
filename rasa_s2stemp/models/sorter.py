"""The reader's head for a bot's sentence: its move, its slot, its mood, and which words are voice alone."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rasa_s2stemp.models.matcher import MATCHER, load_matcher
from rasa_s2stemp.models.moves import Mood, Move, Slot, blanked, builtin_moves
from rasa_s2stemp.models.reader import Reader, on_all_cores, session

SORTER = "sorter.onnx"
_FIGURES = 9  # in a row, before the matcher's vector
# The probability from which each answer is believed. docs/quality.md says how these were set.
_SURE_OF_MOVE, _SURE_OF_CORE, _SURE_OF_ANY_MOOD = 0.9, 0.7, 0.6


class Sorting(NamedTuple):
    move: Move | None
    sureness: float  # of the likeliest move
    slot: slice  # the tokens that fill the move's slot
    core: slice  # the tokens that say something: those around it are voice alone. Empty if unsure.
    embedded: bool  # whether the core is as in "May I ask <how it went>?"
    mood: Mood
    portable: float  # the chance that the words around the core would go with any other
    offer: np.ndarray  # for the matcher


class Sorter:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._head = reader, session(reader.tuned / SORTER)
        self._moves = [builtin_moves(reader.language)[name] for name in reader.moves]

    @property
    def version(self) -> str:
        """Changes with whatever changes the rows."""
        files = b"".join((self._reader.tuned / name).read_bytes() for name in (SORTER, MATCHER))
        return hashlib.sha256(files + Path(__file__).read_bytes()).hexdigest()

    def sort(self, sentences: Sequence[Sequence[str]]) -> list[Sorting]:
        return self.parse(self.rows(sentences))

    def rows(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """The slow half of ``sort``: a row of numbers for each sentence, which can be kept."""
        return np.array(on_all_cores(self._row, sentences), dtype=np.float16)

    def parse(self, rows: np.ndarray, sure: float = _SURE_OF_MOVE) -> list[Sorting]:
        sortings = []
        for row in rows:
            number, sureness, *edges, embedded, mood, portable = row[:_FIGURES].tolist()
            move = self._moves[int(number)] if sureness >= sure else None
            slot, core = slice(*map(int, edges[:2])), slice(*map(int, edges[2:]))
            sortings.append(
                Sorting(
                    move,
                    sureness,
                    slot,
                    core,
                    bool(embedded),
                    list(Mood)[int(mood)],
                    portable,
                    row[_FIGURES:],
                )
            )
        return sortings

    def _row(self, tokens: Sequence[str]) -> np.ndarray:
        states = self._reader.states(tokens)
        moves, edges, embedded, moods, portable = self._head.run(None, {"states": states})
        number = int(moves[:-1].argmax())  # The last stands for none.
        (slot, sure_of_slot), (core, sure_of_core) = _span(edges[:2]), _span(edges[2:])
        sureness, cut = moves[number], blanked(tokens, slice(*slot))
        if self._moves[number].slot is not Slot.NONE and sureness >= _SURE_OF_MOVE and cut != tuple(tokens):
            # What is left with the slot cut out must still make the move.
            again = self._head.run(None, {"states": self._reader.states(cut)})[0]
            sureness = min(sureness, sure_of_slot, again[number])
        if min(sure_of_core, max(embedded, 1 - embedded)) < _SURE_OF_CORE:
            core = (0, 0)
        mood = 0 if moods[0] >= _SURE_OF_ANY_MOOD else 1 + moods[1:].argmax()
        offer = load_matcher(self._reader.tuned).offer(states[0])
        return np.concatenate([[number, sureness, *slot, *core, embedded > 0.5, mood, portable], offer])


def _span(edges: np.ndarray) -> tuple[tuple[int, int], float]:
    """The likeliest run of tokens, from the probabilities of each as its first and as its last."""
    chances = np.triu(np.outer(*edges))
    first, last = np.unravel_index(chances.argmax(), chances.shape)
    return (int(first), int(last) + 1), float(chances.max())
