"""With the default English encoder, from the model hub or its cache."""

from types import SimpleNamespace

import pytest
import torch

from rasa_s2stemp.models.encoder import load_encoder
from rasa_s2stemp.reply.precedents import Precedents
from rasa_s2stemp.reply.situations import Situations
from rasa_s2stemp.training.presets import ENCODERS

PAIRS = {
    "The oven has stopped working": "Can you get it mended?",
    "My phone keeps crashing": "Can you get it repaired?",
    "I won first prize at the fair": "How will you celebrate?",
    "We finally finished the extension": "Are you going to celebrate?",
}


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(ENCODERS["en"])


@pytest.fixture(scope="module")
def situations(encoder):
    return Situations(encoder)


def precedents(encoder, situations, count):
    messages, replies = encoder.encode(list(PAIRS)), encoder.encode(list(PAIRS.values()))
    meaning = SimpleNamespace(messages=messages[:count], sentences=replies, replies=torch.arange(count))
    return Precedents(meaning, situations)


@pytest.mark.parametrize(
    ("message", "situation"),
    [
        ("My bicycle has broken down again", "trouble"),
        ("I finally mended my bicycle!", "success"),
        ("I always ride my bicycle on Sundays", "habit"),
        ("I'm going to collect my bicycle tomorrow", "plan"),
    ],
)
def test_one_topic_is_told_apart_by_its_situation(encoder, situations, message, situation):
    assert situations.names[situations.of(encoder.encode([message])[0]).argmax()] == situation


@pytest.mark.parametrize(("message", "best"), [("The lift is out of order", 0), ("I passed my finals!", 1)])
def test_a_reply_suits_the_situation_that_its_like_answered(encoder, situations, message, best):
    replies = encoder.encode(["Can you get the lift fixed?", "How will you celebrate the result?"])
    found = precedents(encoder, situations, len(PAIRS)).measure(encoder.encode([message])[0], replies)
    assert found["precedent_situation"].argmax() == found["precedent_lift"].argmax() == best


def test_no_pairs_give_no_precedent(encoder, situations):
    vectors = encoder.encode(["The lift is out of order", "Can you get it fixed?"])
    found = precedents(encoder, situations, 0).measure(vectors[0], vectors[1:])
    assert [values.tolist() for values in found.values()] == [[0]] * len(found) != []
