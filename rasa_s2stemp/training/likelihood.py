"""Stage 2: pre-train the generator by maximum likelihood (equation 3)."""

from collections.abc import Sequence

import torch
from torch import Tensor

from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.text.vocabulary import PAD
from rasa_s2stemp.training.examples import Batch, Examples
from rasa_s2stemp.training.loop import fit
from rasa_s2stemp.training.presets import Schedule
from rasa_s2stemp.training.process_group import ProcessGroup
from rasa_s2stemp.training.run import Run


def train_likelihood(run: Run, generator: Generator, schedule: Schedule, examples: Examples) -> None:
    def loss(items: list[int]) -> Tensor:
        with run.halved():
            return shared_word_loss(run.group, generator, examples.batch(items, run.random))

    def held_out_loss() -> float:
        return float(word_loss(generator, examples.held_out))

    fit(run, "generator", generator, schedule, examples.items, loss, held_out_loss, examples.length)


def word_loss(generator: Generator, batches: Sequence[Batch]) -> Tensor:
    """The mean of -log P over the replies' words."""
    totals = [generator.log_probs(generator.encode(b.messages), b.replies, b.plan).sum() for b in batches]
    return -torch.stack(totals).sum() / sum((batch.replies != PAD).sum() for batch in batches)


def shared_word_loss(group: ProcessGroup, generator: Generator, batch: Batch) -> Tensor:
    """This process's part of ``word_loss``."""
    own = batch.rows(group.own(len(batch.replies)))
    return group.weigh(word_loss(generator, [own]), (own.replies != PAD).sum())
