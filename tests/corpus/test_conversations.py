import json
import sqlite3
from contextlib import closing

import pytest

from rasa_s2stemp.corpus.conversations import holds_conversations, read_conversations
from rasa_s2stemp.errors import DataError

RESULT = {"style": "question", "source": "builtin", "score": 0.8, "reason": None}
EVENTS = [
    {"event": "user", "timestamp": 1.5, "text": "It’s José’s café", "metadata": {"s2stemp_result": RESULT}},
    {"event": "bot", "text": "Noted.", "metadata": {"utter_action": "utter_ok", "s2stemp_result": RESULT}},
    {"event": "active_loop", "name": "order_form"},
    {"event": "slot", "name": "size", "value": "large"},
    {"event": "bot", "text": None, "metadata": 3, "data": {"buttons": [{"title": "Yes"}]}},
    {"event": "session_started", "timestamp": "soon"},
]
TRACKERS = [{"sender_id": sender, "events": EVENTS} for sender in "ab"]
LOOSE = [{"sender_id": sender, **event} for event in EVENTS for sender in "ab"]


def assert_read(conversations):
    assert [conversation.sender_id for conversation in conversations] == ["a", "b"]
    for conversation in conversations:
        user, bot, _, slot, asking, session = conversation.events
        assert (user.kind, user.time, user.text, user.result) == ("user", 1.5, "It’s José’s café", {})
        assert (bot.response, bot.result, bot.in_form) == ("utter_ok", RESULT, False)
        assert (slot.name, slot.value) == ("size", "large")
        assert (asking.text, asking.in_form, asking.buttons) == ("", True, True)
        assert (session.in_form, session.time) == (False, 0)


def write_store(path, events):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE events (id INTEGER PRIMARY KEY, sender_id TEXT, data TEXT)")
        rows = [(event["sender_id"], json.dumps({**event, "sender_id": None})) for event in events]
        database.executemany("INSERT INTO events (sender_id, data) VALUES (?, ?)", rows)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(TRACKERS, indent=2, ensure_ascii=False),
        "\n".join(map(json.dumps, TRACKERS)),
        "\r\n\r\n".join(map(json.dumps, LOOSE)),
    ],
    ids=["list", "trackers", "broker"],
)
def test_trackers_and_a_brokers_events_read_alike(tmp_path, text, encoding):
    (tmp_path / "rasa_event.log").write_text(text, encoding=encoding)
    assert holds_conversations(text)
    assert_read(read_conversations(tmp_path / "rasa_event.log"))


def test_half_a_surrogate_pair_in_a_key_loses_no_message(tmp_path):
    events = [3, {"event": "user", "text": "Hello", "metadata": {"\ud800": 1}}]
    (tmp_path / "a.json").write_text(json.dumps({"events": events}))
    assert [event.text for event in read_conversations(tmp_path / "a.json")[0].events] == ["Hello"]


def test_a_sentence_about_events_is_no_conversation():
    assert not holds_conversations(json.dumps({"message": 'the "event": today', "response": "events"}))


@pytest.mark.parametrize("prefix", ["", "sqlite:///"])
def test_a_tracker_store_is_read_and_never_written(tmp_path, prefix):
    store = write_store(tmp_path / "my #1.db", LOOSE)
    before = store.read_bytes()
    assert_read(read_conversations(f"{prefix}{store}"))
    with pytest.raises(DataError, match="Can't read"):
        read_conversations(f"{prefix}{tmp_path}/missing.db")
    assert list(tmp_path.iterdir()) == [store] and store.read_bytes() == before


def test_a_large_store_is_read_to_its_end(tmp_path):
    store = write_store(tmp_path / "rasa.db", LOOSE * 1000)
    assert [len(conversation.events) for conversation in read_conversations(store)] == [6000, 6000]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{"events": []}\n{"events": 3}', "line 2: expected a tracker"),
        ("a.json", '{"events": [', "not valid JSON"),
        ("a.json", '{"events": ' + "[" * 100_000, "not valid JSON"),
        ("a.db", "This is no database.", "not a database"),
    ],
    ids=["shape", "cut", "deep", "database"],
)
def test_a_bad_file_gets_its_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(DataError, match=cause):
        read_conversations(tmp_path / name)


@pytest.mark.parametrize("url", ["nosuch://me:hunter2@localhost/rasa", "://me:hunter2@localhost"])
def test_an_error_never_shows_the_password(url):
    with pytest.raises(DataError, match="Can't read the database") as caught:
        read_conversations(url)
    assert "hunter2" not in str(caught.value)
