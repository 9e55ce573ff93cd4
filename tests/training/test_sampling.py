import pytest
import torch

from rasa_s2stemp.models.batches import Plan
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.reply.search import beam_search
from rasa_s2stemp.text.vocabulary import END, PAD
from rasa_s2stemp.training.adversarial import word_rewards
from rasa_s2stemp.training.sampling import sample
from tests.models import networks
from tests.models.networks import WORDS, messages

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
        choices = generator.choices(torch.arange(END + 1, WORDS + 1))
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
