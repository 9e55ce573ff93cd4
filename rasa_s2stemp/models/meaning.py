"""What a style knows about meaning: vectors in its sentence encoder's space."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.batches import known, pad
from rasa_s2stemp.text.vocabulary import PAD


@dataclass(frozen=True)
class Meaning:
    sentences: Tensor  # (N, E) of the training sentences
    words: Tensor  # (V, E) fitted so that a sentence's words add up to its vector
    phrases: Tensor  # (F, E) of the nouns that fill the frames
    messages: Tensor  # (P, E) of the pairs' messages
    replies: Tensor  # (P,) which training sentence answered each
    expectation: Tensor  # (E + 1, E) an affine map from a message's vector to its reply's

    def expected_reply(self, message: Tensor) -> Tensor:
        return functional.normalize(message @ self.expectation[:-1] + self.expectation[-1], dim=-1)

    def estimate(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        """Sentence vectors from word ids, hundreds of times faster than from the encoder: (B, E)."""
        return add_words(known(pad(sentences), len(self.words)), self.words)


def add_words(sentences: Tensor, word_vectors: Tensor) -> Tensor:
    return functional.normalize(
        functional.embedding_bag(sentences, word_vectors, mode="sum", padding_idx=PAD)
    )
