"""The generator: a GRU encoder-decoder with attention that follows a template (section 3.3).

Nothing about a request is kept on the module, so threads can share one.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.models.batches import NO_STATE, Messages, Plan, known, places_of
from rasa_s2stemp.models.prior import EmissionCell, Prior
from rasa_s2stemp.models.semimarkov import IMPOSSIBLE
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS
from rasa_s2stemp.text.vocabulary import PAD, START

_TINY = 1e-20


class Memory(NamedTuple):
    """Encoded messages. B is the number of rows being decoded, or 1 if they share one message."""

    words: Tensor  # (B, L)
    values: Tensor  # (B, L, H)
    keys: Tensor  # (B, L, H)
    summary: Tensor  # (B, H)

    def rows(self, index: Tensor) -> "Memory":
        return self if len(self.words) == 1 else Memory(*(part[index] for part in self))


class State(NamedTuple):
    segment: Tensor  # (B, prior size) the emission GRU, reset at each segment
    sentence: Tensor  # (B, H) the decoder GRU

    def rows(self, index: Tensor) -> "State":
        return State(self.segment[index], self.sentence[index])


class Readout(NamedTuple):
    features: Tensor  # (B, T, F) what the output layer reads
    copy: Tensor  # (B, T, L) probability of copying each word of the message; the rest is the softmax's


class Choices(NamedTuple):
    """The words that a search may pick, with their rows of the output layer."""

    ids: Tensor  # (C,) ascending
    weight: Tensor  # (C, F)
    bias: Tensor  # (C,)


class Generator(nn.Module):
    def __init__(self, architecture: Architecture, words: int, vector_size: int, dropout: float = 0) -> None:
        super().__init__()
        self.architecture, self.word_count = architecture, words
        size, informed = architecture.hidden_size, architecture.informed
        self.cell = EmissionCell(architecture, words)
        self.cell.states.requires_grad_(False)
        self.cell.words.requires_grad_(False)
        self.dropout = nn.Dropout(dropout)
        self.encoder = nn.GRU(size if informed else architecture.prior_size, size, batch_first=True)
        self.decoder = nn.GRU(architecture.prior_size + size * informed, size, batch_first=True)
        self.query = nn.Linear(size, size)
        self.key = nn.Linear(size, size, bias=False)
        self.energy = nn.Linear(size, 1, bias=False)
        self.output = nn.Linear(size if informed else 2 * size, words)
        if informed:
            nn.init.normal_(self.output.weight, std=size**-0.5)
            self.from_vector = nn.Linear(vector_size, size)
            self.merge = nn.Linear(3 * size, size)
            self.segment_countdown = nn.Embedding(architecture.longest_segment + 1, size)
            self.sentence_countdown = nn.Embedding(MAX_REPLY_TOKENS + 1, size)
            nn.init.normal_(self.segment_countdown.weight, std=0.3)
            nn.init.normal_(self.sentence_countdown.weight, std=0.3)
        if architecture.copying:
            self.copy_gate = nn.Linear(2 * size, 1)

    def start_from(self, prior: Prior) -> None:
        """Take over the prior's emission network. Its state and word embeddings stay frozen."""
        self.cell.load_state_dict(prior.cell.state_dict())

    def encode(self, messages: Messages) -> Memory:
        values, _ = _recur(self.encoder, self.dropout(self._embed(messages.words)))
        if self.architecture.informed:
            summary = self.from_vector(messages.vectors)
        else:
            summary = values[
                torch.arange(len(values), device=values.device), (messages.words != PAD).sum(1) - 1
            ]
        return Memory(messages.words, values, self.key(values), summary)

    def begin(self, memory: Memory, rows: int) -> State:
        segment = torch.zeros(rows, self.architecture.prior_size, device=memory.words.device)
        return State(segment, memory.summary.float().tanh().expand(rows, -1))

    def decode(self, memory: Memory, state: State, previous: Tensor, plan: Plan) -> tuple[Readout, State]:
        """Run T steps, given each step's previous word, (B, T), and its part of the plan."""
        guided = (plan.states != NO_STATE)[:, :, None]
        inputs, segment = self._emission_states(previous, state.segment, plan)
        inputs = torch.where(guided, inputs, self.cell.words(known(previous, self.word_count)))
        if self.architecture.informed:
            countdown = self.segment_countdown(plan.left_in_segment * guided.squeeze(2))
            countdown = countdown + self.sentence_countdown(plan.left_in_sentence.clamp(max=MAX_REPLY_TOKENS))
            inputs = torch.cat(
                [inputs, self._embed(previous) + memory.summary[:, None] + countdown * guided], 2
            )
        outputs, sentence = _recur(self.decoder, self.dropout(inputs), state.sentence[None].contiguous())

        energies = self.energy((self.query(outputs)[:, :, None] + memory.keys[:, None]).tanh()).squeeze(3)
        attention = (
            energies.float().masked_fill((memory.words == PAD)[:, None], IMPOSSIBLE).softmax(2)
        )  # (B, T, L)
        features = torch.cat([outputs, attention @ memory.values], 2)
        copy = attention * (self.copy_gate(features).float().sigmoid() if self.architecture.copying else 0)
        if self.architecture.informed:
            summary = memory.summary[:, None].expand_as(outputs)
            features = self.merge(self.dropout(torch.cat([features, summary], 2)))
        return Readout(self.dropout(features), copy), State(segment, sentence[0])

    def log_probs(self, memory: Memory, replies: Tensor, plan: Plan) -> Tensor:
        """log P of each word of ``replies``, (B, T), given the ones before it. 0 at padding."""
        previous = functional.pad(replies[:, :-1], (1, 0), value=START)
        readout, _ = self.decode(memory, self.begin(memory, len(replies)), previous, plan)
        real = replies != PAD
        places = places_of(real)

        def picked(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, places)

        words, logits = picked(replies), self.output(picked(readout.features))
        written = -functional.cross_entropy(logits, known(words, self.word_count), reduction="none")
        if self.architecture.copying:
            copied = picked((readout.copy * (memory.words[:, None] == replies[:, :, None])).sum(2))
            share = (1 - picked(readout.copy.sum(2))).clamp(min=0) * (words < self.word_count)
            written = (share * written.exp() + copied + _TINY).log()
        return written.new_zeros(real.numel()).index_copy(0, places, written).view_as(real) * real

    def choices(self, start: int, stop: int) -> Choices:
        ids = torch.arange(start, stop, device=self.output.bias.device)
        rows = known(ids, self.word_count)
        bias = self.output.bias[rows].masked_fill(ids >= self.word_count, IMPOSSIBLE)
        return Choices(ids, self.output.weight[rows], bias)

    def step(
        self, memory: Memory, state: State, previous: Tensor, plan: Plan, choices: Choices
    ) -> tuple[Tensor, State]:
        """One step after the words ``previous``, (B,): the probability of each choice, (B, C)."""
        readout, state = self.decode(memory, state, previous[:, None], plan)
        probs = functional.linear(readout.features[:, 0], choices.weight, choices.bias).float().softmax(1)
        if self.architecture.copying:
            copy = readout.copy[:, 0]
            slots = torch.searchsorted(choices.ids, memory.words.contiguous()).clamp(max=len(choices.ids) - 1)
            offered = choices.ids[slots] == memory.words
            probs *= (1 - copy.sum(1, keepdim=True)).clamp(min=0)
            probs.scatter_add_(1, slots.expand_as(copy), copy * offered)
        return probs, state

    def _embed(self, words: Tensor) -> Tensor:
        words = known(words, self.word_count)
        if self.architecture.informed:
            return functional.embedding(words, self.output.weight) * math.sqrt(self.output.in_features)
        return self.cell.words(words)

    def _emission_states(self, previous: Tensor, hidden: Tensor, plan: Plan) -> tuple[Tensor, Tensor]:
        states = plan.states.clamp(min=0)
        projected = self.cell.project(states, known(previous, self.word_count))
        outputs = []
        for inputs, starts in zip(projected.unbind(1), plan.starts.unbind(1), strict=True):
            hidden = self.cell(inputs, hidden * (1 - starts[:, None]))
            outputs.append(hidden)
        return torch.stack(outputs, 1) * self.cell.gate(states), hidden


def _recur(gru: nn.GRU, inputs: Tensor, hidden: Tensor | None = None) -> tuple[Tensor, Tensor]:
    if not inputs.is_cuda:
        return gru(inputs, hidden)
    # Autocast may run cuDNN's GRU in float16 even when asked for bfloat16, which loses small gradients.
    with torch.autocast("cuda", enabled=False):
        return gru(inputs.float(), hidden)
