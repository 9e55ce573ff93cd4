"""The template prior: a neural hidden semi-Markov model of the corpus (the paper's section 3.2)."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.models import semimarkov
from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.models.batches import send, take
from rasa_s2stemp.models.semimarkov import IMPOSSIBLE, Template
from rasa_s2stemp.models.softmax import TwoLevelSoftmax
from rasa_s2stemp.text.vocabulary import PAD, START


class _Level(NamedTuple):
    """A batch's distinct segments of one length. On the CPU, since counting them would stall a GPU."""

    parents: Tensor  # (N,) each one without its last word, as an index into the level before
    words: Tensor  # (N,) its last word
    places: Tensor  # (M,) the flat positions at which a segment of this length begins
    segments: Tensor  # (M,) which one it is


class EmissionCell(nn.Module):
    """Equation 1: a GRU over [state; previous word], whose output is gated by the state.

    The input projection is split in two, so that a word's share is computed once for all states.
    """

    def __init__(self, architecture: Architecture, words: int) -> None:
        super().__init__()
        size = architecture.prior_size
        self.states = nn.Embedding(architecture.states, architecture.state_size)
        self.words = nn.Embedding(words, size)
        self.from_state = nn.Linear(architecture.state_size, 3 * size)
        self.from_word = nn.Linear(size, 3 * size, bias=False)
        self.from_hidden = nn.Linear(size, 3 * size)
        self.gates = nn.Embedding(architecture.states, size)

    def project(self, states: Tensor, words: Tensor) -> Tensor:
        """The GRU's projected input. The two shapes broadcast."""
        return self.from_state(self.states(states)) + self.from_word(self.words(words))

    def forward(self, projected: Tensor, hidden: Tensor) -> Tensor:
        size = hidden.shape[-1]
        gates_in, new_in = projected.split([2 * size, size], -1)
        gates_hidden, new_hidden = self.from_hidden(hidden).split([2 * size, size], -1)
        reset, update = (gates_in + gates_hidden).sigmoid().chunk(2, -1)
        new = torch.addcmul(new_in, reset, new_hidden).tanh()
        return torch.lerp(new.float(), hidden, update.float())

    def gate(self, states: Tensor) -> Tensor:
        return self.gates(states).sigmoid()


class Prior(nn.Module):
    """Sentences are ``words`` (B, T), padded with PAD; ``starts`` (B, T) says where a segment may begin.

    Both stay on the CPU, wherever the prior is.
    """

    def __init__(self, architecture: Architecture, words: int) -> None:
        super().__init__()
        self.longest, self.wide = architecture.longest_segment, architecture.is_wide
        self.cell = EmissionCell(architecture, words)
        self.output = TwoLevelSoftmax(architecture.prior_size, words)
        self.initial = nn.Parameter(torch.zeros(architecture.states))
        self.transition_bias = nn.Parameter(torch.zeros(architecture.states, architecture.states))

    def log_likelihood(self, words: Tensor, starts: Tensor) -> Tensor:
        return semimarkov.log_likelihood(*self._scores(words, starts))

    @torch.no_grad()
    def segment(self, words: Tensor, starts: Tensor) -> list[Template]:
        return semimarkov.viterbi(*self._scores(words, starts))[1]

    def transitions(self) -> Tensor:
        """log P(column's state | row's state), with no self-transition: (K, K)."""
        states = self.cell.states.weight
        # Unscaled, the products of fresh embeddings would make the first transitions all but certain.
        logits = states @ states.T / states.shape[1] + self.transition_bias
        itself = torch.eye(len(states), dtype=torch.bool, device=states.device)
        return logits.masked_fill(itself, IMPOSSIBLE).log_softmax(1)

    def emissions(self, words: Tensor, starts: Tensor) -> Tensor:
        """log P(duration) + log P(tokens t to t + d | state): (B, T, D, K).

        A segment's words depend only on its state and its own earlier words. So the GRU runs once
        for each distinct prefix in the batch, and the softmax once for each distinct continuation.
        """
        device, states = self.initial.device, len(self.initial)
        levels = list(self._levels(words, starts))
        last_words = self._wide_word_scores(levels) if self.wide else self._word_scores(levels)
        total, scores = self.initial.new_zeros(1, states), []
        for level, last in zip(levels, last_words, strict=True):
            total = total.index_select(0, send(level.parents, device)) + last
            found = total.index_select(0, send(level.segments, device))
            blank = total.new_full((words.numel(), states), IMPOSSIBLE)
            scores.append(blank.index_copy(0, send(level.places, device), found))
        return torch.stack(scores, 1).unflatten(0, tuple(words.shape)) - math.log(self.longest)

    def _word_scores(self, levels: list[_Level]) -> Iterator[Tensor]:
        """log P of each segment's last word, (N, K), level by level."""
        cell, device = self.cell, self.initial.device
        states = torch.arange(len(self.initial), device=device)
        gate = cell.gate(states)
        hidden, last = torch.zeros_like(gate)[None], torch.full((1,), START, device=device)
        for level in levels:
            hidden = take(cell(cell.project(states, last[:, None]), hidden), send(level.parents, device))
            last = send(level.words, device)
            yield self.output(hidden * gate, last)

    def _wide_word_scores(self, levels: list[_Level]) -> Iterator[Tensor]:
        """The same, reading each table of words once for all levels: each reading has a dense gradient."""
        cell, device = self.cell, self.initial.device
        counts, words = [len(level.words) for level in levels], torch.cat([level.words for level in levels])
        sizes = [1, *counts[:-1]]  # of each level's parents
        previous = functional.pad(words, (1, 0), value=START)[: sum(sizes)]
        from_words = cell.from_word(cell.words(send(previous, device))).split(sizes)
        from_states, gate = cell.from_state(cell.states.weight), cell.gates.weight.sigmoid()
        outputs = [cell(from_states + from_words[0][:, None], torch.zeros_like(gate)[None])]
        for level, from_word in zip(levels, from_words[1:], strict=False):
            last = outputs[-1]  # if it is one row, it broadcasts
            hidden = last if len(last) == 1 else take(last, send(level.parents, device))
            outputs.append(cell(from_states + from_word[:, None], hidden))
        rows = torch.cat([level.parents + sum(sizes[:number]) for number, level in enumerate(levels)])
        yield from self.output.by_block(torch.cat(outputs) * gate, rows, words).split(counts)

    def _levels(self, words: Tensor, starts: Tensor) -> Iterator[_Level]:
        base = self.cell.words.num_embeddings
        windows = functional.pad(words, (0, self.longest - 1), value=PAD).unfold(1, self.longest, 1)
        windows = windows.flatten(0, 1)  # (B·T, D)
        places = starts.flatten().nonzero().squeeze(1)
        prefix_of = torch.zeros_like(places)
        for extent in range(self.longest):
            inside = windows[places, extent] != PAD
            places, prefix_of = places[inside], prefix_of[inside]
            longer, prefix_of = (prefix_of * base + windows[places, extent]).unique(return_inverse=True)
            yield _Level(longer // base, longer % base, places, prefix_of)

    def _scores(self, words: Tensor, starts: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        lengths = send((words != PAD).sum(1), self.initial.device)
        return self.initial.log_softmax(0), self.transitions(), self.emissions(words, starts), lengths
