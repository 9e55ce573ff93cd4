import pytest
from rasa_s2stemp.text.shapes import find_nouns, shape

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


def test_nouns_and_their_kinds():
    tokens = tokenize("Ann gave a long talk about exam papers in New York")
    found = [(" ".join(tokens[start:end]), kind) for start, end, kind in find_nouns(tokens, "en")]
    assert found == [
        ("Ann", "name"),
        ("talk", "the singular"),
        ("exam papers", "plural"),
        ("New York", "name"),
    ]


def test_sentences_that_differ_in_content_words_share_a_shape():
    first, second, other = map(
        tokenize, ["Who wrote the exam paper?", "Who broke the chair?", "Who is the chair?"]
    )
    shapes = [shape(tokens, find_nouns(tokens, "en")) for tokens in (first, second, other)]
    assert shapes[0] == shapes[1] != shapes[2]
