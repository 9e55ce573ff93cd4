import json

import pytest

from tests.nlg.helpers import eventually, styled, user_event

RESPONSES = {"utter_ask": styled("Noted.", "question"), "utter_cheer": styled("Noted.", "positive")}
NEWS = "I passed my driving test!"


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "styles").mkdir()
    return tmp_path / "styles/overrides.yml"


def write(file, content):
    file.with_suffix(".new").write_text(content if isinstance(content, str) else json.dumps(content))
    file.with_suffix(".new").replace(file)


def pins(reply, *messages):
    return {"pins": [{"message": message, "reply": reply} for message in messages]}


def result(client, response="utter_ask", message=NEWS, **settings):
    return client.ask(response, message, **settings)["s2stemp_result"]


def test_edits_apply_while_it_runs_and_a_broken_one_loses_nothing(start, file, caplog):
    client = start("builtin", RESPONSES)
    move = result(client)["move"]
    write(file, {"question": {"banned_moves": [move]}})
    eventually(lambda: result(client)["move"] != move)
    write(file, {"question": pins("First try?", NEWS.lower())})
    eventually(lambda: client.ask("utter_ask", NEWS)["text"] == "Noted. First try?")
    write(file, "question: {pins: [{message: private words")
    [problem] = eventually(lambda: client.health()["problems"])
    assert "overrides.yml" in problem and "private" not in problem and "line 1" in caplog.text
    assert result(client)["text"] == "First try?"
    file.unlink()
    eventually(lambda: result(client)["move"] == move)
    assert client.health()["status"] == "ok"


@pytest.mark.parametrize("content", [None, "question: ["])
def test_nothing_is_added_until_a_named_file_has_been_read(start, file, content):
    if content:
        write(file, content)
    client = start("builtin", RESPONSES, overrides=file)
    assert (result(client)["reason"], client.health()["status"]) == ("bad_settings", "degraded")
    write(file, "")
    eventually(lambda: result(client)["reason"] is None)


def test_a_pin_obeys_the_screen_and_the_rules_about_questions(start, file):
    write(file, {"positive": pins("Great, isn't it?", NEWS, "my dad died")})
    client = start("builtin", RESPONSES)
    assert result(client, "utter_cheer")["move"] == "pinned"
    for settings, reason in [
        ({"message": "my dad died"}, "sensitive"),
        ({"before": [user_event("my dad died")]}, "sensitive"),
        ({"active_loop": {"name": "form"}}, "form_active"),
        ({"after": [{"event": "bot", "text": "How are you?"}]}, "already_asked"),
    ]:
        assert result(client, "utter_cheer", **settings)["reason"] == reason


def test_a_misspelt_style_or_move_is_logged(start, file, caplog):
    write(file, {"qestion": {}, "question": {"banned_moves": ["who_wiht"]}})
    start("builtin", RESPONSES)
    eventually(lambda: "Did you mean 'question'?" in caplog.text and "'who_with'?" in caplog.text)
