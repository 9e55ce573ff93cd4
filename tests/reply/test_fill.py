import pytest

from rasa_s2stemp.reply.fill import FILLERS
from rasa_s2stemp.text.pieces import words_of


def phrase(marked, determiner="", language="en"):
    """The filler is between bars."""
    before, inside, after = marked.split("|")
    return FILLERS[language](before + inside + after).phrase(
        len(words_of(before)), len(words_of(inside)), determiner
    )


@pytest.mark.parametrize(
    ("marked", "filler"),
    [
        ("|My car broke down| today", "your car broke down"),
        ("|I was late for our train|.", "you were late for your train"),
        ("well |i’m moving to Oslo|!", "you're moving to Oslo"),
        ("|I am up at 7 am|", None),
        ("|we flew to the US| in May", "you flew to the US"),
        ("|The VPN dropped| again", "the VPN dropped"),
        ("|Anna helped me|", "Anna helped you"),
        ("OMG |I GOT THE JOB|", "you got the job"),
        ("|I Got The Job|", "you got the job"),
        ("|I ran my first 5k|, finally", "you ran your first 5k"),
        ("|I went home and was sick|", None),
        ("|my cousin's| future", None),
        ("|I told you about it|", None),
        ("my |ticket 48213| is open", None),
        ("I bought |example|.com", None),
        ("mail |anna|@example.com", None),
        ("a <b>|talk|</b>", None),
        ("a *|talk|* today", None),
        ("my |{slot}| broke", None),
        ("my |intervew| went well", None),
        ("my |xKqzPw| broke", None),
        ("my |idiot boss| left", None),
    ],
)
def test_a_filler_is_the_users_plain_words_turned_or_nothing(marked, filler):
    assert phrase(marked) == filler


def test_a_determiner_goes_in_front():
    assert phrase("I have an |interview| soon", "the") == "the interview"
    assert phrase("I defended my |thesis|", "your") == "your thesis"
    assert phrase("Dan defended his |thesis|", "your") is phrase("I read Dan's |thesis|", "your") is None


@pytest.mark.parametrize(
    ("marked", "filler"),
    [
        ("|我姐姐|升职了", "你姐姐"),
        ("明天要交|PPT|了", "PPT"),
        ("|我们组拿了第1名|！", "你们组拿了第1名"),
        ("明天有|面|试", None),
        ("|我告诉过你|了", None),
        ("|订单48213|丢了", None),
        ("看看<b>|报告|</b>", None),
        ("|我那个蠢同事|走了", None),
    ],
)
def test_a_chinese_filler_is_whole_words(marked, filler):
    assert phrase(marked, language="zh") == filler
