"""Sentences that are nearly the same: the same word stems, or those with a slip of the keyboard."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from rasa_s2stemp.text.tokens import bare_words
from rasa_s2stemp.text.words import is_known, stem

_NEIGHBOURS = 5
_SIMILARITY = {"en": 0.92, "zh": 0.87}


def near_duplicates(sentences: Sequence[Sequence[str]], language: str) -> dict[int, int]:
    """For each sentence that nearly repeats an earlier one, the index of that one.

    Comparing all with all is quadratic. A typo leaves the start or the end of a sentence whole, so each
    is compared only with its neighbours when sorted from the start, and when sorted from the end.
    """
    space = "" if language == "zh" else " "
    first: dict[str, int] = {}
    found = {}
    for index, tokens in enumerate(sentences):
        key = space.join(map(_stem, bare_words(tokens)))
        if first.setdefault(key, index) != index:
            found[index] = first[key]
    for keys in (sorted(first), sorted(first, key=lambda key: key[::-1])):
        for position, key in enumerate(keys):
            for other in keys[position + 1 : position + 1 + _NEIGHBOURS]:
                if OSA.normalized_similarity(key, other, score_cutoff=_SIMILARITY[language]):
                    earlier, later = sorted((first[key], first[other]))
                    if language == "zh" or _is_slip(sentences[earlier], sentences[later]):
                        found.setdefault(later, earlier)
    return dict(sorted(found.items()))


def _stem(word: str) -> str:
    """Keeps the "not" of a contraction, which ``stem`` drops."""
    return word if word.endswith("n't") else stem(word)


def _is_slip(one: Sequence[str], other: Sequence[str]) -> bool:
    """ "Cats" for "cars" makes another sentence. "Catz" doesn't, and nor does a dropped "a"."""
    ours, theirs = set(bare_words(one)), set(bare_words(other))
    return ours <= theirs or theirs <= ours or not all(map(is_known, ours ^ theirs))
