import pytest

from rasa_s2stemp.text.frames import find_frames
from rasa_s2stemp.text.shapes import find_nouns
from rasa_s2stemp.text.tokens import tokenize
from rasa_s2stemp.text.vocabulary import Vocabulary


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I love the exam board", [("exam board", "the singular")]),
        (
            "We saw Lord of the Flies. Ann hates insects",
            [("Lord of the Flies", "name"), ("Ann", "name"), ("insects", "plural")],
        ),
        ("Is it a Nina Simone song?", [("Nina Simone", "modifier"), ("song", "the singular")]),
        ("I miss the Alps", [("Alps", "the name")]),
    ],
)
def test_nouns_and_their_kinds(text, expected):
    tokens = tokenize(text)
    assert [(" ".join(tokens[start:end]), kind) for start, end, kind in find_nouns(tokens, "en")] == expected


def test_sentences_that_differ_in_one_noun_share_a_frame_unless_it_holds_a_fact():
    texts = [
        "Is it a lecture?",
        "Is it an exam?",
        "Who lives in Oslo?",
        "Is Ann in Oslo?",
        "Is the exam at 3pm?",
    ]
    sentences = list(map(tokenize, texts))
    frames = find_frames(sentences, [find_nouns(sentence, "en") for sentence in sentences], "en")
    assert [[use.phrase for use in uses] for uses in frames] == [["lecture", "exam"], ["oslo"]]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("i like star wars and beyonce", "i like Star Wars and Beyonce"),
        ("the star of it", "the star of it"),
        ("WHat about iPads and CDs", "what about iPads and CDs"),
    ],
)
def test_names_get_their_capitals_back(typed, expected):
    vocabulary = Vocabulary.build(map(tokenize, ["So what about Star Wars, Beyonce, ipads and cds?"]), 100)
    assert " ".join(vocabulary.recase(tokenize(typed))) == expected
