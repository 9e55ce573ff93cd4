"""The package's beam search, for any decoder and for many messages at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from rasa_s2stemp.models.batches import Plan, pad
from rasa_s2stemp.models.generator import Choices
from rasa_s2stemp.models.search import beam_search
from rasa_s2stemp.models.templates import Template
from rasa_s2stemp.training.run import chunks

BEAM = 5
_MESSAGES_A_BATCH = 50


class Rows(tuple[Tensor, ...]):
    """All that a decoder carries from step to step, its message included: a row for each beam."""

    def rows(self, index: Tensor) -> "Rows":
        return Rows(part[index] for part in self)


@dataclass(frozen=True)
class Decoder:
    start: Callable[[Tensor], Rows]  # from messages, (B, L)
    # From the state, the previous words and the plan: the probability of each of ``words``, and the state.
    advance: Callable[[Rows, Tensor, Plan], tuple[Tensor, Rows]]
    words: range

    @torch.inference_mode()
    def replies(self, messages: Sequence[list[int]], templates: Sequence[Template]) -> list[list[int]]:
        """The likeliest reply to each message, along its template."""
        choices = Choices(torch.tensor(self.words), torch.empty(0), torch.empty(0))
        search: Any = beam_search  # it takes this for the generator, and the messages for their memory
        replies = []
        for batch in chunks(range(len(messages)), _MESSAGES_A_BATCH):
            plan = Plan.of([templates[row] for row in batch])
            for beams in search(self, pad([messages[row] for row in batch]), plan, choices, BEAM):
                replies.append(next(words for words, _ in beams if words))
        return replies

    def begin(self, messages: Tensor, _: int) -> Rows:
        return self.start(messages)

    def step(self, _: Tensor, state: Rows, previous: Tensor, plan: Plan, __: Choices) -> tuple[Tensor, Rows]:
        return self.advance(state, previous, plan)
