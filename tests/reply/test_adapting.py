from rasa_s2stemp.reply.adapting import Adapter
from rasa_s2stemp.text.tokens import detokenize, tokenize


def adapted(message, sentence, template):
    found = Adapter(tokenize(message), "en", 4).adapt(tuple(tokenize(sentence)), template)
    return [(detokenize(tokens, "en"), resized) for tokens, resized in found]


def test_a_place_takes_the_place_of_a_place():
    assert adapted("Ann is moving to New York", "Who lives in Lisbon?", ((0, 2), (1, 3))) == [
        ("Who lives in New York?", ((0, 2), (1, 4)))
    ]
    assert adapted("Ann is moving", "Who lives in Lisbon?", ((0, 2), (1, 3))) == []


def test_the_article_agrees_and_no_segment_outgrows_the_limit():
    assert adapted("the exam is soon", "Is it a lecture?", ((0, 2), (1, 3)))[0][0] == "Is it an exam?"
    assert adapted("the exam board is here", "Is it a lecture?", ((0, 1), (1, 4))) == []
