"""The forms that a clause takes after the words that lead into it. An empty one means that it has none."""

from collections.abc import Callable

from rasa_s2stemp.text.clauses import BE, DO, Clause
from rasa_s2stemp.text.shapes import find_nouns
from rasa_s2stemp.text.traits import tense_of, unplanned
from rasa_s2stemp.text.words import part_of_speech, word_class

Words = tuple[str, ...]
Form = Callable[[Clause], Words]

_ADDING = ("IN", "TO", "RB", "WRB", "RBR")
_OBJECTS = {"he": "him", "she": "her", "they": "them"}
_CONTRACTING = frozenset("you he she it they that".split())
_CONTRACTED = {"is": "'s", "are": "'re", "has": "'s", "have": "'ve", "will": "'ll"}
_SHORTENED = {"will": "won't", "can": "can't", "may": "may not", "might": "might not"}


def _negative(auxiliary: str) -> Words:
    return tuple(_SHORTENED.get(auxiliary, f"{auxiliary}n't").split())


def _chain(clause: Clause) -> tuple[Words, Words]:
    """The verb that a question moves to the front, and the verbs that stay."""
    first, *others = (*clause.auxiliaries, clause.word)
    if not others and first not in BE:
        first = "did" if tense_of(clause) == "past" else "does" if first == clause.verb.third else "do"
        others = [clause.verb.base]
    return _negative(first) if clause.negated else (first,), (*clause.adverbs, *others)


def statement(clause: Clause) -> Words:
    """you haven't seen it"""
    if clause.negated or clause.word in BE or (clause.auxiliaries and clause.auxiliaries[0] not in DO):
        front, others = _chain(clause)
        if len(clause.subject) == 1 and clause.subject[0] in _CONTRACTING and front[0] in _CONTRACTED:
            return (clause.subject[0] + _CONTRACTED[front[0]], *others, *clause.rest)
        return (*clause.subject, *front, *others, *clause.rest)
    return (*clause.subject, *clause.adverbs, *clause.auxiliaries, clause.word, *clause.rest)


def belief(clause: Clause) -> Words:
    """you think it is good"""
    return ("you", "think", *statement(clause))


def inverted(clause: Clause) -> Words:
    """haven't you seen it"""
    front, others = _chain(clause)
    return (*front, *clause.subject, *others, *clause.rest)


def simple(clause: Clause) -> Words:
    """did you see it: inverted, with the past for the perfect"""
    if tense_of(clause) == "perfect":
        return ("did", *clause.subject, clause.verb.base, *clause.rest) if clause.verb.base != "be" else ()
    return inverted(clause)


def lasting(clause: Clause) -> Words:
    """have you been reading it"""
    first = (*clause.auxiliaries, clause.word)[0]
    have = "has" if first in ("is", "has", "does", clause.verb.third) else "have"
    verbs = ("been", clause.word) if clause.word == clause.verb.gerund else (clause.verb.participle,)
    return (have, *clause.subject, *verbs, *clause.rest)


def infinitive(clause: Clause) -> Words:
    """see it"""
    return (unplanned(clause).verb.base, *unplanned(clause).rest)


def gerund(clause: Clause) -> Words:
    """seeing it"""
    plain = unplanned(clause)
    if plain.verb.base in word_class("phase") and plain.rest and part_of_speech(plain.rest[0]) == "VBG":
        return plain.rest
    return (plain.verb.gerund, *plain.rest)


def participle(clause: Clause) -> Words:
    """seen it"""
    return (clause.verb.participle, *clause.rest)


def quality(clause: Clause) -> Words:
    """him so funny, as after "what makes" """
    return () if part_of_speech(clause.rest[0]) in ("VBN", "IN") else (*topic(clause), *clause.rest)


def topic(clause: Clause) -> Words:
    """What is spoken of: the object, if the writer is the subject."""
    if clause.subject != ("you",):
        return tuple(_OBJECTS.get(word, word) for word in clause.subject)
    words = _object(clause.rest)
    if word_class("amount").intersection(words) or words[-1:] in (("okay",), ("ok",)):
        return ()
    return ("the", *words[1:]) if words[:1] in (("a",), ("an",)) else words


def _object(rest: Words) -> Words:
    for position, word in enumerate(rest):
        before = rest[position - 1] if position else ""
        if before and not before.islower() and not rest[-1].islower() and len(rest) <= position + 3:
            break  # a title, perhaps
        adds = word.islower() and word not in ("of", "that") and part_of_speech(word) in _ADDING
        if adds or (word in ("a", "an", "the", "all") and before not in ("", "of", "and")):
            return rest[:position]
    return rest


def name(clause: Clause) -> Words:
    """The last name in it, unless that describes a noun."""
    words = ("so", *clause.subject, clause.word, *clause.rest)
    names = [noun for noun in find_nouns(words, "en") if noun.kind.endswith("name")]
    if (
        not names
        or (clause.word in BE and names[-1].start > len(clause.subject))
        or words[names[-1].end - 1].endswith("'s")
    ):
        return ()
    start, end, kind = names[-1]
    return words[start - (kind == "the name") : end]
