import math
from itertools import product

import pytest
import torch

from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.text.vocabulary import PAD
from training.paper.language_models import FeedForward, prior_log_probs, trigram_log_probs

WORDS = 6


def test_each_model_shares_out_all_its_probability_among_the_texts_of_one_length(budget):
    torch.manual_seed(0)
    prior, network = Prior(budget.architecture, WORDS), FeedForward(WORDS, 8)
    with torch.no_grad():
        prior.output.bias[0, PAD] = network.layers[-1].bias[PAD] = -100  # no text can hold it
    texts = [list(text) for text in product(range(1, WORDS), repeat=3)]
    trigram = trigram_log_probs([[4, 5], [5, 5, 4]], WORDS, list(map(list, product(range(WORDS), repeat=3))))
    for log_probs in prior_log_probs(prior, texts), network.log_probs(texts), trigram:
        assert sum(map(math.exp, log_probs)) == pytest.approx(1, abs=1e-4)


def test_the_feed_forward_model_learns_word_order(toy_task, budget, work):
    task = toy_task("question")
    corpus = list(map(task.encode, task.corpus))
    with work.run("toy") as run:
        network = FeedForward(len(task.vocabulary), budget.size)
        network.learn(run, budget.unpaired, corpus, corpus)
    forwards, backwards = network.log_probs([corpus[0], corpus[0][::-1]])
    assert forwards > -6 > -20 > backwards
