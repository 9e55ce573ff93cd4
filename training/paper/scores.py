"""A system's figures by the package's measures, and the values for each message behind their intervals."""

import hashlib
import json
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import Any

import torch

from rasa_s2stemp.evaluation.ratings import QUESTIONS
from rasa_s2stemp.evaluation.scoring import Answers, Scorer, bleu_counts, rouge_l
from rasa_s2stemp.text.tokens import fold, tokenize
from rasa_s2stemp.training.devices import mixed_precision
from training.paper import embeddings, intervals
from training.paper.intervals import Estimate
from training.paper.systems import LABELLED
from training.paper.workspace import Workspace

PAPER = ("bleu-1", "rouge-l", *embeddings.MEASURES)
BOTH = " and ".join(QUESTIONS)
_SHARES = ("in style", "new", "echo")


@dataclass(frozen=True)
class Scores:
    figures: dict[str, float]
    values: dict[str, list[Any]]  # by measure and message; None where there is no reply or no label

    @classmethod
    def of(cls, scorer: Scorer, work: Workspace, given: Answers) -> "Scores":
        """``given`` may stop short of the last message."""
        answers = [reply or None for reply in given] + [None] * (len(scorer.messages) - len(given))
        texts = json.dumps([scorer.messages, scorer.responses, answers])
        key = hashlib.sha256(texts.encode()).hexdigest()[:16]
        figures, values = work.kept(f"scores/{key}", lambda: _measure(scorer, answers))
        figures["answered"] = fmean(map(bool, given))
        verdicts = [
            [scorer.ratings.verdict(question, message, reply) if reply else None for question in QUESTIONS]
            for message, reply in zip(scorer.messages[:LABELLED], answers, strict=False)
        ]
        values |= {question: [row[place] for row in verdicts] for place, question in enumerate(QUESTIONS)}
        values[BOTH] = [None if None in row else min(vote or 0 for vote in row) for row in verdicts]
        return cls(figures, values)

    def estimate(self, measure: str) -> Estimate | None:
        if measure == "bleu-1":
            return intervals.bleu(self.values[measure])
        return intervals.mean(self.values.get(measure, []))

    def less(self, other: "Scores", measure: str) -> Estimate | None:
        compare = intervals.bleu if measure == "bleu-1" else intervals.difference
        return compare(self.values[measure], other.values[measure])


def _measure(scorer: Scorer, answers: Answers) -> tuple[dict[str, float], dict[str, list[Any]]]:
    judges, messages = scorer.judges, scorer.messages
    assert judges is not None
    with mixed_precision(torch.device("cpu"), on_cpu=True):  # for the judges' large models
        figures = scorer.score(answers)
    values: dict[str, list[Any]] = {measure: [None] * len(answers) for measure in (*PAPER, "match@10")}
    bigrams = []
    for row, (reply, reference) in enumerate(zip(answers, scorer.responses, strict=True)):
        if reply is not None and reference is not None:
            words, expected = fold(tokenize(reply)), fold(tokenize(reference))
            bigrams += list(pairwise(words))
            values["bleu-1"][row] = bleu_counts(words, expected)
            values["rouge-l"][row] = rouge_l(words, expected)
            values["match@10"][row] = judges.match(messages, {row: reply})
            scores = embeddings.word_vector_scores(*map(judges.encoder.piece_vectors, (reply, reference)))
            for measure, value in zip(embeddings.MEASURES, scores.tolist(), strict=True):
                values[measure][row] = value
    figures["distinct-2"] = len(set(bigrams)) / max(len(bigrams), 1)
    count = sum(reply is not None for reply in answers)
    for measure in figures.keys() & _SHARES:
        # A share's interval depends only on its count. These values are in no message's order.
        hits = round(figures[measure] * count)
        values[measure] = [1] * hits + [0] * (count - hits)
    return figures, values
