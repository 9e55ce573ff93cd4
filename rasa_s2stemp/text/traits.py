"""What a clause is like: its tense, whose affair it is, and what it has said already."""

import re
from dataclasses import replace
from itertools import pairwise

from rasa_s2stemp.text.clauses import BE, HAVE, MODALS, Clause
from rasa_s2stemp.text.verbs import verb_of
from rasa_s2stemp.text.words import is_name, part_of_speech, word_class

_AHEAD = re.compile(
    r"next|tomorrow|tonight|soon|later|day\b(?<!today)|this (?:weekend|evening|afternoon|summer)"
)
_DATED = re.compile(
    r"\b(?:\d+|\w+days?|(?:morning|afternoon|evening|night|week|weekend|month|year|hour|minute|time)s?"
    r"|fortnight|term|semester|spring|summer|autumn|winter|christmas|easter|overnight|forever"
    r"|january|february|march|april|may|june|july|august|september|october|november|december"
    r"|breakfast|lunch|lunchtime|dinner|ago|already|since|before|after|during|halfway|once|twice|school)\b"
)
_VERB_CLASSES = ("mishap", "choosing", "pastime", "momentary")


def traits(clause: Clause) -> frozenset[str]:
    """The names of all that is true of the clause."""
    rest, base, plain = [word.lower() for word in clause.rest], clause.verb.base, unplanned(clause)
    negated = clause.negated or bool({"never", "no", "not", "nothing"} & {*clause.adverbs, *rest})
    tense = tense_of(clause)
    judges = not (word_class("praise") | word_class("blame")).isdisjoint(rest)
    acts = [base, *(word for before, word in pairwise(rest) if before == "to")]
    purposeful = any(a == "to" and part_of_speech(b) == "VB" for a, b in pairwise(plain.rest[1:]))
    owning = base == "get" and tense == "perfect"
    state = owning or (plain.verb.base in word_class("state") and (base != "have" or tense == "present"))
    found = {
        tense: True,
        "own": clause.subject == ("you",),
        "personal": bool({"you", "your"} & {*clause.subject, *clause.rest}),
        "state": state,
        "event": not state,
        "copula": base == "be",
        "lacking": plain.verb.base in word_class("lacking") or (base == "have" and rest[:1] == ["to"]),
        "chosen": not state and plain.verb.base not in word_class("befalling") | word_class("mishap"),
        **{name: plain.verb.base in word_class(name) for name in _VERB_CLASSES},
        "achieved": base in word_class("achieving"),
        "liking": base in word_class("liking"),
        "witnessing": base in word_class("witnessing"),
        "negated": negated,
        "praise": bool(word_class("praise").intersection(rest)) and not negated,
        "rated": judges and (state or base in word_class("witnessing")),
        "believed": clause.believed,
        "dated": bool(clause.time or _DATED.search(" ".join(rest)) or clause.adverbs) or clause.cut_short,
        "placed": bool(word_class("place").intersection(word.lower() for word in plain.rest)),
        "explained": clause.explained or "to" in plain.rest[2:] or purposeful,
        "named": any(is_name(word, "en") for word in (*clause.subject, *clause.rest)),
        "reaction": clause.subject == ("that",),
        "harming": not word_class("harming").isdisjoint(acts) or "yourself" in plain.rest[:3],
        "thinking": base in word_class("thinking"),
    }
    return frozenset(name for name, holds in found.items() if holds)


def tense_of(clause: Clause) -> str:
    first, verb = (*clause.auxiliaries, clause.word)[0], clause.verb
    if first == "will" or (unplanned(clause) is not clause and first not in ("was", "were")):
        return "future"
    if first in MODALS:
        return "modal"
    if first in ("was", "were", "did", "had") or first == verb.past:
        return "past"
    if clause.word == verb.gerund:
        ahead = first in BE and (_AHEAD.search(clause.time.lower()) or verb.base in ("go", "come"))
        return "future" if ahead else "ongoing"
    return "perfect" if first in HAVE and clause.auxiliaries else "present"


def unplanned(clause: Clause) -> Clause:
    """Without its "going to" or "planning to", if a verb follows that."""
    if clause.word in ("going", "planning") and clause.rest[:1] == ("to",) and len(clause.rest) > 1:
        word = clause.rest[1]
        if (verb := verb_of(word)) and verb.base == word and part_of_speech(word).startswith("VB"):
            return replace(clause, word=word, verb=verb, rest=clause.rest[2:])
    return clause
