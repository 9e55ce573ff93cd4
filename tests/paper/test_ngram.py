import math

import pytest

from training.paper.ngram import NGramModel

MODEL = NGramModel([[4, 5, 6], [4, 5, 7], [5, 6], [4, 5, 6]], words=9)


@pytest.mark.parametrize("context", [[], [4], [4, 5], [8, 5], [8, 8]])
def test_every_context_is_normalised(context):
    total = sum(math.exp(MODEL.log_probs([*context, word])[-2]) for word in range(9))
    assert total == pytest.approx(1)


def test_it_knows_word_order():
    assert sum(MODEL.log_probs([4, 5, 6])) > sum(MODEL.log_probs([4, 5, 7])) > sum(MODEL.log_probs([6, 5, 4]))
