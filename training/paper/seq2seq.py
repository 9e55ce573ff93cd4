"""Seq2Seq with additive attention (Bahdanau et al., 2015), in the shape of S2S-Temp's generator."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.models.semimarkov import IMPOSSIBLE
from rasa_s2stemp.text.vocabulary import PAD
from training.paper.baseline import Baseline, Batch
from training.paper.data import Task
from training.paper.decoding import Rows


class Attention(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(size, size)
        self.key = nn.Linear(size, size, bias=False)
        self.energy = nn.Linear(size, 1, bias=False)

    def forward(self, queries: Tensor, messages: Tensor, values: Tensor, keys: Tensor) -> Tensor:
        """A context for each of the decoder's states: (B, T, H)."""
        energies = self.energy((self.query(queries)[:, :, None] + keys[:, None]).tanh()).squeeze(3)
        return energies.float().masked_fill((messages == PAD)[:, None], IMPOSSIBLE).softmax(2) @ values


class Seq2Seq(Baseline):
    def __init__(self, task: Task, size: int, dropout: float) -> None:
        super().__init__(task, size, dropout)
        self.decoder = nn.GRU(size, size, batch_first=True)
        self.attention = Attention(size)
        self.output = nn.Linear(2 * size, len(task.vocabulary))

    def start(self, messages: Tensor) -> Rows:
        values, last = self.read(messages)
        return Rows((last.float().tanh(), messages, values, self.attention.key(values)))

    def decode(self, state: Rows, previous: Tensor) -> tuple[Tensor, Rows]:
        """Each step's state and context, (B, T, 2H)."""
        hidden, *memory = state
        outputs, hidden = self.decoder(self.embed(previous), hidden[None])
        features = torch.cat([outputs, self.attention(outputs, *memory[:3])], 2)
        return self.dropout(features), Rows((hidden[0], *memory))

    def loss(self, batch: Batch) -> Tensor:
        features, _ = self.decode(self.start(batch.messages), batch.previous)
        logits = self.output(features[batch.real])
        return functional.cross_entropy(logits, batch.replies[batch.real], reduction="sum")

    def step(self, state: Rows, previous: Tensor) -> tuple[Tensor, Rows]:
        features, state = self.decode(state, previous[:, None])
        return self.output(features[:, 0]), state
