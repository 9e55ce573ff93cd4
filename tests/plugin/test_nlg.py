import asyncio
import gc
import json
import threading

import pytest

from rasa_s2stemp.reply.overrides_file import read_overrides

pytest.importorskip("rasa")

from rasa.core.nlg import NaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import (
    ActionExecuted,
    ActiveLoop,
    BotUttered,
    SessionStarted,
    SlotSet,
    UserUttered,
)
from rasa.shared.core.slots import TextSlot
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

from rasa_s2stemp.errors import ConfigError
from tests.nlg.conftest import start  # noqa: F401
from tests.nlg.helpers import eventually, styled, write_archive
from tests.toy import MESSAGES

RESPONSES = {
    "utter_plain": [{"text": "Booked for {time}.", "elements": [{"title": "Room"}]}],
    "utter_styled": styled("Booked for {time}.", "question"),
}


def create(**settings):
    """As `rasa run` does it: built with no domain, and given the responses afterwards."""
    generator = NaturalLanguageGenerator.create(
        EndpointConfig(type="rasa_s2stemp.S2STempNLG", **settings), None
    )
    generator.responses = RESPONSES
    return generator


def generate(generator, name, *events, **arguments):
    said = [UserUttered(MESSAGES[0], parse_data={"text": MESSAGES[0]}), SlotSet("time", "noon"), *events]
    tracker = DialogueStateTracker.from_events("ann", said, [TextSlot("time", mappings=[])])
    return asyncio.run(generator.generate(name, tracker, "rest", domain_responses=RESPONSES, **arguments))


def test_it_gives_the_servers_replies(start, tmp_path, trained_dir):  # noqa: F811
    write_archive(tmp_path / "a.tar.gz", RESPONSES, trained_dir)
    in_process = create(model=str(tmp_path), deadline=20)
    over_http = NaturalLanguageGenerator.create(EndpointConfig(f"{start(tmp_path).url}/nlg"), Domain.empty())
    reasons = []
    for events in [(), (ActiveLoop("meeting_form"),), (BotUttered("How are you?"),)]:
        for name in RESPONSES:
            reply = generate(in_process, name, *events)
            assert reply == generate(over_http, name, *events)
        reasons.append(reply["s2stemp_result"]["reason"])
    assert reasons == [None, "form_active", "already_asked"]
    assert generate(in_process, "utter_styled", s2stemp=False, time="ten") == {"text": "Booked for ten."}
    assert generate(in_process, "utter_restart") is None


def test_grave_news_is_remembered_however_long_ago_until_the_session_starts_anew():
    generator = create(model="builtin", deadline=60)
    news = UserUttered("I got the job!", parse_data={"text": "I got the job!"})
    earlier = [UserUttered("my dad died"), *[UserUttered("ok"), BotUttered("Right.")] * 300]
    assert generate(generator, "utter_styled", *earlier, news)["s2stemp_result"]["reason"] == "sensitive"
    assert generate(generator, "utter_styled", *earlier, SessionStarted(), news)["text"].endswith("?")


def test_it_takes_its_styles_from_the_archive_that_rasa_runs(tmp_path, trained_dir):
    write_archive(tmp_path / "old.tar.gz", RESPONSES, trained_dir)
    write_archive(tmp_path / "new.tar.gz", RESPONSES)
    stamped = ActionExecuted("utter_plain", metadata={"model_id": "old"})
    assert generate(create(model=str(tmp_path), deadline=60), "utter_styled", stamped)["text"].endswith("?")


def test_without_a_model_it_answers_as_authored_until_one_arrives(tmp_path, trained_dir, caplog):
    generator = create(model=str(tmp_path), deadline=20)
    assert "holds no Rasa archive" in caplog.text
    assert generate(generator, "utter_styled")["text"] == "Booked for noon."
    write_archive(tmp_path / "a.tar.gz", RESPONSES, trained_dir)
    eventually(lambda: generate(generator, "utter_styled")["text"].endswith("?"))


def test_shadow_and_overrides(tmp_path):
    pins = {"question": {"pins": [{"message": MESSAGES[0], "reply": "Who with?"}]}}
    (file := tmp_path / "pins.yml").write_text(json.dumps(pins))
    reply = generate(create(model="builtin", deadline=60, shadow=True, overrides=str(file)), "utter_styled")
    assert (reply["text"], reply["s2stemp_result"]["text"]) == ("Booked for noon.", "Who with?")


def test_earlier_sessions_are_not_read():
    class Unreadable(UserUttered):
        type_name = property(lambda _: pytest.fail("An old event was read."))

    earlier = [*[ActionExecuted("utter_plain"), BotUttered("Right.")] * 20, SessionStarted()]
    news = UserUttered("I got the job!", parse_data={"text": "I got the job!"})
    tracker = DialogueStateTracker.from_events("ann", [*earlier, news])
    tracker.events.appendleft(Unreadable())
    reply = asyncio.run(create(model="builtin", deadline=60).generate("utter_styled", tracker, "rest"))
    assert reply["text"].endswith("?")


def test_odd_metadata_costs_no_response():
    odd = BotUttered("Hi", metadata={"\ud83d": 1, 2: 3})
    assert generate(create(styling=False), "utter_plain", odd)["text"] == "Booked for noon."


def test_styling_can_be_turned_off():
    assert generate(create(styling=False), "utter_styled")["s2stemp_result"]["reason"] == "styling_off"


def test_changing_a_reply_leaves_the_domain_alone():
    generate(create(styling=False), "utter_plain")["elements"].clear()
    assert RESPONSES["utter_plain"][0]["elements"]


def test_its_threads_end_with_it(tmp_path):
    before = set(threading.enumerate())
    generator = create(model=str(write_archive(tmp_path / "a.tar.gz")))
    threads = set(threading.enumerate()) - before
    del generator
    gc.collect()
    assert threads and not any(thread.is_alive() for thread in threads)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"models": "models"}, "Did you mean 'model'"),
        ({"model": 3}, "is a path"),
        ({"deadline": "1s"}, "number of seconds"),
        ({"styling": "off"}, "true or false"),
        ({"shadow": "yes"}, "true or false"),
        ({"overrides": True}, "is a path"),
        ({"model": "ftp://127.0.0.1/a.tar.gz"}, "must start with"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(ConfigError, match=cause):
        create(**settings)


def test_in_rasas_process_a_pin_takes_nothing_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "hunter2")
    (file := tmp_path / "overrides.yml").write_text("q:\n  pins:\n  - message: hi\n    reply: ${SECRET}?\n")
    assert read_overrides(file)["q"].pins == {"hi": "${SECRET}?"}
