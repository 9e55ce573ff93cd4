import pytest

from rasa_s2stemp.text.phrases import segment_starts
from rasa_s2stemp.text.tokens import tokenize
from rasa_s2stemp.text.words import is_fact


def units(text, language, longest):
    tokens = tokenize(text)
    starts = segment_starts(tokens, language, longest)
    return "".join(("|" if start else " ") + token for token, start in zip(tokens, starts, strict=True))


def test_short_phrases_bind_and_long_ones_do_not():
    assert units("Who has read the new book?", "en", 4) == "|Who|has read|the new book|?"
    assert units("Who has read the new book?", "en", 2) == "|Who|has read|the|new|book|?"
    assert units("她买了三个苹果吗", "zh", 4) == "|她|买 了|三个 苹果|吗"


@pytest.mark.parametrize(
    "token",
    ["7", "3pm", "$5", "twelve", "twenty-one", "friday", "Tomorrow", "Ann's", "london", "a@b.org", "NASA"],
)
def test_english_facts(token):
    assert is_fact(token, "en")


@pytest.mark.parametrize("token", ["one", "may", "I'm", "OK", "seminar", "canteen", "often", "?"])
def test_english_words_that_state_no_fact(token):
    assert not is_fact(token, "en")


def test_a_sentences_first_capital_makes_no_name():
    assert not is_fact("Which", "en", True)
    assert is_fact("Beethoven", "en", True)


def test_chinese_facts():
    assert all(is_fact(token, "zh") for token in ["北京", "三个", "明天", "星期五", "iphone"])
    assert not any(is_fact(token, "zh") for token in ["一起", "十分", "谢谢", "会议"])
