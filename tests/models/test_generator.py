import pytest
import torch

from rasa_s2stemp.models.batches import MessageWords, Plan, pad, unguided
from rasa_s2stemp.models.discriminator import Discriminator
from rasa_s2stemp.text.vocabulary import START, Vocabulary
from tests.models import networks
from tests.models.networks import FORMS, WORDS, messages

TEMPLATE = ((1, 2), (0, 1))


def test_a_plan_counts_down():
    plan = Plan.of([TEMPLATE, ((2, 1),)])
    assert [part.tolist() for part in plan] == [
        [[1, 1, 0], [2, 0, 0]],
        [[1, 0, 1], [1, 0, 0]],
        [[2, 1, 1], [1, 0, 0]],
        [[3, 2, 1], [1, 0, 0]],
    ]


def test_a_messages_unknown_words_can_be_written_back():
    words = MessageWords(Vocabulary.build([["to", "go"]], 9), ["go", "to", "Oslo"])
    assert words.ids == [5, 4, 6]
    assert words.decode(words.encode(["oslo", "to"])) == ["Oslo", "to"]


@pytest.mark.parametrize("form", FORMS)
def test_stepping_gives_normalised_probabilities_that_match_teacher_forcing(form):
    generator, plan = networks.generator(form), Plan.of([TEMPLATE])
    memory = generator.encode(messages([4, WORDS, 5]))
    reply = [5, 6 if form == "paper" else WORDS, 4]
    forced = generator.log_probs(memory, pad([reply]), plan)[0]
    choices, state = generator.choices(0, WORDS + 1), generator.begin(memory, 1)
    for step, (previous, word) in enumerate(zip([START, *reply], reply, strict=False)):
        probs, state = generator.step(memory, state, torch.tensor([previous]), plan.at(step), choices)
        assert probs.sum().item() == pytest.approx(1, abs=1e-5)
        assert probs[0, word].log().item() == pytest.approx(forced[step].item(), abs=1e-4)


@pytest.mark.parametrize("form", FORMS)
def test_a_template_matters_and_without_one_nothing_of_the_plan_does(form):
    generator = networks.generator(form)
    memory, replies = generator.encode(messages([4, 5])), pad([[5, 6, 4]] * 2)
    assert not torch.allclose(*generator.log_probs(memory, replies, Plan.of([TEMPLATE, ((2, 1), (1, 2))])))
    longer = pad([[5, 6, 4], [5, 6, 4, 4, 4]])
    short, long = generator.log_probs(memory, longer, Plan.of([unguided(3), unguided(5)]))
    assert torch.allclose(short[:3], long[:3])


@pytest.mark.parametrize("form", FORMS)
def test_padding_changes_nothing(form):
    generator, discriminator = networks.generator(form), Discriminator(networks.architecture(form), WORDS)
    alone, together = messages([4]), messages([4], [5, 6, 7])
    replies, plan = pad([[6], [5, 6, 4]]), Plan.of([((1, 1),), TEMPLATE])
    assert torch.allclose(
        generator.log_probs(generator.encode(alone), pad([[6]]), Plan.of([((1, 1),)]))[0],
        generator.log_probs(generator.encode(together), replies, plan)[0].sum(),
    )
    assert torch.allclose(
        discriminator(discriminator.read(alone.words), pad([[6]]))[0],
        discriminator(discriminator.read(together.words), replies)[0],
        atol=1e-6,
    )
