"""Filling a slot with the user's own words."""

import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Protocol

from rasa_s2stemp.models.moves import SLOT, Segment, Slot, Wording
from rasa_s2stemp.models.reading import DETERMINERS, Reading
from rasa_s2stemp.text.checks import is_delicate
from rasa_s2stemp.text.chinese import HAN_RANGE, cut
from rasa_s2stemp.text.pieces import find_words, normalise
from rasa_s2stemp.text.pronouns import can_turn, turn
from rasa_s2stemp.text.tokens import is_pronoun_i
from rasa_s2stemp.text.words import is_known, is_name, stem, word_list

# Letters, a small count, or a comma. That leaves no room for an identifier, a link or markup.
_PLAIN = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*|\d\d?(?:st|nd|rd|th|k|K)?|,")
_BEFORE = re.compile(r"(?:^|\s)[(\"']*$|[,!?;]$")
_AFTER = re.compile(r"[.,!?;:)\"']*(?:\s|$)|[,!?;]|\.\.")
_ANOTHERS = re.compile(r"(?:\b(?:his|her|their|its|your)|(?<!\bit)'s) $", re.IGNORECASE)
_PLAIN_CHINESE = re.compile(rf"(?:[{HAN_RANGE}]|[A-Za-z]{{1,6}}(?![A-Za-z\d])|\d\d?(?![A-Za-z\d]))+")
_JOINED = re.compile(r"[@#/<>{}\[\]*_`=.-]")
_LONGEST_NAME, _LONGEST_ACRONYM = 20, 4


class Fillers(Protocol):
    """The phrases of one message."""

    def phrase(self, first: int, width: int, determiner: str = "") -> str | None:
        """Those words with their pronouns turned, or None if repeating them might go wrong."""
        ...


class EnglishFillers:
    def __init__(self, message: str) -> None:
        self._text = normalise(message)
        self._words = find_words(self._text)
        # Where every word has a capital, capitals name nobody.
        letters = [word[0] for word in self._words if word[0].isalpha()]
        self._cased = len(letters) < 4 or any(map(str.islower, letters))
        self._shouted = self._text.isupper()

    def phrase(self, first: int, width: int, determiner: str = "") -> str | None:
        found = self._words[first : first + width]
        words = [self._recased(place) for place in range(first, first + len(found))]
        if not words or "," in (words[0], words[-1]) or words[-1].endswith("'s") or not can_turn(words):
            return None
        if determiner == "your" and _ANOTHERS.search(self._text[: found[0].start()]):
            return None
        stands_alone = _BEFORE.search(self._text[: found[0].start()]) and _AFTER.match(
            self._text, found[-1].end()
        )
        turned = turn(words)
        if not stands_alone or not all(map(_is_safe, turned)) or is_delicate(turned):
            return None
        return " ".join([determiner, *turned]).replace(" ,", ",").strip()

    def _recased(self, place: int) -> str:
        word = self._words[place][0]
        opens = place == 0 or self._words[place - 1][0] in ".!?"
        if self._shouted or not self._cased or is_pronoun_i(word):
            return word.lower()
        if word.isupper() and len(word) > 1:
            return word if len(word) <= _LONGEST_ACRONYM and word not in ("MY", "THE") else word.lower()
        return word.lower() if opens and word.istitle() and not is_name(word, "en", first=True) else word


class ChineseFillers:
    def __init__(self, message: str) -> None:
        self._text = normalise(message)
        self._words = find_words(self._text)
        self._edges = {0, *accumulate(map(len, cut(self._text)))}  # where jieba's words meet

    def phrase(self, first: int, width: int, determiner: str = "") -> str | None:
        found = self._words[first : first + width]
        words = [word[0] for word in found]
        if not found or not {found[0].start(), found[-1].end()} <= self._edges or not can_turn(words):
            return None
        phrase = "".join(turn(words))
        before, after = self._text[: found[0].start()][-1:], self._text[found[-1].end() :][:1]
        if not _PLAIN_CHINESE.fullmatch(phrase) or _JOINED.search(before + after):
            return None
        return None if any(insult in phrase for insult in _listed("insults_zh")) else phrase


FILLERS: dict[str, Callable[[str], Fillers]] = {"en": EnglishFillers, "zh": ChineseFillers}


def filler_for(slot: Slot, reading: Reading, move: int, fillers: Fillers) -> str | None:
    """The words that the reader points at for that move, if it has a slot and they are safe to repeat."""
    determiner = DETERMINERS[reading.determiner[move]] if slot is Slot.NOUN else ""
    return None if slot is Slot.NONE else fillers.phrase(reading.first[move], reading.width[move], determiner)


def filled(wording: Wording, filler: str | None) -> tuple[str, tuple[Segment, ...]]:
    """Its text and its segments. With no filler, a slot stays as it is."""

    def fill(text: str, opens: bool) -> str:
        text = SLOT.sub(lambda slot: filler or slot[0], text)
        return text[0].upper() + text[1:] if opens and SLOT.match(wording.text) else text

    segments = (
        Segment(fill(each.text, place == 0), each.state) for place, each in enumerate(wording.segments)
    )
    return fill(wording.text, True), tuple(segments)


@cache
def _listed(name: str) -> tuple[str, ...]:
    return tuple(word for line in word_list(name) for word in line.split())


@cache
def _insults() -> frozenset[str]:
    return frozenset(map(stem, _listed("insults_en")))


def _is_safe(word: str) -> bool:
    """A word that is neither in the dictionary nor a name may be a typo, or a secret."""
    if not _PLAIN.fullmatch(word) or not _insults().isdisjoint(map(stem, word.split("-"))):
        return False
    if not word[0].isalpha() or is_known(word):
        return True
    if word.isupper():
        return len(word) <= _LONGEST_ACRONYM
    return word[0].isupper() and word[1:].islower() and len(word) <= _LONGEST_NAME
