"""Training the sorter: a head on the tuned reader, which stays as it is."""

import logging
import warnings
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_s2stemp.models.reader import Reader
from rasa_s2stemp.models.sorter import SORTER
from rasa_s2stemp.training.run import chunks
from training.builtin.sorted_data import Sorted, load_flourishes, load_sorted, variations
from training.builtin.states import read_all

logger = logging.getLogger(__name__)

_SIZE, _BATCH, _EPOCHS, _RATE = 256, 48, 8, 1.5e-3
_UNKNOWN = -100  # a target that cross_entropy passes over


class SorterHead(nn.Module):
    def __init__(self, width: int, moves: int) -> None:
        super().__init__()
        self.half_width = width // 2
        self.narrow = nn.Sequential(nn.Dropout(0.2), nn.Linear(width, _SIZE), nn.LayerNorm(_SIZE))
        self.context = nn.GRU(_SIZE, _SIZE // 2, batch_first=True, bidirectional=True)
        self.edges, self.attention = nn.Linear(_SIZE, 4), nn.Linear(_SIZE, 1)
        self.whole = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * _SIZE, _SIZE), nn.GELU(), nn.Dropout(0.2))
        self.moves, self.traits = nn.Linear(_SIZE, moves + 1), nn.Linear(_SIZE, 7)

    def logits(self, states: Tensor) -> tuple[Tensor, ...]:
        """For B sentences of W words, (B, 1 + W, H): their moves, edges (B, 4, W), forms, moods and fits."""
        halves = functional.layer_norm(states.unflatten(2, (2, -1)), (self.half_width,))
        words = self.narrow(halves.flatten(2))
        words = words + self.context(words)[0]
        whole = self.whole(torch.cat([(self.attention(words).softmax(1) * words).sum(1), words.amax(1)], 1))
        return (
            self.moves(whole),
            self.edges(words[:, 1:]).transpose(1, 2),
            *self.traits(whole).split([2, 3, 2], 1),
        )

    def forward(self, states: Tensor) -> tuple[Tensor, ...]:
        """What ships: one sentence's probabilities."""
        moves, edges, form, moods, fits = (each[0].softmax(-1) for each in self.logits(states[None]))
        return moves, edges, form[1], moods, fits[1]


def targets(each: Sorted, moves: Sequence[str]) -> list[int]:
    move, start = moves.index(each.move) if each.move in moves else len(moves), len(each.before)
    if each.fits is False:
        return [len(moves), *[_UNKNOWN] * 6, 0]
    slot = [start + each.slot[0], start + each.slot[1] - 1] if each.slot[1] else [_UNKNOWN] * 2
    # Some built-in wordings have a courtesy of their own, which nobody has marked.
    core = [start, start + len(each.core) - 1] if each.file != "builtin" else [_UNKNOWN] * 2
    return [move, *slot, *core, int(each.embedded), each.mood, 1 if each.fits else _UNKNOWN]


def train_head(sentences: Sequence[Sorted], states: Sequence[Tensor], moves: Sequence[str]) -> SorterHead:
    torch.manual_seed(0)
    random, head = Random(0), SorterHead(states[0].shape[1], len(moves))
    wanted = torch.tensor([targets(each, moves) for each in sentences])

    def epoch() -> list[list[int]]:
        order = sorted(random.sample(range(len(states)), len(states)), key=lambda row: len(states[row]))
        batches = [
            b for _, rows in groupby(order, lambda row: len(states[row])) for b in chunks([*rows], _BATCH)
        ]
        return random.sample(batches, len(batches))

    batches = [batch for _ in range(_EPOCHS) for batch in epoch()]
    adam = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(
        adam, _RATE, len(batches), pct_start=0.05, cycle_momentum=False
    )
    for step, rows in enumerate(batches, 1):
        with torch.autocast("cpu"):
            move, edges, *traits = head.logits(torch.stack([states[row] for row in rows]))
        loss = sum(
            functional.cross_entropy(logits.float(), column, reduction="sum") * weight / _BATCH
            for logits, column, weight in zip(
                (move, *edges.unbind(1), *traits), wanted[rows].unbind(1), (1, *[0.4] * 6, 1.5), strict=True
            )
        )
        torch.as_tensor(loss).backward()
        nn.utils.clip_grad_norm_(head.parameters(), 2)
        adam.step()
        rates.step()
        adam.zero_grad()
        if step % 1000 == 0:
            logger.info("Sorter: step %d of %d.", step, len(batches))
    return head.eval()


def train_sorter(reader: Reader, checkpoint: Path, folder: Path) -> None:
    sentences = load_sorted(reader.language)
    sentences += list(variations(sentences, load_flourishes(reader.language), Random(0)))
    states = read_all(reader, [each.words for each in sentences], checkpoint)
    export(train_head(sentences, states, reader.moves), states[0].float(), folder)


def export(head: SorterHead, example: Tensor, folder: Path) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            *(head, (example,), folder / SORTER),
            input_names=["states"],
            dynamic_axes={"states": {0: "words"}},
            opset_version=17,
            dynamo=False,
        )
