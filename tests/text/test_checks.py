import pytest

from rasa_s2stemp.text.checks import can_say
from rasa_s2stemp.text.tokens import tokenize


@pytest.mark.parametrize(
    ("check", "sentence", "said"),
    [
        ("question", "How did it go?", True),
        ("question", "That is nice.", False),
        ("question", "Nice. and then?", False),
        ("question", "What about (the rest?", False),
        ("question", "挺好的。", False),
        ("positive", "That sounds wonderful!", True),
        ("positive", "That sounds like a meeting.", False),
        ("positive", "That is not great.", False),
        ("positive", "A great end to a terrible week.", False),
        ("positive", "Was it wonderful?", False),
        ("positive", "真为你高兴！", True),
        ("positive", "我不太高兴。", False),
    ],
)
def test_only_a_whole_sentence_of_the_style_can_be_said(check, sentence, said):
    assert can_say(tokenize(sentence), check, "en" if sentence.isascii() else "zh") == said
