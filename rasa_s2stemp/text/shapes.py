"""A sentence's nouns, and its shape: what is left when each content word gives way to its kind."""

from collections.abc import Sequence
from typing import NamedTuple

from rasa_s2stemp.text.tokens import is_stop, is_word
from rasa_s2stemp.text.words import is_content, is_name, part_of_speech

_DETERMINERS = frozenset("a an the my your his her our their this that these those some any which".split())
_BEFORE_VERBS = frozenset("i you we they he she would will can could should don't didn't really".split())
_INSIDE_NAMES = frozenset(("of", "the", "&"))


class Noun(NamedTuple):
    """A name, or a run of common nouns.

    ``kind`` is "singular", "plural" or "name", after "the " if it has a determiner. A name that
    describes the noun after it, as in "a Beatles song", is a "modifier".
    """

    start: int
    end: int
    kind: str


def find_nouns(tokens: Sequence[str], language: str) -> list[Noun]:
    nouns: list[Noun] = []
    named = _names(tokens, language)
    before = ""  # the word before the noun phrase in hand, adjectives aside
    for position, token in enumerate(tokens):
        tag = part_of_speech(token) if is_content(token) and "'" not in token else ""
        determined = before in _DETERMINERS or before.endswith("'s")
        follows = bool(nouns) and nouns[-1].end == position
        if named[position]:
            kind = "the name" if before == "the" else "name"
        elif (tag.startswith(("NN", "n")) and before not in _BEFORE_VERBS) or (
            determined and not follows and tag in ("VB", "VBP")
        ):
            kind = "the " * determined + ("plural" if tag == "NNS" else "singular")
        else:
            before = before if tag.startswith("JJ") else token.lower()
            continue
        start = position
        if follows and named[position] == named[position - 1]:
            start = nouns.pop().start
        elif follows and named[position - 1]:
            nouns[-1] = nouns[-1]._replace(kind="modifier")
        nouns.append(Noun(start, position + 1, kind))
    return nouns


def shape(tokens: Sequence[str], nouns: Sequence[Noun]) -> tuple[str, ...]:
    """For "Who wrote the exam paper?" and its nouns: ("who", "VBD", "the", "the singular", "?")."""
    kinds = [part_of_speech(token) if is_content(token) else token.lower() for token in tokens]
    for start, end, kind in reversed(nouns):
        kinds[start:end] = [kind]
    return tuple("a" if kind == "an" else kind for kind in kinds)


def _names(tokens: Sequence[str], language: str) -> list[bool]:
    """Whether each token is part of a name, such as "Guardians of the Galaxy"."""
    first = [
        n == 0 or is_stop(tokens[n - 1]) or not (n > 1 or is_word(tokens[0])) for n in range(len(tokens))
    ]
    named = [is_name(token, language, opens) for token, opens in zip(tokens, first, strict=True)]
    for position in reversed(range(len(tokens) - 1)):
        token = tokens[position]
        if not named[position + 1]:
            continue
        if token.lower() in _INSIDE_NAMES:
            start = position - (position > 0 and tokens[position - 1] == "of")
            named[position] = start > 0 and named[start - 1] and not first[position]
        elif first[position] and token.istitle() and is_content(token):
            named[position] |= part_of_speech(token).startswith("NN")
    return named
