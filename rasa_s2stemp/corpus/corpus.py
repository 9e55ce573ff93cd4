"""A style's distinct sentences and pairs. Training and ``s2stemp check`` share it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.corpus.entries import PAIRS, SENTENCES, Entry, LeftOut
from rasa_s2stemp.corpus.files import read_entries
from rasa_s2stemp.corpus.sentences import TOO_LONG, language_of, message_of, sentences_of
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.text.checks import in_style
from rasa_s2stemp.text.language import is_english
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, fold

MIN_SENTENCES = 20
ENOUGH_SENTENCES = 300
_LANGUAGE_SAMPLE = 2000
_SWAP_SAMPLE = 200


class Pair(NamedTuple):
    message: tuple[str, ...]
    reply: int  # index into the sentences


class Corpus:
    """A style's files, read. ``origins`` has the entry in which each sentence first appears.

    Raises DataError for files that can't be read; ``faults`` says whether they can be trained on.
    """

    def __init__(self, config: StyleConfig) -> None:
        self.config = config
        self.left_out: LeftOut = defaultdict(list)
        self.lines = read_entries(config.corpus, SENTENCES, self.left_out)
        self.rows = read_entries(config.pairs, PAIRS, self.left_out) if config.pairs else []
        self.language = self._language()
        self.sentences: list[tuple[str, ...]] = []
        self.counts: list[int] = []
        self.origins: list[Entry] = []
        self.pairs: list[Pair] = []
        self._indices: dict[tuple[str, ...], int] = {}
        for line in self.lines:
            self._add(line)
        for row in self.rows:
            self._add_pair(row)

    @cached_property
    def out_of_style(self) -> list[int]:
        return [index for index, tokens in enumerate(self.sentences) if not self._fits(tokens)]

    def faults(self) -> list[str]:
        """Whatever makes training refuse the style."""
        config, faults = self.config, []
        if len(self.sentences) < MIN_SENTENCES:
            faults.append(
                f"it has {len(self.sentences)} distinct sentences in {config.corpus}. "
                f"Training needs {MIN_SENTENCES}, and a good style about {ENOUGH_SENTENCES}."
            )
        if config.pairs and not self.pairs:
            faults.append(f"{config.pairs} has no pair of a message and a response.")
        if self.sentences and len(self.out_of_style) == len(self.sentences):
            faults.append(
                f"no sentence in {config.corpus} passes the {config.check!r} check, so it could never "
                "reply. Is it the right file? 'check: none' turns the check off."
            )
        for _, rows in groupby(self.rows, lambda row: row.file):
            if self._seem_swapped(sample := list(rows)[:_SWAP_SAMPLE]):
                faults.append(
                    f"{sample[0].place}: the messages pass the {config.check!r} check and the responses "
                    "don't, so the columns seem swapped. Head the right ones 'message' and 'response'."
                )
        return faults

    def _language(self) -> str:
        config = self.config
        if not self.lines:
            raise DataError(f"Style {config.name!r}: {config.corpus} is empty.")
        found = language_of([line.cells[0] for line in self.lines if line.cells[0]])
        if config.language not in (None, found):
            raise DataError(
                f"Style {config.name!r} has the language {config.language!r}, but most lines of "
                f"{config.corpus} are {'Chinese' if found == 'zh' else 'not Chinese'}."
            )
        if found == "en" and not is_english([line.cells[0] for line in self.lines[:_LANGUAGE_SAMPLE]]):
            raise DataError(
                f"Style {config.name!r}: many words of {config.corpus} are not English. "
                "A style is English or Chinese."
            )
        return found

    def _add(self, entry: Entry) -> list[int]:
        """Add the sentences of the entry's last cell, and return their indices."""
        parts = sentences_of(entry.cells[-1], self.config.check, self.language)
        if not parts and len(entry.cells) == 1:
            self.left_out["lines with no word"].append(entry)
        indices = []
        for tokens in parts:
            if len(tokens) > MAX_REPLY_TOKENS:
                self.left_out[TOO_LONG].append(entry)
                continue
            index = self._indices.setdefault(fold(tokens), len(self.sentences))
            if index == len(self.sentences):
                self.sentences.append(tokens)
                self.counts.append(0)
                self.origins.append(entry)
            self.counts[index] += 1
            indices.append(index)
        return indices

    def _add_pair(self, row: Entry) -> None:
        message, indices = message_of(row.cells[0]), self._add(row)
        if message and indices:
            reply = next((index for index in indices if self._fits(self.sentences[index])), indices[0])
            self.pairs.append(Pair(message, reply))
        else:
            self.left_out["pairs with an empty or overlong message or response"].append(row)

    def _fits(self, tokens: Sequence[str]) -> bool:
        return in_style(tokens, self.config.check, self.language)

    def _seem_swapped(self, rows: list[Entry]) -> bool:
        def share(column: int) -> float:
            cells = (sentences_of(row.cells[column], self.config.check, self.language) for row in rows)
            return sum(any(map(self._fits, sentences)) for sentences in cells) / len(rows)

        return share(0) > share(1) + 0.4
