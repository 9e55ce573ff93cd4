"""The reference systems, which give a style's figures a scale."""

from collections.abc import Sequence
from statistics import mode

import numpy as np

from rasa_s2stemp.evaluation.scoring import Answers
from rasa_s2stemp.models.matcher import load_matcher
from rasa_s2stemp.models.reader import on_all_cores
from rasa_s2stemp.reply.style import Style
from rasa_s2stemp.text.pieces import words_of
from rasa_s2stemp.text.tokens import detokenize

_MOST_SENTENCES = 2000  # each takes a pass of the reader


def references(style: Style, messages: Sequence[str], own: Answers) -> dict[str, Answers]:
    """At the "same rate", as many messages are answered as the style did: the closest to a sentence."""
    sent, reader = list(filter(None, own)), style.screen.reader
    commonest = sorted(style.table.sentences, key=lambda sentence: -sentence.count)[:_MOST_SENTENCES]
    if not (texts := [detokenize(sentence.tokens, style.language) for sentence in commonest]):
        return {"constant": [mode(sent)] * len(own)} if sent else {}
    meaning, both = load_matcher(reader.tuned).meaning, [*messages, *texts]
    vectors = np.stack(on_all_cores(lambda text: meaning(reader.states(words_of(text))[0]), both))
    nearness = vectors[: len(own)] @ vectors[len(own) :].T
    nearest: Answers = [texts[index] for index in nearness.argmax(1)]
    closest = set(np.argsort(-nearness.max(1), kind="stable")[: len(sent)])
    same_rate = [reply if row in closest else None for row, reply in enumerate(nearest)]
    return {"constant": [texts[0]] * len(own), "nearest": nearest, "nearest, same rate": same_rate}
