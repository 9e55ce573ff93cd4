from dataclasses import replace

import pytest

from rasa_s2stemp.reply.guard import BlockList, Guards
from rasa_s2stemp.text.tokens import tokenize


@pytest.fixture
def objection(responder):
    manifest = responder.pipeline("question").style.manifest

    def objection(reply, message="I met Ann at 3pm on friday", recent=(), **changes):
        blocked = BlockList(["Darn", "cost centre", "笨蛋", "?"])
        guards = Guards(replace(manifest, **changes), blocked, tokenize(message), recent)
        return guards.objection(tokenize(reply) if isinstance(reply, str) else reply)

    return objection


@pytest.mark.parametrize(
    ("reply", "guard"),
    [
        ("How is Ann's project on Friday going at 3pm?", None),
        ("Which one is in the classroom?", None),
        (["who", "is", "<unk>", "?"], "control_token"),
        ("How is Bob?", "invented_fact"),
        ("Beethoven was there?", "invented_fact"),
        ("Was it at 4pm?", "invented_fact"),
        ("Were there two of them?", "invented_fact"),
        ("Will you meet again on monday?", "invented_fact"),
        ("Have you tried www.example.org?", "invented_fact"),
        ("That is nice.", "not_in_style"),
        ("Nice. and then?", "not_in_style"),
        ("What the fuck?", "blocked_word"),
        ("Was it a darn-good chat?", "blocked_word"),
        ("Which cost centre pays?", "blocked_word"),
        ("What about (the rest?", "malformed"),
        ("You met Ann?", "echo"),
    ],
)
def test_english_questions(objection, reply, guard):
    assert objection(reply) == guard


@pytest.mark.parametrize(
    ("reply", "guard"),
    [
        ("上海好玩吗？", None),
        ("北京好玩吗？", "invented_fact"),
        ("明天几点走？", "invented_fact"),
        ("你是大笨蛋吗？", "blocked_word"),
        ("挺好的。", "not_in_style"),
    ],
)
def test_chinese_questions(objection, reply, guard):
    assert objection(reply, "我要去上海出差", language="zh") == guard


@pytest.mark.parametrize(
    ("language", "reply", "guard"),
    [
        ("en", "That sounds wonderful!", None),
        ("en", "That sounds like a meeting.", "not_in_style"),
        ("en", "That is not great.", "not_in_style"),
        ("en", "A great end to a terrible week.", "not_in_style"),
        ("en", "Was it wonderful?", "not_in_style"),
        ("zh", "真为你高兴！", None),
        ("zh", "我不太高兴。", "not_in_style"),
    ],
)
def test_positive_remarks(objection, language, reply, guard):
    assert objection(reply, check="positive", language=language) == guard


def test_a_sentence_inside_a_recent_text_is_a_repeat(objection):
    assert objection("How did it go?", recent=["Booked.  how did it go"]) == "repeat"
    assert objection("How did it go?", recent=["Somehow did it gone?"]) is None
