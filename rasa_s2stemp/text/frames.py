"""Frames: training sentences with one noun taken out, as in "How long will you be in ___?"."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rasa_s2stemp.text.shapes import Noun
from rasa_s2stemp.text.tokens import fold
from rasa_s2stemp.text.words import is_fact

MOST_FRAMES = 6000
LONGEST_PHRASE = 4
_MOST_USES = 60


class Use(NamedTuple):
    """A training sentence that has the frame, and the noun that fills it there."""

    sentence: int
    noun: Noun
    phrase: str


def find_frames(
    sentences: Sequence[Sequence[str]], nouns: Sequence[Sequence[Noun]], language: str
) -> list[list[Use]]:
    """The uses of each frame, the frame with the most first. A frame holds no number, date or name."""
    frames: defaultdict[tuple[object, ...], list[Use]] = defaultdict(list)
    for index, (sentence, found) in enumerate(zip(sentences, nouns, strict=True)):
        facts = [n for n, token in enumerate(sentence) if is_fact(token, language, n == 0)]
        words = fold(sentence)
        for noun in found:
            start, end, kind = noun
            fits = end - start <= LONGEST_PHRASE and "'" not in words[end - 1]
            named = kind.endswith(("name", "modifier"))
            if fits and all(named and start <= fact < end for fact in facts):
                before = ["a" if word == "an" else word for word in words[:start]]
                frame = (*before, kind, *words[end:])
                frames[frame].append(Use(index, noun, " ".join(words[start:end])))
    return [uses[:_MOST_USES] for uses in sorted(frames.values(), key=len, reverse=True)[:MOST_FRAMES]]
