from dataclasses import replace
from random import Random

import pytest

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.training.calibration import DEFAULT_THRESHOLD, calibrate, without_held_pairs
from rasa_s2stemp.training.data import load_data, split_data
from tests import toy


@pytest.fixture
def parts(responder, tmp_path):
    data = load_data(parse_style("question", toy.write(tmp_path, "question")))
    return responder.pipeline("question").style, data, split_data(data, Random(0))


def holding_out(split, data, things):
    held = [n for n, pair in enumerate(data.pairs) if set(things) & set(pair.message)]
    return replace(split, held_pairs=held, pairs=[n for n in range(len(data.pairs)) if n not in held])


def test_a_held_out_reply_is_hidden_and_the_others_keep_their_messages(parts):
    style, data, split = parts
    split = holding_out(split, data, ["budget"])
    hidden = without_held_pairs(style, data, split)
    assert set(hidden.sentences) == {sentence for sentence in style.sentences if "budget" not in sentence}
    assert [hidden.sentences[n] for n in hidden.meaning.replies] == [
        style.sentences[data.pairs[n].reply] for n in split.pairs
    ]


def test_messages_that_it_cannot_answer_lower_the_threshold_but_not_to_nothing(parts):
    style, data, split = parts
    split = holding_out(split, data, toy.THINGS[:4])
    vague = [
        pair._replace(message=("oh", "well", "never", "mind")) if n in split.held_pairs else pair
        for n, pair in enumerate(data.pairs)
    ]
    assert 0 < calibrate(style, replace(data, pairs=vague), split) < calibrate(style, data, split)


def test_too_few_pairs_give_the_default(parts):
    style, data, split = parts
    assert calibrate(style, data, holding_out(split, data, ["budget"])) == DEFAULT_THRESHOLD
