"""What the stages of one training share: the device, random numbers, the clock and checkpoints.

A resumed training runs the same code from the top. Work that has a checkpoint is read instead of
done, and leaves the random numbers and the clock where it had left them.
"""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import NoReturn

import torch
from torch import Tensor
from tqdm import tqdm

from rasa_s2stemp.training.checkpoints import Checkpoint, Checkpoints
from rasa_s2stemp.training.devices import mixed_precision
from rasa_s2stemp.training.process_group import Item, ProcessGroup

_SORTED_BATCHES = 20


@dataclass
class Run:
    name: str
    device: torch.device
    random: Random
    group: ProcessGroup = field(default_factory=ProcessGroup)
    checkpoints: Checkpoints = field(default_factory=Checkpoints)
    budget: float = math.inf  # seconds
    started: float = field(default_factory=time.monotonic)
    # For each stage, [step, held-out value] at each check.
    curves: dict[str, list[list[float]]] = field(default_factory=dict)

    def clock(self) -> float:
        """Seconds of training so far, counting those before an interruption."""
        return time.monotonic() - self.started

    def epoch(
        self, items: Sequence[int], size: int, length: Callable[[int], int] | None = None
    ) -> list[list[int]]:
        """All the items, in shuffled batches. Given ``length``, items of like length go together."""
        order = self.random.sample(items, len(items))
        batches = []
        for block in chunks(order, size * _SORTED_BATCHES):
            batches += chunks(sorted(block, key=length) if length else block, size)
        return self.random.sample(batches, len(batches))

    def halved(self, on_cpu: bool = True) -> torch.autocast:
        """Mixed precision. On a CPU it pays only where large matrix products take most of the time."""
        return mixed_precision(self.device, on_cpu)

    def progress(self, stage: str, total: int, done: int = 0) -> "tqdm[NoReturn]":
        """A bar on a terminal, and nothing in a log."""
        hidden = None if self.group.leads else True
        return tqdm(desc=f"{self.name}: {stage}", total=total, initial=done, leave=False, disable=hidden)

    def once(self, name: str, compute: Callable[[], Tensor]) -> Tensor:
        """``compute()``, unless a checkpoint has its result."""
        if checkpoint := self.restore(name):
            return checkpoint.tensors["result"]["value"]
        value = compute()
        self.save(name, Checkpoint({"result": {"value": value}}, {}))
        return value

    def in_blocks(
        self, stage: str, items: Sequence[Item], size: int, compute: Callable[[Sequence[Item]], Tensor]
    ) -> Tensor:
        """A row for each item. Each block is divided among the processes, and has a checkpoint."""
        blocks = []
        with self.progress(stage, len(items)) as bar:
            for number, block in enumerate(chunks(items, size)):
                blocks.append(self.once(f"{stage}-{number}", partial(self.group.divide, block, compute)))
                bar.update(len(block))
        return torch.cat(blocks)

    def save(self, name: str, checkpoint: Checkpoint) -> None:
        generators = {"cpu": torch.get_rng_state()}
        if self.device.type != "cpu":
            generators["device"] = torch.get_device_module(self.device).get_rng_state()
        notes = checkpoint.notes | {"random": self.random.getstate(), "clock": self.clock()}
        self.checkpoints.save(name, Checkpoint(checkpoint.tensors | {"random": generators}, notes))

    def restore(self, name: str) -> Checkpoint | None:
        if checkpoint := self.checkpoints.load(name):
            generators = checkpoint.tensors.pop("random")
            torch.set_rng_state(generators["cpu"])
            if self.device.type != "cpu":
                torch.get_device_module(self.device).set_rng_state(generators["device"])
            version, words, gaussian = checkpoint.notes.pop("random")
            self.random.setstate((version, tuple(words), gaussian))
            self.started = min(self.started, time.monotonic() - checkpoint.notes.pop("clock"))
        return checkpoint


def chunks(items: Sequence[Item], size: int) -> list[list[Item]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]
