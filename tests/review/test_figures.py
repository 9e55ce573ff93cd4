import pytest

from rasa_s2stemp.review.exchanges import recorded
from rasa_s2stemp.review.figures import ab_tests, thresholds
from rasa_s2stemp.review.marks import Mark
from tests.review.helpers import declined, read, turn

MORE = [{"event": "user", "text": "And another thing"}]


def exchanges(*conversations):
    return [exchange for conversation in read(*conversations) for exchange in recorded(conversation)]


def counts(share):
    return share and (share["count"], share["total"])


def test_a_higher_threshold_answers_less_and_unmarked_scores_are_not_vouched_for():
    scored = [turn(f"message {score}", score=score) for score in (0.72, 0.8, 0.91)]
    found = exchanges(
        *scored, declined("a", "low_score", score=0.68), declined("b", "sensitive"), declined("c", "rate")
    )
    marks = {
        each.key: Mark(verdict, False) for each, verdict in zip(found, ["bad", "good", "good"], strict=False)
    }
    rows = {
        row["threshold"]: (counts(row["answered"]), counts(row["sensible"]))
        for row in thresholds(found, marks)
    }
    assert rows[0.65] == ((4, 5), None)
    assert rows[0.7] == ((3, 5), (2, 3))
    assert rows[0.8] == ((2, 5), (2, 2))
    assert (min(rows), max(rows)) == (0.65, 0.9)


def test_the_intervals_are_wilsons_and_newcombes():
    """56 of 70 against 48 of 80 is the usual worked example."""
    styled = [turn("hi") + MORE * (n < 56) for n in range(70)]
    authored = [declined("hi", "rate") + MORE * (n < 48) for n in range(80)]
    (test,) = ab_tests(exchanges(*styled, *authored))
    assert list(test["gain"].values()) == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)
    assert (test["styled"]["low"], test["styled"]["high"]) == pytest.approx((0.6918, 0.8770), abs=1e-4)


def test_a_conversation_counts_once_and_only_while_the_test_ran():
    (test,) = ab_tests(
        exchanges(
            declined("in shadow", "rate", time=1),
            turn("in shadow", reason="shadow", time=2),
            declined("in shadow", "low_score", time=3),
            declined("goes on", "rate", time=4) + turn("in the other arm", time=5),
            declined("declined, but in the styled arm", "low_score", time=6) + MORE,
            [*turn("comes back next day", time=7), {"event": "session_started"}, *MORE],
            [*turn("is reminded", time=8), {"event": "user", "text": "EXTERNAL: remind"}],
            turn("no test here", response="utter_other", time=8),
            declined("leaves", "rate", time=9),
            turn("switched on for all", time=10),
        )
    )
    assert (test["response"], counts(test["authored"]), counts(test["styled"])) == (
        "utter_ok",
        (1, 2),
        (1, 3),
    )


def test_a_pin_says_nothing_of_a_threshold():
    found = exchanges(turn("own", score=0.8), turn("pinned", score=1.0, move="pinned"))
    marks = {found[0].key: Mark("bad", False), found[1].key: Mark("good", False)}
    assert [(row["threshold"], counts(row["sensible"])) for row in thresholds(found, marks)] == [
        (0.8, (0, 1))
    ]


def test_a_fault_after_the_draw_leaves_a_conversation_in_its_arm():
    (test,) = ab_tests(exchanges(declined("a", "rate"), turn("b") + MORE, declined("c", "bad_settings")))
    assert counts(test["styled"]) == (1, 2)
