"""One step of gradient descent, the same in every process."""

import torch
from torch import Tensor, nn

from rasa_s2stemp.training.process_group import Loss, ProcessGroup


class Optimiser:
    """Adam with clipped gradients."""

    def __init__(self, network: nn.Module, rate: float, group: ProcessGroup) -> None:
        self.network = network
        self._parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self._adam = torch.optim.Adam(self._parameters, rate, fused=True)
        self._rate = rate
        self._objective = group.replicate(network)

    def step(self, loss: Loss, scale: float = 1.0) -> None:
        self._adam.param_groups[0]["lr"] = self._rate * scale
        self._objective(loss).backward()
        nn.utils.clip_grad_norm_(self._parameters, 5.0)
        self._adam.step()
        self._adam.zero_grad()

    def moments(self) -> dict[str, Tensor]:
        states = self._adam.state_dict()["state"]
        return {f"{index}.{key}": value for index, state in states.items() for key, value in state.items()}

    def load_moments(self, moments: dict[str, Tensor]) -> None:
        states: dict[int, dict[str, Tensor]] = {}
        for name, value in moments.items():
            index, key = name.split(".")
            states.setdefault(int(index), {})[key] = value
        self._adam.load_state_dict(self._adam.state_dict() | {"state": states})
