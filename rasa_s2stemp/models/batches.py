"""Messages and templates as the tensors that the generator reads."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.templates import Template
from rasa_s2stemp.text.vocabulary import PAD, UNKNOWN, Vocabulary

MAX_MESSAGE_TOKENS = 50
NO_STATE = -1


def send(tensor: Tensor, device: torch.device | None) -> Tensor:
    """Copy from the CPU without waiting for the GPU to finish what it is doing."""
    if device is not None and device.type == "cuda":
        return tensor.pin_memory().to(device, non_blocking=True)
    return tensor.to(device)


def take(table: Tensor, rows: Tensor) -> Tensor:
    """``table[rows]``, for wide rows. On a CPU, an embedding's gradient is several times faster."""
    return functional.embedding(rows, table.flatten(1)).unflatten(1, table.shape[1:])


def places_of(real: Tensor) -> Tensor:
    """The flat indices worth computing: the ``real`` ones, or all on a GPU, as counting would stall it."""
    if real.is_cpu:
        return real.flatten().nonzero().squeeze(1)
    return torch.arange(real.numel(), device=real.device)


def pad(rows: Sequence[Sequence[int]], device: torch.device | None = None) -> Tensor:
    width = max(map(len, rows))
    return send(torch.tensor([[*row, *[PAD] * (width - len(row))] for row in rows]), device)


class MessageWords:
    """A vocabulary extended by one message: its unknown words take the ids after the last known one.

    A reply can hold such a word only by copying it.
    """

    def __init__(self, vocabulary: Vocabulary, tokens: Sequence[str]) -> None:
        self._vocabulary = vocabulary
        tokens = tokens[-MAX_MESSAGE_TOKENS:]
        unknown = {token.lower(): token for token in tokens if token not in vocabulary}
        self._extra_ids = {word: len(vocabulary) + index for index, word in enumerate(unknown)}
        self._extra_forms = list(unknown.values())
        self.ids = self.encode(tokens)

    def encode(self, tokens: Sequence[str]) -> list[int]:
        known = self._vocabulary.encode(tokens)
        return [self._extra_ids.get(token.lower(), word) for token, word in zip(tokens, known, strict=True)]

    def decode(self, ids: Sequence[int]) -> list[str]:
        forms = self._vocabulary.forms
        return [forms[word] if word < len(forms) else self._extra_forms[word - len(forms)] for word in ids]


def known(ids: Tensor, words: int) -> Tensor:
    """Ids of a vocabulary of ``words``, with UNKNOWN for each id that a message added."""
    return ids.masked_fill(ids >= words, UNKNOWN)


def unguided(length: int) -> Template:
    """No template, for a reply of at most this many tokens. Such a reply ends itself with END."""
    return ((NO_STATE, length),)


class Messages(NamedTuple):
    words: Tensor  # (B, L) ids from MessageWords
    vectors: Tensor  # (B, E) hints, for an informed generator


class Plan(NamedTuple):
    """Templates, token by token. Each is (B, T), and 0 past the template's end."""

    states: Tensor
    starts: Tensor  # 1 where a segment begins
    left_in_segment: Tensor  # counting this token
    left_in_sentence: Tensor

    @classmethod
    def of(cls, templates: Sequence[Template], device: torch.device | None = None) -> "Plan":
        lengths = [sum(duration for _, duration in template) for template in templates]
        steps = [
            [(state, int(i == 0), duration - i) for state, duration in template for i in range(duration)]
            + [(0, 0, 0)] * (max(lengths) - length)
            for template, length in zip(templates, lengths, strict=True)
        ]
        states, starts, left = send(torch.tensor(steps), device).unbind(2)
        to_go = torch.tensor(lengths)[:, None] - torch.arange(max(lengths))
        return cls(states, starts, left, send(to_go.clamp(min=0), device))

    def rows(self, index: Tensor | slice) -> "Plan":
        return Plan(*(part[index] for part in self))

    def at(self, step: int) -> "Plan":
        return Plan(*(part[:, step : step + 1] for part in self))
