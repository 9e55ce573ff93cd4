"""Stage 2: pre-train the generator by maximum likelihood (equation 3)."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS, PAD
from rasa_s2stemp.training.examples import Batch, Source
from rasa_s2stemp.training.loop import fit
from rasa_s2stemp.training.presets import Schedule
from rasa_s2stemp.training.run import Run
from rasa_s2stemp.training.team import Team


def train_likelihood(
    run: Run,
    stage: str,
    generator: Generator,
    schedule: Schedule,
    source: Source,
    rehearse: Source | None = None,
) -> None:
    """Given ``rehearse``, a third as many of its examples join each batch, so that they aren't forgotten."""

    def loss(items: list[int]) -> Tensor:
        examples = source.draw(items, run.random)
        if rehearse:
            examples += rehearse.draw(run.random.choices(rehearse.items, k=len(items) // 3), run.random)
        with run.halved():
            return shared_word_loss(run.team, generator, source.examples.batch(examples, run.random))

    held_out = source.held_out()
    fit(
        run,
        stage,
        generator,
        schedule,
        source.items,
        loss,
        lambda: float(word_loss(generator, held_out)),
        source.length,
    )


def word_loss(generator: Generator, batches: Sequence[Batch]) -> Tensor:
    """The mean of -log P over the replies' words."""
    totals = [generator.log_probs(generator.encode(b.messages), b.replies, b.plan).sum() for b in batches]
    return -torch.stack(totals).sum() / sum((batch.replies != PAD).sum() for batch in batches)


def shared_word_loss(team: Team, generator: Generator, batch: Batch) -> Tensor:
    """This process's part of ``word_loss``."""
    own = batch.rows(team.own(len(batch.replies)))
    return team.weigh(word_loss(generator, [own]), (own.replies != PAD).sum())


@torch.no_grad()
def seed_embeddings(embeddings: Tensor, word_vectors: Tensor, norm: float) -> None:
    """Start word embeddings from the leading principal components of the encoder's word vectors."""
    vectors = functional.normalize(word_vectors[len(CONTROL_TOKENS) :])
    vectors = vectors - vectors.mean(0)
    _, directions = torch.linalg.eigh(vectors.T @ vectors)
    reduced = functional.normalize(vectors @ directions[:, -embeddings.shape[1] :])
    embeddings[len(CONTROL_TOKENS) :, : reduced.shape[1]] = norm * reduced.to(embeddings.device)
