"""Choosing a device, and the threads and precision to compute in there."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from rasa_s2stemp.errors import TrainingError
from rasa_s2stemp.models.architecture import Architecture


def pick_device(wanted: str, shared: bool = False) -> torch.device:
    """``shared``: the training has several processes, which Apple's GPUs don't support."""
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available() and not shared,
        "cpu": True,
    }
    if wanted == "auto":
        return torch.device(next(name for name, present in available.items() if present))
    if not available[wanted]:
        where = "that several processes can use" if shared else "here"
        raise TrainingError(f"'device' is {wanted!r}, but torch finds no such device {where}.")
    return torch.device(wanted)


@contextmanager
def threads_for(architecture: Architecture) -> Iterator[None]:
    """Small networks gain nothing from a second thread, and would wait for it whenever its core is taken."""
    before = torch.get_num_threads()
    torch.set_num_threads(before if architecture.is_wide else 1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def has_bfloat16(device: torch.device) -> bool:
    """Whether it has instructions for bfloat16. Emulating them is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and any(map(capabilities.get, ("avx512_bf16", "amx_bf16")))


def mixed_precision(device: torch.device, on_cpu: bool) -> torch.autocast:
    """Matrix products in bfloat16 where that is fast. Weights and gradients stay in float32.

    Don't mix ``no_grad`` and gradients in one block: autocast would reuse the weights that it cast
    without them.
    """
    if device.type == "cuda" and has_bfloat16(device):
        return torch.autocast("cuda", torch.bfloat16)
    return torch.autocast("cpu", torch.bfloat16, enabled=on_cpu and has_bfloat16(device))
