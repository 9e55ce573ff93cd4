"""A style's table: all that it can say, made before any message arrives."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rasa_s2stemp.models.moves import BLANK, SLOT, Mood, Move, Origin, Segment, Slot, Wording, blanked
from rasa_s2stemp.models.templates import Template, part_of, segments_of
from rasa_s2stemp.text.checks import can_say
from rasa_s2stemp.text.tokens import bare_words, detokenize

if TYPE_CHECKING:
    from rasa_s2stemp.models.sorter import Sorting

OWN = "own:"  # starts the name of a move of the style's own
_WORDINGS_A_MOVE = 12
MOODS = {"positive": Mood.GOOD, "sympathy": Mood.BAD}


@dataclass(frozen=True)
class Sentence:
    """One of the author's."""

    tokens: tuple[str, ...]
    count: int  # how often it was given
    template: Template  # its Viterbi segmentation
    move: str | None = None  # None if it is never said
    mood: Mood = Mood.ANY

    def as_wording(self, language: str) -> Wording:
        segments = segments_of(self.tokens, self.template, language)
        return Wording(self.move or "", detokenize(self.tokens, language), Origin.CORPUS, self.mood, segments)


@dataclass(frozen=True)
class Table:
    vocabulary: tuple[str, ...]
    sentences: list[Sentence]
    wordings: list[Wording] = field(default_factory=list)  # of the built-in moves


class Vectors(NamedTuple):
    """For choosing among the sentences. The pairs' messages are not stored as text."""

    offers: np.ndarray  # (N, E) the matcher's, of each sentence
    messages: np.ndarray  # (P, E') the style's encoder's, of each pair's message
    replies: np.ndarray  # (P,) which sentence answered each


def own_move(tokens: Sequence[str]) -> str:
    return OWN + "_".join(bare_words(tokens))


def tabulate(
    given: Sequence[Sentence], sortings: Sequence["Sorting"], check: str, language: str
) -> tuple[list[Sentence], list[Wording]]:
    """The sentences with their moves, and the wordings that they give to the built-in moves."""
    sentences, found = [], []
    for sentence, sorting in zip(given, sortings, strict=True):
        # Where the core is in doubt, so is whether the rest assumes something.
        move = (
            sorting.move
            if sorting.core.stop and sorting.move and check in (sorting.move.style, "none")
            else None
        )
        name, mood = move.name if move else own_move(sentence.tokens), _mood_of(sorting, check)
        usable = can_say(sentence.tokens, check, language)
        # One that its author wrote with a blank can be a wording, but can't be said as it is.
        said = usable and not SLOT.search("".join(sentence.tokens))
        sentences.append(replace(sentence, move=name, mood=mood) if said else sentence)
        if move and usable and (cut := _cut_out(sentence, sorting.slot, move)):
            found.append((sorting.sureness, wording_of(move, *cut, Origin.CORPUS, mood, language)))
    by_move: dict[str, dict[str, Wording]] = {}
    for _, each in sorted(found, key=lambda pair: -pair[0]):
        by_move.setdefault(each.move, {}).setdefault(each.text, each)
    return sentences, [each for kept in by_move.values() for each in list(kept.values())[:_WORDINGS_A_MOVE]]


def _cut_out(sentence: Sentence, slot: slice, move: Move) -> tuple[Sequence[str], Template] | None:
    """The sentence with a blank for its move's slot, unless it would have a blank too many."""
    tokens, template, has_slot = sentence.tokens, sentence.template, move.slot is not Slot.NONE
    if has_slot:
        tokens = blanked(tokens, slot)
        template = part_of(template, 0, slot.start + 1) + part_of(template, slot.stop)
    return (tokens, template) if len(SLOT.findall("".join(tokens))) == has_slot else None


def _mood_of(sorting: "Sorting", check: str) -> Mood:
    """A check of a mood has already seen to the kind of message."""
    if check in MOODS:
        return Mood.ANY
    return MOODS.get(sorting.move.style if sorting.move else "", sorting.mood)


def wording_of(
    move: Move, tokens: Sequence[str], template: Template, origin: Origin, mood: Mood, language: str
) -> Wording:
    def marked(text: str) -> str:
        return text.replace(BLANK, move.slot.value)

    segments = (Segment(marked(each.text), each.state) for each in segments_of(tokens, template, language))
    return Wording(move.name, marked(detokenize(tokens, language)), origin, mood, tuple(segments))
