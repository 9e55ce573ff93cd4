"""Stage 1: fit the template prior to the sentences, and segment them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from rasa_s2stemp.models.batches import pad
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.models.templates import Template
from rasa_s2stemp.text.phrases import segment_starts
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS
from rasa_s2stemp.text.vocabulary import Vocabulary
from rasa_s2stemp.training.data import Split
from rasa_s2stemp.training.loop import fit
from rasa_s2stemp.training.presets import Schedule
from rasa_s2stemp.training.run import Run, chunks

_BATCHES_A_BLOCK = 64


@dataclass(frozen=True)
class Sentences:
    """The corpus as the prior reads it."""

    words: list[list[int]]
    starts: list[list[bool]]

    @classmethod
    def of(
        cls, sentences: Sequence[Sequence[str]], language: str, vocabulary: Vocabulary, longest: int
    ) -> "Sentences":
        starts = [segment_starts(sentence, language, longest) for sentence in sentences]
        return cls(list(map(vocabulary.encode, sentences)), starts)

    def length(self, index: int) -> int:
        return len(self.words[index])

    def tensors(self, batch: Sequence[int]) -> tuple[Tensor, Tensor]:
        return pad([self.words[i] for i in batch]), pad([self.starts[i] for i in batch]).bool()


def train_prior(run: Run, prior: Prior, schedule: Schedule, sentences: Sentences, split: Split) -> None:
    length = sentences.length
    held_out = chunks(sorted(split.held_sentences, key=length), schedule.batch)

    def held_out_loss() -> float:
        total = sum(-prior.log_likelihood(*sentences.tensors(batch)).sum() for batch in held_out)
        return float(total / sum(map(length, split.held_sentences)))

    loss = partial(token_loss, run, prior, sentences)
    fit(run, "prior", prior, schedule, split.sentences, loss, held_out_loss, length)


def token_loss(run: Run, prior: Prior, sentences: Sentences, batch: list[int]) -> Tensor:
    """This process's part of the batch's -log P a token."""
    own = batch[run.group.own(len(batch))]
    tokens = sum(map(sentences.length, own))
    with run.halved(on_cpu=prior.wide):
        return run.group.weigh(-prior.log_likelihood(*sentences.tensors(own)).sum() / tokens, tokens)


def find_templates(run: Run, prior: Prior, sentences: Sentences, batch_size: int) -> list[Template]:
    """The Viterbi segmentation of each sentence."""

    def segment(block: Sequence[int]) -> Tensor:
        """(sentences, segments, 2): states and durations, padded with zeros."""
        with run.halved(on_cpu=prior.wide):
            found = [
                t for batch in chunks(block, batch_size) for t in prior.segment(*sentences.tensors(batch))
            ]
        return torch.tensor([[*t, *[(0, 0)] * (MAX_REPLY_TOKENS - len(t))] for t in found], dtype=torch.int16)

    # In alphabetical order, a batch shares many prefixes.
    order = sorted(range(len(sentences.words)), key=lambda i: (sentences.length(i), sentences.words[i]))
    rows = run.in_blocks("templates", order, _BATCHES_A_BLOCK * batch_size, segment).numpy()
    return [
        tuple((state, duration) for state, duration in rows[place].tolist() if duration)
        for place in torch.tensor(order).argsort().tolist()
    ]
