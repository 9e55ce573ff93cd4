"""A style with a corpus says the author's sentences: whole, or with the slot filled."""

import os
import subprocess
import sys

import pytest

from rasa_s2stemp.models.moves import SLOT
from rasa_s2stemp.reply.load import load_style
from tests import voices
from tests.styles import passed, with_settings
from tests.training import brief

HOLIDAY, SETBACK = "we just got back from our holiday in Spain", "my laptop crashed this morning"


@pytest.fixture(scope="module")
def style(plain_voice):
    return load_style(plain_voice)


def test_each_sentence_becomes_a_wording_of_its_move(style):
    own = [each for each in style.wordings() if each.origin == "corpus"]
    assert {each.text: each.move for each in own}.items() >= (voices.PLAIN | voices.WITH_A_SLOT).items()
    assert {(each.move, each.text) for each in own if SLOT.search(each.text)} >= {
        ("best_of", "What was the best part of ___?"),
        ("decide", "What made you decide to [VERB]?"),
    }
    assert all(each.move.startswith("own:") for each in own if each.text in voices.OWN)


def test_a_slot_is_filled_with_the_users_words(style):
    reply = style.reply("I decided to take up the piano")
    [filled] = [each for each in reply.candidates if each.wording == "What made you decide to [VERB]?"]
    assert (filled.text, filled.source) == ("What made you decide to take up the piano?", "generated")
    assert (filled.move, filled.filler) == ("decide", "take up the piano")
    assert " ".join(segment.text for segment in filled.segments).replace(" ?", "?") == filled.text


def test_a_sentence_with_no_slot_is_said_whole(plain_voice):
    reply = with_settings(plain_voice, threshold=0).reply(SETBACK)
    assert (reply.source, reply.move) == ("corpus", voices.PLAIN[reply.text])


@pytest.mark.parametrize("sources", [("corpus",), ("generated",), ("builtin",), ("generated", "corpus")])
def test_a_style_uses_its_sources_and_no_other(plain_voice, sources):
    style = with_settings(plain_voice, sources=sources, threshold=0)
    candidates = [each for message in voices.NEWS for each in passed(style.reply(message))]
    assert {each.source for each in candidates} == set(sources)
    for each in candidates:
        assert each.source == "builtin" or (each.text in voices.QUESTIONS) == (each.source == "corpus")


def test_the_built_in_wordings_answer_only_where_the_authors_cannot(plain_voice):
    alone, backed = (
        with_settings(plain_voice, sources=("generated", "corpus", *more), threshold=0.85)
        for more in ((), ("builtin",))
    )
    own = {message: alone.reply(message) for message in voices.NEWS}
    assert own[HOLIDAY].text and not own[SETBACK].text
    assert backed.reply(SETBACK).source == "builtin"
    assert all(backed.reply(message).text == reply.text for message, reply in own.items() if reply.text)


@pytest.mark.parametrize("sentence", voices.OWN)
def test_an_own_move_is_chosen_by_its_nearness(style, sentence):
    own = [each for each in style.reply(voices.OWN[sentence]).candidates if each.text in voices.OWN]
    assert own[0].text == sentence and own[0].source == "corpus"


def test_an_own_move_is_not_said_off_its_subject(style):
    assert not {style.reply(message).text for message in voices.NEWS} & {*voices.OWN, *voices.PAIRS.values()}


@pytest.mark.parametrize("encoder", [None, "none", "sentence-transformers/all-MiniLM-L6-v2"])
def test_an_own_move_is_chosen_by_its_pair(tmp_path, encoder):
    settings = voices.write(tmp_path, voices.QUESTIONS, voices.PAIRS) | {
        "encoder": encoder,
        "sources": "corpus",
    }
    style = load_style(brief.train(settings).save(tmp_path))
    for message, answer in voices.PAIRS.items():
        reply = style.reply(f"{message} at last")
        assert (reply.text, reply.source) == (answer, "corpus")
    assert not {style.reply(message).text for message in voices.NEWS} & set(voices.PAIRS.values())


def test_a_cheerful_wording_follows_only_good_news(plain_voice):
    style = with_settings(plain_voice, threshold=0)

    def cheerful(*messages):
        candidates = (each for message in messages for each in style.reply(message).candidates)
        return {each.dropped for each in candidates if "Ooh" in each.text}

    assert {None, "less_safe"} & cheerful("I got the job!", "I told my parents that we're engaged!")
    after_setbacks = cheerful(SETBACK, "the meeting went badly", "I told my parents that I failed")
    assert "wrong_mood" in after_setbacks and after_setbacks <= {"wrong_mood", "doubtful_filler"}


def test_a_move_is_not_made_again_with_another_filler(style):
    first = style.reply(HOLIDAY)
    assert style.reply("we just got back from our trip to Rome", recent=[first.text]).move != first.move


IN_OTHER_THREADS = """
import sys, time
from rasa_s2stemp import Responder
responder = Responder.load(sys.argv[1])
style = responder.style("question")
style.reply("I got the job")
time.sleep(0.5)
everyone, own = time.process_time(), time.thread_time()
assert all(style.reply(f"I got back from {days} days in Spain").text for days in range(2, 30))
print((time.process_time() - everyone) / (time.thread_time() - own) - 1)
"""


def test_replying_keeps_no_other_core_busy(plain_voice):
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    share = subprocess.check_output([sys.executable, "-c", IN_OTHER_THREADS, plain_voice], env=environment)
    assert float(share) < 0.2
