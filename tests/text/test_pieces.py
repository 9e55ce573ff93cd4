from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_s2stemp.text.pieces import pieces_of, words_of


def test_words_are_plain_whatever_was_typed():
    assert words_of("I’m ｆｉｎｅ,\n$3.50\u200b 好的!") == ["I'm", "fine", ",", "$3.50", "好", "的", "!"]


def test_a_short_message_has_no_pieces():
    assert pieces_of(words_of("We won. It was close. I loved it. So did they.")) == []


@settings(derandomize=True)
@given(st.lists(st.booleans(), min_size=70, max_size=200))
def test_any_two_neighbouring_words_of_a_long_message_share_a_short_piece(stops):
    words = [word for number, stop in enumerate(stops) for word in [str(number), "."][: 1 + stop]]
    pieces = pieces_of(words)
    assert max(map(len, pieces)) <= 36
    assert all(any({str(n), str(n + 1)} <= set(piece) for piece in pieces) for n in range(len(stops) - 1))
