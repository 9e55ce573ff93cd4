"""The files from which an interrupted training resumes: one a stage, in safetensors format."""

import json
import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from safetensors import SafetensorError  # type: ignore[attr-defined]
from torch import Tensor

from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.store.folders import folder_name
from rasa_s2stemp.training.process_group import ProcessGroup

logger = logging.getLogger(__name__)


class Checkpoint(NamedTuple):
    tensors: dict[str, dict[str, Tensor]]  # by part, whose name has no slash
    notes: dict[str, Any]  # JSON


class Checkpoints:
    """They are read in the order in which they were written, up to the first that is missing or damaged.

    Those after it rest on work that is about to be done again, so they are deleted. With no folder,
    nothing is kept. Only the group's first process uses the folder, so machines needn't share a disk.
    """

    def __init__(self, folder: Path | None = None, group: ProcessGroup | None = None) -> None:
        self._folder, self._group = folder, group or ProcessGroup()
        self._reading = folder is not None
        self._read: set[Path] = set()

    @property
    def writes(self) -> bool:
        return self._folder is not None and self._group.leads

    def load(self, name: str) -> Checkpoint | None:
        if not self._reading:
            return None
        content = self._group.tell(self._content(name) if self._group.leads else b"")
        if content:
            try:
                return _decode(content)
            except (SafetensorError, KeyError, ValueError):
                logger.warning("The checkpoint of the %s is damaged. Resuming from the one before.", name)
                self._read.discard(self._path(name))
        self._reading = False
        if self.writes:
            for stale in set(self._path(name).parent.glob("*")) - self._read:
                with suppress(OSError):  # if the folder can't be changed, saving will say so
                    stale.unlink()
        return None

    def save(self, name: str, checkpoint: Checkpoint) -> None:
        """Replace the checkpoint of that name, whole or not at all."""
        if not self.writes:
            return
        path = self._path(name)
        partial = path.with_suffix(f".{os.getpid()}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                file.write(_encode(checkpoint))
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        except OSError as error:
            raise TrainingError(
                f"Can't write a checkpoint to {path.parent}: {error.strerror or error}. "
                "Mend that and train again, to resume from the last one."
            ) from error
        finally:
            with suppress(OSError):
                partial.unlink()

    def _content(self, name: str) -> bytes:
        try:
            content = self._path(name).read_bytes()
        except OSError:
            return b""
        if not self._read:
            logger.info("Resuming from the checkpoints in %s.", self._folder)
        self._read.add(self._path(name))
        return content

    def _path(self, name: str) -> Path:
        assert self._folder is not None
        return self._folder / f"{folder_name(name)}.safetensors"


def _encode(checkpoint: Checkpoint) -> bytes:
    flat = {
        f"{part}/{key}": tensor.detach().cpu().contiguous()
        for part, tensors in checkpoint.tensors.items()
        for key, tensor in tensors.items()
    }
    notes = torch.frombuffer(bytearray(json.dumps(checkpoint.notes).encode()), dtype=torch.uint8)
    return safetensors.torch.save(flat | {"notes": notes})


def _decode(content: bytes) -> Checkpoint:
    flat = safetensors.torch.load(content)
    checkpoint = Checkpoint({}, json.loads(flat.pop("notes").numpy().tobytes()))
    for name, tensor in flat.items():
        part, _, key = name.partition("/")
        # A copy is aligned in memory as torch's own tensors are, which some kernels' rounding depends on.
        checkpoint.tensors.setdefault(part, {})[key] = tensor.clone()
    return checkpoint
