"""What a message tells of, whatever its topic: trouble, a success, a chore, a plan."""

import torch
from torch import Tensor

from rasa_s2stemp.models.encoder import Encoder
from rasa_s2stemp.text.words import word_list

_RIDGE = 0.5
_SCALE = 4  # brings a clear case to about 2


class Situations:
    """A ridge regression on the package's examples, which serve a multilingual encoder in Chinese too."""

    def __init__(self, encoder: Encoder) -> None:
        rows = (line.partition(": ") for line in word_list("situations", __package__))
        labels, texts = zip(
            *((name, text) for name, _, each in rows for text in each.split(" | ")), strict=True
        )
        self.names = tuple(dict.fromkeys(labels))
        targets = torch.tensor([[float(label == name) for name in self.names] for label in labels])
        vectors = encoder.encode(texts)
        self._centre = vectors.mean(0)
        vectors = vectors - self._centre
        gram = vectors @ vectors.T + _RIDGE * torch.eye(len(vectors))
        self._weights = _SCALE * vectors.T @ torch.linalg.solve(gram, targets - targets.mean(0))

    def of(self, messages: Tensor) -> Tensor:
        """How far each message's vector, (..., E), shows each situation: (..., S). 0 is as usual."""
        return (messages - self._centre) @ self._weights
