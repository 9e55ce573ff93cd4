"""A sentence's nouns, and its shape: what is left when each content word gives way to its kind."""

from collections.abc import Sequence
from typing import NamedTuple

from rasa_s2stemp.text.words import is_content, is_name, part_of_speech

_DETERMINERS = frozenset(("a an the my your his her our their this that these those some any which").split())
_BEFORE_PLACES = frozenset(("in to from at near visit visiting visited 在 去 到").split())


class Noun(NamedTuple):
    """A run of nouns or names. One can stand in for another of the same ``kind``."""

    start: int
    end: int
    kind: str


def find_nouns(tokens: Sequence[str], language: str) -> list[Noun]:
    nouns: list[Noun] = []
    before = ""  # the word before the noun phrase in hand, adjectives aside
    for position, token in enumerate(tokens):
        tag = part_of_speech(token) if is_content(token) and "'" not in token else ""
        determined = before in _DETERMINERS or before.endswith("'s")
        joins = bool(nouns) and nouns[-1].end == position
        if tag and is_name(token, language, position == 0):
            kind = "place" if before in _BEFORE_PLACES else "name"
        elif tag.startswith(("NN", "n")) or (determined and not joins and tag in ("VB", "VBP")):
            kind = "plural" if tag == "NNS" else "singular"
        else:
            before = before if tag.startswith("JJ") else token.lower()
            continue
        start = nouns.pop().start if joins else position
        nouns.append(Noun(start, position + 1, f"the {kind}" if determined else kind))
    return nouns


def shape(tokens: Sequence[str], nouns: Sequence[Noun]) -> tuple[str, ...]:
    """For "Who wrote the exam paper?" and its nouns: ("who", "VBD", "the", "the singular", "?")."""
    kinds = [part_of_speech(token) if is_content(token) else token.lower() for token in tokens]
    for start, end, kind in reversed(nouns):
        kinds[start:end] = [kind]
    return tuple(kinds)
