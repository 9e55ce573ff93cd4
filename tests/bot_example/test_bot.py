"""The English bot under the real `rasa` command, in a copy."""

import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from bot_example import demo
from bot_example.actions.bookings import Calendar

pytest.importorskip("rasa")


def rasa(bot, *arguments):
    done = subprocess.run([sys.executable, "-m", "rasa", *arguments], cwd=bot, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    bot = tmp_path_factory.mktemp("meetings") / "bot"
    leave = shutil.ignore_patterns("zh", ".*", "models", "logs", "results", "calendar.*", "__pycache__")
    shutil.copytree(demo.BOT, bot, ignore=leave)
    config = bot / "config.yml"
    config.write_text(config.read_text().replace("    styles:", "    preset: tiny\n    styles:"))
    rasa(bot, "train", "--skip-validation", "--fixed-model-name", "demo")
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

        assert "speaker" in say("book a talk")
        assert "Priya" in (aside := say("list my meetings")) and aside.endswith("Who is the speaker?")
        assert "catering" in (aside := say("book me a taxi")) and "speaker" not in aside
        assert "speaker" in say("book a talk")
        assert "Shall I move" in say("first, move my meeting with Anna to 4pm")
        assert say("yes").endswith("Back to the new booking. Who is the speaker?")
        assert "unchanged" in say("cancel that")
        assert "15:00" in say("undo the last change")
        assert "Ben" in say("oh, and add Ben too")
        assert "unchanged" in say("never mind")
        assert "Shall I move" in say("move my meeting with Anna to 5pm")
        assert "17:00–18:00. Shall I book it?" in say("no, don't move it, I want another one")
        assert "Priya" in (answer := say("forget it, what meetings do I have?")) and "Shall" not in answer
        assert say("my dad died last night") == "I'm sorry to hear that."
    (meeting,) = calendar.between()
    assert (meeting.people, meeting.title) == (("Anna", "Priya"), "the exam timetable")
    assert (meeting.start.strftime("%a %H:%M"), meeting.cuisine) == ("Fri 15:00", "English food")
