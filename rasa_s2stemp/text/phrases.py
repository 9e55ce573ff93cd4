"""Short noun and verb phrases, which a template's segments may not break."""

import re
from collections.abc import Sequence

from rasa_s2stemp.text import chinese

# Over the first letters of jieba's tags: numerals, classifiers and adjectives before nouns; adverbs
# before verbs, and a particle after them.
_CHINESE_PHRASE = re.compile(r"[mqab]*n+|d*v+u?")


def phrase_spans(tokens: Sequence[str], language: str) -> list[tuple[int, int]]:
    """(start, end) of each phrase, in order. They don't overlap."""
    if language == "zh":
        tags = "".join(chinese.tag(token)[0] for token in tokens)
        return [match.span() for match in _CHINESE_PHRASE.finditer(tags)]

    from textblob.en import parser

    spans: list[tuple[int, int]] = []
    for position, (_, _, chunk, *_) in enumerate(parser.find_chunks(parser.find_tags(list(tokens)))):
        if chunk in ("B-NP", "B-VP"):
            spans.append((position, position + 1))
        elif chunk in ("I-NP", "I-VP") and spans and spans[-1][1] == position:
            spans[-1] = (spans[-1][0], position + 1)
    return spans


def segment_starts(tokens: Sequence[str], language: str, longest: int) -> list[bool]:
    """For each token, whether a segment may start there.

    A phrase of more than ``longest`` tokens fits no segment and so binds nothing. That leaves every
    sentence at least one segmentation.
    """
    allowed = [True] * len(tokens)
    for start, end in phrase_spans(tokens, language):
        if end - start <= longest:
            allowed[start + 1 : end] = [False] * (end - start - 1)
    return allowed
