"""The simple clauses of an English message, turned round to face its writer.

This is no parser. It reads a subject, its verbs and a short remainder, and passes over whatever it
isn't sure of.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rasa_s2stemp.text.stretches import PRONOUNS, Stretch, find_stretches
from rasa_s2stemp.text.verbs import Verb, verb_of
from rasa_s2stemp.text.words import is_content, part_of_speech, word_class


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BE, HAVE, DO = _words("am is are was were"), _words("have has had"), _words("do does did")
MODALS = _words("will would can could should might must may")
_AUXILIARIES = BE | HAVE | DO | MODALS
_ASIDES, _ADVERBS, _DETERMINERS = map(word_class, ("aside", "adverb", "determiner"))
_TURNED = {
    **{"i": "you", "we": "you", "me": "you", "us": "you", "my": "your", "our": "your"},
    **{"myself": "yourself", "ourselves": "yourselves"},
}
_AGREED = {"am": "are", "was": "were"}
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_PART, _SEASON = "morning|afternoon|evening|night", "summer|winter|spring|fall|autumn"
_WHEN = re.compile(
    rf"""(?:^|\ )(?: yesterday|today|tonight|tomorrow|recently|lately|earlier|soon|later|(?:right\ )?now
      | these\ days | (?:on\ |this\ |next\ |last\ |by\ )?{_DAY}
      | (?:this|next|last|the\ other)\ (?:{_PART}|day|week|weekend|month|term|year|season|{_SEASON})
      | (?:a\ few|a\ couple(?:\ of)?|\w+)\ \w+\ ago | at\ (?:the\ weekend|the\ moment|noon|\d+(?:[ap]m)?)
    )(?:\ (?:{_PART}))?$""",
    re.VERBOSE | re.IGNORECASE,
)
_TRAILING = re.compile(
    r"(?:^| )(?:too|also|either|as well|lol|(?:ha)+h?|anyways?|actually|honestly|for sure|thanks|please"
    r"|just in case)$"
)
_BELIEF = re.compile(
    r"i (?:\w+ly |do |just )?(?:think|thought|guess|believe|feel like|would say|bet)"
    r"(?: that(?= (?:the|an?|my|i|he|she|it|they|we|[A-Z]\w*) ))? "
)
# What would read as its opposite, a plan that came to nothing, "the us", and a number that may be a secret.
_MISLEADING = re.compile(
    r"\b(?:not (?:just|only)|far from|(?:was|were) (?:going|planning) to|the us)\b"
    r"|\bpass\w* (?:away|out)\b|\b(?:ran|run\w*) (?:out|over)\b|^(?:my|our) .*\b(?:is|are) \d+$"
)
_INDEFINITE = re.compile(r"(?:some|any|every|no)(?:thing|body|one)|one|none")
_ADDING = _words("in on at with for from during after before")
_DANGLING = ("DT", "IN", "TO", "CC", "PRP$", "W", "MD")
_LONGEST_SUBJECT, _LONGEST_REST = 6, 8


@dataclass(frozen=True)
class Clause:
    """For "I haven't been sleeping well lately": you, (have, been), negated, sleeping, (well,), "lately"."""

    subject: tuple[str, ...]
    auxiliaries: tuple[str, ...]
    negated: bool
    adverbs: tuple[str, ...]
    word: str  # the main verb as it was written
    verb: Verb
    rest: tuple[str, ...]
    time: str = ""  # the words that said when
    believed: bool = False  # it came with "I think", "maybe" or the like
    explained: bool = False
    cut_short: bool = False


def find_clauses(tokens: Sequence[str]) -> list[Clause]:
    return [clause for clause in map(_read, find_stretches(tokens)) if clause]


def _read(stretch: Stretch) -> Clause | None:
    text, time = " ".join(_without_asides(stretch.words)), ""
    while match := _TRAILING.search(text) or _WHEN.search(text):
        time = f"{match[0]}{time}" if match.re is _WHEN else time
        text = text[: match.start()]
    belief = _BELIEF.match(text)
    words = _without_asides(text[belief.end() :].split()) if belief else text.split()
    if not words or word_class("unturnable").intersection(map(str.lower, words)) or _MISLEADING.search(text):
        return None
    words = _with_subject(words) if stretch.opening and not belief else words
    length = _subject_length(words)
    clause = _predicate(tuple(_turned(words[:length])), _turned(words)[length:]) if length else None
    if clause is None:
        return None
    rest = _shortened(clause.rest)
    clause = replace(
        clause,
        rest=rest,
        time=time.strip() or next((word for word in stretch.words if word in ("just", "recently")), ""),
        believed=bool(belief) or stretch.doubted,
        explained=stretch.explained,
        cut_short=stretch.cut_short or rest != clause.rest,
    )
    return None if len(rest) > _LONGEST_REST or _dangles(clause) else clause


def _shortened(rest: tuple[str, ...]) -> tuple[str, ...]:
    """A long one ends before a preposition, if it has one after a noun."""
    ends = (
        n
        for n in range(_LONGEST_REST, 0, -1)
        if n < len(rest) and rest[n] in _ADDING and _is_nominal(rest[n - 1])
    )
    return rest[: next(ends, None)] if len(rest) > _LONGEST_REST else rest


def _without_asides(words: list[str]) -> list[str]:
    return next((words[n:] for n, word in enumerate(words) if word.lower() not in _ASIDES), [])


def _with_subject(words: list[str]) -> list[str]:
    """People leave themselves out: "forgot my lunch", "going to a wedding"."""
    verb = verb_of(words[0])
    if verb is None or len(words) < 3 or _AUXILIARIES.intersection(words[1:]):
        return words
    if part_of_speech(words[1]) not in ("DT", "PRP$", "TO", "RB", "RP", "IN") or words[1] in ("by", "of"):
        return words
    if words[0] == verb.past != verb.base and words[0] not in BE | DO:
        return ["i", *words]
    return ["i", "am", *words] if words[0] == verb.gerund and "my" in words else words


def _subject_length(words: Sequence[str]) -> int:
    """0 if the words don't open with a subject."""
    if words[0] in PRONOUNS or (words[0] in ("that", "this") and words[1:2] and words[1] in _AUXILIARIES):
        return 1
    for position, word in enumerate(words[: _LONGEST_SUBJECT + 1]):
        before = words[position - 1] if position else ""
        headed = bool(before) and before not in _DETERMINERS and _is_nominal(before)
        if headed and _opens_predicate(words[position:]):
            return position
        joins = headed and word in ("of", "in", "and", "from", "on", "at")
        describes = part_of_speech(word).startswith(("JJ", "CD"))
        if not (joins or describes or _is_nominal(word) or (word in _DETERMINERS and not headed)):
            return 0
    return 0


