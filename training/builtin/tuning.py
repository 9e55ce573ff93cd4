"""Tuning the adapter and the heads together, on kinds, moves, fillers and ratings."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from rasa_s2stemp.models.moves import Move, Slot
from rasa_s2stemp.models.reader import WordPieces
from rasa_s2stemp.models.reading import WIDEST_FILLER
from training.builtin.data import Example, Place
from training.builtin.network import Heads, MoveHeads, Scores, adapted_encoder
from training.builtin.noise import vary

logger = logging.getLogger(__name__)

_BATCH = 24
_FIRST_CHOICES = 4
_ADAPTER_RATE, _HEAD_RATE = 8e-4, 1.5e-3
_WARM_UP_STEPS, _CHECKPOINT_STEPS = 40, 200


class Tuner(nn.Module):
    def __init__(self, base: Path, moves: Sequence[Move], examples: Sequence[Example]) -> None:
        super().__init__()
        self.moves = moves
        self._numbers = {move.name: number for number, move in enumerate(moves)}
        self._pieces = WordPieces(base / "tokenizer.json")
        self.encoder = adapted_encoder(base)
        fits, known = self._fits(examples)
        self.heads = Heads(self.encoder.config.hidden_size, moves, fits.sum(0) / (known.sum(0) + 1))

    def tuned(self) -> dict[str, Tensor]:
        return {
            name: value for name, value in self.state_dict().items() if "lora_" in name or "heads." in name
        }

    def forward(self, batch: Sequence[Example]) -> tuple[Tensor, Scores]:
        """The kinds' logits, and the moves' scores."""
        ids, starts = zip(*(map(torch.tensor, self._pieces.split(e.words)) for e in batch), strict=True)
        mask = pad_sequence([torch.ones(len(row)) for row in ids], batch_first=True)
        padded = pad_sequence(list(ids), batch_first=True, padding_value=self.encoder.config.pad_token_id)
        with torch.autocast("cpu"):
            states = self.encoder(input_ids=padded, attention_mask=mask).last_hidden_state
        kinds, states, mean = self.heads.kind(states.float(), mask)
        lengths = torch.tensor(list(map(len, starts)))
        return kinds, self.heads.moves(states, mean, pad_sequence(list(starts), batch_first=True), lengths)

    def loss(self, batch: Sequence[Example]) -> Tensor:
        kinds, scores = self(batch)
        wanted = torch.tensor([-100 if example.kind is None else example.kind for example in batch])
        loss = functional.cross_entropy(kinds, wanted, reduction="sum", label_smoothing=0.01)
        loss = loss + self._label_loss(batch, scores, self.heads.moves) + self._rating_loss(batch, scores)
        return loss / _BATCH

    def rate(self, batch: Sequence[Example], scores: Scores) -> tuple[Tensor, Tensor]:
        """The logits of sensible and specific for the batch's rated replies, and their ratings."""
        rated = [(row, *rating) for row, example in enumerate(batch) for rating in example.ratings]
        logits = self.heads.moves.rate(scores, *self._indices([entry[:3] for entry in rated]))
        return logits, torch.tensor([entry[3] for entry in rated])

    def _label_loss(self, batch: Sequence[Example], scores: Scores, heads: MoveHeads) -> Tensor:
        fits, known = self._fits(batch)
        loss = _binary_loss(scores.fits, fits, known) / 7
        covered = torch.tensor([[float(name in (e.covered or ())) for name in self._numbers] for e in batch])
        authored = torch.tensor([[float(example.covered is not None)] for example in batch])
        loss = loss + _binary_loss(scores.covered, covered, authored) / 5
        row, move, span, determiner = self._indices(
            [
                (row, name, place)
                for row, example in enumerate(batch)
                for name, place in (example.fits or {}).items()
                if self.moves[self._numbers[name]].slot is not Slot.NONE
            ]
        )
        article = functional.nll_loss(heads.determiner(scores, row, move, span), determiner, reduction="sum")
        return loss + (0.4 * article - scores.where[row, move, span].sum()) / 8

    def _rating_loss(self, batch: Sequence[Example], scores: Scores) -> Tensor:
        logits, ratings = self.rate(batch, scores)
        wanted = torch.stack([ratings > 0, ratings > 1], 1).float()
        weights = torch.stack([torch.ones(len(ratings)), 0.3 * wanted[:, 0]], 1)
        return (_binary_loss(logits, wanted, weights) + self._silence_loss(batch, scores)) / 3

    def _silence_loss(self, batch: Sequence[Example], scores: Scores) -> Tensor:
        """Where no move was found to fit, the reader's first choices count as rated not sensible."""
        rows = torch.tensor(
            [row for row, example in enumerate(batch) if example.fits == {}], dtype=torch.long
        )
        row, move = torch.cartesian_prod(rows, torch.arange(len(self.moves))).unbind(1)
        span = scores.where.argmax(2)[row, move]
        determiner = self.heads.moves.determiner(scores, row, move, span).argmax(1)
        logits = self.heads.moves.rate(scores, row, move, span, determiner)[:, 0].view(-1, len(self.moves))
        return functional.softplus(logits.topk(min(_FIRST_CHOICES, len(self.moves))).values).sum()

    def _fits(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """Which moves suit each message, and of which that is known: both (B, M)."""
        fits = [[name in (e.fits or ()) for name in self._numbers] for e in batch]
        known = [[e.fits is not None and name not in e.unknown for name in self._numbers] for e in batch]
        return torch.tensor(fits).float(), torch.tensor(known).float()

    def _indices(self, entries: Sequence[tuple[int, str, Place]]) -> tuple[Tensor, ...]:
        rows = [
            (row, self._numbers[move], place.first * WIDEST_FILLER + place.width - 1, place.determiner)
            for row, move, place in entries
        ]
        return torch.tensor(rows, dtype=torch.long).view(-1, 4).unbind(1)


def tune(tuner: Tuner, examples: Sequence[Example], epochs: int, checkpoint: Path) -> None:
    """Resumes from ``checkpoint`` if there is one."""
    random = Random(0)
    batches = [batch for _ in range(epochs) for batch in in_batches(vary(examples, random), random)]
    adapter = [parameter for parameter in tuner.encoder.parameters() if parameter.requires_grad]
    groups = [
        {"params": adapter, "lr": _ADAPTER_RATE},
        {"params": tuner.heads.parameters(), "lr": _HEAD_RATE},
    ]
    adam, done = torch.optim.AdamW(groups, fused=True), 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        tuner.load_state_dict(weights, strict=False)
        adam.load_state_dict(moments)
    started, losses = time.monotonic(), []
    tuner.heads.train()
    for step, batch in enumerate(batches[done:], done + 1):
        for group, rate in zip(adam.param_groups, (_ADAPTER_RATE, _HEAD_RATE), strict=True):
            group["lr"] = rate * min(step / _WARM_UP_STEPS, 1 - (step - 1) / len(batches))
        loss = tuner.loss(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(tuner.parameters(), 2)
        adam.step()
        adam.zero_grad()
        losses.append(loss.item())
        if step % _CHECKPOINT_STEPS == 0 or step == len(batches):
            torch.save((step, tuner.tuned(), adam.state_dict()), checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            mean, losses = sum(losses) / len(losses), []
            logger.info(
                "Step %d of %d: loss %.3f, %.0f s.", step, len(batches), mean, time.monotonic() - started
            )
    tuner.heads.eval()


def calibrate(tuner: Tuner, held_out: Sequence[Example]) -> None:
    """Scale the logit of sensible so that it holds for messages that tuning never saw."""
    rated = [example for example in held_out if example.ratings]
    if not rated:
        return
    with torch.no_grad():
        pairs = [tuner.rate(batch, tuner(batch)[1]) for batch in in_batches(rated, Random(0))]
    logits, ratings = map(torch.cat, zip(*pairs, strict=True))
    line = torch.tensor([1.0, 0.0], requires_grad=True)
    optimiser = torch.optim.LBFGS([line], line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = functional.binary_cross_entropy_with_logits(
            line[0] * logits[:, 0] + line[1], (ratings > 0).float()
        )
        value.backward()
        return value

    optimiser.step(loss)
    tuner.heads.moves.calibration.copy_(line.detach())
    logger.info("Calibrated on %d ratings: %s, loss %.3f.", len(ratings), line.tolist(), loss().item())


def in_batches(examples: Sequence[Example], random: Random) -> list[Sequence[Example]]:
    """Of like lengths, in a random order."""
    ordered = sorted(examples, key=lambda example: len(example.words) + 3 * random.random())
    batches: list[Sequence[Example]] = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
    random.shuffle(batches)
    return batches


def _binary_loss(logits: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    return (functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none") * weights).sum()
