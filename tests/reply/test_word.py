from collections import Counter

from rasa_s2stemp.models.moves import Mood, Origin, Wording
from rasa_s2stemp.reply.word import in_turn

MOODS = [Mood.ANY, Mood.BAD, *[Mood.GOOD] * 8]
WORDINGS = [Wording("next", f"Wording {n}", Origin.GENERATOR, mood) for n, mood in enumerate(MOODS)]


def test_the_wordings_that_suit_a_message_share_their_turns_evenly():
    first = Counter(in_turn(WORDINGS, f"message {number}", "bad")[0] for number in range(400))
    assert set(first) == set(WORDINGS[:2])
    assert min(first.values()) > 160


def test_with_none_that_suits_all_go_on_to_the_guards():
    assert set(in_turn(WORDINGS[1:], "It is Tuesday", "plain")) == set(WORDINGS[1:])
