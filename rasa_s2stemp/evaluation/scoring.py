"""Each system's figures, and intervals for the difference between two."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np

from rasa_s2stemp.evaluation import measures
from rasa_s2stemp.evaluation.judges import LINE_UP, Judges
from rasa_s2stemp.evaluation.ratings import QUESTIONS, Ratings
from rasa_s2stemp.evaluation.systems import Answers
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.tokens import fold, split_sentences, tokenize, wording

_RESAMPLES = 2000


@dataclass(frozen=True)
class Scorer:
    style: Style
    pairs: Sequence[tuple[str, str]]
    judges: Judges | None = None
    ratings: Ratings | None = None

    def score(self, answers: Answers) -> dict[str, float]:
        """Every measure but "answered" is over the messages that the system answered."""
        answered = {row: reply for row, reply in enumerate(answers) if reply is not None}
        figures = {"answered": len(answered) / len(answers)}
        if not answered:
            return figures
        replies = [fold(tokenize(reply)) for reply in answered.values()]
        messages, references = (
            [fold(tokenize(self.pairs[row][side])) for row in answered] for side in (0, 1)
        )
        figures |= self._in_style(list(answered.values())) | self._rated(answers)
        figures |= {
            "distinct": len(set(map(wording, replies))) / len(replies),
            "distinct-2": measures.distinct_2(replies),
            "new": fmean(map(self.novelty.is_new, replies)),
            "echo": fmean(map(measures.echoes, replies, messages)),
            "bleu-1": measures.bleu_1(replies, references),
            "rouge-l": fmean(map(measures.rouge_l, replies, references)),
        }
        if self.judges:
            if len(self.pairs) >= LINE_UP:
                figures["match@10"] = self.judges.match([message for message, _ in self.pairs], answered)
            figures |= self.judges.embedding_scores(
                list(answered.values()), [self.pairs[r][1] for r in answered]
            )
        return figures

    def verdicts(self, answers: Answers, questions: Sequence[str]) -> list[float | None]:
        """For each message, how far raters said yes to all the questions; None if declined or not rated."""
        found: list[float | None] = []
        for (message, _), reply in zip(self.pairs, answers, strict=True):
            each = [
                self.ratings.verdict(q, message, reply) if self.ratings and reply else None for q in questions
            ]
            given = [verdict for verdict in each if verdict is not None]
            found.append(min(given) if len(given) == len(questions) else None)
        return found

    @cached_property
    def novelty(self) -> measures.Novelty:
        return measures.Novelty(self.style.sentences)

    def _in_style(self, replies: list[str]) -> dict[str, float]:
        """By a judge that the guards don't use, where there is one."""
        manifest = self.style.manifest
        if manifest.check == "question":
            parts = [split_sentences(tokenize(reply)) for reply in replies]
            return {"in style": fmean(len(part) == 1 and "?" in part[0][-1] for part in parts)}
        if manifest.check == "positive" and manifest.language == "en" and self.judges:
            return {"in style": self.judges.positive_share(replies)}
        return {}

    def _rated(self, answers: Answers) -> dict[str, float]:
        figures: dict[str, float] = {}
        for question in QUESTIONS:
            if given := [verdict for verdict in self.verdicts(answers, [question]) if verdict is not None]:
                figures.setdefault("rated", len(given))
                figures[question] = fmean(given)
        return figures


def paired_difference(
    first: Sequence[float | None], second: Sequence[float | None]
) -> tuple[float, float, float] | None:
    """The difference between two systems' means, and its 95% interval from resampling the messages.

    A None counts for nothing in that system's mean.
    """
    values = np.array([first, second], dtype=float)
    values = values[:, ~np.isnan(values).all(0)]
    if not values.size or np.isnan(values).all(1).any():
        return None
    draws = np.random.default_rng(0).integers(values.shape[1], size=(_RESAMPLES, values.shape[1]))
    resampled = values[:, draws]
    resampled = resampled[:, ~np.isnan(resampled).all(2).any(0)]
    low, high = np.percentile(np.subtract(*np.nanmean(resampled, 2)), [2.5, 97.5])
    return float(np.subtract(*np.nanmean(values, 1))), float(low), float(high)
