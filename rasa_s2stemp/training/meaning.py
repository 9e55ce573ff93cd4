"""Encode the training text once, and fit the small linear models that work in the encoder's space."""

import logging
import time
from collections.abc import Sequence
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.batches import pad
from rasa_s2stemp.models.encoder import Encoder
from rasa_s2stemp.models.meaning import Meaning, add_words
from rasa_s2stemp.text.frames import find_frames
from rasa_s2stemp.text.shapes import find_nouns
from rasa_s2stemp.text.tokens import detokenize
from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS, Vocabulary
from rasa_s2stemp.text.words import is_content
from rasa_s2stemp.training.data import TrainingData
from rasa_s2stemp.training.run import Run

logger = logging.getLogger(__name__)

_BLOCK = 2048
_RIDGE = 3.0
_LIKENESS = 0.3


def learn_meaning(
    run: Run, encoder: Encoder, data: TrainingData, vocabulary: Vocabulary, phrases: list[str]
) -> Meaning:
    started = time.monotonic()
    groups = {
        "sentences": [detokenize(sentence, data.language) for sentence in data.sentences],
        "messages": [detokenize(pair.message, data.language) for pair in data.pairs],
        "words": list(vocabulary.forms),
        "phrases": [detokenize(phrase.split(), data.language) for phrase in phrases],
    }
    texts = [text for group in groups.values() for text in group]
    with run.halved():
        vectors = run.in_blocks("encoding", texts, _BLOCK, encoder.encode)
    sentences, messages, words, nouns = vectors.split([len(group) for group in groups.values()])
    replies = torch.tensor([pair.reply for pair in data.pairs], dtype=torch.long)
    meaning = Meaning(
        sentences=sentences,
        words=run.once("words", lambda: _fit_words(run, vocabulary, words, data.sentences, sentences)),
        phrases=nouns,
        messages=messages,
        replies=replies,
        expectation=fit_expectation(messages, replies, sentences),
    )
    logger.info("Style %r: encoded %d texts in %.0f s.", run.name, len(texts), time.monotonic() - started)
    return meaning


def fit_expectation(messages: Tensor, replies: Tensor, sentences: Tensor) -> Tensor:
    """Ridge regression from messages' vectors to those of their ``replies``, rows of ``sentences``.

    It shrinks towards what holds with no pairs: a reply is a typical sentence, moved towards the message.
    """
    size = messages.shape[1]
    inputs = functional.pad(messages, (0, 1), value=1)
    guess = torch.cat([_LIKENESS * torch.eye(size), sentences.mean(0, keepdim=True)])
    gram = inputs.T @ inputs + _RIDGE * torch.eye(size + 1)
    return guess + torch.linalg.solve(gram, inputs.T @ (sentences[replies] - inputs @ guess))


def frame_phrases(data: TrainingData) -> list[str]:
    nouns = [find_nouns(sentence, data.language) for sentence in data.sentences]
    return sorted({use.phrase for uses in find_frames(data.sentences, nouns, data.language) for use in uses})


def _fit_words(
    run: Run, vocabulary: Vocabulary, alone: Tensor, sentences: Sequence[Sequence[str]], vectors: Tensor
) -> Tensor:
    """Word vectors that add up to the sentences' vectors, starting from each word's vector when alone."""
    weights = torch.tensor([1.0 if is_content(form) else 0.2 for form in vocabulary.forms])
    weights[: len(CONTROL_TOKENS)] = 0
    table = ((alone - alone.mean(0)) * weights[:, None]).requires_grad_()
    ids = pad([vocabulary.encode(sentence) for sentence in sentences])
    adam = torch.optim.Adam([table], 2e-3, fused=True)
    for batch in islice(run.batches(range(len(ids)), 512), min(60 + len(ids) // 200, 400)):
        (-(add_words(ids[batch], table) * vectors[batch]).sum(1).mean()).backward()
        adam.step()
        adam.zero_grad()
    return table.detach()
