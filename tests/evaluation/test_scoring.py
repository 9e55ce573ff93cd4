import numpy as np
import pytest
from nltk.translate.bleu_score import corpus_bleu

from rasa_s2stemp.evaluation.scoring import are_new, bleu_1, bleu_counts, echoes, rouge_l


def test_bleu_is_nltks():
    replies = [text.split() for text in ("how are you", "why", "who is it", "you you you")]
    references = [text.split() for text in ("how old are you", "why not", "when", "are you quite sure")]
    expected = corpus_bleu([[each] for each in references], replies, weights=[1])
    assert bleu_1(np.array(list(map(bleu_counts, replies, references)))) == pytest.approx(expected)


def test_rouge_against_a_worked_example():
    assert rouge_l("axc", "abcd") == pytest.approx(2.44 * (2 / 3) * 0.5 / (0.5 + 1.44 * 2 / 3))
    assert rouge_l("", "") == 0


def test_an_echo_has_content_words_and_all_from_the_message():
    assert echoes(["which", "exams", "?"], ["my", "exam"])
    assert not echoes(["why", "?"], ["my", "exam"])


def test_new_means_two_word_edits_from_every_sentence():
    replies = [text.split() for text in ("how was it !", "how is it ?", "how is she ?", "?")]
    assert are_new(replies, [["how", "was", "it", "?"], ["who", "came", "?"]]) == [False, False, True, False]
