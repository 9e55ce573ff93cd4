from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import pytest
import torch

from rasa_s2stemp.models.batches import Plan, pad
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.search import beam_search
from rasa_s2stemp.text.vocabulary import END, PAD
from rasa_s2stemp.training import sampling
from rasa_s2stemp.training.adversarial import Tuner, word_rewards
from rasa_s2stemp.training.examples import Batch
from rasa_s2stemp.training.sampling import sample
from tests.models import networks
from tests.models.networks import WORDS, messages
from tests.training import brief, losses
from training.benchmarks.plain import PlainTuner

TEMPLATES = [((1, 3), (0, 1)), ((2, 2),)]
MESSAGES = [[4, 5], [6, WORDS, 7]]
ROLLOUTS = 3


def draw(top_words):
    generator = networks.generator("default")
    memory = generator.encode(messages(*MESSAGES))
    return generator, sample(generator, memory, Plan.of(TEMPLATES), top_words, ROLLOUTS)


def test_each_rollout_keeps_its_prefix_and_its_templates_length():
    _, sampled = draw(top_words=5)
    assert sampled.shape == (1 + 3 * ROLLOUTS, 2, 4)
    assert (sampled != PAD).sum(2).eq(torch.tensor([4, 2])).all()
    assert (sampled[sampled != PAD] > END).all()
    for kept, rollouts in enumerate(sampled[1:].split(ROLLOUTS), 1):
        assert rollouts[:, :, :kept].eq(sampled[0, :, :kept]).all()
    assert len(sampled[:, 0].unique(dim=0)) > 1


def test_with_one_word_to_draw_from_every_rollout_is_the_greedy_reply():
    generator, sampled = draw(top_words=1)
    assert sampled.eq(sampled[0]).all()
    for row, (message, template) in enumerate(zip(MESSAGES, TEMPLATES, strict=True)):
        choices = generator.choices(END + 1, WORDS + 1)
        [[(greedy, _)]] = beam_search(
            generator, generator.encode(messages(message)), Plan.of([template]), choices, 1
        )
        assert sampled[0, row, : len(greedy)].tolist() == greedy


def test_a_words_reward_is_the_mean_score_of_its_rollouts():
    _, sampled = draw(top_words=5)
    discriminator, words = Discriminator(networks.architecture("default"), WORDS), messages(*MESSAGES).words
    rewards = word_rewards(discriminator, words, sampled, ROLLOUTS)
    for step, group in enumerate([*sampled[1:].split(ROLLOUTS), sampled[:1]]):
        scores = torch.stack([discriminator(discriminator.read(words), replies) for replies in group])
        assert rewards[:, step].tolist() == pytest.approx(scores.sigmoid().mean(0).tolist(), abs=1e-5)


def test_draws_follow_the_weights():
    torch.manual_seed(0)
    drawn = sampling.draw(torch.tensor([0.1, 0.3, 0, 0.1]).expand(20_000, -1))
    assert (drawn.flatten().bincount() / 20_000).tolist() == pytest.approx([0.2, 0.6, 0, 0.2], abs=0.01)


@pytest.mark.parametrize("form", networks.FORMS)
def test_batched_rollouts_are_one_rollout_at_a_time(form):
    """With one word to draw from, both forms must sample the same replies."""
    gan = brief.untrained_gan(form, "cpu")
    gan = replace(gan, recipe=replace(gan.recipe, top_words=1))
    with torch.no_grad():
        (replies, rewards), (plain_replies, plain_rewards) = (
            tuner(gan).explore(messages(*MESSAGES), Plan.of(TEMPLATES)) for tuner in (Tuner, PlainTuner)
        )
    assert torch.equal(replies, plain_replies)
    torch.testing.assert_close(rewards, plain_rewards)


def test_a_rollout_goes_on_from_the_state_that_its_prefix_gives():
    generator, plan = networks.generator("paper"), Plan.of([((1, 2),)])
    generator.output.weight.data *= 30  # so that the first word matters much
    memory = generator.encode(messages(MESSAGES[0]))
    reply, *rollouts = sample(generator, memory, plan, WORDS, rollouts=4000)[:, 0]
    seconds = torch.arange(END + 1, WORDS)
    endings = torch.stack([reply[0].expand_as(seconds), seconds], 1)
    expected = generator.log_probs(memory, endings, plan.rows(torch.zeros_like(seconds)))[:, 1].softmax(0)
    found = torch.stack(rollouts)[:, 1].bincount(minlength=WORDS)[END + 1 :] / len(rollouts)
    assert found.tolist() == pytest.approx(expected.tolist(), abs=0.03)


@pytest.mark.parametrize("form", networks.FORMS)
def test_reinforce_follows_the_gradient_of_the_expected_reward(form, monkeypatch):
    """Against the sum over every reply, with and without a baseline."""
    gan, template, rows = brief.untrained_gan(form, "cpu"), ((1, 2),), 8000
    generator, discriminator = gan.generator, gan.discriminator
    gan = replace(gan, pool=SimpleNamespace(sample=lambda _: template))
    monkeypatch.setattr("rasa_s2stemp.training.adversarial.shared_word_loss", lambda *_: 0)
    generator.output.bias.data[: END + 1] = -30  # sampling leaves these out
    every = pad(list(product(range(END + 1, WORDS), repeat=2)))
    message = discriminator.read(messages(MESSAGES[0]).words)
    with torch.no_grad():  # spread the rewards
        logits, last = discriminator(message, every), discriminator.judge[-1]
        last.bias.sub_(logits.mean()).mul_(2 / logits.std())
        last.weight.mul_(2 / logits.std())
        rewards = discriminator(message, every).sigmoid()

    def batch(replies):
        return Batch(messages(*[MESSAGES[0]] * len(replies)), replies, Plan.of([template] * len(replies)))

    def expected_loss():
        asked, replies, plan = batch(every)
        return -generator.log_probs(generator.encode(asked), replies, plan).sum(1).exp() @ rewards

    exact = losses.gradient(generator, expected_loss)
    generator.zero_grad()
    estimate = losses.gradient(generator, lambda: Tuner(gan).policy_loss(batch(every[[0] * rows])))
    assert torch.cosine_similarity(estimate, exact, dim=0) > 0.98
