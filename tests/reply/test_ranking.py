import pytest
import torch

from rasa_s2stemp.reply import ranking
from rasa_s2stemp.reply.acts import acts
from rasa_s2stemp.reply.clashes import Clashes
from rasa_s2stemp.reply.message import read_message
from rasa_s2stemp.text.tokens import tokenize
from tests import toy
from training.fit_ranking import Choice, fit


@pytest.mark.parametrize("kind", ranking.KINDS)
def test_every_feature_has_a_weight_and_every_weight_a_feature(responder, kind):
    pipeline = responder.pipeline("question")
    shortlist = pipeline.shortlist(read_message(toy.MESSAGES[0], pipeline.style))
    assert {ranking.BIAS, *shortlist.features} == set(ranking.weights(kind))
    assert all(values.isfinite().all() for values in shortlist.features.values())


def test_fitting_recovers_known_weights_and_skips_what_is_unrated():
    first, second = torch.randn(2, 20_000, generator=torch.Generator().manual_seed(0))
    worth = (0.5 + 2 * first - second).sigmoid()
    worth[::3] = torch.nan
    fitted = fit([Choice("", [], {"first": first, "second": 4 * second + 8}, worth)])
    assert fitted == pytest.approx({ranking.BIAS: 2.5, "first": 2, "second": -0.25}, abs=0.05)


def test_fitting_counts_a_missing_feature_as_0():
    values = torch.linspace(-2, 2, 5000)
    partial = Choice("", [], {"first": values}, values.sigmoid())
    whole = Choice("", [], {"first": values, "second": values.square()}, (values - values.square()).sigmoid())
    assert fit([partial, whole]) == pytest.approx({ranking.BIAS: 0, "first": 1, "second": -1}, abs=0.05)


@pytest.mark.parametrize(
    ("reply", "language", "act"),
    [
        ("Can it be repaired?", "en", "trouble"),
        ("Are you nervous?", "en", "feeling"),
        ("Good luck with the move!", "en", "wish"),
        ("还有别的办法吗？", "zh", "trouble"),
        ("祝你一路顺风！", "zh", "wish"),
        ("祝贺你！", "zh", "congratulation"),
    ],
)
def test_a_reply_has_its_act_and_no_other(reply, language, act):
    assert [name for name, value in acts(tokenize(reply), language).items() if value] == [f"act_{act}"]


@pytest.mark.parametrize(
    ("clash", "message", "wrong", "right"),
    [
        ("needless_past", "I am writing a grant proposal", "How did it go?", "How is it going?"),
        ("needless_future", "We visited the castle", "Enjoy the castle!", "The castle sounds lovely."),
        ("already_answered", "We fly out on Monday", "When do you leave?", "Who is going with you?"),
        ("unknown_person", "The lab is closed", "What does she think?", "What do you think?"),
        ("unknown_kin", "My mother is away", "How is your dad?", "How is your mum?"),
    ],
)
def test_a_clash_is_found_in_the_wrong_reply_only(clash, message, wrong, right):
    clashes = Clashes(tokenize(message), "en")
    assert [clashes.measure(tokenize(reply))[clash] for reply in (wrong, right)] == [1, 0]
