"""A system's figures by the package's measures, and the values for each message behind their intervals."""

import hashlib
import json
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import torch

from rasa_s2stemp.evaluation.measures import rouge_l
from rasa_s2stemp.evaluation.ratings import QUESTIONS
from rasa_s2stemp.evaluation.scoring import Scorer
from rasa_s2stemp.evaluation.systems import Answers
from rasa_s2stemp.text.tokens import fold, tokenize
from rasa_s2stemp.training.devices import mixed_precision
from training.experiment import intervals
from training.experiment.intervals import Estimate
from training.experiment.systems import LABELLED
from training.experiment.workspace import Workspace

PAPER = ("bleu-1", "rouge-l", "average", "extrema", "greedy")
BOTH = " and ".join(QUESTIONS)
_SHARES = ("in style", "new", "echo")


@dataclass(frozen=True)
class Scores:
    figures: dict[str, float]
    values: dict[str, list[Any]]  # by measure and message; None where there is no reply or no label

    @classmethod
    def of(cls, scorer: Scorer, work: Workspace, given: Answers) -> "Scores":
        """``given`` may stop short of the last message."""
        answers = [reply or None for reply in given] + [None] * (len(scorer.pairs) - len(given))
        key = hashlib.sha256(json.dumps([scorer.pairs, answers]).encode()).hexdigest()[:16]
        figures, values = work.kept(f"scores/{key}", lambda: _measure(scorer, answers))
        figures["answered"] = fmean(map(bool, given))
        labelled = answers[:LABELLED] + [None] * (len(answers) - LABELLED)
        for name, questions in (*((question, [question]) for question in QUESTIONS), (BOTH, QUESTIONS)):
            values[name] = scorer.verdicts(labelled, questions)
        return cls(figures, values)

    def estimate(self, measure: str) -> Estimate | None:
        if measure == "bleu-1":
            return intervals.bleu(self.values[measure])
        return intervals.mean(self.values.get(measure, []))

    def less(self, other: "Scores", measure: str) -> Estimate | None:
        compare = intervals.bleu if measure == "bleu-1" else intervals.difference
        return compare(self.values[measure], other.values[measure])


def _measure(scorer: Scorer, answers: Answers) -> tuple[dict[str, float], dict[str, list[Any]]]:
    judges, messages = scorer.judges, [message for message, _ in scorer.pairs]
    assert judges is not None
    with mixed_precision(torch.device("cpu"), on_cpu=True):  # for the judges' large models
        figures = scorer.score(answers)
    values: dict[str, list[Any]] = {measure: [None] * len(answers) for measure in (*PAPER, "match@10")}
    for row, (reply, (_, reference)) in enumerate(zip(answers, scorer.pairs, strict=True)):
        if reply is not None:
            words, expected = fold(tokenize(reply)), fold(tokenize(reference))
            values["bleu-1"][row] = intervals.bleu_counts(words, expected)
            own = {"rouge-l": rouge_l(words, expected), "match@10": judges.match(messages, {row: reply})}
            for measure, value in (own | judges.embedding_scores([reply], [reference])).items():
                values[measure][row] = value
    count = sum(reply is not None for reply in answers)
    for measure in figures.keys() & _SHARES:
        # A share's interval depends only on its count. These values are in no message's order.
        hits = round(figures[measure] * count)
        values[measure] = [1] * hits + [0] * (count - hits)
    return figures, values
