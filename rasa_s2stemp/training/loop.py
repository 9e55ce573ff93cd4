"""The loop that every stage shares: batches, optimiser, progress and early stopping."""

import logging
import math
import time
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from random import Random

import torch
from torch import Tensor, nn
from tqdm import tqdm

from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.training.presets import Schedule

logger = logging.getLogger(__name__)

_PATIENCE = 3
_SORTED_BATCHES = 20


@dataclass
class Run:
    """What the stages of one training share."""

    name: str
    device: torch.device
    random: Random
    # For each stage, [step, held-out value] at each check.
    curves: dict[str, list[list[float]]] = field(default_factory=dict)

    def batches(
        self, items: Sequence[int], size: int, length: Callable[[int], int] | None = None
    ) -> Iterator[list[int]]:
        """Shuffled batches without end. Given ``length``, items of like length go together."""
        while True:
            order = self.random.sample(items, len(items))
            batches = []
            for block in chunks(order, size * _SORTED_BATCHES):
                batches += chunks(sorted(block, key=length) if length else block, size)
            yield from self.random.sample(batches, len(batches))

    def halved(self) -> torch.autocast:
        """Compute in bfloat16 on a CPU that has instructions for it, where that halves the time."""
        capabilities = getattr(torch.cpu, "get_capabilities", dict)()
        fast = self.device.type == "cpu" and any(map(capabilities.get, ("avx512_bf16", "amx_bf16")))
        return torch.autocast("cpu", torch.bfloat16, enabled=fast)

    def progress(self, stage: str, total: int) -> "tqdm[None]":
        """A bar on a terminal, and nothing in a log."""
        return tqdm(desc=f"{self.name}: {stage}", total=total, leave=False, disable=None)

    def fit(
        self,
        stage: str,
        network: nn.Module,
        schedule: Schedule,
        items: Sequence[int],
        loss: Callable[[list[int]], Tensor],
        held_out_loss: Callable[[], float],
        length: Callable[[int], int] | None = None,
    ) -> None:
        """Minimise ``loss`` over batches of ``items``, and keep the weights best on held-out data."""
        steps = count_steps(schedule, len(items))
        interval = max(5, min(math.ceil(len(items) / schedule.batch), steps // 8))
        optimiser = Optimiser(network, schedule.rate)
        curve = self.curves.setdefault(stage, [])
        best, weights, waited, started = math.inf, {}, 0, time.monotonic()
        with self.progress(stage, steps) as bar:
            for step, batch in enumerate(islice(self.batches(items, schedule.batch, length), steps), 1):
                network.train()
                optimiser.step(loss(batch), scale=min(1, 0.05 + 2 * (1 - step / steps)))
                bar.update()
                if step % interval and step < steps:
                    continue
                network.eval()
                with torch.no_grad():
                    value = held_out_loss()
                if not math.isfinite(value):
                    raise TrainingError(f"Style {self.name!r}: the {stage} diverged. Try another 'seed'.")
                curve.append([step, round(value, 4)])
                bar.set_postfix_str(f"held-out loss {value:.3f}")
                if bar.disable and time.monotonic() - started > 60:
                    logger.info(
                        "Style %r: %s, step %d of %d, loss %.3f.", self.name, stage, step, steps, value
                    )
                waited += 1
                if value < best:
                    best, weights, waited = value, deepcopy(network.state_dict()), 0
                if waited == _PATIENCE:
                    break
        network.load_state_dict(weights)
        logger.info(
            "Style %r: %s done in %.0f s and %d steps, held-out loss %.3f.",
            *(self.name, stage, time.monotonic() - started, step, best),
        )


class Optimiser:
    """Adam with clipped gradients."""

    def __init__(self, network: nn.Module, rate: float) -> None:
        self._parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self._adam = torch.optim.Adam(self._parameters, rate, fused=True)
        self._rate = rate

    def step(self, loss: Tensor, scale: float = 1.0) -> None:
        self._adam.param_groups[0]["lr"] = self._rate * scale
        loss.backward()
        nn.utils.clip_grad_norm_(self._parameters, 5.0)
        self._adam.step()
        self._adam.zero_grad()


def count_steps(schedule: Schedule, items: int) -> int:
    return min(schedule.epochs * math.ceil(items / schedule.batch), schedule.most_steps)


def chunks(items: Sequence[int], size: int) -> list[list[int]]:
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


def pick_device(wanted: str) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if wanted == "auto":
        return torch.device(next(name for name, present in available.items() if present))
    if not available[wanted]:
        raise TrainingError(f"'device' is {wanted!r}, but torch finds no such device here.")
    return torch.device(wanted)
