"""The measures that need no model. Each takes sentences as lower-case tokens."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

from rasa_s2stemp.text.tokens import wording
from rasa_s2stemp.text.words import is_content, stem

Tokens = Sequence[str]
_ROUGE_BETA = 1.2


def bleu_1(replies: Sequence[Tokens], references: Sequence[Tokens]) -> float:
    """Over the whole set, with clipped counts and the brevity penalty."""
    shared = sum((Counter(a) & Counter(b)).total() for a, b in zip(replies, references, strict=True))
    written, expected = sum(map(len, replies)), sum(map(len, references))
    return shared / written * math.exp(min(0, 1 - expected / written)) if written else 0.0


def rouge_l(reply: Tokens, reference: Tokens) -> float:
    if not (common := LCSseq.similarity(reply, reference)):
        return 0.0
    precision, recall = common / len(reply), common / len(reference)
    return (1 + _ROUGE_BETA**2) * precision * recall / (recall + _ROUGE_BETA**2 * precision)


def distinct_2(replies: Iterable[Tokens]) -> float:
    bigrams = [bigram for reply in replies for bigram in pairwise(reply)]
    return len(set(bigrams)) / max(len(bigrams), 1)


def echoes(reply: Tokens, message: Tokens) -> bool:
    """Whether the reply has content words, and took every one from the message."""
    content = {stem(word) for word in reply if is_content(word)}
    return bool(content) and content <= set(map(stem, message))


class Novelty:
    """A reply is new if it is two or more word edits away from every training sentence."""

    def __init__(self, sentences: Iterable[Tokens]) -> None:
        # Within one edit of each other, two sentences share their first word or their last.
        self._by_end: defaultdict[tuple[int, str], list[Tokens]] = defaultdict(list)
        self._single_words = False
        for words in map(wording, sentences):
            self._single_words |= len(words) == 1
            for end in (0, -1):
                self._by_end[end, words[end]].append(words)

    def is_new(self, reply: Tokens) -> bool:
        words = wording(reply)
        if not words or (len(words) == 1 and self._single_words):
            return False
        near = self._by_end[0, words[0]] + self._by_end[-1, words[-1]]
        return process.extractOne(words, near, scorer=Levenshtein.distance, score_cutoff=1) is None
