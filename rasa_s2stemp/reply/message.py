"""Reading the user's message, and the messages that get no styled reply at all."""

from dataclasses import dataclass

from torch import Tensor

from rasa_s2stemp.models.batches import MessageWords
from rasa_s2stemp.reply.checks import mood
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.chinese import HAN
from rasa_s2stemp.text.tokens import detokenize, is_word, split_sentences, tokenize
from rasa_s2stemp.text.words import is_known

MAX_MESSAGE_CHARACTERS = 1000
_KNOWN_SHARE = 0.6
_BAD_MOOD = -0.4
_MOST_SENTENCES = 6
NEIGHBOURS = 100


class Declined(Exception):
    """There will be no reply. The argument is the ``reason`` that users see."""


@dataclass(frozen=True)
class Message:
    tokens: tuple[str, ...]
    words: MessageWords
    vector: Tensor  # (E,)
    expected: Tensor  # (E,) where its reply is likely to lie
    neighbours: Tensor  # the pairs with the nearest messages, nearest first


def read_message(text: str, style: Style) -> Message:
    """Raises Declined if the style shouldn't answer this text."""
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise Declined("long_message")
    if text.lstrip().startswith(("/", "EXTERNAL: ")):
        raise Declined("payload")
    tokens, language = tokenize(text), style.manifest.language
    if not tokens:
        raise Declined("empty_message")
    if not _is_understood(tokens, style):
        raise Declined("not_understood")

    parts = [tokens]
    cheerful = style.manifest.check == "positive"
    if cheerful and 1 < len(sentences := split_sentences(tokens)) <= _MOST_SENTENCES:
        # Bad news may be one sentence among others. A word or two alone say too little.
        parts += [sentence for sentence in sentences if len(sentence) > 3]
    vectors = style.encoder.encode([detokenize(part, language) for part in parts])
    if cheerful and (
        style.meaning.is_bad_news(vectors) or any(mood(part, language)[0] <= _BAD_MOOD for part in parts)
    ):
        raise Declined("bad_news")
    recased = style.vocabulary.recase(tokens)
    meaning, vector = style.meaning, vectors[0]
    neighbours = (meaning.messages @ vector).topk(min(NEIGHBOURS, len(meaning.messages))).indices
    words = MessageWords(style.vocabulary, recased)
    return Message(recased, words, vector, meaning.expected_reply(vector), neighbours)


def _is_understood(tokens: list[str], style: Style) -> bool:
    """Whether most of the words belong to the style's language. Names and numbers don't count."""
    words = [token for token in tokens if is_word(token) and not any(map(str.isdigit, token))]
    if style.manifest.language == "zh":
        # Latin words are at home in Chinese; kana and hangul are not.
        words = [word for word in words if not word.isascii()]
        known = [HAN.match(word) and (is_known(word) or word in style.vocabulary) for word in words]
    else:
        known = [
            not HAN.match(word) and (is_known(word) or word in style.vocabulary)
            for position, word in enumerate(words)
            if position == 0 or not word.istitle() or is_known(word)
        ]
    return bool(known) and sum(map(bool, known)) >= _KNOWN_SHARE * len(known)
