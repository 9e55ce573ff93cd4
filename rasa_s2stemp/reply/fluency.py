"""How like the training sentences a candidate is: word by word, in its shape, and around each noun."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from torch.nn import functional

from rasa_s2stemp.models.ngram import NGramModel
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.shapes import Noun, find_nouns, shape
from rasa_s2stemp.text.tokens import fold, wording
from rasa_s2stemp.text.vocabulary import UNKNOWN
from rasa_s2stemp.text.words import is_content, stem

_SHAPE_ORDER = 5
_MOST_FILLERS = 50


class Fluency:
    def __init__(self, style: Style) -> None:
        self._language, self._vocabulary = style.manifest.language, style.vocabulary
        self._word_vectors = functional.normalize(style.meaning.words)
        self._ngrams = NGramModel(map(style.vocabulary.encode, style.sentences), len(style.vocabulary))
        self._shapes: set[tuple[str, ...]] = set()
        # A frame is a sentence with one noun taken out. These are the nouns seen in each.
        self._fillers: defaultdict[str, list[int]] = defaultdict(list)
        for sentence in style.sentences:
            nouns = find_nouns(sentence, self._language)
            self._shapes.add(shape(sentence, nouns))
            for frame, filler in self._frames(sentence, nouns):
                self._fillers[frame].append(filler)
        self._shape_grams = {gram for known in self._shapes for gram in _windows(known)}

    def accepts(self, tokens: Sequence[str]) -> bool:
        """Whether a new sentence is worth ranking: no stutter, and every stretch has a known shape."""
        windows = _windows(shape(tokens, find_nouns(tokens, self._language)))
        return not _stutters(tokens) and self._shape_grams.issuperset(windows)

    def measure(self, tokens: Sequence[str], new: bool) -> dict[str, float]:
        ids, nouns = self._vocabulary.encode(tokens), find_nouns(tokens, self._language)
        log_probs = self._ngrams.log_probs(ids)
        frames = [
            (filler, self._fillers[frame])
            for frame, filler in self._frames(tokens, nouns)
            if frame in self._fillers
        ]
        return {
            "fluency": sum(log_probs) / len(log_probs),
            "unseen_bigrams": float(sum(self._ngrams.unseen(ids, 2))),
            "unseen_trigrams": float(sum(self._ngrams.unseen(ids, 3))),
            "unseen_shape": float(shape(tokens, nouns) not in self._shapes),
            "unseen_frame": float(new and not frames),
            "frame_uses": math.log(max((len(fillers) for _, fillers in frames), default=1)),
            "filler_likeness": max((self._likeness(*frame) for frame in frames), default=0.0) if new else 0.0,
        }

    def _frames(self, tokens: Sequence[str], nouns: Sequence[Noun]) -> Iterator[tuple[str, int]]:
        words = fold(tokens)
        for start, end, kind in nouns:
            yield (
                " ".join((*words[:start], f"<{kind}>", *words[end:])),
                self._vocabulary.encode([words[end - 1]])[0],
            )

    def _likeness(self, filler: int, known: list[int]) -> float:
        if filler == UNKNOWN:
            return 0.0
        return float((self._word_vectors[known[:_MOST_FILLERS]] @ self._word_vectors[filler]).max())


def _windows(kinds: tuple[str, ...]) -> list[tuple[str, ...]]:
    padded = ("",) * (_SHAPE_ORDER - 1) + kinds
    return [padded[start : start + _SHAPE_ORDER] for start in range(len(kinds))]


def _stutters(tokens: Sequence[str]) -> bool:
    """Whether it says a content word twice, or two words in a row twice, or one word twice in a row."""
    words = wording(tokens)
    content = [stem(word) for word in words if is_content(word)]
    bigrams = list(pairwise(words))
    return (
        len(set(content)) < len(content)
        or len(set(bigrams)) < len(bigrams)
        or any(a == b for a, b in bigrams)
    )
