"""The English bot under the real `rasa` command, in a copy with tiny styles."""

import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
import yaml

from bot_example import demo
from bot_example.actions.bookings import Calendar

pytest.importorskip("rasa")

STYLE_LINES = 150


def rasa(bot, *arguments):
    done = subprocess.run([sys.executable, "-m", "rasa", *arguments], cwd=bot, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    bot = tmp_path_factory.mktemp("meetings") / "bot"
    leave = shutil.ignore_patterns("zh", ".*", "models", "logs", "results", "calendar.*", "__pycache__")
    shutil.copytree(demo.BOT, bot, ignore=leave)
    config = yaml.safe_load((bot / "config.yml").read_text())
    for style in config["pipeline"][-1]["styles"].values():
        for file in (bot / style["corpus"], bot / style["pairs"]):
            file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:STYLE_LINES]))
        style["preset"] = "tiny"
    (bot / "config.yml").write_text(yaml.safe_dump(config))
    log = rasa(bot, "train", "--skip-validation", "--fixed-model-name", "demo")
    assert log.count("trained in") == 2  # This pipeline's imports turn the root logger down.
    return bot


def test_the_data_is_valid(bot):
    rasa(bot, "data", "validate", "--fail-on-warnings")


def test_the_stories_pass(bot):
    rasa(bot, "test", "core", "--e2e", "--stories", "tests", "--fail-on-prediction-errors", "--no-plot")


def test_conversations(bot, tmp_path):
    calendar = Calendar(tmp_path / "calendar.db")
    with ExitStack() as stack:
        url = demo.start_servers(stack, bot, calendar.path)
        demo.play(url, bot)

        def say(message):
            return " ".join(demo.send(url, message, sender="other"))

        say("I'm organising a workshop")
        assert say("we had to cancel the meeting").startswith("I see.")
        assert "speaker" in say("book a talk")
        assert "Priya" in (aside := say("list my meetings")) and aside.endswith("Who is the speaker?")
        assert "leave it" in say("I've changed my mind")
    (meeting,) = calendar.between()
    assert (meeting.people, meeting.title) == (("Anna", "Priya"), "the exam timetable")
    assert (meeting.start.strftime("%a %H:%M"), meeting.cuisine) == ("Fri 15:00", "English food")
