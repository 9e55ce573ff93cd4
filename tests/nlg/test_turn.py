import time

import pytest

from rasa_s2stemp.corpus.events import Event
from rasa_s2stemp.nlg import turn
from rasa_s2stemp.nlg.protocol import Tracker

SAID = turn.Said("Why?", "question")


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Why? Tell me.", True),
        ('"When?"', True),
        ("好吗?谢谢", True),
        ("好吗？", True),
        ("See a.org/?q=1", False),
    ],
)
def test_asks(text, asks):
    assert turn.asks(text) is asks


def test_the_memo_is_for_one_tracker_state():
    memo = turn.ActionMemo()
    memo.remember(Tracker("ann", events=[Event("user", timestamp=1)]), SAID)
    assert memo.recall(Tracker("ann", events=[Event("user", timestamp=1)])) == (SAID,)
    assert memo.recall(Tracker("ann", events=[Event("user", timestamp=2)])) == ()
    assert memo.recall(Tracker("bob", events=[Event("user", timestamp=1)])) == ()


def test_the_memo_is_bounded_and_short_lived(monkeypatch):
    monkeypatch.setattr(turn, "MEMO_SIZE", 2)
    memo = turn.ActionMemo()
    for sender in "abc":
        memo.remember(Tracker(sender), SAID)
    assert [memo.recall(Tracker(sender)) for sender in "abc"] == [(), (SAID,), (SAID,)]
    monkeypatch.setattr(turn, "MEMO_SECONDS", 0.01)
    memo = turn.ActionMemo()
    memo.remember(Tracker("c"), SAID)
    time.sleep(0.02)
    assert memo.recall(Tracker("c")) == ()
