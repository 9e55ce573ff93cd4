import pytest

from rasa_s2stemp.models.moves import Mood, Origin, Wording
from rasa_s2stemp.reply.guard import BlockList, Guards
from rasa_s2stemp.reply.overrides import NO_OVERRIDES

BLOCKED = BlockList(["Darn", "cost centre", "笨蛋", "?"])


def objection(
    reply, message="I met Ann at 3pm on friday", language="en", recent=(), kind="plain", mood=Mood.ANY
):
    guards = Guards(message, kind, language, recent, BLOCKED, NO_OVERRIDES)
    return guards.objection(Wording("move", reply, Origin.CORPUS, mood), reply)


@pytest.mark.parametrize(
    ("reply", "guard"),
    [
        ("How is Ann's project on Friday going at 3pm?", None),
        ("Which one is in the classroom?", None),
        ("How is Bob?", "invented_fact"),
        ("Beethoven was there?", "invented_fact"),
        ("Was it at 4pm?", "invented_fact"),
        ("Were there two of them?", "invented_fact"),
        ("Will you meet again on monday?", "invented_fact"),
        ("Have you tried www.example.org?", "invented_fact"),
        ("What the fuck?", "blocked_word"),
        ("Was it a darn-good chat?", "blocked_word"),
        ("Which cost centre pays?", "blocked_word"),
        ("You met Ann?", "echo"),
    ],
)
def test_english(reply, guard):
    assert objection(reply) == guard


@pytest.mark.parametrize(
    ("reply", "guard"),
    [
        ("上海好玩吗？", None),
        ("北京好玩吗？", "invented_fact"),
        ("明天几点走？", "invented_fact"),
        ("你是大笨蛋吗？", "blocked_word"),
    ],
)
def test_chinese(reply, guard):
    assert objection(reply, "我要去上海出差", "zh") == guard


@pytest.mark.parametrize("mood", [Mood.GOOD, Mood.BAD])
@pytest.mark.parametrize("kind", ["good", "plain", "bad"])
def test_a_wording_with_a_mood_needs_news_of_that_kind(kind, mood):
    assert objection("Oh, what happened?", kind=kind, mood=mood) == (None if mood == kind else "wrong_mood")


def test_a_sentence_inside_a_recent_text_is_a_repeat():
    assert objection("How did it go?", recent=["Booked.  how did it go"]) == "repeat"
    assert objection("How did it go?", recent=["Somehow did it gone?"]) is None
