"""Quality against the number of pairs."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from training.paper.scores import BOTH, Scores

PAIRS = ("500", "5,000", "all")


def plot(path: Path, scores: Mapping[tuple[str, str], Scores], reference: tuple[str, Scores]) -> None:
    """``scores`` are by system and number of pairs. The reference is drawn as a level line."""
    figure = Figure(figsize=(9, 3), constrained_layout=True)
    panels = figure.subplots(1, 3, sharey=True)
    for axes, measure in zip(panels, ("sensible", BOTH, "match@10"), strict=True):
        for number, system in enumerate(dict.fromkeys(system for system, _ in scores)):
            points = [
                (place + (number - 0.5) / 20, 100 * found.value, 100 * found.margin)
                for place, pairs in enumerate(PAIRS)
                if (system, pairs) in scores and (found := scores[system, pairs].estimate(measure))
            ]
            if points:
                axes.errorbar(*zip(*points, strict=True), marker="os^"[number], capsize=2, label=system)
        if level := reference[1].estimate(measure):
            axes.axhline(100 * level.value, color="grey", linestyle=":", label=reference[0])
        axes.set(title=measure, xlabel="pairs", xticks=range(len(PAIRS)), xticklabels=PAIRS, ylim=(0, 100))
    panels[0].set_ylabel("% of replies")
    figure.legend(
        *panels[-1].get_legend_handles_labels(), loc="center", bbox_to_anchor=(0.52, 0.75), fontsize=8
    )
    figure.savefig(path, dpi=100)
