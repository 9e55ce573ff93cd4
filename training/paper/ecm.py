"""The emotional chatting machine (Zhou et al., 2018): emotion embedding, internal and external memory."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.text.checks import mood
from training.paper.baseline import Baseline, Batch
from training.paper.data import Task, Tokens
from training.paper.decoding import Rows
from training.paper.seq2seq import Attention

NEGATIVE, NEUTRAL, POSITIVE = range(3)
_CLEAR_MOOD = 0.3


@cache
def emotion_of(tokens: Tokens, language: str) -> int:
    """By the package's lexicons."""
    score, _ = mood(tokens, language)
    return POSITIVE if score >= _CLEAR_MOOD else NEGATIVE if score <= -_CLEAR_MOOD else NEUTRAL


class ECM(Baseline):
    """It learns from replies of every emotion, and answers with ``emotion``."""

    def __init__(self, task: Task, size: int, dropout: float) -> None:
        super().__init__(task, size, dropout)
        self.emotion = POSITIVE
        self.emotions = nn.Embedding(3, size)
        self.memories = nn.Embedding(3, size)
        self.attention = Attention(size)
        self.read_gate = nn.Linear(3 * size, size)
        self.write_gate = nn.Linear(size, size)
        self.decoder = nn.GRUCell(4 * size, size)
        self.selector = nn.Linear(2 * size, 1)
        # The external memory: the emotion words have a softmax of their own.
        emotional = [emotion_of((form,), task.language) != NEUTRAL for form in task.vocabulary.forms]
        self._emotional = torch.tensor(emotional)
        self._places = self._emotional.int().argsort(stable=True).argsort()  # generic words, then the others
        self.generic = nn.Linear(2 * size, emotional.count(False))
        self.external = nn.Linear(2 * size, emotional.count(True))

    def loss(self, batch: Batch) -> Tensor:
        emotions = torch.tensor([emotion_of(reply, self.task.language) for _, reply in batch.exchanges])
        state, steps, memories = self._start(batch.messages, emotions), [], []
        for previous in batch.previous.unbind(1):
            features, state = self._advance(state, previous)
            steps.append(features)
            memories.append(state[1])
        features, words = torch.stack(steps, 1)[batch.real], batch.replies[batch.real]
        written = functional.nll_loss(self._log_probs(features), self._places[words], reduction="sum")
        if not self.training:
            return written
        selected = functional.binary_cross_entropy_with_logits(
            self.selector(features)[:, 0], self._emotional[words].float(), reduction="sum"
        )
        # By the last word, the internal memory is to be spent.
        left = torch.stack(memories, 1)[torch.arange(len(emotions)), batch.real.sum(1) - 1]
        return written + selected + left.norm(dim=1).sum()

    def start(self, messages: Tensor) -> Rows:
        return self._start(messages, torch.full((len(messages),), self.emotion))

    def step(self, state: Rows, previous: Tensor) -> tuple[Tensor, Rows]:
        features, state = self._advance(state, previous)
        return self._log_probs(features)[:, self._places], state

    def _start(self, messages: Tensor, emotions: Tensor) -> Rows:
        values, last = self.read(messages)
        emotion = self.memories(emotions), self.emotions(emotions)
        return Rows((last.float().tanh(), *emotion, messages, values, self.attention.key(values)))

    def _advance(self, state: Rows, previous: Tensor) -> tuple[Tensor, Rows]:
        hidden, memory, emotion, *message = state
        word, context = self.embed(previous), self.attention(hidden[:, None], *message)[:, 0]
        recalled = memory * self.read_gate(torch.cat([word, hidden, context], 1)).sigmoid()
        hidden = self.decoder(torch.cat([context, word, emotion, recalled], 1), hidden).float()
        memory = memory * self.write_gate(hidden).sigmoid()
        return self.dropout(torch.cat([hidden, context], 1)), Rows((hidden, memory, emotion, *message))

    def _log_probs(self, features: Tensor) -> Tensor:
        choice = self.selector(features).float()
        generic = self.generic(features).float().log_softmax(1) + functional.logsigmoid(-choice)
        emotional = self.external(features).float().log_softmax(1) + functional.logsigmoid(choice)
        return torch.cat([generic, emotional], 1)
