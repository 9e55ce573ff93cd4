"""A message as the reader takes it: in words, and a long one in pieces."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from rasa_s2stemp.text.chinese import HAN, HAN_RANGE

MAX_MESSAGE_CHARACTERS = 1000

_LETTER = rf"[^\W{HAN_RANGE}]"
_WORD = re.compile(rf"[$£€]?{_LETTER}+(?:(?:['\-/]|(?<=\d)[.,:](?=\d)){_LETTER}+)*%?|\S")
_APOSTROPHES = str.maketrans("‘’‚ʼ`´“”„", "''''''\"\"\"")
_STOPS = frozenset(".!?。")
_LONG, _LONGEST_STRETCH = 30, 18  # in English words
_CHARACTERS_A_WORD = 1.5  # in Chinese


def normalise(text: str) -> str:
    """The text with plain quotes and letters, and without what can't be seen."""
    text = unicodedata.normalize("NFKC", text.translate(_APOSTROPHES))
    return "".join(filter(str.isprintable, " ".join(text.split())))


def find_words(normalised: str) -> list[re.Match[str]]:
    """Words and punctuation. Each Chinese character counts as a word."""
    return list(_WORD.finditer(normalised))


def words_of(text: str) -> list[str]:
    return _WORD.findall(normalise(text))


def pieces_of(words: Sequence[str]) -> list[Sequence[str]]:
    """Overlapping parts of a long message, of about two sentences each. A short message has none."""
    scale = _CHARACTERS_A_WORD if any(map(HAN.match, words)) else 1
    if len(words) <= _LONG * scale:
        return []
    cuts = [0]
    for end, (word, following) in enumerate(pairwise(words), 1):
        ends_sentence = word in _STOPS and following not in _STOPS and end - cuts[-1] > 3
        if ends_sentence or end - cuts[-1] >= _LONGEST_STRETCH * scale:
            cuts.append(end)
    cuts.append(len(words))
    return [words[start:end] for start, end in zip(cuts, cuts[2:], strict=False)] if len(cuts) > 3 else []
