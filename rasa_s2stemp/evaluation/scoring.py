"""A system's figures. docs/evaluate.md says what each means."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

from rasa_s2stemp.evaluation.judges import LINE_UP, Judges
from rasa_s2stemp.evaluation.ratings import QUESTIONS, Ratings
from rasa_s2stemp.text.tokens import bare_words, fold, split_sentences, tokenize
from rasa_s2stemp.text.words import is_content, stem

Answers = list[str | None]  # a reply to each message, or None where the system declined
Tokens = Sequence[str]
_ROUGE_BETA = 1.2


@dataclass(frozen=True)
class Scorer:
    check: str
    language: str
    sentences: Sequence[Tokens]  # those trained on
    messages: Sequence[str]
    responses: Answers  # people's own, if any
    ratings: Ratings
    judges: Judges | None

    def score(self, answers: Answers) -> dict[str, float]:
        """Every measure but "answered" is over the messages that the system answered."""
        if not (sent := {row: reply for row, reply in enumerate(answers) if reply is not None}):
            return {"answered": 0.0}
        messages, replies = [self.messages[row] for row in sent], [fold(tokenize(r)) for r in sent.values()]
        figures = {"answered": len(sent) / len(answers)}
        if self.check == "question":
            parts = map(split_sentences, replies)
            figures["in style"] = fmean(len(part) == 1 and "?" in part[0][-1] for part in parts)
        elif (self.check, self.language) == ("positive", "en") and self.judges:
            figures["in style"] = self.judges.positive_share(list(sent.values()))
        for question in QUESTIONS:
            votes = [self.ratings.verdict(question, self.messages[row], sent[row]) for row in sent]
            if given := [vote for vote in votes if vote is not None]:
                figures |= {"rated": figures.get("rated", len(given)), question: fmean(given)}
        figures["distinct"] = len(set(map(bare_words, replies))) / len(replies)
        figures["echo"] = fmean(map(echoes, replies, map(fold, map(tokenize, messages))))
        if self.sentences:
            figures["new"] = fmean(are_new(replies, self.sentences))
        if people := [fold(tokenize(self.responses[row] or "")) for row in sent if self.responses]:
            figures["bleu-1"] = float(bleu_1(np.array(list(map(bleu_counts, replies, people)))))
            figures["rouge-l"] = fmean(map(rouge_l, replies, people))
        if self.judges and len(self.messages) >= LINE_UP:
            figures["match@10"] = self.judges.match(self.messages, sent)
        return figures


def bleu_counts(reply: Tokens, reference: Tokens) -> list[int]:
    return [(Counter(reply) & Counter(reference)).total(), len(reply), len(reference)]


def bleu_1(counts: np.ndarray) -> np.ndarray:
    """From each message's ``bleu_counts``, (..., messages, 3), so that one call serves a whole bootstrap."""
    shared, written, expected = np.moveaxis(counts.sum(-2), -1, 0)
    return shared / written.clip(1) * np.exp(np.minimum(0, 1 - expected / written.clip(1)))


def rouge_l(reply: Tokens, reference: Tokens) -> float:
    common = LCSseq.similarity(reply, reference)
    return (1 + _ROUGE_BETA**2) * common / (len(reply) + _ROUGE_BETA**2 * len(reference)) if common else 0.0


def echoes(reply: Tokens, message: Tokens) -> bool:
    content = {stem(word) for word in reply if is_content(word)}
    return bool(content) and content <= set(map(stem, message))


def are_new(replies: Sequence[Tokens], sentences: Sequence[Tokens]) -> list[bool]:
    ours, theirs = (list(map(bare_words, each)) for each in (replies, sentences))
    edits = process.cdist(ours, theirs, scorer=Levenshtein.distance, score_cutoff=1, dtype=np.uint8)
    return [bool(words and least > 1) for words, least in zip(ours, edits.min(1), strict=True)]
