"""The template prior: a neural hidden semi-Markov model of the corpus (the paper's section 3.2)."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.models import semimarkov
from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.models.semimarkov import IMPOSSIBLE, Template
from rasa_s2stemp.models.softmax import TwoLevelSoftmax
from rasa_s2stemp.text.vocabulary import PAD, START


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
    """Sentences are ``words`` (B, T), padded with PAD; ``starts`` (B, T) says where a segment may begin."""

    def __init__(self, architecture: Architecture, words: int) -> None:
        super().__init__()
        self.longest = architecture.longest_segment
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
        cell, base = self.cell, self.cell.words.num_embeddings
        states = torch.arange(len(self.initial), device=words.device)
        gate = cell.gate(states)
        windows = functional.pad(words, (0, self.longest - 1), value=PAD).unfold(1, self.longest, 1)
        windows = windows.flatten(0, 1)  # (B·T, D)

        places = starts.flatten().nonzero().squeeze(1)  # where the segments still growing began
        prefix_of = torch.zeros_like(places)
        last = words.new_full((1,), START)
        hidden, total = torch.zeros_like(gate)[None], gate.new_zeros(1, len(states))
        scores = []
        for extent in range(self.longest):
            hidden = cell(cell.project(states, last[:, None]), hidden)  # (prefixes, K, size)
            inside = windows[places, extent] != PAD
            places, prefix_of = places[inside], prefix_of[inside]
            longer, prefix_of = (prefix_of * base + windows[places, extent]).unique(return_inverse=True)
            parent, last = longer // base, longer % base
            hidden = hidden.index_select(0, parent)
            total = total.index_select(0, parent) + self.output(hidden * gate, last)
            blank = gate.new_full((len(windows), len(states)), IMPOSSIBLE)
            scores.append(blank.index_copy(0, places, total.index_select(0, prefix_of)))
        return torch.stack(scores, 1).unflatten(0, tuple(words.shape)) - math.log(self.longest)

    def _scores(self, words: Tensor, starts: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        lengths = (words != PAD).sum(1)
        return self.initial.log_softmax(0), self.transitions(), self.emissions(words, starts), lengths
