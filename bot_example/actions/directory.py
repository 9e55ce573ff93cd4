"""The people and rooms that the bot knows."""

import re
from pathlib import Path

import yaml
from rapidfuzz import process
from rapidfuzz.distance import OSA

_DIRECTORY = yaml.safe_load(Path(__file__).with_suffix(".yml").read_text(encoding="utf-8"))
PEOPLE: list[str] = _DIRECTORY["people"]
ROOMS: list[str] = _DIRECTORY["rooms"]
MIN_SIMILARITY = 0.65
_ROOM_WORDS = {"room", "lecture", "theatre"}


def people_in(text: str) -> list[str]:
    """The known people that the text names, in its order."""
    names = {name.lower(): name for name in PEOPLE}
    return [names[word] for word in re.findall(r"\w+", text.lower()) if word in names]


def known_person(name: str) -> str | None:
    return next((person for person in PEOPLE if person.lower() == name.lower()), None)


def suggest_person(name: str) -> str | None:
    """Who an unknown name may be a slip for, or short for."""
    short_for = (person for person in PEOPLE if len(name) > 2 and person.lower().startswith(name.lower()))
    return next(short_for, None) or _nearest(name, PEOPLE)


def find_room(text: str) -> str | None:
    """The room that the text names, even in part or with a typo. Numbers must be exact."""
    rooms = {word: room for room in ROOMS for word in room.lower().split() if word not in _ROOM_WORDS}
    for word in re.findall(r"\w+", text.lower()):
        if word.endswith(("other", "either", "ether")) and not word.startswith("no"):  # too like Noether
            continue
        if nearest := word if word in rooms else word.isalpha() and _nearest(word, list(rooms)):
            return rooms[nearest]
    named = [room for room in ROOMS if re.search(r"lecture|theat", text.lower()) and "Theatre" in room]
    return named[0] if len(named) == 1 else None


def _nearest(word: str, choices: list[str]) -> str | None:
    match = process.extractOne(
        word, choices, scorer=OSA.normalized_similarity, processor=str.lower, score_cutoff=MIN_SIMILARITY
    )
    return match[0] if match else None
