import io
import json
import re
import subprocess
import sys

import pytest

from rasa_s2stemp import Responder
from rasa_s2stemp.cli.main import main
from rasa_s2stemp.models.moves import SLOT
from rasa_s2stemp.reply.reasons import Guard
from tests import toy, voices
from tests.processes import S2STEMP


@pytest.fixture
def s2stemp(capsys, trained_dir):
    def run(command, *arguments, code=0):
        model = [] if command == "train" else ["--model", trained_dir, "--style", "question"]
        assert main([command, *map(str, [*model, *arguments])]) == code
        captured = capsys.readouterr()
        return captured.err if code else captured.out

    return run


def test_two_styles_share_a_folder_and_answer_lines_of_stdin(tmp_path, s2stemp):
    (tmp_path / "settings.yml").write_text("preset: paper\nthreshold: 0\n")
    for style in toy.PATTERNS:
        files = toy.write(tmp_path, style)
        flags = [
            "--corpus",
            files["corpus"],
            "--pairs",
            files["pairs"],
            "--config",
            tmp_path / "settings.yml",
        ]
        s2stemp("train", "--style", style, *flags, "--preset", "tiny", "--out", tmp_path / "out")
    command = [*S2STEMP, "generate", "--model", tmp_path / "out", "--style", "positive"]
    output = subprocess.check_output(
        [*command, "--json"], input=b"\xef\xbb\xbfI had a lovely day in the garden\r\n\n\xff\n"
    )
    answered, empty, garbled = map(json.loads, output.splitlines())
    assert "garden" in answered["text"]
    assert set(answered["segments"][0]) == {"text", "state"}
    assert empty == {
        "text": None,
        "source": "authored",
        "score": None,
        "segments": [],
        "reason": "empty_message",
        **dict.fromkeys(("kind", "move", "filler")),
    }
    assert garbled["text"] is None
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["positive", "question"]


def test_plain_replies_stay_in_step_with_the_messages(s2stemp, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"/greet\nI am working on the exam\n")))
    declined, answered = s2stemp("generate").splitlines()
    assert declined == ""
    assert "the exam" in answered


def test_generate_keeps_quiet_after_grave_news(s2stemp):
    reply = json.loads(s2stemp("generate", "--json", "my mum died while I was working on the thesis"))
    assert (reply["text"], reply["reason"], reply["kind"]) == (None, "sensitive", "grave")


def test_a_built_in_style_explains_its_choice(s2stemp):
    flags = ("--model", "builtin", "--style", "positive", "--explain")
    reply, kind, best, *others = s2stemp("generate", *flags, "My sister got promoted!").splitlines()
    assert kind == "  kind of message: good"
    assert reply in best and "builtin" in best
    assert any("(proud_of: your sister)" in line for line in (best, *others))


def test_explain_shows_scores_and_guards(s2stemp):
    reply, _, best, *_, worst = s2stemp("generate", "--explain", toy.MESSAGES[0]).splitlines()
    assert 0 < float(best.split()[0]) < 1
    assert f"[{reply.split()[0]}" in best
    assert worst.split()[0] in list(Guard)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["generate", "--style", "questoin", "hi"], "Did you mean 'question'?"),
        (["generate", "--model", "nowhere", "hi"], "There is no model at nowhere"),
        (["train", "--style", "a", "--corpus", "nowhere.txt", "--out", "x"], "Can't read nowhere.txt"),
        (
            ["train", "--style", "a", "--corpus", "a", "--preset", "papr", "--out", "x"],
            "Did you mean 'paper'?",
        ),
        (["templates", "word " * 31], "this has 31"),
        (["templates", "--model", "builtin", "Why?"], "has no trained networks"),
    ],
)
def test_a_mistake_gets_one_line(s2stemp, arguments, message):
    [line] = s2stemp(*arguments, code=2).splitlines()
    assert message in line


def test_templates_shows_phrases_and_segments_any_sentence(s2stemp):
    overview = s2stemp("templates")
    assert "the budget" in overview
    assert "The commonest of" in overview
    segmented = s2stemp("templates", "How is the old telescope going?")
    assert re.sub(r"\[|\]\d+", "", segmented).replace(" ?", "?") == "How is the old telescope going?\n"


@pytest.mark.parametrize("voice", ["plain_voice", "courteous_voice"])
def test_templates_lists_every_reply_under_its_move_with_its_origin(s2stemp, request, voice):
    folder, listed = request.getfixturevalue(voice), {}
    for line in s2stemp("templates", "--model", folder).split("\n\n")[0].splitlines():
        if not line.startswith(" "):
            move = line
        else:
            origin, text = line.split("  (only after")[0].split(maxsplit=1)
            listed[move, text] = origin
    assert set(listed.values()) == {"corpus", "generator"}
    style = Responder.load(folder).style("question")
    for message in (*voices.NEWS, *voices.OWN.values(), *voices.PAIRS):
        for each in style.reply(message).candidates:
            assert (each.move, each.wording) in listed
            assert each.text == SLOT.sub(each.filler or r"\g<0>", each.wording)


def test_templates_tells_a_wordings_mood_and_lists_the_built_in_ones(s2stemp, plain_voice):
    assert f"{voices.CHEERFUL[0]}  (only after good news)" in s2stemp("templates", "--model", plain_voice)
    assert "\nwent\n  builtin    How did it go?\n" in s2stemp("templates", "--model", "builtin")
