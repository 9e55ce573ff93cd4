"""A task's text, cut as the package cuts it, and the one vocabulary that all its systems share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rasa_s2stemp.corpus.files import read_corpus, read_pairs
from rasa_s2stemp.corpus.sentences import language_of, message_of, sentences_of
from rasa_s2stemp.models.batches import MAX_MESSAGE_TOKENS
from rasa_s2stemp.text.checks import in_style
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, detokenize, fold, tokenize
from rasa_s2stemp.text.vocabulary import UNKNOWN, Vocabulary

Tokens = tuple[str, ...]
TextPairs = Sequence[tuple[str, str]]

VOCABULARY = 3000
MOST_PAIRS = 5000
VALID_PAIRS = 250
TEST_MESSAGES = 300


class Exchange(NamedTuple):
    message: Tokens
    reply: Tokens


@dataclass(frozen=True)
class Task:
    language: str
    check: str
    vocabulary: Vocabulary
    corpus: list[Tokens]  # the distinct unpaired sentences
    train: list[Exchange]
    valid: list[Exchange]
    test: TextPairs

    @classmethod
    def of(
        cls, check: str, lines: Sequence[str], train: TextPairs, valid: TextPairs, test: TextPairs
    ) -> "Task":
        language = language_of(lines)
        sentences = (sentence for line in lines for sentence in _sentences(line, check, language))
        corpus = list({fold(sentence): sentence for sentence in sentences}.values())
        pairs = exchanges(train, check, language)
        vocabulary = Vocabulary.build([*corpus, *(side for pair in pairs for side in pair)], VOCABULARY)
        return cls(language, check, vocabulary, corpus, pairs, exchanges(valid, check, language), test)

    @classmethod
    def read(cls, folder: Path) -> "Task":
        return cls.of(
            folder.name.split("-")[1],
            read_corpus(folder / "corpus.txt"),
            read_pairs(folder / "train.tsv")[:MOST_PAIRS],
            read_pairs(folder / "valid.tsv")[:VALID_PAIRS],
            read_pairs(folder / "test.tsv")[:TEST_MESSAGES],
        )

    def encode(self, message: Sequence[str]) -> list[int]:
        return self.vocabulary.encode(message[-MAX_MESSAGE_TOKENS:]) or [UNKNOWN]

    def test_messages(self) -> list[list[int]]:
        return [self.encode(tokenize(message)) for message, _ in self.test]

    def text(self, words: Iterable[int]) -> str:
        return detokenize([self.vocabulary.forms[word] for word in words], self.language)


def exchanges(pairs: TextPairs, check: str, language: str) -> list[Exchange]:
    """As in the package's training, a reply is one sentence: the response's first that is in style."""
    found = []
    for text, response in pairs:
        message, sentences = message_of(text), _sentences(response, check, language)
        if message and sentences:
            reply = next((each for each in sentences if in_style(each, check, language)), sentences[0])
            found.append(Exchange(message, reply))
    return found


def _sentences(text: str, check: str, language: str) -> list[Tokens]:
    return [tokens for tokens in sentences_of(text, check, language) if len(tokens) <= MAX_REPLY_TOKENS]
