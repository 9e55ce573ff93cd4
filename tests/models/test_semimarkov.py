import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_s2stemp.models.semimarkov import IMPOSSIBLE, log_likelihood, viterbi
from tests.models.enumeration import path_score, segmentations


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.integers(1, 5), min_size=1, max_size=3),
    st.integers(1, 4),
    st.integers(1, 3),
    st.integers(0, 99),
)
def test_both_algorithms_agree_with_enumeration(lengths, longest, states, seed):
    torch.manual_seed(seed)
    initial, transition = torch.randn(states).double(), torch.randn(states, states).double()
    emission = torch.randn(len(lengths), max(lengths), longest, states).double()
    arguments = initial, transition, emission, torch.tensor(lengths)
    untouched = [tensor.clone() for tensor in arguments]

    totals, (best, templates) = log_likelihood(*arguments), viterbi(*arguments)

    for row, length in enumerate(lengths):
        paths = list(segmentations(length, longest, states))
        own = emission[row]
        scores = torch.stack(
            [path_score(p, initial, transition, lambda t, d, k, e=own: e[t, d - 1, k]) for p in paths]
        )
        assert totals[row].item() == pytest.approx(scores.logsumexp(0).item())
        assert best[row].item() == pytest.approx(scores.max().item())
        assert templates[row] == paths[scores.argmax()]
    assert all(map(torch.equal, arguments, untouched))


def test_forbidden_segments_have_a_gradient_of_zero():
    emission = torch.randn(1, 3, 2, 2)
    emission[0, 1] = IMPOSSIBLE
    emission.requires_grad_()
    log_likelihood(torch.zeros(2), torch.zeros(2, 2), emission, torch.tensor([3])).backward()
    assert emission.grad[0, 1].eq(0).all()
    assert emission.grad[0, 0, 1].sum().item() == pytest.approx(1)


def test_janet_will_back_the_bill():
    """Tables 5.2 and 5.3 of Cristino Marcos's thesis (2018), estimated from the WSJ corpus."""
    tags = ["NNP", "MD", "VB", "JJ", "NN", "RB", "DT"]
    start_and_transitions = torch.tensor(
        [
            [0.2767, 0.0006, 0.0031, 0.0453, 0.0449, 0.0510, 0.2026],
            [0.3777, 0.0110, 0.0009, 0.0084, 0.0584, 0.0090, 0.0025],
            [0.0008, 0.0002, 0.7968, 0.0005, 0.0008, 0.1698, 0.0041],
            [0.0322, 0.0005, 0.0050, 0.0837, 0.0615, 0.0514, 0.2231],
            [0.0366, 0.0004, 0.0001, 0.0733, 0.4509, 0.0036, 0.0036],
            [0.0096, 0.0176, 0.0014, 0.0086, 0.1216, 0.0177, 0.0068],
            [0.0068, 0.0102, 0.1011, 0.1012, 0.0120, 0.0728, 0.0479],
            [0.1147, 0.0021, 0.0002, 0.2157, 0.4744, 0.0102, 0.0017],
        ]
    ).log()
    observations = torch.tensor(
        [
            [0.000032, 0, 0, 0.000048, 0],
            [0, 0.308431, 0, 0, 0],
            [0, 0.000028, 0.000672, 0, 0.000028],
            [0, 0, 0.000340, 0.000097, 0],
            [0, 0.0002, 0.000223, 0.000006, 0.002337],
            [0, 0, 0.010446, 0, 0],
            [0, 0, 0, 0.506099, 0],
        ]
    ).log()
    emission = observations.T[None, :, None]
    _, [template] = viterbi(start_and_transitions[0], start_and_transitions[1:], emission, torch.tensor([5]))
    assert [tags[state] for state, _ in template] == ["NNP", "MD", "VB", "DT", "NN"]
