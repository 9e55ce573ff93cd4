"""The rows that only pick a sentence of the task: the nearest to the message, and the commonest."""

from collections.abc import Sequence

import torch

from rasa_s2stemp.models.encoder import load_encoder
from rasa_s2stemp.text.tokens import detokenize
from rasa_s2stemp.text.vocabulary import Vocabulary
from rasa_s2stemp.training.data import TrainingData, paired_text
from rasa_s2stemp.training.devices import mixed_precision
from rasa_s2stemp.training.run import chunks

ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_RECASED_WORDS = 8000
_BLOCK = 2048


def nearest(data: TrainingData, messages: Sequence[str]) -> list[str]:
    """The rated replies were found in this precision. Another would change a few."""
    encoder, texts = load_encoder(ENCODERS[data.language]), texts_of(data)
    with mixed_precision(torch.device("cpu"), on_cpu=True):
        vectors = torch.cat([torch.from_numpy(encoder.encode(block)) for block in chunks(texts, _BLOCK)])
    nearness = torch.from_numpy(encoder.encode(messages)) @ vectors.half().float().T
    return [texts[index] for index in nearness.argmax(1)]


def commonest(data: TrainingData) -> str:
    return texts_of(data)[data.counts.index(max(data.counts))]


def texts_of(data: TrainingData) -> list[str]:
    vocabulary = Vocabulary.build(paired_text(data), _RECASED_WORDS)
    return [detokenize(vocabulary.recase(sentence), data.language) for sentence in data.sentences]
