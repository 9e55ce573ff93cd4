"""Stage 4: tune the generator by REINFORCE, with the discriminator's verdict as its reward (equation 5)."""

from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor

from rasa_s2stemp.models.batches import Messages, Plan, places_of
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.text.vocabulary import PAD
from rasa_s2stemp.training.discriminator import GAN
from rasa_s2stemp.training.examples import Batch, Examples
from rasa_s2stemp.training.likelihood import shared_word_loss, word_loss
from rasa_s2stemp.training.loop import Loop
from rasa_s2stemp.training.optimiser import Optimiser
from rasa_s2stemp.training.sampling import sample

_CHECKS = 4
# How much held-out loss, in nats a word, the extended recipe gives up for a higher reward.
_LOSS_ALLOWANCE = 0.03


def train_adversarially(gan: GAN, examples: Examples) -> None:
    """Alternate generator and discriminator steps.

    Held-out reward is measured by the discriminator as it was at the start, since the rewards of a
    changing one can't be compared. The extended recipe keeps the generator that scored best.
    """
    run, recipe, tuner = gan.run, gan.recipe, Tuner(gan)
    steps = recipe.adversarial.steps(len(examples.items))
    judge, held_out = deepcopy(gan.discriminator).eval(), examples.held_out
    first, first_loss = _measure(gan, judge, held_out)
    stage = Loop(run, "adversarial", tuner.optimisers, steps)
    if not stage.progress.step:
        stage.note("reward", first)
        stage.keep(first)
    for items in stage.batches(examples.items, recipe.adversarial.batch, examples.length):
        tuner.step(examples.batch(items, run.random))
        if stage.is_check(max(steps // _CHECKS, 1)):
            reward, loss = _measure(gan, judge, held_out)
            stage.note("reward", reward)
            if not recipe.extended or (reward > stage.progress.best and loss <= first_loss + _LOSS_ALLOWANCE):
                stage.keep(reward)
    if recipe.extended:
        # It goes on to filter wordings, and the pre-trained one is the one that held-out data chose.
        gan.discriminator.load_state_dict(judge.state_dict())
    stage.report(f"held-out reward {first:.3f} to {stage.progress.best:.3f}")


class Tuner:
    """Takes adversarial steps: one for the generator, then one for the discriminator."""

    def __init__(self, gan: GAN) -> None:
        self.gan = gan
        self.optimisers = (
            Optimiser(gan.generator, gan.recipe.adversarial.rate, gan.run.group),
            Optimiser(gan.discriminator, gan.recipe.discriminator.rate, gan.run.group),
        )

    def step(self, batch: Batch) -> None:
        self.optimisers[0].step(lambda: self.policy_loss(batch))
        self.gan.discriminator.train()
        self.optimisers[1].step(lambda: self.gan.shared_discriminator_loss(batch))
        self.gan.discriminator.eval()

    def explore(self, messages: Messages, plan: Plan) -> tuple[Tensor, Tensor]:
        """A sampled reply to each message, and the reward of each of its words. Both are (B, T)."""
        generator, recipe = self.gan.generator, self.gan.recipe
        sampled = sample(generator, generator.encode(messages), plan, recipe.top_words, recipe.rollouts)
        return sampled[0], word_rewards(self.gan.discriminator, messages.words, sampled, recipe.rollouts)

    def policy_loss(self, batch: Batch) -> Tensor:
        """This process's part of the generator's loss."""
        run, generator, extended = self.gan.run, self.gan.generator, self.gan.recipe.extended
        own = run.group.own(len(batch.replies))
        messages, plan = batch.rows(own).messages, self.gan.plan(batch).rows(own)
        with torch.no_grad(), run.halved(on_cpu=False):
            replies, rewards = self.explore(messages, plan)
        real = replies != PAD
        words = real.sum()
        if extended:
            # A word is credited with the change that it made to the expected reward.
            expected = run.group.average(rewards[:, :1].mean(), len(rewards))
            gains = rewards - torch.cat([expected.expand(len(rewards), 1), rewards[:, :-1]], 1)
            variance = (gains * real).flatten()[places_of(real)].square().sum() / words
            rewards = gains / (run.group.average(variance, words).sqrt() + 1e-6)
        generator.train()  # cuDNN's GRU has gradients only in this mode
        with run.halved(on_cpu=False):
            log_probs = generator.log_probs(generator.encode(messages), replies, plan)
            loss = run.group.weigh(-(log_probs * rewards).sum() / words, words)
            if extended:
                loss = loss + shared_word_loss(run.group, generator, batch)
        generator.eval()
        return loss


@torch.no_grad()
def word_rewards(discriminator: Discriminator, messages: Tensor, sampled: Tensor, rollouts: int) -> Tensor:
    """R_t, (B, T), from what ``sample`` returned: each prefix's mean score over its completions."""
    rows, count, steps = sampled.shape
    message = discriminator.read(messages).repeat(rows, 1)
    scores = discriminator(message, sampled.flatten(0, 1)).sigmoid().view(rows, count)
    return torch.cat([scores[1:].view(steps - 1, rollouts, count).mean(1), scores[:1]]).T


@torch.no_grad()
def _measure(gan: GAN, judge: Discriminator, held_out: Sequence[Batch]) -> tuple[float, float]:
    """Held-out reward and loss. Every measurement draws the same random numbers."""
    run, generator, rewards = gan.run, gan.generator, []
    with torch.random.fork_rng([run.device] if run.device.type == "cuda" else []):
        torch.manual_seed(0)
        for batch in held_out:
            replies = sample(generator, generator.encode(batch.messages), batch.plan, gan.recipe.top_words)[0]
            rewards.append(judge(judge.read(batch.messages.words), replies).sigmoid())
    reward, loss = float(torch.cat(rewards).mean()), float(word_loss(generator, held_out))
    return run.group.agree(reward), run.group.agree(loss)
