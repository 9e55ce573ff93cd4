"""The built-in style checks, and the lexicons' view of a text's mood."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from rasa_s2stemp.text.tokens import fold, is_stop, is_word
from rasa_s2stemp.text.words import stem, word_list

_NEGATED = re.compile("(?:不(?![断少错])|没|未(?!来)|(?<![特分告个])别(?![人的])).{0,2}$")
_COLOURS, _PEOPLE = ("black", "white", "brown"), ("people", "folks", "race", "person", "guys", "kids")
_PAIRED = ("()", "[]", "{}", "《》", "【】")


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


@cache
def _chinese_lexicon() -> tuple[dict[str, int], re.Pattern[str]]:
    signs = dict.fromkeys(word_list("positive_zh"), 1) | dict.fromkeys(word_list("negative_zh"), -1)
    return signs, re.compile("|".join(sorted(signs, key=len, reverse=True)))


def mood(tokens: Sequence[str], language: str) -> tuple[float, bool]:
    """How positive the words are, from -1 to 1, and whether any of them is negative."""
    if language == "en":
        # "Like" is far more often a preposition or a filler than praise.
        scores = _vader().polarity_scores(" ".join(token for token in tokens if token.lower() != "like"))
        return scores["compound"], scores["neg"] > 0
    (lexicon, pattern), signs, read = _chinese_lexicon(), [], 0
    text = "".join(tokens)
    for match in pattern.finditer(text):
        signs.append(lexicon[match[0]] * (-1 if _NEGATED.search(text, read, match.start()) else 1))
        read = match.end()
    return sum(signs) / (len(signs) + 1), -1 in signs


@cache
def _delicate_stems() -> frozenset[str]:
    return frozenset(stem(word) for line in word_list("delicate_en") for word in line.split())


def is_delicate(tokens: Sequence[str]) -> bool:
    """Whether they touch on harm, hatred or a group of people."""
    words = fold(tokens)
    groups = any(first in _COLOURS and second in _PEOPLE for first, second in pairwise(words))
    return groups or not _delicate_stems().isdisjoint(map(stem, words))


def in_style(tokens: Sequence[str], check: str, language: str) -> bool:
    """Every check wants one sentence. Only "question" and "positive" want more."""
    if not (any(map(is_word, tokens)) and is_stop(tokens[-1])) or any(map(is_stop, tokens[:-1])):
        return False
    if check == "positive":
        score, any_negative = mood(tokens, language)
        return "?" not in tokens[-1] and score >= 0.3 and not any_negative
    return check != "question" or "?" in tokens[-1]


def can_say(tokens: Sequence[str], check: str, language: str) -> bool:
    """Whether it is in style, starts with a word, and closes its quotes and brackets."""
    paired = (
        all(tokens.count(pair[0]) == tokens.count(pair[1]) for pair in _PAIRED) and not tokens.count('"') % 2
    )
    return paired and (is_word(tokens[0]) or "_" in tokens[0]) and in_style(tokens, check, language)
