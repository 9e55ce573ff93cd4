"""Stage 3: pre-train the discriminator (equation 4)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.batches import Plan
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.templates import TemplatePool
from rasa_s2stemp.training.examples import Batch, Examples
from rasa_s2stemp.training.loop import fit
from rasa_s2stemp.training.presets import Recipe
from rasa_s2stemp.training.run import Run
from rasa_s2stemp.training.sampling import sample


@dataclass(frozen=True)
class GAN:
    """The generator against the discriminator."""

    run: Run
    recipe: Recipe
    generator: Generator
    discriminator: Discriminator
    pool: TemplatePool

    def plan(self, batch: Batch) -> Plan:
        """The templates to generate along.

        Those that the paper draws seldom give a whole sentence, which is all that the discriminator
        then needs to notice. The extended recipe uses the true replies' own.
        """
        if self.recipe.extended:
            return batch.plan
        return Plan.of([self.pool.sample(self.run.random) for _ in batch.replies], self.run.device)

    @torch.no_grad()
    def negatives(self, batch: Batch, rows: slice = slice(None)) -> list[Tensor]:
        """Replies that the discriminator should refuse: generated ones, and other messages' true ones."""
        with self.run.halved(on_cpu=False):
            memory = self.generator.encode(batch.rows(rows).messages)
            generated = sample(self.generator, memory, self.plan(batch).rows(rows), self.recipe.top_words)[0]
        return [generated, batch.replies.roll(1, 0)[rows]] if self.recipe.extended else [generated]

    def discriminator_loss(self, batch: Batch, negatives: Sequence[Tensor]) -> Tensor:
        message = self.discriminator.read(batch.messages.words)
        refused = torch.cat([self.discriminator(message, replies) for replies in negatives])
        accepted = self.discriminator(message, batch.replies)
        return (functional.softplus(-accepted).mean() + functional.softplus(refused).mean()) / 2

    def shared_discriminator_loss(self, batch: Batch) -> Tensor:
        """This process's part of the loss, against fresh negatives."""
        rows = self.run.group.own(len(batch.replies))
        own, negatives = batch.rows(rows), self.negatives(batch, rows)
        with self.run.halved(on_cpu=False):
            return self.run.group.weigh(self.discriminator_loss(own, negatives), len(own.replies))


def train_discriminator(gan: GAN, examples: Examples) -> None:
    run = gan.run

    def loss(items: list[int]) -> Tensor:
        return gan.shared_discriminator_loss(examples.batch(items, run.random))

    held_out = [(batch, gan.negatives(batch)) for batch in examples.held_out]

    def held_out_loss() -> float:
        return float(torch.stack([gan.discriminator_loss(*case) for case in held_out]).mean())

    schedule = gan.recipe.discriminator
    fit(
        run,
        "discriminator",
        gan.discriminator,
        schedule,
        examples.items,
        loss,
        held_out_loss,
        examples.length,
    )
