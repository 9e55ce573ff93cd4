"""What the generator and the discriminator learn from, in batches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor

from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.models.batches import Messages, MessageWords, Plan, pad, send, unguided
from rasa_s2stemp.models.templates import Template
from rasa_s2stemp.text.vocabulary import END, Vocabulary
from rasa_s2stemp.training.run import chunks


class Example(NamedTuple):
    message: Sequence[str]  # what the generator reads
    reply: Sequence[str]  # what it should write
    template: Template
    hints: Sequence[float] = (0.0,)


class Batch(NamedTuple):
    messages: Messages
    replies: Tensor  # (B, T)
    plan: Plan  # the replies' own templates

    def rows(self, index: slice) -> "Batch":
        messages = Messages(self.messages.words[index], self.messages.vectors[index])
        return Batch(messages, self.replies[index], self.plan.rows(index))


@dataclass(frozen=True)
class Examples:
    """``make`` gives an item's example, perhaps another each time. Those of like ``length`` go together."""

    vocabulary: Vocabulary
    architecture: Architecture
    device: torch.device
    items: list[int]
    held_items: list[int]
    make: Callable[[int, Random], Example]
    length: Callable[[int], int] | None = None

    def batch(self, items: Sequence[int], random: Random) -> Batch:
        return self.collate([self.make(item, random) for item in items])

    @cached_property
    def held_out(self) -> list[Batch]:
        random = Random(0)
        drawn = sorted(
            (self.make(item, random) for item in self.held_items), key=lambda each: len(each.reply)
        )
        return list(map(self.collate, chunks(drawn, 64)))

    def collate(self, examples: Sequence[Example]) -> Batch:
        messages, replies, templates = [], [], []
        for example in examples:
            words = MessageWords(self.vocabulary, example.message)
            reply = (words if self.architecture.copying else self.vocabulary).encode(example.reply)
            messages.append(words.ids)
            replies.append(reply if self.architecture.templates else [*reply, END])
            templates.append(example.template if self.architecture.templates else unguided(len(reply) + 1))
        hints = send(torch.tensor([example.hints for example in examples]), self.device)
        return Batch(
            Messages(pad(messages, self.device), hints),
            pad(replies, self.device),
            Plan.of(templates, self.device),
        )
