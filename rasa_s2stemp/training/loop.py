"""The loop that every stage shares: batches, checkpoints, the time budget and early stopping."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from random import Random

import torch
from torch import Tensor, nn

from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.training.checkpoints import Checkpoint
from rasa_s2stemp.training.optimiser import Optimiser
from rasa_s2stemp.training.presets import Schedule
from rasa_s2stemp.training.run import Run

logger = logging.getLogger(__name__)

CHECKPOINT_SECONDS = 30.0
_PATIENCE = 3
_FEWEST_STEPS = 5
# How much of what is left of a time budget a stage may use. The prior has the templates still to find.
_TIME_SHARES = {"prior": 0.25}
_USUAL_TIME_SHARE = 0.6


@dataclass
class Progress:
    """How far a stage has come."""

    began: float  # on the run's clock
    step: int = 0
    pending: list[list[int]] = field(default_factory=list)  # the epoch's remaining batches, last first
    curve: list[list[float]] = field(default_factory=list)
    best: float = math.inf
    waited: int = 0  # checks since the best
    finished: bool = False


class Loop:
    """Hands out a stage's batches, from where its checkpoint stopped if it has one.

    It ends by putting back the weights that ``keep`` last saw in the first optimiser's network.
    """

    def __init__(self, run: Run, name: str, optimisers: Sequence[Optimiser], steps: int) -> None:
        self._run, self._name, self._optimisers, self._steps = run, name, optimisers, steps
        self._network = optimisers[0].network
        self._kept: dict[str, Tensor] = {}
        self.progress = self._restore() or Progress(run.clock())
        run.curves[name] = self.progress.curve
        # The share of the stage that is over after this step: of its steps or, if more, of its time.
        self.fraction = 0.0

    def batches(
        self, items: Sequence[int], size: int, length: Callable[[int], int] | None = None
    ) -> Iterator[list[int]]:
        run, progress, saved = self._run, self.progress, self._run.clock()
        if progress.finished:
            return
        with run.progress(self._name, self._steps, progress.step) as self._bar:
            while self.fraction < 1 and progress.waited < _PATIENCE:
                if progress.step and run.clock() - saved >= CHECKPOINT_SECONDS:
                    self._save()
                    saved = run.clock()
                if not progress.pending:
                    progress.pending = run.epoch(items, size, length)[::-1]
                batch = progress.pending.pop()
                progress.step += 1
                self.fraction = max(progress.step / self._steps, self._share_of_time())
                if not run.group.leads:
                    # Dropout and sampling differ between processes, and need no checkpoint of their own.
                    torch.manual_seed(Random(f"{batch} {progress.step} {run.group.rank}").getrandbits(32))
                yield batch
                self._bar.update()
        self._network.load_state_dict(self._kept)
        progress.finished, progress.pending = True, []
        self._save()

    def is_check(self, interval: int) -> bool:
        return self.progress.step % interval == 0 or self.fraction >= 1

    def note(self, measure: str, value: float) -> None:
        """Record a held-out value."""
        run, progress = self._run, self.progress
        if not math.isfinite(value):
            raise self._divergence()
        progress.curve.append([progress.step, round(value, 4)])
        if not progress.step:
            return
        self._bar.set_postfix_str(f"held-out {measure} {value:.3f}")
        if self._bar.disable and self.seconds() > 60:
            logger.info(
                "Style %r: %s, step %d of %d, %s %.3f.",
                *(run.name, self._name, progress.step, self._steps, measure, value),
            )

    def keep(self, value: float) -> None:
        """The present weights are the best so far."""
        self.progress.best, self.progress.waited = value, 0
        self._kept = deepcopy(self._network.state_dict())

    def seconds(self) -> float:
        return self._run.clock() - self.progress.began

    def report(self, outcome: str) -> None:
        if self.fraction:
            logger.info(
                "Style %r: %s done in %.0f s and %d steps%s, %s.",
                *(self._run.name, self._name, self.seconds(), self.progress.step),
                " (its share of 'max_minutes')" if self.fraction > self.progress.step / self._steps else "",
                outcome,
            )

    def _share_of_time(self) -> float:
        if math.isinf(self._run.budget) or self.progress.step < _FEWEST_STEPS:
            return 0.0
        allowed = (self._run.budget - self.progress.began) * _TIME_SHARES.get(self._name, _USUAL_TIME_SHARE)
        return self._run.group.agree(self.seconds() / allowed if self.seconds() < allowed else 1.0)

    def _save(self) -> None:
        tensors = {}
        for number, optimiser in enumerate(self._optimisers):
            tensors[f"weights {number}"] = weights = optimiser.network.state_dict()
            # A held-out check may be hours away, and a checkpoint must not keep ruined weights.
            if not torch.stack([weight.sum() for weight in weights.values()]).isfinite().all():
                raise self._divergence()
            if not self.progress.finished:
                tensors |= {f"moments {number}": optimiser.moments(), "kept": self._kept}
        self._run.save(self._name, Checkpoint(tensors, vars(self.progress)))

    def _restore(self) -> Progress | None:
        if (checkpoint := self._run.restore(self._name)) is None:
            return None
        tensors, progress = checkpoint.tensors, Progress(**checkpoint.notes)
        for number, optimiser in enumerate(self._optimisers):
            optimiser.network.eval().load_state_dict(tensors[f"weights {number}"])
            optimiser.load_moments(tensors.get(f"moments {number}", {}))
        self._kept = tensors.get("kept", {})
        if not progress.finished:
            logger.info("Style %r: %s resumes after step %d.", self._run.name, self._name, progress.step)
        return progress

    def _divergence(self) -> TrainingError:
        return TrainingError(
            f"Style {self._run.name!r}: the {self._name} diverged: by step {self.progress.step} its loss is "
            "no longer a number. Try another 'seed'."
        )


def fit(
    run: Run,
    name: str,
    network: nn.Module,
    schedule: Schedule,
    items: Sequence[int],
    loss: Callable[[list[int]], Tensor],
    held_out_loss: Callable[[], float],
    length: Callable[[int], int] | None = None,
    warm_up: int = 0,
) -> None:
    """Minimise ``loss`` over batches of ``items``, and keep the weights best on held-out data.

    In the first ``warm_up`` steps each check replaces the one before, so training can't stop there.
    """
    steps = schedule.steps(len(items))
    interval = max(_FEWEST_STEPS, min(math.ceil(len(items) / schedule.batch), steps // 8))
    optimiser = Optimiser(network, schedule.rate, run.group)
    stage = Loop(run, name, [optimiser], steps)
    for batch in stage.batches(items, schedule.batch, length):
        network.train()
        optimiser.step(partial(loss, batch), scale=min(1, 0.05 + 2 * (1 - stage.fraction)))
        if not stage.is_check(interval):
            continue
        network.eval()
        with torch.no_grad():
            value = run.group.agree(held_out_loss())
        stage.note("loss", value)
        stage.progress.waited += 1
        if value < stage.progress.best or stage.progress.step <= warm_up:
            stage.keep(value)
    stage.report(f"held-out loss {stage.progress.best:.3f}")
