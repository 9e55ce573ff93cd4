import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_s2stemp.text.tokens import detokenize, fold, split_sentences, tokenize
from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS, UNKNOWN, Vocabulary

WHOLE = [
    *("$4.50", "£1,200", "€3k", "15%", "3.14", "2026-03-01", "01/02/2026", "9:30", "3pm", "10:15 a.m."),
    *("https://example.org/a?b=1&c=2", "www.example.org", "ann.lee+x@example.co.uk", "#maths", "@ann"),
    *("AT&T", "U.S.", "C++", "follow-up", "I'm", "café", "2nd"),
]


@pytest.mark.parametrize("token", WHOLE)
def test_stays_whole_in_both_languages(token):
    assert tokenize(f"See {token}, then go.") == ["See", token, ",", "then", "go", "."]
    assert token in tokenize(f"请看{token}的内容")


def test_chinese_is_cut_into_words_with_no_blank_token():
    assert tokenize("我在 3月5日 安装 google app 了吗？") == [
        "我",
        "在",
        "3月5日",
        "安装",
        "google",
        "app",
        "了",
        "吗",
        "?",
    ]


def test_jiebas_global_dictionary_changes_nothing():
    import jieba

    before = tokenize("今天天气很好")
    jieba.add_word("天气很好", 10**9)
    try:
        assert tokenize("今天天气很好") == before
    finally:
        jieba.del_word("天气很好")


def test_typographic_forms_are_the_plain_ones():
    assert tokenize("“I’m in”！ ＡＢ\u200bＣ") == tokenize('"I\'m in"! ABC')


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Lee paid $4.50. Was it enough?! Yes", ["Dr. Lee paid $4.50.", "Was it enough?!", "Yes"]),
        ('He said "go." We went (fast.) Good.', ['He said "go."', "We went (fast.)", "Good."]),
        ("Well... are you sure?", ["Well... are you sure?"]),
        ("?! ...", []),
    ],
)
def test_sentence_splitting(text, sentences):
    assert [detokenize(tokens, "en") for tokens in split_sentences(tokenize(text))] == sentences


def test_chinese_sentence_splitting():
    parts = split_sentences(tokenize("他说：“好！”你呢？我也去。"))
    assert [detokenize(tokens, "zh") for tokens in parts] == ["他说：“好！”", "你呢？", "我也去。"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "I'm free on Friday, and I think AT&T is (too)."),
        ("en", 'Have you seen "Up", the students\' film?'),
        ("en", "Is it $4.50 at 3pm, or 15% less?"),
        ("zh", "怎么安装google app？"),
        ("zh", "你看过《红楼梦》吗，好看吗？"),
    ],
)
def test_lower_case_ids_come_back_as_written(language, text):
    vocabulary = Vocabulary.build([tokenize(text)], 100)
    ids = vocabulary.encode(fold(tokenize(text)))
    assert detokenize([vocabulary.forms[word] for word in ids], language) == text


def test_a_capital_that_only_opens_sentences_is_not_kept():
    vocabulary = Vocabulary.build(
        map(tokenize, ["Which room?", "Lisbon is warm.", "a Room", "the room"]), 100
    )
    assert {"which", "Lisbon", "room"} <= set(vocabulary.forms)
    assert detokenize(["iPhones", "are", "what", "i", "like"], "en") == "iPhones are what I like"


def test_the_vocabulary_keeps_the_commonest_words():
    vocabulary = Vocabulary.build([["b", "a", "a", "c", "a", "b"]], 2)
    assert vocabulary.encode(["A", "b", "c"]) == [4, 5, UNKNOWN]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.text() | st.sampled_from([*WHOLE, *CONTROL_TOKENS, "你好"])).map("".join))
def test_any_text_gives_printable_tokens_and_no_control_token(text):
    tokens = tokenize(text)
    assert all(token.strip() and token.isprintable() and token not in CONTROL_TOKENS for token in tokens)
    assert detokenize(tokens, "en").isprintable()


@pytest.mark.parametrize("unit", ["a", "1", "a.", "1,", "a-", "#", "a@"])
def test_long_runs_take_linear_time(unit):
    started = time.process_time()
    tokenize(unit * 100_000)
    assert time.process_time() - started < 5
