"""The measures that need torch and large models, none of which the product itself uses."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from rasa_s2stemp.errors import EncoderError
from rasa_s2stemp.models.encoder import PretrainedEncoder

ENCODERS = {
    "en": "sentence-transformers/all-mpnet-base-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
LINE_UP = 10


class Judges:
    def __init__(self, language: str) -> None:
        self.encoder = PretrainedEncoder(ENCODERS[language])
        self._vectors: dict[str, np.ndarray] = {}

    def match(self, messages: Sequence[str], answered: dict[int, str]) -> float:
        """How often a reply is nearer to its own message than to 9 others. Every system meets the same 9."""
        vectors, hits = self._encode(messages), 0
        for row, reply in zip(answered, self._encode(list(answered.values())), strict=True):
            others = Random(row).sample(range(len(messages) - 1), LINE_UP - 1)
            scores = vectors[[row, *(other + (other >= row) for other in others)]] @ reply
            hits += bool((scores[0] > scores[1:]).all())
        return hits / len(answered)

    def positive_share(self, replies: list[str]) -> float:
        verdicts = self._sentiment(replies, batch_size=32, truncation=True)
        return sum(verdict["label"] == "POSITIVE" for verdict in verdicts) / len(replies)

    @cached_property
    def _sentiment(self) -> Any:
        from transformers import pipeline

        try:
            return pipeline("text-classification", SENTIMENT, device="cpu")
        except OSError as error:
            raise EncoderError(f"Can't load the judge {SENTIMENT!r} from the Hugging Face hub.") from error

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        if fresh := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(fresh, self.encoder.encode(fresh), strict=True))
        return np.stack([self._vectors[text] for text in texts])