def _is_nominal(word: str) -> bool:
    if word in _AUXILIARIES or word in PRONOUNS or _INDEFINITE.fullmatch(word.lower()):
        return False
    return (
        word != word.lower() or part_of_speech(word).startswith("NN") or part_of_speech(word) in ("VB", "VBG")
    )


def _opens_predicate(words: Sequence[str]) -> bool:
    word, *following = [word for word in words if word not in _ASIDES | _ADVERBS] or [""]
    if word in _AUXILIARIES:
        return True
    # A participle may describe the noun, with the verb still to come: "the money raised by them was lost".
    finite = part_of_speech(word) in ("VBD", "VBZ", "VBN") and word.islower()
    return finite and not _AUXILIARIES.intersection(following) and following[:1] != ["by"]


def _turned(words: Sequence[str]) -> list[str]:
    return [
        _AGREED.get(word, word) if before == "i" else _TURNED.get(word, word)
        for before, word in zip(["", *words], words, strict=False)
    ]


def _predicate(subject: tuple[str, ...], words: list[str]) -> Clause | None:
    """The chain of verbs ends at the first that no other may follow."""
    chain: list[str] = []
    adverbs: list[str] = []
    negated, end = False, 0
    for position, word in enumerate(words):
        if word == "not" and len(chain) == 1:
            negated, end = True, position + 1
        elif (
            word in _ADVERBS
            or (word in ("all", "both") and not chain)
            or (word in _ASIDES and word not in ("so", "and", "well", "ok", "okay"))
        ):
            continue
        elif _may_follow(chain[-1] if chain else "", word):
            adverbs += [each for each in words[end:position] if each in _ADVERBS]
            chain.append(_AGREED.get(word, word) if subject == ("you",) else word)
            end = position + 1
        else:
            break
    verb = verb_of(chain[-1]) if chain and chain[-1] not in MODALS else None
    if verb is None:
        return None
    rest = tuple(word for word in words[end:] if word not in word_class("emphasis"))
    return Clause(subject, tuple(chain[:-1]), negated, tuple(adverbs), chain[-1], verb, rest)


def _may_follow(auxiliary: str, word: str) -> bool:
    verb = verb_of(word)
    if not auxiliary:
        return word in _AUXILIARIES or (verb is not None and word in (verb.base, verb.third, verb.past))
    if verb is None:
        return False
    if auxiliary in DO | MODALS:
        return word == verb.base
    if auxiliary in HAVE:
        return word in (verb.participle, verb.past)
    is_verb = part_of_speech(word).startswith("VB") or part_of_speech(word) == "NN"
    return auxiliary in BE | {"be", "been"} and word == verb.gerund and is_verb


def _dangles(clause: Clause) -> bool:
    """Whether it leans on words that it lacks, as "I did" and "it depends on" do, or runs on into another."""
    if not clause.rest:
        return not is_content(clause.word) or clause.subject == ("you",)
    last = clause.rest[-1]
    runs_on = part_of_speech(clause.rest[0]).startswith("W") or any(
        word in (_AUXILIARIES | PRONOUNS) - {"have", "do", "it", "you"}
        or (before == "and" and part_of_speech(word).startswith("VB"))
        for before, word in zip(("", *clause.rest), clause.rest, strict=False)
    )
    stands_alone = last in ("that", "this", "her", "in", "on", "out", "all") or last != last.lower()
    runs_on |= clause.word in BE | HAVE and part_of_speech(clause.rest[0]) == "VB"
    joined = clause.rest[clause.rest.index("and") :] if "and" in clause.rest else ()
    runs_on |= any(word.islower() and part_of_speech(word) in ("VBD", "VBZ") for word in joined)
    lacks_noun = clause.rest[-2:-1] in (("a",), ("an",)) and part_of_speech(last) == "JJ"
    return (
        runs_on
        or lacks_noun
        or last in ("so", "not", "sometimes")
        or (part_of_speech(last).startswith(_DANGLING) and not stands_alone)
    )
