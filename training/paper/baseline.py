"""What the paper's four baselines share: a GRU encoder, training and decoding."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.models.batches import Plan, pad, unguided
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS
from rasa_s2stemp.text.vocabulary import END, PAD, START
from rasa_s2stemp.training.loop import fit
from rasa_s2stemp.training.presets import Schedule
from rasa_s2stemp.training.run import Run, chunks
from training.paper.data import Exchange, Task
from training.paper.decoding import Decoder, Rows


class Batch(NamedTuple):
    exchanges: Sequence[Exchange]
    messages: Tensor  # (B, L)
    replies: Tensor  # (B, T), each with its END

    @property
    def previous(self) -> Tensor:
        return functional.pad(self.replies[:, :-1], (1, 0), value=START)

    @property
    def real(self) -> Tensor:
        return self.replies != PAD


class Baseline(nn.Module, ABC):
    warm_up = 0  # steps over which the training loss is still changing

    def __init__(self, task: Task, size: int, dropout: float) -> None:
        super().__init__()
        self.task = task
        self.words = nn.Embedding(len(task.vocabulary), size)
        self.dropout = nn.Dropout(dropout)
        self.encoder = nn.GRU(size, size, batch_first=True)

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor:
        """Summed over the batch. Out of training mode, it is the loss that stops training."""

    @abstractmethod
    def start(self, messages: Tensor) -> Rows:
        """The decoder's state before its first word."""

    @abstractmethod
    def step(self, state: Rows, previous: Tensor) -> tuple[Tensor, Rows]:
        """The logits of the words after ``previous``, (B, V), and the state after them."""

    def embed(self, words: Tensor) -> Tensor:
        return self.dropout(self.words(words))

    def read(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """The encoder's states, (B, L, H), and the last of each row."""
        values, _ = self.encoder(self.embed(words))
        return values, values[torch.arange(len(words)), (words != PAD).sum(1) - 1]

    def batch(self, exchanges: Sequence[Exchange]) -> Batch:
        messages = pad([self.task.encode(message) for message, _ in exchanges])
        return Batch(exchanges, messages, pad([[*self.task.encode(reply), END] for _, reply in exchanges]))

    def learn(self, run: Run, schedule: Schedule) -> None:
        pairs = self.task.train
        held_out = list(map(self.batch, chunks(sorted(self.task.valid, key=lambda e: len(e.reply)), 64)))

        def mean_loss(batches: list[Batch]) -> Tensor:
            with run.halved():
                total = torch.stack([self.loss(batch) for batch in batches]).sum()
            return total / sum(batch.real.sum() for batch in batches)

        fit(
            *(run, type(self).__name__, self, schedule, range(len(pairs))),
            loss=lambda items: mean_loss([self.batch([pairs[item] for item in items])]),
            held_out_loss=lambda: float(mean_loss(held_out)),
            length=lambda item: len(pairs[item].reply),
            warm_up=self.warm_up,
        )

    def answers(self) -> list[str]:
        """A reply to each test message, with no unknown word in it."""

        def advance(state: Rows, previous: Tensor, _: Plan) -> tuple[Tensor, Rows]:
            logits, state = self.step(state, previous)
            return logits[:, END:].softmax(1), state

        self.eval()
        torch.manual_seed(0)
        messages, decoder = (
            self.task.test_messages(),
            Decoder(self.start, advance, range(END, len(self.words.weight))),
        )
        return list(
            map(self.task.text, decoder.replies(messages, [unguided(MAX_REPLY_TOKENS)] * len(messages)))
        )
