import math
from functools import cache
from itertools import accumulate

import pytest
import torch

from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.models.batches import pad
from rasa_s2stemp.models.prior import Prior
from rasa_s2stemp.models.softmax import TwoLevelSoftmax
from rasa_s2stemp.text.vocabulary import START
from tests.models.enumeration import path_score, segmentations
from training.benchmarks import plain

WORDS = 11


@pytest.fixture(params=["narrow", "wide"])
def prior(request):
    """Each size has a fast form of its own."""
    torch.manual_seed(0)
    prior = Prior(Architecture(3, 3, 5, 6, 8, 2), WORDS).requires_grad_(False)
    prior.wide = request.param == "wide"
    return prior


def plain_emission(prior, segment, state):
    """Equation 1 as written: torch's own GRU over concatenated inputs, one word at a time."""
    cell = prior.cell
    gru = torch.nn.GRUCell(5 + 6, 6).requires_grad_(False)
    gru.weight_ih.copy_(torch.cat([cell.from_state.weight, cell.from_word.weight], 1))
    gru.bias_ih.copy_(cell.from_state.bias)
    gru.weight_hh.copy_(cell.from_hidden.weight)
    gru.bias_hh.copy_(cell.from_hidden.bias)
    hidden, total = torch.zeros(6), -math.log(3)
    for previous, word in zip([START, *segment], segment, strict=False):
        hidden = gru(torch.cat([cell.states.weight[state], cell.words.weight[previous]]), hidden)
        gated = hidden * cell.gates.weight[state].sigmoid()
        total += prior.output(gated[None, None], torch.tensor([word])).item()
    return total


def test_the_fast_form_is_the_plain_model_under_phrase_constraints(prior):
    sentences = [(4, 5, 6, 4, 5), (4, 5, 7), (9,)]
    starts = [[1, 1, 0, 1, 1], [1, 0, 1], [1]]
    totals = prior.log_likelihood(pad(sentences), pad(starts).bool())
    templates = prior.segment(pad(sentences), pad(starts).bool())
    emit = cache(lambda segment, state: plain_emission(prior, segment, state))
    initial, transitions = prior.initial.log_softmax(0), prior.transitions()

    for row, (words, allowed) in enumerate(zip(sentences, starts, strict=True)):
        paths = [
            path
            for path in segmentations(len(words), 3, 3)
            if all(allowed[start] for start in accumulate(duration for _, duration in path[:-1]))
        ]
        scores = torch.stack(
            [
                path_score(path, initial, transitions, lambda t, d, k, w=words: emit(w[t : t + d], k))
                for path in paths
            ]
        )
        assert totals[row].item() == pytest.approx(scores.logsumexp(0).item(), abs=1e-4)
        assert templates[row] == paths[scores.argmax()]


@pytest.mark.parametrize(
    ("sentences", "starts"),
    [
        ([(4, 5, 6, 4, 5, 10), (4, 5, 7, 4), (9, 9, 9)], [[1, 1, 0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 1]]),
        ([(4, 5, 6), (4, 5, 6)], [[1, 0, 0], [1, 0, 0]]),
        ([(4, 5), (8,)], [[1, 1], [1]]),
    ],
    ids=["shared prefixes", "one segment", "shorter than a segment"],
)
def test_the_fast_form_has_the_direct_forms_gradients(prior, sentences, starts):
    parameters = list(prior.requires_grad_().parameters())
    fast = prior.log_likelihood(pad(sentences), pad(starts).bool()).sum()
    direct = sum(
        plain.log_likelihood(prior, torch.tensor(words), torch.tensor(allowed).bool())[0]
        for words, allowed in zip(sentences, starts, strict=True)
    )
    torch.testing.assert_close(fast, direct)
    torch.testing.assert_close(
        *(torch.autograd.grad(total, parameters, materialize_grads=True) for total in (fast, direct))
    )


def test_bfloat16_only_rounds(prior):
    words = torch.randint(4, WORDS, (8, 9))
    exact = prior.log_likelihood(words, words > 0)
    with torch.autocast("cpu", torch.bfloat16):
        halved = prior.log_likelihood(words, words > 0)
    torch.testing.assert_close(halved, exact, rtol=0.005, atol=0)


def test_transitions_are_normalised_and_never_stay(prior):
    transitions = prior.transitions().exp()
    assert transitions.sum(1).tolist() == pytest.approx([1, 1, 1])
    assert transitions.diagonal().eq(0).all()


@pytest.mark.parametrize("words", [1, 9, 11, 50])
def test_the_two_level_softmax_sums_to_one(words):
    hidden = torch.randn(1, 2, 4).expand(words, -1, -1)
    total = TwoLevelSoftmax(4, words)(hidden, torch.arange(words)).exp().sum(0)
    assert total.tolist() == pytest.approx([1, 1], abs=1e-5)
