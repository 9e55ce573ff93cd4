"""The measures that need large models, none of which the product itself uses for English."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.errors import EncoderError
from rasa_s2stemp.models.encoder import PretrainedEncoder

ENCODERS = {
    "en": "sentence-transformers/all-mpnet-base-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
LINE_UP = 10


class Judges:
    def __init__(self, encoder: str) -> None:
        self._encoder = PretrainedEncoder(encoder)
        self._vectors: dict[str, Tensor] = {}

    def match(self, messages: Sequence[str], answered: dict[int, str]) -> float:
        """How often a reply is nearer to its own message than to 9 others. Every system meets the same 9."""
        vectors, hits = self._encode(messages), 0
        for row, reply in zip(answered, self._encode(list(answered.values())), strict=True):
            others = Random(row).sample(range(len(messages) - 1), LINE_UP - 1)
            line_up = [row, *(other + (other >= row) for other in others)]
            scores = vectors[line_up] @ reply
            hits += bool((scores[0] > scores[1:]).all())
        return hits / len(answered)

    def embedding_scores(self, replies: Sequence[str], references: Sequence[str]) -> dict[str, float]:
        rows = [
            word_vector_scores(self._encoder.piece_vectors(reply), self._encoder.piece_vectors(reference))
            for reply, reference in zip(replies, references, strict=True)
        ]
        return dict(zip(("average", "extrema", "greedy"), torch.stack(rows).mean(0).tolist(), strict=True))

    def positive_share(self, replies: Sequence[str]) -> float:
        verdicts = self._sentiment(list(replies), batch_size=32, truncation=True)
        return sum(verdict["label"] == "POSITIVE" for verdict in verdicts) / len(replies)

    @cached_property
    def _sentiment(self) -> Any:
        from transformers import pipeline

        try:
            return pipeline("text-classification", SENTIMENT, device="cpu")
        except OSError as error:
            raise EncoderError(f"Can't load the judge {SENTIMENT!r} from the Hugging Face hub.") from error

    def _encode(self, texts: Sequence[str]) -> Tensor:
        if fresh := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(fresh, self._encoder.encode(fresh), strict=True))
        return torch.stack([self._vectors[text] for text in texts])


def word_vector_scores(reply: Tensor, reference: Tensor) -> Tensor:
    """Embedding Average, Extrema and Greedy of two sentences' word vectors, (M, E) and (N, E)."""

    def extrema(vectors: Tensor) -> Tensor:
        return vectors.gather(0, vectors.abs().argmax(0, keepdim=True))[0]

    if not len(reply) or not len(reference):
        return torch.zeros(3)
    cosines = functional.normalize(reply) @ functional.normalize(reference).T
    return torch.stack(
        [
            functional.cosine_similarity(reply.mean(0), reference.mean(0), 0),
            functional.cosine_similarity(extrema(reply), extrema(reference), 0),
            (cosines.amax(0).mean() + cosines.amax(1).mean()) / 2,
        ]
    )
