"""The steps that settle who comes or speaks."""

import re
from dataclasses import replace

from .. import directory, wording
from ..message import Message
from ..subjects import PERSONAL
from .draft import Question, Turn

_NOBODY = re.compile(r"\b(?:no ?-?one|nobody|none|(?:just|only) (?:me|myself)|myself|alone|my own)\W*$", re.I)
_ALONE = re.compile(
    rf"\b(?:block|a hold|(?:just|only) (?:for )?me|myself|on my own|as busy|"
    rf"keep\b.*\b(?:free|clear)|{PERSONAL})\b",
    re.I,
)
_LEAD = re.compile(
    r"^(?:(?:it'?s|it is|it'll be|it will be|the speaker is"
    r"|with|by|invite|just|only|and|also|please|oh|ok|sorry|actually|um)\b[ ,]*)+",
    re.I,
)
_SEPARATOR = re.compile(r" *(?:,|&|\+|;|\band\b|\bplus\b) *", re.I)
_LEFT_OUT = (
    r"\b(?:not|without|remove|drop|uninvite|instead of|rather than|replace|swap|change|take)(?: with)? "
)
_ABSENT = (
    r"(?: (?:can['’]?t|cannot|isn['’]?t|won['’]?t|doesn['’]?t need|no longer)"
    r"|(?: is| has|['’]s) (?:away|off|ill|sick|out|on leave|on holiday|not|no longer|(?:dropped|pulled) out)"
    r"|\b[^.]*\b(?:drop|remove|take|uninvite) (?:him|her))"
)
_NAME = r"(?!\w+day\b|Tomorrow|Next|About)[^\W\d_]+"
_COMPANY = re.compile(rf"\b(?:[Ww]ith|w/) ({_NAME}(?:(?:,? and |, ?| & ){_NAME})*)\b")
_ADDS = re.compile(r"\b(?:add|also|too|as well|include|join|joining)\b", re.I)
_REPLACES = re.compile(
    r"\binstead\b(?! of)|\b(?:just|only|meant|wrong person)\b|\b(?:it'?s|be|it|no,?|actually,?) with\b", re.I
)
_SOMEONE = re.compile(r"[A-Z]\w+(?: [A-Z]|$)|(?:my|our|the) |\w+$")
_SELF = {"me", "myself", "i", "please", "too", ""}
LONGEST_NAME = 4


def read_people(turn: Turn, *, suggest: bool) -> None:
    """With ``suggest``, a name close to one in the directory is held back for "did you mean"."""
    message, draft = turn.message, turn.draft
    names = _names(turn)
    if (
        turn.asked == "people"
        and not suggest
        and not names
        and re.search(r"\b(?:me|myself|I am|I'm)\b", message.text)
    ):
        draft.people = ["you"]
    if turn.asked == "mistyped" and draft.mistyped:
        typed = draft.mistyped[0]
        names = [name for name in names if not _is_left_out(name, message.text)]
        if not (names or message.is_yes or message.is_no):
            return
        draft.mistyped = draft.mistyped[1:] or None
        if not names:
            names = [directory.suggest_person(typed) or typed] if message.is_yes else [typed]
        suggest = suggest and typed.lower() not in map(str.lower, names)
    elif _starts_afresh(turn, names, several=suggest):
        draft.people = []
    guests = []
    for name in [*names, *left_out(turn)]:
        known = directory.known_person(name)
        people = [person for person in draft.people or [] if person.lower() != name.lower()]
        if _is_left_out(name, message.text):
            draft.people = people
        elif not known and suggest and directory.suggest_person(name):
            draft.people, draft.mistyped = people, [*(draft.mistyped or []), name]
        elif draft.people is None or len(people) == len(draft.people):
            name = name.title() if name.islower() and not re.match("(?:the|my|our|an?|all) ", name) else name
            draft.people = [*people, known or re.sub(r"^(?:my|our) ", "your ", name, flags=re.I)]
            if not known and suggest and name.istitle() and not _met_before(name, turn):
                guests.append(name)
    if guests:
        turn.remarks.append(
            f"I don't know {wording.listed(guests, 'or')}, so I'll put them down as external."
        )


