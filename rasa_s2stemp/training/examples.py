"""Batches for the generator: real pairs, and pairs made from the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.architecture import Architecture
from rasa_s2stemp.models.batches import Messages, MessageWords, Plan, pad, send, unguided
from rasa_s2stemp.models.meaning import Meaning
from rasa_s2stemp.models.semimarkov import Template
from rasa_s2stemp.text.tokens import fold
from rasa_s2stemp.text.vocabulary import END, Vocabulary
from rasa_s2stemp.text.words import is_content
from rasa_s2stemp.training.data import TrainingData

_KEEP_KEYWORD = 0.5
_HIDE_KEYWORD = 0.15
_MOST_SHARED_MEANING = 0.6


class Example(NamedTuple):
    message: Sequence[str]
    vector: Tensor
    reply: int


class Batch(NamedTuple):
    messages: Messages
    replies: Tensor  # (B, T)
    plan: Plan  # the replies' own templates

    def rows(self, index: slice) -> "Batch":
        messages = Messages(self.messages.words[index], self.messages.vectors[index])
        return Batch(messages, self.replies[index], self.plan.rows(index))


@dataclass(frozen=True)
class Examples:
    data: TrainingData
    vocabulary: Vocabulary
    templates: list[Template]
    meaning: Meaning
    architecture: Architecture
    device: torch.device

    def real(self, pair: int) -> Example:
        return Example(
            self.data.pairs[pair].message, self.meaning.messages[pair], self.data.pairs[pair].reply
        )

    def made(self, sentence: int, random: Random) -> Example:
        """A message for a sentence that has none: some of its keywords, planted in another sentence.

        The other sentence is a real message if there are any. Its words teach the generator that most of
        a message is not to be copied, and its vector that a reply is only partly about the same thing.
        """
        if self.data.pairs:
            host, host_vector, _ = self.real(random.randrange(len(self.data.pairs)))
        else:
            other = random.randrange(len(self.data.sentences))
            host, host_vector = self.data.sentences[other], self.meaning.sentences[other]
        message = [token for token in host if not is_content(token) or random.random() < 0.3]
        for keywords in _keyword_runs(self.data.sentences[sentence]):
            if random.random() < _KEEP_KEYWORD:
                place = random.randint(0, len(message))
                message[place:place] = keywords
        message = message or list(host)
        share = random.uniform(0, _MOST_SHARED_MEANING)
        words = functional.normalize(self.meaning.words[self.vocabulary.encode(message)].sum(0), dim=0)
        vector = share * self.meaning.sentences[sentence] + (1 - share) * (0.7 * words + 0.3 * host_vector)
        return Example(message, functional.normalize(vector, dim=0), sentence)

    def batch(self, examples: Sequence[Example], random: Random | None = None) -> Batch:
        """Given ``random``, some keywords are treated as unknown, so that they can only be copied."""
        messages, replies, templates = [], [], []
        for message, _, reply in examples:
            hidden = []
            if random and self.architecture.copying:
                hidden = [
                    word for word in fold(message) if is_content(word) and random.random() < _HIDE_KEYWORD
                ]
            words = MessageWords(self.vocabulary, message, hidden)
            messages.append(words.ids)
            if self.architecture.copying:
                replies.append(words.encode(self.data.sentences[reply]))
            else:
                replies.append(self.vocabulary.encode(self.data.sentences[reply]))
            if self.architecture.templates:
                templates.append(self.templates[reply])
            else:
                replies[-1].append(END)
                templates.append(unguided(len(replies[-1])))
        vectors = send(torch.stack([example.vector for example in examples]), self.device)
        return Batch(
            Messages(pad(messages, self.device), vectors),
            pad(replies, self.device),
            Plan.of(templates, self.device),
        )


def _keyword_runs(sentence: Sequence[str]) -> list[list[str]]:
    runs: list[list[str]] = [[]]
    for token in sentence:
        if is_content(token):
            runs[-1].append(token)
        elif runs[-1]:
            runs.append([])
    return [run for run in runs if run]


@dataclass(frozen=True)
class Source:
    """The examples that a stage trains and is checked on: the pairs, or else ones made from the corpus."""

    examples: Examples
    items: list[int]
    held_items: list[int]
    real: bool

    def draw(self, items: Sequence[int], random: Random) -> list[Example]:
        return [self.examples.real(item) if self.real else self.examples.made(item, random) for item in items]

    def held_out(self) -> list[Batch]:
        drawn = sorted(
            self.draw(self.held_items, Random(0)), key=lambda e: len(self.examples.data.sentences[e.reply])
        )
        return [self.examples.batch(drawn[start : start + 64]) for start in range(0, len(drawn), 64)]

    def length(self, item: int) -> int:
        data = self.examples.data
        return len(data.sentences[data.pairs[item].reply if self.real else item])
