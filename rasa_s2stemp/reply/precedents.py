"""What the pairs say of a candidate: which messages got replies like it, and whether this is such a message.

"Can you manage without the kettle?" is near to "I put the kettle on", but such replies answered trouble.
"""

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.meaning import Meaning
from rasa_s2stemp.reply.situations import Situations

_MOST_PAIRS = 6000  # every candidate is compared with each
_LIKE_REPLIES = 10
_SHARPNESS = 15
_NAMES = ("likeness", "nearness", "best", "situation", "narrowness", "lift")


class Precedents:
    def __init__(self, meaning: Meaning, situations: Situations) -> None:
        step = len(meaning.messages) // _MOST_PAIRS + 1
        self._messages = meaning.messages[::step].contiguous()
        self._replies = meaning.sentences[meaning.replies[::step]]
        self._situations, told = situations, situations.of(self._messages)
        self._usual = told.mean(0)
        self._told = told - self._usual

    def measure(self, message: Tensor, replies: Tensor) -> dict[str, Tensor]:
        """For the replies' vectors, (B, E). All 0 with no pairs."""
        values = (
            self._measure(message, replies) if len(self._messages) else torch.zeros(len(_NAMES), len(replies))
        )
        return {f"precedent_{name}": column for name, column in zip(_NAMES, values, strict=True)}

    def _measure(self, message: Tensor, replies: Tensor) -> Tensor:
        likeness = functional.relu(replies @ self._replies.T)  # (B, P)
        nearness = self._messages @ message  # (P,)
        agreement = self._told @ (self._situations.of(message) - self._usual) / 3  # (P,)
        best, pairs = likeness.topk(min(_LIKE_REPLIES, likeness.shape[1]))
        shares, closeness = (_SHARPNESS * best).softmax(1), likeness.square().square()
        # How much commoner such a reply is after this situation than after any.
        lift = (closeness @ (2 * agreement).softmax(0) + 1e-3) / (closeness.mean(1) + 1e-3)
        return torch.stack(
            [
                3 * best[:, 0],
                3 * (shares * nearness[pairs]).sum(1),
                3 * (best**4 * nearness[pairs]).amax(1),
                (shares * agreement[pairs]).sum(1),
                (shares[:, :, None] * self._told[pairs]).sum(1).square().sum(1) / 3,
                lift.log(),
            ]
        )
