"""The results as Markdown tables. Every figure but a perplexity or a count is out of 100."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from training.paper import intervals
from training.paper.comparisons import ASPECTS, OUTCOMES
from training.paper.intervals import Estimate
from training.paper.scores import BOTH, PAPER, Scores

_MEASURES = (*PAPER, "sensible", "specific", "in style", "match@10", "echo", "new")
_COUNTS = ("answered", "distinct", "distinct-2")
_COMPARED = (*PAPER, "match@10", "sensible", BOTH)


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def figures(scores: Mapping[str, Scores]) -> str:
    estimates = {measure: [each.estimate(measure) for each in scores.values()] for measure in _MEASURES}
    columns = {
        measure: [_figure(measure, estimate) for estimate in column]
        for measure, column in estimates.items()
        if any(column)
    }
    for count in _COUNTS:
        columns[count] = [f"{100 * each.figures.get(count, 0):.0f}" for each in scores.values()]
    return markdown(["system", *columns], zip(scores, *columns.values(), strict=True))


def differences(compared: Mapping[tuple[str, str], tuple[Scores, Scores]]) -> str:
    """By comparison and task."""
    rows = (
        [*labels, *(_difference(measure, first.less(second, measure)) for measure in _COMPARED)]
        for labels, (first, second) in compared.items()
    )
    return markdown(["difference", "task", *_COMPARED], rows)


def contests(tallies: Mapping[tuple[str, str], dict[str, Counter[str]]]) -> str:
    """By task and comparison. Bold where the interval of wins less losses excludes 0."""

    def cell(counts: Counter[str]) -> str:
        text = " / ".join(f"{100 * counts[outcome] / counts.total():.0f}" for outcome in OUTCOMES)
        lead = intervals.mean([{"win": 1, "lose": -1, "tie": 0}[outcome] for outcome in counts.elements()])
        return _bold_if_clear(text, lead)

    rows = (
        [*labels, str(tally[ASPECTS[0]].total()), *map(cell, tally.values())]
        for labels, tally in tallies.items()
        if tally[ASPECTS[0]]
    )
    return markdown(["task", "win / lose / tie", "messages", *ASPECTS], rows)


def perplexities(by_task: Mapping[str, tuple[int, dict[str, list[float]]]]) -> str:
    """From each task's number of tokens, and each model's log probability of each sentence.

    In brackets, the paired interval of the ratio to the first model's perplexity.
    """

    def cell(tokens: int, own: list[float], first: list[float]) -> str:
        text, gap = f"{math.exp(-sum(own) / tokens):.1f}", intervals.difference(first, own)
        if own is first or gap is None:
            return text
        low, high = (math.exp(bound * len(own) / tokens) for bound in (gap.low, gap.high))
        return f"{text} (×{low:.2f} to {high:.2f})"

    columns = [
        [cell(tokens, own, next(iter(models.values()))) for own in models.values()]
        for tokens, models in by_task.values()
    ]
    _, models = next(iter(by_task.values()))
    return markdown(["model", *by_task], zip(models, *columns, strict=True))


def runs(records: Mapping[str, dict[str, Any]]) -> str:
    rows = (
        [name, f"{record['seconds']:.0f}", stage, _curve(stage, curve)]
        for name, record in records.items()
        for stage, curve in record["curves"].items()
    )
    return markdown(["run", "CPU seconds", "stage", "on the validation pairs"], rows)


def _curve(stage: str, curve: list[list[float]]) -> str:
    (_, first), (steps, last) = curve[0], curve[-1]
    if stage == "adversarial":
        return f"reward {first:.3f}, and {last:.3f} after {steps} steps"
    best, loss = min(curve, key=lambda point: point[1])
    return f"loss {loss:.3f} at step {best} of {steps}"


def _figure(measure: str, estimate: Estimate | None, sign: str = "") -> str:
    if estimate is None:
        return "-"
    digits = int(measure in PAPER)
    return f"{100 * estimate.value:{sign}.{digits}f}±{100 * estimate.margin:.{digits}f}"


def _difference(measure: str, estimate: Estimate | None) -> str:
    return _bold_if_clear(_figure(measure, estimate, "+"), estimate)


def _bold_if_clear(text: str, estimate: Estimate | None) -> str:
    return f"**{text}**" if estimate and (estimate.low > 0 or estimate.high < 0) else text
