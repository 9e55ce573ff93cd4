from dataclasses import replace

import pytest
import torch

from rasa_s2stemp.models.batches import pad
from tests import toy
from training.paper.budget import Setting
from training.paper.cvae import CVAE
from training.paper.data import exchanges
from training.paper.ecm import ECM, NEGATIVE
from training.paper.htd import HTD, INTERROGATIVE, ORDINARY, TOPIC
from training.paper.ready_made import eliza
from training.paper.s2stemp import S2STemp, Templates, learn_prior
from training.paper.seq2seq import Seq2Seq

SETTING = Setting(2e-2, 0.0)


def learned(kind, task, budget, work, setting=SETTING):
    with work.run("toy") as run:
        network = kind(task, budget.size, setting.dropout)
        network.learn(run, budget.paired(setting))
    return network


def right(answers, patterns):
    """How many of the 16 replies are one of the patterns, with their message's thing in it."""
    return sum(
        answer in [pattern.format(thing) for pattern in patterns]
        for answer, thing in zip(answers, toy.THINGS, strict=True)
    )


@pytest.mark.parametrize("kind", [Seq2Seq, HTD])
def test_a_baseline_learns_to_ask_about_the_message(kind, toy_task, budget, work):
    network = learned(kind, toy_task("question"), budget, work)
    assert right(network.answers(), toy.PATTERNS["question"]) >= 12


def test_the_cvae_learns_to_ask_about_the_message(toy_task, budget, work):
    """With no attention, it needs more steps, and the thing at the end of each message."""
    task = toy_task("question")
    pairs = [pair for pair in toy.pairs("question") if pair[0] in dict(task.test)]
    pairs = exchanges(pairs, "question", "en")
    task, budget = replace(task, train=pairs * 8, valid=pairs), replace(budget, steps=300)
    network = learned(CVAE, task, budget, work, Setting(1e-2, 0.0))
    assert right(network.answers(), toy.PATTERNS["question"]) >= 12


def test_htd_takes_its_topic_words_from_the_message(toy_task):
    task = toy_task("question")
    types = HTD(task, 8, 0).types(pad([task.encode(["the", "garden"])]))[0]
    found = types[task.encode(["who", "garden", "exam", "the"])].tolist()
    assert found == [INTERROGATIVE, TOPIC, ORDINARY, ORDINARY]


def test_ecm_answers_with_the_emotion_that_it_is_given(toy_task, budget, work):
    task, gloomy = toy_task("positive"), "The {} sounds terrible."
    extra = [
        (opening.format(thing), gloomy.format(thing)) for thing in toy.THINGS for opening in toy.OPENINGS
    ]
    task = type(task).of(
        "positive", toy.sentences("positive"), toy.pairs("positive") + extra * 3, extra, task.test
    )
    task = replace(task, valid=task.valid[::4] + exchanges(toy.pairs("positive")[::5], "positive", "en"))
    network = learned(ECM, task, budget, work)
    assert right(network.answers(), toy.PATTERNS["positive"]) >= 12
    network.emotion = NEGATIVE
    assert right(network.answers(), [gloomy]) >= 12


def test_s2stemp_learns_and_tuning_leaves_the_pretrained_generator_alone(toy_task, budget, work):
    task = toy_task("question")
    with work.run("toy") as run:
        templates = Templates.find(
            run, task, budget, learn_prior(run, task, budget, task.corpus), task.corpus
        )
        model = S2STemp.learn(run, task, budget, templates, SETTING)
        before = model.generator.output.weight.clone()
        tuned = model.tuned(run)
    # A template is drawn at random, so the wording may mix two patterns.
    assert sum(map(str.__contains__, model.answers(own_durations=True), toy.THINGS)) >= 12
    assert model.answers() != model.answers(own_durations=True)
    assert torch.equal(model.generator.output.weight, before)
    assert not torch.equal(tuned.generator.output.weight, before)


def test_a_message_gets_the_same_reply_in_any_batch(toy_task, budget, work):
    task = toy_task("question")
    task = replace(task, test=toy.pairs("question")[::25])
    network = learned(Seq2Seq, task, replace(budget, steps=30), work)
    together = network.answers()
    for pair, expected in zip(task.test, together, strict=True):
        network.task = replace(task, test=[pair])
        assert network.answers() == [expected]


def test_eliza_is_repeatable():
    assert eliza(toy.MESSAGES) == eliza(toy.MESSAGES)
    assert "a holiday" in eliza(["I need a holiday"])[0]
