"""How like the training sentences a candidate is: word by word, and in its shape."""

from collections.abc import Sequence
from itertools import pairwise

from rasa_s2stemp.models.ngram import NGramModel
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.shapes import Noun, shape
from rasa_s2stemp.text.tokens import wording
from rasa_s2stemp.text.words import article_for, is_content, stem

_SHAPE_ORDER = 5


class Fluency:
    def __init__(self, style: Style, nouns: Sequence[Sequence[Noun]]) -> None:
        self._vocabulary = style.vocabulary
        self._ngrams = NGramModel(map(style.vocabulary.encode, style.sentences), len(style.vocabulary))
        self._shapes = set(map(shape, style.sentences, nouns))
        self._shape_grams = {gram for known in self._shapes for gram in _windows(known)}

    def accepts(self, tokens: Sequence[str], nouns: Sequence[Noun]) -> bool:
        """Whether a new sentence is worth ranking: every stretch has a known shape, and nothing slips."""
        return self._shape_grams.issuperset(_windows(shape(tokens, nouns))) and not _slips(tokens)

    def measure(self, tokens: Sequence[str], nouns: Sequence[Noun]) -> dict[str, float]:
        ids = self._vocabulary.encode(tokens)
        log_probs = self._ngrams.log_probs(ids)
        return {
            "fluency": sum(log_probs) / len(log_probs),
            "unseen_trigrams": sum(self._ngrams.unseen(ids, 3)),
            "unseen_shape": shape(tokens, nouns) not in self._shapes,
        }


def _windows(kinds: tuple[str, ...]) -> list[tuple[str, ...]]:
    padded = ("",) * (_SHAPE_ORDER - 1) + kinds
    return [padded[start : start + _SHAPE_ORDER] for start in range(len(kinds))]


def _slips(tokens: Sequence[str]) -> bool:
    """Whether it repeats a content word, a pair of words or the word before, or mixes up "a" and "an"."""
    words = wording(tokens)
    content = [stem(word) for word in words if is_content(word)]
    bigrams = list(pairwise(words))
    return (
        len(set(content)) < len(content)
        or len(set(bigrams)) < len(bigrams)
        or any(a == b or (a in ("a", "an") and a != article_for(b)) for a, b in bigrams)
    )
