"""The reader's head for a style's own moves: how well one of the author's sentences suits a message."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

MATCHER = "matcher.safetensors"
MEANING_SIZE, OFFER_SIZE = 384, 400


class Matcher:
    """Stored styles hold what ``meaning`` and ``offer`` return, so new weights need a new format.

    A ``gist`` is the mean of the reader's states for a text.
    """

    def __init__(self, file: Path) -> None:
        self._weights = {name: value.astype(np.float32) for name, value in load_file(file).items()}

    def meaning(self, gist: np.ndarray) -> np.ndarray:
        """Of length 1. Texts on one subject are near each other."""
        vector = self._layer("meaning", gist)
        return vector / np.linalg.norm(vector)

    def offer(self, gist: np.ndarray) -> np.ndarray:
        """A sentence's vector: its meaning, and then what it takes for granted."""
        return np.concatenate([self.meaning(gist), self._layer("offer", gist)])

    def rate(self, gist: np.ndarray, offers: np.ndarray) -> np.ndarray:
        """For a message and N sentences, the chances of being sensible and specific: (N, 2)."""
        need, assumed = self._layer("need", gist), offers[:, MEANING_SIZE:]
        nearness = offers[:, :MEANING_SIZE] @ self.meaning(gist)
        evidence = [nearness, nearness**2, assumed[:, 1:] @ need[1:] + assumed[:, 0] + need[0]]
        return _sigmoid(self._layer("rating", np.stack(evidence, 1)))

    def rate_pairs(self, nearness: np.ndarray) -> np.ndarray:
        """The same for the replies of N pairs, by how near the pairs' messages are to this one."""
        return _sigmoid(self._layer("pair", nearness[:, None]))

    def _layer(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return products(self._weights[f"{name}.weight"], inputs) + self._weights[f"{name}.bias"]


def products(rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """``vectors @ rows.T``, without BLAS, whose threads would then spin on every core for the next reply."""
    return np.einsum("...i,ri->...r", vectors, rows)


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits))


@cache
def load_matcher(tuned: Path) -> Matcher:
    return Matcher(tuned / MATCHER)