def is_alone(turn: Turn) -> bool:
    """As in "block out Friday morning", which needs no "who with?"."""
    text = turn.message.text
    company = re.search(r"\b(?:with|meeting)\b", text, re.I) or directory.people_in(text)
    return turn.asked != "title" and bool(_ALONE.search(text)) and not company


def topics_as_people(message: Message, *, asked: bool) -> Message:
    """After "with", or in an answer to "who with?", "the design team" is no topic."""
    lead = r"(?:^|\band |\bwith )" if asked else r"(?<!help )(?<!deal )(?<!do )\bwith "
    entities = (
        replace(entity, kind="person")
        if entity.kind == "topic" and re.search(rf"{lead}(?:the )?$", message.text[: entity.start], re.I)
        else entity
        for entity in message.entities
    )
    return replace(message, entities=tuple(entities))


def left_out(turn: Turn) -> list[str]:
    """The draft's people whom the message takes off it."""
    return [name for name in turn.draft.people or [] if _is_left_out(name, turn.message.text)]


def ask_mistyped(turn: Turn) -> Question | None:
    if not turn.draft.mistyped:
        return None
    name = turn.draft.mistyped[0]
    return Question("mistyped", f'I don\'t know "{name}". Did you mean {directory.suggest_person(name)}?')


def _met_before(name: str, turn: Turn) -> bool:
    return any(name in booking.people for booking in turn.calendar.between())


def _starts_afresh(turn: Turn, names: list[str], *, several: bool) -> bool:
    """Whether the message says who is coming in full, and doesn't just add someone."""
    text = turn.message.text
    if names:
        if not several:
            return not _ADDS.search(text)
        return bool(_REPLACES.search(text)) and not _ADDS.search(text) and not left_out(turn)
    return several and turn.asked == "people" and (turn.message.is_no or bool(_NOBODY.search(text)))


def _is_left_out(name: str, text: str) -> bool:
    name = re.escape(name)
    if (rest := re.search(rf"\b{name}\b.*\b(?:just|only) (\w+)", text, re.I)) and directory.known_person(
        rest[1]
    ):
        return rest[1].lower() != name.lower()  # "Ben is away, so just Anna"
    return re.search(rf"{_LEFT_OUT}{name}\b|\b{name}{_ABSENT}\b", text, re.I) is not None


def _names(turn: Turn) -> list[str]:
    message = turn.message
    found = [name for value in message.values("person") for name in _split(value)]
    found += directory.people_in(message.without("person", "topic", "place"))
    if company := _COMPANY.search(message.without("topic", "place")):  # names that the extractor missed
        found += [name for name in _split(company[1]) if name.istitle() and name not in " ".join(found)]
    others = any(
        entity.kind != "person" and entity.end - entity.start < len(message.text) - 1
        for entity in message.entities
    )
    plain = message.means("inform", "nlu_fallback", "share_news", "greet") and not (
        others or message.values("time")
    )
    if turn.asked == "people" and plain and not message.negates:
        # A plain list needs no extractor, which can miss a name that it has never seen.
        listed = [] if _NOBODY.search(message.text) else _split(message.text)
        short = all(len(name.split()) <= (2 if found else LONGEST_NAME) for name in listed)
        if short and (not found or all(name in found or _SOMEONE.match(name) for name in listed)):
            found = listed
    # "Anna Ben", with no comma
    known = [directory.people_in(name) for name in found]
    return [
        person
        for name, people in zip(found, known, strict=True)
        for person in (people if len(people) == len(name.split()) else [name])
    ]


def _split(text: str) -> list[str]:
    names = (_LEAD.sub("", piece).strip(" .!?") for piece in _SEPARATOR.split(text.strip()))
    names = (re.sub(r"(?:['’]s| please| too)$", "", name) for name in names)
    return [name for name in names if name.lower() not in _SELF and any(map(str.isalpha, name))]
