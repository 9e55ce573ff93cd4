"""From a style's files to the distinct sentences and pairs that it is trained on."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.models.batches import MAX_REPLY_TOKENS
from rasa_s2stemp.reply.checks import in_style
from rasa_s2stemp.reply.message import MAX_MESSAGE_CHARACTERS
from rasa_s2stemp.text.chinese import HAN
from rasa_s2stemp.text.files import read_corpus, read_pairs
from rasa_s2stemp.text.tokens import fold, is_stop, is_word, split_sentences, tokenize

logger = logging.getLogger(__name__)

MIN_SENTENCES = 20
_MOST_HELD_OUT = 400
_ASKING = frozenset(
    (
        "what when where who whom whose which why how is are was were do does did have has can "
        "could will would should what's how's who's where's when's 吗 呢 什么 怎么 为什么 怎么样 哪里 哪些 如何 多少 谁"
    ).split()
)


class Pair(NamedTuple):
    message: tuple[str, ...]
    reply: int  # index into the sentences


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
    lines = read_corpus(config.corpus)
    rows = read_pairs(config.pairs) if config.pairs else []
    language = _language(config, lines)
    sentences = _Sentences(config.check, language)
    for line in lines:
        for tokens in sentences.split(line):
            sentences.add(tokens)
    pairs = []
    for message, response in rows:
        tokens = tuple(tokenize(message)) if len(message) <= MAX_MESSAGE_CHARACTERS else ()
        parts = sentences.split(response) if response else []
        indices = [sentences.add(part) for part in parts]
        if not any(map(is_word, tokens)) or not parts:
            sentences.skipped["pairs with an empty or overlong message or response"] += 1
            continue
        styled = [in_style(part, config.check, language) for part in parts]
        pairs.append(Pair(tokens, indices[styled.index(max(styled))]))

    for what, count in sentences.skipped.items():
        logger.warning("Style %r: left out %s: %d.", config.name, what, count)
    data = TrainingData(language, sentences.tokens, sentences.counts, pairs)
    _check_enough(config, data)
    return data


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


class _Sentences:
    """Collects distinct sentences, each ending in a stop."""

    def __init__(self, check: str, language: str) -> None:
        self._check, self._language = check, language
        self._indices: dict[tuple[str, ...], int] = {}
        self.tokens: list[tuple[str, ...]] = []
        self.counts: list[int] = []
        self.skipped: Counter[str] = Counter()

    def split(self, line: str) -> list[tuple[str, ...]]:
        parts = [self._with_stop(tokens) for tokens in split_sentences(tokenize(line))]
        short = [tokens for tokens in parts if len(tokens) <= MAX_REPLY_TOKENS]
        if not parts:
            self.skipped["lines with no word"] += 1
        elif len(short) < len(parts):
            self.skipped[f"sentences of more than {MAX_REPLY_TOKENS} tokens"] += len(parts) - len(short)
        return short

    def add(self, tokens: tuple[str, ...]) -> int:
        index = self._indices.setdefault(fold(tokens), len(self.tokens))
        if index == len(self.tokens):
            self.tokens.append(tokens)
            self.counts.append(0)
        self.counts[index] += 1
        return index

    def _with_stop(self, tokens: list[str]) -> tuple[str, ...]:
        if any(map(is_stop, tokens)):
            return tuple(tokens)
        cues = tokens if self._language == "zh" else fold(tokens[:1])
        if self._check == "question" and _ASKING.intersection(cues):
            return (*tokens, "?")
        return (*tokens, "。" if self._language == "zh" else ".")


def _language(config: StyleConfig, lines: Iterable[str]) -> str:
    chinese = [HAN.search(line) is not None for line in lines]
    if not chinese:
        raise DataError(f"Style {config.name!r}: {config.corpus} is empty.")
    found = "zh" if sum(chinese) > len(chinese) / 2 else "en"
    if config.language not in (None, found):
        raise DataError(
            f"Style {config.name!r} has the language {config.language!r}, but most lines of {config.corpus} "
            f"are {'Chinese' if found == 'zh' else 'not Chinese'}."
        )
    return found


def _check_enough(config: StyleConfig, data: TrainingData) -> None:
    if len(data.sentences) < MIN_SENTENCES:
        raise DataError(
            f"Style {config.name!r} has {len(data.sentences)} distinct sentences in {config.corpus}. "
            f"Training needs {MIN_SENTENCES}, and good replies need a thousand or more."
        )
    if config.pairs and not data.pairs:
        raise DataError(f"Style {config.name!r}: {config.pairs} has no pair of a message and a response.")
    failing = sum(not in_style(tokens, config.check, data.language) for tokens in data.sentences)
    if failing == len(data.sentences):
        raise DataError(
            f"Style {config.name!r}: no sentence in {config.corpus} passes the {config.check!r} check, so it "
            "could never reply. Is it the right file? 'check: none' turns the check off."
        )
    if failing:
        logger.warning(
            "Style %r: %d of %d sentences fail the %r check. It learns from them, but never says them.",
            *(config.name, failing, len(data.sentences), config.check),
        )
