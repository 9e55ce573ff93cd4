"""The folder of checkpoints and finished results, from which the experiment resumes."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import torch

from rasa_s2stemp.training.checkpoints import Checkpoints
from rasa_s2stemp.training.run import Run

Result = TypeVar("Result")


@dataclass(frozen=True)
class Workspace:
    folder: Path

    def kept(self, name: str, compute: Callable[[], Result]) -> Result:
        """``compute()``, which gives JSON, unless an earlier run left its result."""
        path = self.folder / f"{name}.json"
        if not path.exists():
            partial = path.with_suffix(".partial")
            partial.parent.mkdir(parents=True, exist_ok=True)
            partial.write_text(json.dumps(compute(), ensure_ascii=False), encoding="utf-8")
            partial.replace(path)
        return json.loads(path.read_text(encoding="utf-8"))

    @contextmanager
    def run(self, name: str) -> Iterator[Run]:
        """A seeded training with checkpoints. Its record has the CPU time of the sitting that finished it."""
        torch.manual_seed(0)
        checkpoints = Checkpoints(self.folder / "checkpoints" / name)
        run = Run(f"{self.folder.name}, {name}", torch.device("cpu"), Random(0), checkpoints=checkpoints)
        started = time.process_time()
        yield run
        self.kept(f"runs/{name}", lambda: {"seconds": time.process_time() - started, "curves": run.curves})

    def records(self) -> dict[str, dict[str, Any]]:
        return {path.stem: json.loads(path.read_bytes()) for path in sorted(self.folder.glob("runs/*.json"))}


def least_loss(run: Run) -> float:
    """The best held-out loss of a run of one stage."""
    (curve,) = run.curves.values()
    return min(loss for _, loss in curve)
