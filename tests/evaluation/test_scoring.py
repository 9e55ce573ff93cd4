import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.evaluation import measures
from rasa_s2stemp.evaluation.judges import word_vector_scores
from rasa_s2stemp.evaluation.ratings import Ratings, fleiss_kappa
from rasa_s2stemp.evaluation.scoring import paired_difference

SENTENCES = st.lists(st.sampled_from("abc"), min_size=1, max_size=5)


def test_overlap_measures_against_worked_examples():
    assert measures.bleu_1(["aab"], ["abcd"]) == pytest.approx(2 / 3 * math.exp(1 - 4 / 3))
    assert measures.rouge_l("axc", "abcd") == pytest.approx(2.44 * (2 / 3) * 0.5 / (0.5 + 1.44 * 2 / 3))
    assert measures.distinct_2(["abc", "ab"]) == 2 / 3
    assert measures.echoes(["which", "exams", "?"], ["my", "exam"])
    assert not measures.echoes(["why", "?"], ["my", "exam"])


@settings(derandomize=True, deadline=None)
@given(st.lists(SENTENCES, min_size=1, max_size=4), SENTENCES)
def test_new_means_two_edits_from_every_sentence(sentences, reply):
    expected = all(Levenshtein.distance(reply, sentence) >= 2 for sentence in sentences)
    assert measures.Novelty(sentences).is_new([*reply, "?"]) == expected


def test_embedding_measures_against_a_worked_example():
    scores = word_vector_scores(torch.tensor([[1.0, 0], [0, -3]]), torch.tensor([[2.0, 0]]))
    assert scores.tolist() == pytest.approx([1 / math.sqrt(10), 1 / math.sqrt(10), 0.75])


def test_fleiss_kappa():
    assert fleiss_kappa([3, 0, 2, 1], raters=3) == pytest.approx(1 / 3)
    assert fleiss_kappa([2, 2], raters=2) is None
    assert fleiss_kappa([1, 0], raters=1) is None


def test_the_bootstrap_is_paired_and_skips_what_is_unrated():
    varied = [0, 0.8] * 50
    assert paired_difference([value + 0.1 for value in varied], varied) == pytest.approx((0.1, 0.1, 0.1))
    difference, low, high = paired_difference([1, 0, 1, None] * 25, [None, 0, 1, 0] * 25)
    assert low < difference == pytest.approx(1 / 3)
    assert difference < high
    assert paired_difference([1], [None]) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,sensible,specific\nr1,maybe,1\n", "line 2: sensible is 'maybe'"),
        ("id,sensible,specific\nr1,1,1\nr1,0,1\n", "line 3: this row was rated differently"),
        ("id,sensible,specific\nr1,,\n", "has no rating"),
        ("message,reply\nhi,why\n", "needs columns"),
    ],
)
def test_a_faulty_sheet_names_its_fault(tmp_path, text, message):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        Ratings([tmp_path / "sheet.csv"])
