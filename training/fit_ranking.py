"""Fits the ranking's weights to the rated candidates for validation messages, and writes them.

    python -m training.fit_ranking --data DATA --models MODELS [--sheet NEW.csv]

The sheet gets each message's best candidates that have no rating. Rate it, add it to
training/ratings/valid.csv, and fit again, until the picks are mostly rated.
"""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.evaluation.ratings import QUESTIONS, Ratings, write_sheet
from rasa_s2stemp.reply import ranking
from rasa_s2stemp.reply.message import read_message
from rasa_s2stemp.reply.pipeline import Pipeline
from rasa_s2stemp.text.tokens import detokenize
from training.tasks import TASKS, Bench, ratings

STYLES = [
    *((task, "default") for task in TASKS),
    *((task, "no-pairs") for task in ("en-question", "bot-question", "bot-positive")),
]
_MESSAGES = {"default": 700, "no-pairs": 200}
_GENERIC_WORTH = 0.75  # of a reply that is sensible but not specific
_PENALTY = 10  # on the squared weights of standardised features
_SHEET_DEPTH = 2


@dataclass(frozen=True)
class Choice:
    """One message's candidates. ``worth`` is NaN where a candidate has no rating."""

    message: str
    replies: list[str]
    features: dict[str, Tensor]
    worth: Tensor

    def table(self, names: Sequence[str]) -> Tensor:
        """Where every candidate is a restatement, the other features are missing, and count as 0."""
        blank = torch.zeros_like(self.worth)
        return torch.stack([self.features.get(name, blank) for name in names], 1)


def choices(pipeline: Pipeline, messages: Sequence[str], verdicts: Ratings) -> list[Choice]:
    found = []
    for message in messages:
        shortlist = pipeline.shortlist(read_message(message, pipeline.style))
        if replies := [
            detokenize(draft.tokens, pipeline.style.manifest.language) for draft in shortlist.passed
        ]:
            found.append(Choice(message, replies, shortlist.features, worth(verdicts, message, replies)))
    return found


def worth(verdicts: Ratings, message: str, replies: Sequence[str]) -> Tensor:
    rows = [[verdicts.verdict(question, message, reply) for question in QUESTIONS] for reply in replies]
    sensible, specific = torch.tensor([[torch.nan if v is None else v for v in row] for row in rows]).T
    return sensible * (_GENERIC_WORTH + (1 - _GENERIC_WORTH) * specific)


def fit(rated: Sequence[Choice]) -> dict[str, float]:
    """Logistic regression by Newton's method."""
    names = list(max(rated, key=lambda choice: len(choice.features)).features)
    values = torch.cat([choice.table(names) for choice in rated])
    targets = torch.cat([choice.worth for choice in rated])
    values, targets = values[~targets.isnan()].double(), targets[~targets.isnan()].double()
    # A rare feature has a small spread, and would escape the penalty without this floor.
    centre, spread = values.mean(0), values.std(0).clamp(min=0.4)
    inputs = functional.pad((values - centre) / spread, (0, 1), value=1)
    penalty = functional.pad(torch.full_like(centre, _PENALTY), (0, 1))
    weights = torch.zeros_like(penalty)
    for _ in range(10):
        scores = (inputs @ weights).sigmoid()
        curvature = inputs.T @ (inputs * (scores * (1 - scores))[:, None]) + penalty.diag()
        weights -= torch.linalg.solve(curvature, inputs.T @ (scores - targets) + penalty * weights)
    slopes = weights[:-1] / spread
    return {
        ranking.BIAS: float(weights[-1] - slopes @ centre),
        **dict(zip(names, slopes.tolist(), strict=True)),
    }


def write_weights(fitted: Sequence[dict[str, float]]) -> None:
    lines = [f"# Written by training/fit_ranking.py. The columns: feature, {', '.join(ranking.KINDS)}."]
    lines += [f"{name:<30}" + "".join(f"{each[name]:8.3f}" for each in fitted) for name in fitted[0]]
    Path(ranking.__file__).with_name("data").joinpath("ranking.txt").write_text("\n".join(lines) + "\n")
    ranking.word_list.cache_clear()
    ranking.weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    Bench.add_arguments(parser)
    args = parser.parse_args()
    bench, verdicts = Bench(args.data, args.models), ratings("valid")
    by_kind: dict[str, list[Choice]] = {kind: [] for kind in ranking.KINDS}
    for task, variant in STYLES:
        style, pairs = bench.style(task, variant), bench.pairs(task, "valid")[: _MESSAGES[variant]]
        found = choices(Pipeline(style), [message for message, _ in pairs], verdicts)
        by_kind[ranking.kind_of(style.manifest)] += found
    write_weights([fit(found) for found in by_kind.values()])
    unrated = [
        (choice.message, choice.replies[row])
        for kind, found in by_kind.items()
        for choice in found
        for row in ranking.score(choice.features, kind).argsort(descending=True)[:_SHEET_DEPTH].tolist()
        if choice.worth[row].isnan()
    ]
    print(f"Of each message's best {_SHEET_DEPTH} candidates, {len(set(unrated))} have no rating.")
    if args.sheet:
        write_sheet(args.sheet, unrated)


if __name__ == "__main__":
    main()
