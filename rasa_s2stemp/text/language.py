"""Whether a message or a corpus is in a style's language."""

from collections.abc import Container, Sequence

from rasa_s2stemp.text.chinese import HAN
from rasa_s2stemp.text.tokens import is_word, tokenize
from rasa_s2stemp.text.words import is_known

_KNOWN_SHARE = 0.6
_FEWEST_WORDS = 10


def is_understood(tokens: Sequence[str], language: str, vocabulary: Container[str] = ()) -> bool:
    """Whether most of the words belong to the language, or to the style. Names and numbers don't count."""
    words = [token for token in tokens if is_word(token) and not any(map(str.isdigit, token))]
    if language == "zh":
        # Latin words are at home in Chinese; kana and hangul are not.
        words = [word for word in words if not word.isascii()]
        known = [HAN.match(word) and (is_known(word) or word.lower() in vocabulary) for word in words]
    else:
        known = [
            not HAN.match(word) and (is_known(word) or word.lower() in vocabulary)
            for position, word in enumerate(words)
            if position == 0 or not word.istitle() or is_known(word)
        ]
    return bool(known) and sum(map(bool, known)) >= _KNOWN_SHARE * len(known)


def is_english(lines: Sequence[str]) -> bool:
    """Of a whole corpus, in which names are few. Too little text to tell counts as English."""
    words = [token for line in lines for token in tokenize(line) if token.isalpha()]
    return len(set(words)) < _FEWEST_WORDS or sum(map(is_known, words)) >= _KNOWN_SHARE * len(words)
