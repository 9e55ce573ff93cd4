from random import Random

import pytest

from rasa_s2stemp.config import parse_style
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.training.data import load_data, split_data
from tests import toy


def load(tmp_path, lines, pairs=None, name="question", **settings):
    (tmp_path / "c.txt").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "p.tsv").write_text(f"message\tresponse\n{pairs}", encoding="utf-8")
    files = {"corpus": tmp_path / "c.txt", "pairs": tmp_path / "p.tsv" if pairs is not None else None}
    return load_data(parse_style(name, files | settings))


def test_lines_become_distinct_sentences_and_what_is_left_out_is_counted(tmp_path, caplog):
    lines = [
        "why is that",
        "Why is that?",
        "Nice. Who came?",
        "word " * 40,
        "???",
        *toy.sentences("question"),
    ]
    data = load(tmp_path, lines, pairs="I ran\tWow. How far?\n\tWhy?\nI swam\t\n")
    assert data.sentences[:3] == [("why", "is", "that", "?"), ("Nice", "."), ("Who", "came", "?")]
    assert data.counts[0] == 2
    [(message, reply)] = data.pairs
    assert (message, data.sentences[reply]) == (("I", "ran"), ("How", "far", "?"))
    for report in (
        "more than 30 tokens: 1",
        "no word: 1",
        "message or response: 2",
        "2 of 54 sentences fail",
    ):
        assert report in caplog.text


@pytest.mark.parametrize(
    ("lines", "settings", "message"),
    [
        ([], {}, "is empty"),
        (["Why?"] * 50, {}, "has 1 distinct sentences"),
        (toy.sentences("positive"), {}, "no sentence .* passes the 'question' check"),
        (toy.sentences("question"), {"language": "zh"}, "are not Chinese"),
        (toy.sentences("question"), {"pairs": ""}, "has no pair"),
        (toy.sentences("question"), {"pairs": "Why?\tI ran\nWho?\tAnn did\n"}, "line 2: .* seem swapped"),
    ],
)
def test_data_that_cannot_work_is_refused(tmp_path, lines, settings, message):
    with pytest.raises(DataError, match=message):
        load(tmp_path, lines, **settings)


def test_a_held_out_pairs_reply_is_held_out_too(tmp_path):
    sentences = toy.sentences("question")
    data = load(tmp_path, sentences, pairs="".join(f"hello\t{sentence}\n" for sentence in sentences))
    split = split_data(data, Random(0))
    assert split.held_pairs
    assert not {data.pairs[pair].reply for pair in split.held_pairs} & set(split.sentences)
    assert sorted(split.pairs + split.held_pairs) == list(range(len(sentences)))


@pytest.mark.parametrize(
    ("opening", "things"),
    [
        ("Wie war", "die Reise,die Prüfung,der Umzug,das Konzert,der Garten,die Feier,das Spiel"),
        ("Qué tal", "el viaje,el examen,la mudanza,la fiesta,el jardín,la reunión,el partido"),
    ],
)
def test_a_corpus_in_another_language_is_refused(tmp_path, opening, things):
    with pytest.raises(DataError, match="not English"):
        load(tmp_path, [f"{opening} {thing}?" for thing in things.split(",")])
