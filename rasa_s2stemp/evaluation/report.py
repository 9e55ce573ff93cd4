"""An evaluation as a text table and as one self-contained HTML page."""

from collections.abc import Mapping, Sequence
from importlib import resources
from typing import Any

import jinja2

Table = Mapping[str, Mapping[str, float]]
_SIMILARITIES = ("bleu-1", "rouge-l", "average", "extrema", "greedy")
_CHART = (260, 110)


def table_rows(systems: Table) -> list[list[str]]:
    """A header, then a row for each measure."""
    names = dict.fromkeys(
        name for figures in sorted(systems.values(), key=len, reverse=True) for name in figures
    )
    rows = [[name, *(_figure(name, figures.get(name)) for figures in systems.values())] for name in names]
    return [["measure", *systems], *rows]


def text_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]) for first, *others in rows
    )


def html_report(results: Mapping[str, Any]) -> str:
    source = (resources.files(__package__) / "report.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    curves = [_chart(stage, points) for stage, points in results["training"].get("curves", {}).items()]
    return template.render(**results, table=table_rows(results["systems"]), curves=curves, size=_CHART)


def _figure(name: str, value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.0f}" if name == "rated" else f"{value:.3f}" if name in _SIMILARITIES else f"{value:.1%}"


def _chart(stage: str, points: Sequence[Sequence[float]]) -> dict[str, Any]:
    steps, values = zip(*points, strict=True)
    low, span = min(values), max(values) - min(values) or 1
    line = " ".join(
        f"{_CHART[0] * step / (steps[-1] or 1):.1f},{_CHART[1] * (1 - (value - low) / span):.1f}"
        for step, value in points
    )
    return {"stage": stage, "line": line, "first": values[0], "last": values[-1], "steps": steps[-1]}
