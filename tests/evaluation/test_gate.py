import pytest

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.evaluation.gate import judge, read_cases
from rasa_s2stemp.evaluation.ratings import Ratings
from rasa_s2stemp.reply.overrides import PINNED
from rasa_s2stemp.reply.reasons import Source
from rasa_s2stemp.reply.result import Reply


def verdict(good=0, changed=0, pinned=0, limits=None):
    """On that many cases of each sort."""
    replies = [
        *[Reply("Why?", Source.BUILTIN)] * good,
        *[Reply("Who?", Source.BUILTIN)] * changed,
        *[Reply("Why?", Source.CORPUS, move=PINNED)] * pinned,
    ]
    by_message = {f"message {number}": reply for number, reply in enumerate(replies)}
    cases = {message: {"why": True} for message in by_message}
    return judge(by_message, cases, Ratings([]), {"answered": 1.0}, limits or {})[0]


def test_ready_takes_twenty_judged_replies_whatever_the_limits():
    assert verdict(good=20).met is True
    assert verdict(good=19).met is None
    assert verdict(limits={"min-sensible": 0, "min-answered": 0}).met is None


def test_pins_are_no_evidence():
    assert verdict(good=19, pinned=30).met is None


def test_replies_that_changed_since_the_review_leave_it_open():
    assert verdict(good=27, changed=3).met is True
    finding = verdict(good=27, changed=4)
    assert (finding.met, finding.binding) == (None, False)
    assert "4 cases get a new reply" in finding.text


def test_cases_as_people_type_them(tmp_path):
    (tmp_path / "cases.csv").write_text(
        "Marks\nVerdict;Style;Message;Reply\nBAD;Question;hi;Why?\n;;;\nGood;question;hi;why\ngood;question;hi;Who?"
    )
    assert read_cases(tmp_path / "cases.csv") == {"question": {"hi": {"why": False, "who": True}}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("style,message,reply,verdict\nquestion,hi,Why?,maybe\n", "line 2"),
        ("style,message,reply,verdict\nquestion,hi,,bad\n", "line 2"),
        ("style,message,reply,verdict\n", "has no case"),
        ("message,reply\nhi,Why?\n", "needs columns"),
    ],
)
def test_faulty_cases_name_their_fault(tmp_path, text, message):
    (tmp_path / "cases.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        read_cases(tmp_path / "cases.csv")
