"""The processes that torchrun starts, training one style together.

All of them draw the same batch, and each computes the loss of some of its rows. The first process
alone decides anything that could differ between them, and alone touches the disk.
"""

import hashlib
import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import safetensors.torch
import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.training.devices import pick_device

Item = TypeVar("Item")
Loss = Callable[[], Tensor]


@dataclass(frozen=True)
class ProcessGroup:
    """The default is a process on its own, for which every method leaves its argument as it is."""

    rank: int = 0
    size: int = 1

    @classmethod
    def current(cls) -> "ProcessGroup":
        if distributed.is_available() and distributed.is_initialized():
            return cls(distributed.get_rank(), distributed.get_world_size())
        return cls()

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def own(self, rows: int) -> slice:
        """This process's rows of a batch. Each takes the whole of one that is too small to divide."""
        return slice(self.rank, None, self.size) if rows >= self.size else slice(None)

    def weigh(self, mean: Tensor, count: Tensor | int) -> Tensor:
        """Scale a mean of ``count`` terms, so that its average over the processes is the mean of all."""
        if self.size == 1:
            return mean
        total = mean.new_zeros(()) + count
        distributed.all_reduce(total)
        return mean * count * self.size / total

    def average(self, mean: Tensor, count: Tensor | int) -> Tensor:
        """The mean of all the processes' terms, from each one's mean and count. It has no gradient."""
        if self.size == 1:
            return mean
        part = self.weigh(mean, count) / self.size
        distributed.all_reduce(part)
        return part

    def replicate(self, network: nn.Module) -> Callable[[Loss], Tensor]:
        """Computes a loss so that ``backward`` averages the network's gradients over the processes."""
        objective = _Objective(network)
        return objective if self.size == 1 else DistributedDataParallel(objective, broadcast_buffers=False)

    def agree(self, value: float) -> float:
        """The first process's value."""
        if self.size == 1:
            return value
        shared = torch.tensor(value, dtype=torch.float64)
        distributed.broadcast(shared, 0)
        return float(shared)

    def tell(self, content: bytes, source: int = 0) -> bytes:
        """The bytes that the process ``source`` has."""
        if self.size == 1:
            return content
        length = torch.tensor(len(content))
        distributed.broadcast(length, source)
        buffer = bytearray(content if self.rank == source else int(length))
        if buffer:
            distributed.broadcast(torch.frombuffer(buffer, dtype=torch.uint8), source)
        return bytes(buffer)

    def require_same(self, inputs: object) -> None:
        if self.size > 1:
            digest = hashlib.sha256(repr(inputs).encode()).digest()
            if len({self.tell(digest, source) for source in range(self.size)}) > 1:
                raise TrainingError("The processes differ in their data or settings. Give each the same.")

    def divide(self, items: Sequence[Item], compute: Callable[[Sequence[Item]], Tensor]) -> Tensor:
        """``compute(items)``, which has a row for each item, with the work divided."""
        if self.size == 1:
            return compute(items)
        each = math.ceil(len(items) / self.size)
        own = items[self.rank * each : (self.rank + 1) * each]
        content = safetensors.torch.save({"rows": compute(own).contiguous()}) if own else b""
        parts = [self.tell(content, source) for source in range(self.size)]
        return torch.cat([safetensors.torch.load(part)["rows"] for part in parts if part])


class _Objective(nn.Module):
    """DistributedDataParallel follows only ``forward``, and a loss calls several methods of a network."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, loss: Loss) -> Tensor:
        return loss()


@contextmanager
def joined(device: str) -> Iterator[ProcessGroup]:
    """Join the other processes for the length of the block, if torchrun started this one."""
    if "LOCAL_RANK" not in os.environ or int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield ProcessGroup()
        return
    backend = "gloo"
    if pick_device(device, shared=True).type == "cuda":
        index, cards = int(os.environ["LOCAL_RANK"]), torch.cuda.device_count()
        if index >= cards:
            raise TrainingError(f"Each process needs a GPU of its own. Set --nproc-per-node to {cards}.")
        torch.cuda.set_device(index)
        if distributed.is_nccl_available():
            backend = "cpu:gloo,cuda:nccl"  # decisions travel between the hosts, so no GPU is waited for
    distributed.init_process_group(backend)
    yield ProcessGroup.current()
    # Not after an error: this would wait for the others, which torchrun ends once this process has gone.
    distributed.destroy_process_group()
