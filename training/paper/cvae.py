"""A conditional variational autoencoder (Zhao et al., 2017), with its bag-of-words loss and KL annealing."""

import math

import torch
from torch import Tensor, nn
from torch.distributions import Normal, kl_divergence
from torch.nn import functional

from rasa_s2stemp.training.presets import Schedule
from rasa_s2stemp.training.run import Run
from training.paper.baseline import Baseline, Batch
from training.paper.data import Task
from training.paper.decoding import Rows

_ANNEALING_SHARE = 1 / 5  # of the steps, over which the divergence's weight rises to 1


class CVAE(Baseline):
    """The decoder starts from the message and a latent vector: the reply's in training, else the prior's."""

    def __init__(self, task: Task, size: int, dropout: float) -> None:
        super().__init__(task, size, dropout)
        latent, words = size // 2, len(task.vocabulary)
        self.prior = nn.Sequential(nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 2 * latent))
        self.recognition = nn.Linear(2 * size, 2 * latent)
        self.first_state = nn.Linear(size + latent, size)
        self.bag = nn.Sequential(nn.Linear(size + latent, size), nn.Tanh(), nn.Linear(size, words))
        self.decoder = nn.GRU(size, size, batch_first=True)
        self.output = nn.Linear(size, words)
        self.steps: Tensor
        self.register_buffer("steps", torch.zeros(()))  # a buffer, so that checkpoints have it

    def learn(self, run: Run, schedule: Schedule) -> None:
        self.warm_up = math.ceil(_ANNEALING_SHARE * schedule.steps(len(self.task.train)))
        super().learn(run, schedule)

    def loss(self, batch: Batch) -> Tensor:
        """Out of training mode, the plain variational bound."""
        message, reply = self.read(batch.messages)[1], self.read(batch.replies)[1]
        posterior = _gaussian(self.recognition(torch.cat([message, reply], 1)))
        divergence = kl_divergence(posterior, _gaussian(self.prior(message))).sum()
        condition = torch.cat([message, posterior.rsample()], 1)
        outputs, _ = self.decoder(self.embed(batch.previous), self.first_state(condition).float()[None])
        logits = self.output(self.dropout(outputs[batch.real]))
        words = functional.cross_entropy(logits, batch.replies[batch.real], reduction="sum")
        if not self.training:
            return words + divergence
        self.steps += 1
        bag = -self.bag(condition).float().log_softmax(1).gather(1, batch.replies)[batch.real].sum()
        return words + bag + (self.steps / max(self.warm_up, 1)).clamp(max=1) * divergence

    def start(self, messages: Tensor) -> Rows:
        _, message = self.read(messages)
        return Rows([self.first_state(torch.cat([message, _gaussian(self.prior(message)).sample()], 1))])

    def step(self, state: Rows, previous: Tensor) -> tuple[Tensor, Rows]:
        _, hidden = self.decoder(self.embed(previous[:, None]), state[0][None])
        return self.output(hidden[0]), Rows([hidden[0]])


def _gaussian(parameters: Tensor) -> Normal:
    mean, log_variance = parameters.float().chunk(2, 1)
    return Normal(mean, (log_variance / 2).exp(), validate_args=False)
