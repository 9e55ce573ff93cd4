from itertools import product

import pytest
import torch

from rasa_s2stemp.models.batches import Plan, pad, unguided
from rasa_s2stemp.models.search import beam_search
from rasa_s2stemp.text.vocabulary import END, UNKNOWN
from tests.models import networks
from tests.models.networks import WORDS, messages

TEMPLATES = [((1, 2), (0, 1)), ((2, 1),), ((0, 1), (2, 1))]


def only(generator, words):
    """Choices that leave the other words no probability, so that teacher forcing scores alike."""
    with torch.no_grad():
        generator.output.bias[[word for word in range(WORDS) if word not in words]] = -1e4
    return generator.choices(min(words), max(words) + 1)


@pytest.mark.parametrize("form", ["paper", "default"])
def test_a_wide_beam_finds_every_reply_in_order(form):
    generator, words = networks.generator(form), [4, 5, 6]
    choices, memory = only(generator, words), generator.encode(messages([4, 6]))
    found = beam_search(generator, memory, Plan.of(TEMPLATES), choices, width=27)
    for template, replies in zip(TEMPLATES, found, strict=True):
        every = list(product(words, repeat=sum(duration for _, duration in template)))
        scores = generator.log_probs(memory, pad(every), Plan.of([template] * len(every))).sum(1)
        assert [tuple(reply) for reply, _ in replies] == [every[i] for i in scores.argsort(descending=True)]
        assert [score for _, score in replies] == pytest.approx(sorted(scores.tolist())[::-1], abs=1e-4)


def test_a_batch_of_templates_gives_what_each_gives_alone():
    generator = networks.generator("default")
    choices, memory = generator.choices(4, WORDS + 1), generator.encode(messages([4, WORDS]))
    together = beam_search(generator, memory, Plan.of(TEMPLATES), choices, width=2)
    for template, replies in zip(TEMPLATES, together, strict=True):
        [alone] = beam_search(generator, memory, Plan.of([template]), choices, width=2)
        assert [reply for reply, _ in replies] == [reply for reply, _ in alone]


def test_a_word_of_the_message_is_not_copied_unless_offered():
    generator = networks.generator("default")
    memory, choices = generator.encode(messages([UNKNOWN, 7, WORDS])), generator.choices(4, 6)
    [replies] = beam_search(generator, memory, Plan.of(TEMPLATES[:1]), choices, width=8)
    assert {word for reply, _ in replies for word in reply} == {4, 5}


def test_seq2seq_ends_its_own_replies():
    generator = networks.generator("default")
    choices, memory = only(generator, [END, 4]), generator.encode(messages([4]))
    [replies] = beam_search(generator, memory, Plan.of([unguided(3)]), choices, width=9)
    scores = {tuple(reply): score for reply, score in replies}
    assert len(replies) == 4
    assert set(scores) == {(), (4,), (4, 4), (4, 4, 4)}
    expected = generator.log_probs(memory, pad([[4, END]]), Plan.of([unguided(2)])).sum().item()
    assert scores[4,] == pytest.approx(expected, abs=1e-4)
