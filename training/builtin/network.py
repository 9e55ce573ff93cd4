"""The reader in torch: a frozen encoder with a low-rank adapter, and the heads on top."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from rasa_s2stemp.models.moves import Move, Slot
from rasa_s2stemp.models.reading import DETERMINERS, KINDS, WIDEST_FILLER

RANK, SCALE = 16, 2
_FIRST_TUNED_LAYER = 2
_SIZE = 192


def adapted_encoder(base: Path) -> Any:
    """Its frozen matrices are in bfloat16, which halves the time of a step."""
    encoder = AutoModel.from_pretrained(base, add_pooling_layer=False, dtype=torch.float32).eval()
    linear = {name: module for name, module in encoder.named_modules() if isinstance(module, nn.Linear)}
    tuned = [name for name in linear if int(name.split(".")[2]) >= _FIRST_TUNED_LAYER]
    inject_adapter_in_model(LoraConfig(r=RANK, lora_alpha=RANK * SCALE, target_modules=tuned), encoder)
    for module in linear.values():
        module.bfloat16()
    return encoder


class KindHead(nn.Module):
    """It sees each feature's peak as well as its mean, since a few words can make a message grave."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.drop = nn.LayerNorm(width), nn.Dropout(0.1)
        self.kinds = nn.Linear(2 * width, len(KINDS))

    def forward(self, states: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From (B, T, H) and (B, T): the kinds' logits, the normalised states, and their mean."""
        states = self.norm(states)
        peak = (states - 1e4 * (1 - mask[..., None])).amax(1)
        states = self.drop(states)
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.kinds(torch.cat([mean, self.drop(peak) / 2], 1)), states, mean


class Scores(NamedTuple):
    """For B messages, M moves and S spans. Span ``first * WIDEST_FILLER + width - 1`` is that filler."""

    fits: Tensor  # (B, M) the logit that a labeller lists the move
    where: Tensor  # (B, M, S) log P(span | move)
    spans: Tensor  # (B, S, _SIZE)
    gist: Tensor  # (B, _SIZE)
    covered: Tensor  # (B, M)


class MoveHeads(nn.Module):
    slots: Tensor
    slotted: Tensor
    calibration: Tensor

    def __init__(self, width: int, moves: Sequence[Move], frequency: Tensor) -> None:
        super().__init__()
        count, slots = len(moves), list(Slot)
        self.register_buffer("slots", torch.tensor([slots.index(move.slot) for move in moves]))
        self.register_buffer("slotted", (self.slots > 0).float())
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))
        self.fits, self.covered = nn.Linear(width, count), nn.Linear(width, count)
        for head, bias in ((self.fits, frequency.logit(1e-3)), (self.covered, torch.tensor(-4.0))):
            head.weight.data.zero_(), head.bias.data.copy_(bias)
        self.first, self.last, self.gist = (nn.Linear(width, _SIZE) for _ in range(3))
        self.widths = nn.Parameter(torch.randn(WIDEST_FILLER, _SIZE) / 3)
        self.slot_queries = nn.Parameter(torch.randn(len(slots), _SIZE) / 20)
        self.queries, self.needs, self.tastes = (nn.Parameter(torch.zeros(count, _SIZE)) for _ in range(3))
        self.determiners = nn.Linear(_SIZE, len(DETERMINERS))
        self.move_determiners = nn.Parameter(torch.zeros(count, len(DETERMINERS)))
        # A rating follows from the move's fit and from how sure its filler is. The rest is a correction.
        self.weights = nn.Parameter(torch.tensor([0.7, 0.5, 0.5]))
        self.corrections = nn.Linear(2 * _SIZE, 2)
        self.corrections.weight.data.zero_()
        self.move_ratings = nn.Parameter(torch.stack([torch.ones(count), 3 * self.slotted - 1.5], 1) / 4)

    def forward(self, states: Tensor, mean: Tensor, starts: Tensor, lengths: Tensor) -> Scores:
        """``starts``, (B, W), has each word's first token, and ``lengths`` how many words are real."""
        words = states.gather(1, starts[..., None].expand(-1, -1, states.shape[2]))
        ends = torch.arange(starts.shape[1])[:, None] + torch.arange(WIDEST_FILLER)
        lasts = functional.pad(self.last(words), (0, 0, 0, WIDEST_FILLER))[:, ends]
        spans = functional.gelu(self.first(words)[:, :, None] + lasts + self.widths).flatten(1, 2)
        outside = (ends.flatten() >= lengths[:, None]).float()
        where = (self.queries + self.slot_queries[self.slots]) @ spans.transpose(1, 2)
        where = (where - 1e4 * outside[:, None]).log_softmax(2)
        # Whether a move fits depends on what would fill it.
        filler = ((where.exp().detach() @ spans) * self.needs).sum(2) * self.slotted
        gist = functional.gelu(self.gist(mean))
        return Scores(self.fits(mean) + filler, where, spans, gist, self.covered(mean))

    def determiner(self, scores: Scores, row: Tensor, move: Tensor, span: Tensor) -> Tensor:
        """Log-probabilities, (N, 3), for N triples of a message, a move and a span."""
        return (self.determiners(scores.spans[row, span]) + self.move_determiners[move]).log_softmax(1)

    def rate(self, scores: Scores, row: Tensor, move: Tensor, span: Tensor, determiner: Tensor) -> Tensor:
        """The logits of sensible and of specific, (N, 2)."""
        slotted, gist = self.slotted[move], scores.gist[row]
        article = self.determiner(scores, row, move, span).gather(1, determiner[:, None])[:, 0]
        sureness = [
            value.detach().clamp(min=-6) * slotted for value in (scores.where[row, move, span], article)
        ]
        evidence = torch.stack([scores.fits[row, move], *sureness], 1) @ self.weights
        evidence = evidence + (gist * self.tastes[move]).sum(1) / 4
        seen = torch.cat([gist, scores.spans[row, span] * slotted[:, None]], 1)
        logits = self.corrections(seen) / 2 + 4 * self.move_ratings[move]
        return logits + functional.pad(evidence[:, None], (0, 1))


class Heads(nn.Module):
    """``forward`` is what ships: from one message's states to the fields of a ``Reading`` before its gist."""

    def __init__(self, width: int, moves: Sequence[Move], frequency: Tensor) -> None:
        super().__init__()
        self.kind = KindHead(width)
        self.moves = MoveHeads(width, moves, frequency)

    def forward(self, states: Tensor, starts: Tensor) -> tuple[Tensor, ...]:
        kinds, states, mean = self.kind(states[None], torch.ones_like(states[None, :, 0]))
        scores = self.moves(states, mean, starts[None], torch.ones_like(starts).sum()[None])
        move, span = torch.arange(len(self.moves.slots)), scores.where[0].argmax(1)
        row = torch.zeros_like(move)
        determiner = self.moves.determiner(scores, row, move, span).argmax(1)
        sensible, specific = self.moves.rate(scores, row, move, span, determiner).unbind(1)
        slope, shift = self.moves.calibration
        return (
            *(kinds.softmax(1)[0], (slope * sensible + shift).sigmoid(), specific.sigmoid()),
            *(span // WIDEST_FILLER, span % WIDEST_FILLER + 1, determiner, scores.covered[0].sigmoid()),
        )
