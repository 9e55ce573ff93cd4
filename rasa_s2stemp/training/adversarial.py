"""Stage 4: tune the generator by REINFORCE, with the discriminator's verdict as its reward (equation 5)."""

import logging
import time
from collections.abc import Sequence
from copy import deepcopy
from itertools import islice

import torch
from torch import Tensor

from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.text.vocabulary import PAD
from rasa_s2stemp.training.discriminator import Contest
from rasa_s2stemp.training.examples import Batch, Source
from rasa_s2stemp.training.likelihood import word_loss
from rasa_s2stemp.training.loop import Optimiser, count_steps
from rasa_s2stemp.training.sampling import sample

logger = logging.getLogger(__name__)

_CHECKS = 4
# How much held-out loss, in nats a word, the extended recipe gives up for a higher reward.
_LOSS_ALLOWANCE = 0.03


def train_adversarially(contest: Contest, source: Source) -> None:
    """Alternate generator and discriminator steps.

    Held-out reward is measured by the discriminator as it was at the start, since the rewards of a
    changing one can't be compared. The extended recipe keeps the generator that scored best.
    """
    run, recipe, generator = contest.run, contest.recipe, contest.generator
    started, schedule = time.monotonic(), recipe.adversarial
    steps = count_steps(schedule, len(source.items))
    judge, held_out = deepcopy(contest.discriminator).eval(), source.held_out()
    generator_optimiser = Optimiser(generator, schedule.rate)
    discriminator_optimiser = Optimiser(contest.discriminator, recipe.discriminator.rate)

    first, first_loss = _measure(contest, judge, held_out)
    curve = run.curves["adversarial"] = [[0, round(first, 4)]]
    best, weights = first, deepcopy(generator.state_dict())
    with run.progress("adversarial", steps) as bar:
        for step, items in enumerate(
            islice(run.batches(source.items, schedule.batch, source.length), steps), 1
        ):
            batch = source.examples.batch(source.draw(items, run.random))
            generator_optimiser.step(_policy_loss(contest, batch))
            contest.discriminator.train()
            discriminator_optimiser.step(contest.discriminator_loss(batch, contest.negatives(batch)))
            contest.discriminator.eval()
            bar.update()
            if step % max(steps // _CHECKS, 1) and step < steps:
                continue
            reward, loss = _measure(contest, judge, held_out)
            curve.append([step, round(reward, 4)])
            if not recipe.extended or (reward > best and loss <= first_loss + _LOSS_ALLOWANCE):
                best, weights = reward, deepcopy(generator.state_dict())
    generator.load_state_dict(weights)
    if recipe.extended:
        # It goes on to rank replies, and the pre-trained one is the one that held-out data chose.
        contest.discriminator.load_state_dict(judge.state_dict())
    logger.info(
        "Style %r: adversarial tuning done in %.0f s and %d steps, held-out reward %.3f to %.3f.",
        *(run.name, time.monotonic() - started, steps, first, best),
    )


@torch.no_grad()
def word_rewards(discriminator: Discriminator, messages: Tensor, sampled: Tensor, rollouts: int) -> Tensor:
    """R_t, (B, T), from what ``sample`` returned: each prefix's mean score over its completions."""
    rows, count, steps = sampled.shape
    message = discriminator.read(messages).repeat(rows, 1)
    scores = discriminator(message, sampled.flatten(0, 1)).sigmoid().view(rows, count)
    return torch.cat([scores[1:].view(steps - 1, rollouts, count).mean(1), scores[:1]]).T


def _policy_loss(contest: Contest, batch: Batch) -> Tensor:
    generator, recipe, plan = contest.generator, contest.recipe, contest.plan(batch)
    with torch.no_grad():
        sampled = sample(generator, generator.encode(batch.messages), plan, recipe.top_words, recipe.rollouts)
    rewards = word_rewards(contest.discriminator, batch.messages.words, sampled, recipe.rollouts)
    real = sampled[0] != PAD
    if recipe.extended:
        # A word is credited with the change that it made to the expected reward.
        before = torch.cat([rewards[:, :1].mean().expand(len(rewards), 1), rewards[:, :-1]], 1)
        rewards = (rewards - before) / ((rewards - before)[real].square().mean().sqrt() + 1e-6)
    generator.train()  # cuDNN's GRU has gradients only in this mode
    loss = (
        -(generator.log_probs(generator.encode(batch.messages), sampled[0], plan) * rewards).sum()
        / real.sum()
    )
    if recipe.extended:
        loss = loss + word_loss(generator, [batch])
    generator.eval()
    return loss


@torch.no_grad()
def _measure(contest: Contest, judge: Discriminator, held_out: Sequence[Batch]) -> tuple[float, float]:
    """Held-out reward and loss. Every measurement draws the same random numbers."""
    device, generator, rewards = contest.run.device, contest.generator, []
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(0)
        for batch in held_out:
            replies = sample(
                generator, generator.encode(batch.messages), batch.plan, contest.recipe.top_words
            )[0]
            rewards.append(judge(judge.read(batch.messages.words), replies).sigmoid())
    return float(torch.cat(rewards).mean()), float(word_loss(generator, held_out))
