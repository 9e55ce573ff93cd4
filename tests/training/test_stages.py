"""Each stage learns the toy task."""

import math
from dataclasses import replace
from random import Random

import pytest
import torch

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.models.generator import Generator
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.models.templates import TemplatePool
from rasa_s2stemp.text.vocabulary import Vocabulary
from rasa_s2stemp.training.adversarial import train_adversarially
from rasa_s2stemp.training.data import load_data, split_data
from rasa_s2stemp.training.discriminator import GAN, train_discriminator
from rasa_s2stemp.training.examples import Examples
from rasa_s2stemp.training.exchanges import Exchanges
from rasa_s2stemp.training.likelihood import train_likelihood, word_loss
from rasa_s2stemp.training.presets import RECIPES, Schedule
from rasa_s2stemp.training.prior import Sentences, find_templates, train_prior
from rasa_s2stemp.training.run import Run
from tests import toy

RECIPE = RECIPES["tiny"]


def new_run():
    torch.manual_seed(0)
    return Run("toy", torch.device("cpu"), Random(0))


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    data = load_data(parse_style("question", toy.write(tmp_path_factory.mktemp("toy"), "question")))
    run = new_run()
    split = split_data(data, run.random)
    vocabulary = Vocabulary.build([*data.sentences, *(pair.message for pair in data.pairs)], 100)
    prior = Prior(RECIPE.architecture, len(vocabulary))
    sentences = Sentences.of(data.sentences, data.language, vocabulary, prior.longest)
    train_prior(run, prior, RECIPE.prior, sentences, split)
    exchanges = Exchanges(data, find_templates(run, prior, sentences, 32))
    examples = Examples(
        vocabulary, RECIPE.architecture, run.device, split.pairs, split.held_pairs, exchanges.of_pair
    )
    return run, prior, examples, exchanges


def new_gan(task, steps, recipe=RECIPE):
    """A generator with that many steps of pre-training, and an untrained discriminator."""
    _, prior, examples, exchanges = task
    run, words = new_run(), len(examples.vocabulary)
    generator = Generator(recipe.architecture, words, 1)
    generator.start_from(prior)
    train_likelihood(run, generator, Schedule(16, 1e-2, 99, steps), examples)
    pool = TemplatePool(exchanges.templates, 4)
    return GAN(run, recipe, generator, Discriminator(recipe.architecture, words), pool)


def test_the_prior_learns_the_toys_few_patterns(task):
    run, _, examples, exchanges = task
    assert run.curves["prior"][-1][1] < math.log(len(examples.vocabulary)) / 2
    assert len(set(exchanges.templates)) <= 12
    assert [sum(length for _, length in t) for t in exchanges.templates] == list(
        map(len, exchanges.data.sentences)
    )


def test_templates_found_in_sorted_batches_are_each_sentences_own(task):
    _, prior, examples, exchanges = task
    sentences = Sentences.of(exchanges.data.sentences, "en", examples.vocabulary, prior.longest)
    alone = [prior.segment(*sentences.tensors([index]))[0] for index in range(len(sentences.words))]
    assert exchanges.templates == alone


def test_the_generator_learns_to_use_the_message_and_leaves_frozen_what_is_frozen(task):
    _, prior, examples, _ = task
    generator = new_gan(task, steps=150).generator
    [batch] = examples.held_out
    shuffled = batch._replace(
        replies=batch.replies.roll(1, 0), plan=batch.plan.rows(torch.arange(19).roll(1))
    )
    assert word_loss(generator, [batch]) < 0.2
    assert word_loss(generator, [shuffled]) > 0.5
    assert torch.equal(generator.cell.states.weight, prior.cell.states.weight)
    assert torch.equal(generator.cell.words.weight, prior.cell.words.weight)
    assert not torch.equal(generator.cell.gates.weight, prior.cell.gates.weight)


def test_the_discriminator_learns_to_refuse_a_poor_generator(task):
    gan = new_gan(task, steps=5, recipe=replace(RECIPE, discriminator=Schedule(16, 1e-2, 10)))
    train_discriminator(gan, task[2])
    [batch] = task[2].held_out
    message = gan.discriminator.read(batch.messages.words)
    true, generated = (gan.discriminator(message, r) for r in (batch.replies, gan.negatives(batch)[0]))
    assert (true > generated).float().mean() > 0.9


@pytest.mark.parametrize("extended", [False, True], ids=["reinforce alone", "extended"])
def test_adversarial_tuning_raises_the_reward(task, extended):
    """What a trained discriminator rewards on so small a task is mostly noise, so this one has a taste."""
    vocabulary = task[2].vocabulary
    favourite = torch.tensor(vocabulary.encode(["enjoy"]))

    class Fancier(Discriminator):
        def forward(self, message, replies):
            return 0 * super().forward(message, replies) + 8 * (replies == favourite).any(1) - 4

    recipe = replace(RECIPE, adversarial=Schedule(32, 1e-2, 4), extended=extended)
    gan = new_gan(task, steps=30, recipe=recipe)
    train_adversarially(replace(gan, discriminator=Fancier(recipe.architecture, len(vocabulary))), task[2])
    (_, first), *_, (_, last) = gan.run.curves["adversarial"]
    assert last > first + 0.2


def test_adversarial_tuning_that_does_harm_is_undone(task):
    gan = new_gan(task, steps=60, recipe=replace(RECIPE, adversarial=Schedule(16, 1.0, 1, 4)))
    before = {key: value.clone() for key, value in gan.generator.state_dict().items()}
    train_adversarially(gan, task[2])
    assert all(torch.equal(before[key], value) for key, value in gan.generator.state_dict().items())
