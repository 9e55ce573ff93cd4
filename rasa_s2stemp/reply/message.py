"""A message as a trained style's networks take it."""

from dataclasses import dataclass

from torch import Tensor

from rasa_s2stemp.models.batches import MessageWords
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.tokens import detokenize, tokenize

NEIGHBOURS = 100


@dataclass(frozen=True)
class Message:
    tokens: tuple[str, ...]
    words: MessageWords
    vector: Tensor  # (E,)
    expected: Tensor  # (E,) where its reply is likely to lie
    neighbours: Tensor  # the pairs with the nearest messages, nearest first


def read_message(text: str, style: Style) -> Message:
    tokens, meaning = tokenize(text), style.meaning
    vector = style.encoder.encode([detokenize(tokens, style.manifest.language)])[0]
    neighbours = (meaning.messages @ vector).topk(min(NEIGHBOURS, len(meaning.messages))).indices
    recased = style.vocabulary.recase(tokens)
    words = MessageWords(style.vocabulary, recased)
    return Message(recased, words, vector, meaning.expected_reply(vector), neighbours)
