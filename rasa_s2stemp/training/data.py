"""The sentences and pairs that a style is trained on, and those that are held out."""

import logging
from collections import Counter
from dataclasses import dataclass
from random import Random

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.corpus.corpus import Corpus, Pair
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.text.tokens import fold

logger = logging.getLogger(__name__)

_MOST_HELD_OUT = 400
_FEWEST_MESSAGES_A_WORD = 3


@dataclass(frozen=True)
class TrainingData:
    language: str
    sentences: list[tuple[str, ...]]
    counts: list[int]
    pairs: list[Pair]


@dataclass(frozen=True)
class Split:
    """Indices of the sentences and of the pairs. The reply of a held-out pair is held out too."""

    sentences: list[int]
    held_sentences: list[int]
    pairs: list[int]
    held_pairs: list[int]


def load_data(config: StyleConfig) -> TrainingData:
    """Read and tokenise a style's files, logging a count of whatever is left out. Raises DataError."""
    corpus = Corpus(config)
    for what, entries in corpus.left_out.items():
        logger.warning("Style %r: left out %s: %d.", config.name, what, len(entries))
    if faults := corpus.faults():
        raise DataError(f"Style {config.name!r}: {faults[0]}")
    if corpus.out_of_style:
        logger.warning(
            "Style %r: %d of %d sentences fail the %r check. It learns from them, but never says them.",
            *(config.name, len(corpus.out_of_style), len(corpus.sentences), config.check),
        )
    return TrainingData(corpus.language, corpus.sentences, corpus.counts, corpus.pairs)


def paired_text(data: TrainingData) -> list[tuple[str, ...]]:
    """The text whose words the paper preset stores, less users' rare words, such as their names."""
    messages = [pair.message for pair in data.pairs]
    users = Counter(word for message in set(map(fold, messages)) for word in set(message))
    own = {word for sentence in data.sentences for word in fold(sentence)}
    kept = own | {word for word, count in users.items() if count >= _FEWEST_MESSAGES_A_WORD}
    return [*data.sentences, *(tuple(word for word in each if word.lower() in kept) for each in messages)]


def split_data(data: TrainingData, random: Random) -> Split:
    def hold_out(count: int, share: float) -> list[int]:
        return sorted(random.sample(range(count), min(int(count * share), _MOST_HELD_OUT)))

    held_pairs = hold_out(len(data.pairs), 0.1)
    held = set(hold_out(len(data.sentences), 0.05))
    replies = sorted({data.pairs[index].reply for index in held_pairs})
    held.update(replies[: len(data.sentences) // 4])
    return Split(
        sentences=sorted(set(range(len(data.sentences))) - held),
        held_sentences=sorted(held),
        pairs=sorted(set(range(len(data.pairs))) - set(held_pairs)),
        held_pairs=held_pairs,
    )
