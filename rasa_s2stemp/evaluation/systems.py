"""The rows of an evaluation: the model, and the references that give its figures a scale."""

from collections.abc import Sequence

from rasa_s2stemp.reply.result import Reply
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.tokens import detokenize

# A reply to each message, or None where the system declined.
Answers = list[str | None]

MODEL = "model"
NEAREST = "nearest"
NEAREST_SAME_RATE = "nearest, same rate"


def with_references(
    style: Style, pairs: Sequence[tuple[str, str]], replies: Sequence[Reply]
) -> dict[str, Answers]:
    """The model's replies, then those of each reference system.

    "constant" is the commonest training sentence. "nearest, same rate" answers as many messages as the
    model did: those that lie closest to a training sentence.
    """

    def text(index: int) -> str:
        return detokenize(style.sentences[index], style.manifest.language)

    vectors = style.encoder.encode([message for message, _ in pairs])
    best = [(style.meaning.sentences @ vector).max(0) for vector in vectors]
    nearest: Answers = [text(int(index)) for _, index in best]
    answered = sum(reply.text is not None for reply in replies)
    closest = set(sorted(range(len(pairs)), key=lambda row: -float(best[row][0]))[:answered])
    return {
        MODEL: [reply.text for reply in replies],
        "constant": [text(style.counts.index(max(style.counts)))] * len(pairs),
        NEAREST: nearest,
        NEAREST_SAME_RATE: [reply if row in closest else None for row, reply in enumerate(nearest)],
        "human": [response or None for _, response in pairs],
    }
