"""Which of the generator's wordings a style keeps."""

from rasa_s2stemp.models.moves import BLANK, Mood, builtin_moves
from rasa_s2stemp.models.reader import load_reader
from rasa_s2stemp.models.sorter import Sorter
from rasa_s2stemp.text.tokens import fold, tokenize
from rasa_s2stemp.training.writing import NewWording, keep_wordings


def kept(openers, core="what happened next", move="next"):
    written = []
    for opener in openers:
        tokens, added = (tuple(tokenize(f"{opener} {each}?")) for each in (core, BLANK))
        template = ((0, len(tokens)),)
        written.append(NewWording(builtin_moves("en")[move], tokens, template, fold(added), Mood.ANY))
    wordings = keep_wordings(written, Sorter(load_reader("en")), "question", "en")
    return {each.text.removesuffix(f" {core}?"): each.mood for each in wordings}


def test_a_flourish_that_is_broken_or_assumes_something_is_dropped():
    assert kept(["So,", "Before you check out of the hotel,", "Well of the,"]) == {"So,": Mood.ANY}


def test_a_wording_of_another_move_is_dropped():
    assert not kept(["So,"], "how old is it", "next")


def test_many_flourishes_of_one_mood_leave_room_for_the_other():
    sorry = ["Oh dear,", "Oh no,", "Ouch,", "Ugh,", "Aw, poor you,", "Oh, I'm sorry,", "Oof,", "Oh, bother,"]
    moods = kept([*sorry, "Yay,"], "how did they react", "reacted")
    assert moods.pop("Yay,") is Mood.GOOD
    assert set(moods.values()) == {Mood.BAD}
