"""Cutting an English message into the stretches that each assert one thing, in plain words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rasa_s2stemp.text.tokens import fold, split_sentences
from rasa_s2stemp.text.words import is_content, is_known, is_name, part_of_speech, word_class

PRONOUNS = frozenset("i we he she it they you".split())
# A stretch ends before these. What follows the first kind is asserted too.
_JOINING = frozenset("but although though plus".split())
_DEPENDENT = frozenset(
    "because cause cuz since when whenever while if unless until which who where once except whether".split()
)
_REASONS = frozenset("because cause cuz since".split())
_CONDITIONS = frozenset("if unless whether".split())
_PLAIN_WORD = re.compile(r"[^\W_]+(?:['&-][^\W_]+)*|(?:mr|mrs|ms|dr|prof|st)\.", re.IGNORECASE)
# A long number or a code may be a secret, and is not for the bot to say back.
_CODE = re.compile(r"(?:\D*\d){5}|(?=.*\d)\w{6}|.{30}")
_BREAK = re.compile(r"[,;–—-]|[.!]+")
_SHORT_WORDS = frozenset("not no my me we our you so am is are was had did the a".split())
_MOST_DIGITS = 8
_CONTRACTED = re.compile(r"(\w+?)(n't|'m|'re|'ve|'ll|'d)|(it|he|she|that|there|this)('s)")
_MISSPELT = {
    **{
        f"{verb}nt": f"{verb}n't"
        for verb in "do does did is are was were has have had ca wo would could should".split()
    },
    **{"im": "i'm", "ive": "i've", "thats": "that's", "hes": "he's", "shes": "she's", "theyre": "they're"},
}
_IN_FULL = {
    **{"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "is"},
    **{"ca": "can", "wo": "will"},
}
_SLURRED = {
    "let's": ("let", "us"),
    "gonna": ("going", "to"),
    "wanna": ("want", "to"),
    "cannot": ("can", "not"),
}


class Stretch(NamedTuple):
    words: list[str]  # in lower case, but for names, and with no contraction
    doubted: bool  # its sentence has a "maybe", or the like
    opening: bool  # it is the first of its sentence
    explained: bool  # a reason follows it
    cut_short: bool  # something that depends on it follows


def find_stretches(tokens: Sequence[str]) -> Iterator[Stretch]:
    """Questions, conditions, quotations and anything with a symbol or an address in it give none."""
    for sentence in split_sentences(tokens):
        folded = fold(sentence)
        if _CONDITIONS.intersection(folded) or not all(
            _PLAIN_WORD.fullmatch(token) or _BREAK.fullmatch(token) for token in sentence
        ):
            continue
        if sum(map(str.isdigit, "".join(sentence))) > _MOST_DIGITS or any(map(_CODE.match, sentence)):
            continue
        words = list(_plain(folded if "".join(sentence).isupper() else sentence))
        doubted = not word_class("doubt").isdisjoint(folded)
        cuts = [n for n in range(len(words)) if _cuts(words, n)]
        for before, end in pairwise([-1, *cuts, len(words)]):
            if end > before + 1 and (before < 0 or words[before] not in _DEPENDENT):
                following = next((word for word in words[end:] if not _BREAK.fullmatch(word)), "")
                yield Stretch(
                    words[before + 1 : end],
                    doubted,
                    before < 0,
                    following in _REASONS,
                    following in _DEPENDENT,
                )


def _cuts(words: Sequence[str], position: int) -> bool:
    word, after = words[position], words[position + 1 : position + 2]
    if word in ("and", "so", "then", "or", "no"):
        return bool(after) and (after[0] in PRONOUNS or after[0] in ("now", "then", "there"))
    return word in _JOINING or word in _DEPENDENT or _BREAK.fullmatch(word) is not None


def _plain(sentence: Sequence[str]) -> Iterator[str]:
    for position, (token, after) in enumerate(zip(sentence, [*sentence[1:], "."], strict=True)):
        word = _MISSPELT.get(token.lower(), token.lower())
        if word == "its" and not position and not part_of_speech(after).startswith("NN"):
            word = "it's"
        if match := _CONTRACTED.fullmatch(word):
            first, second = (_IN_FULL.get(part, part) for part in match.groups() if part)
            perfect = after in ("been", "got", "gotten", "had")
            yield from (first, {"is": "has", "would": "had"}.get(second, second) if perfect else second)
        elif word in _SLURRED:
            yield from _SLURRED[word]
        elif position:
            shouted = token.isupper() and (len(word) > 3 or word in _SHORT_WORDS) and is_known(word)
            yield word if shouted or word == "i" or word in _JOINING else token
        else:
            yield token if _opens_with_name(sentence) else word


def _opens_with_name(sentence: Sequence[str]) -> bool:
    """A first word has its capital either way. A singular noun with no article is seldom anything else."""
    first, second, third = (*sentence, ".", ".")[:3]
    if is_name(first, "en", first=True) or not is_known(first):
        return True
    if first.endswith("ing") and not is_content(second):
        return False
    if is_name(second, "en"):
        return is_content(first) and (
            not part_of_speech(first).startswith("V") or third in ("is", "was", "are")
        )
    return is_content(first) and part_of_speech(first) == "NN" and not part_of_speech(second).startswith("NN")
