"""Plots how often the question style is sensible against the number of labelled messages.

    python -m training.builtin.curve --data DATA --work DIR [--sheets NEW]

It tunes a reader for each number in DIR, with no ratings and no screen's data. Each answers the surest three
quarters of the first 300 validation messages that are not grave.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure

from rasa_s2stemp.models.base_model import SHIPPED
from rasa_s2stemp.models.reader import HEADS, load_reader
from training.builtin.real import news
from training.builtin.rounds import Unscreened
from training.builtin.verdicts import Verdicts

SIZES = (625, 2500, 10_000)
_MESSAGES, _ANSWERED = 300, 0.75


def sensible(reader: Path, messages: list[str], verdicts: Verdicts) -> float:
    style = Unscreened("question", load_reader("en", shipped=reader))
    replies = sorted(((style.best(m), m) for m in messages), key=lambda pair: -(pair[0].score or 0))
    rated = [
        verdicts.reaches(1, message, reply.text)
        for reply, message in replies[: int(_ANSWERED * len(replies))]
    ]
    return 100 * fmean([value for value in rated if value is not None] or [0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--sheets", type=Path)
    parser.add_argument("--plot", type=Path, default="docs/labels.png")
    args = parser.parse_args()
    for size in SIZES:
        if not (args.work / str(size) / "en" / HEADS).exists():
            tuning = [
                "--languages=en",
                "--parts=reader",
                "--epochs=3",
                f"--messages={size}",
                f"--out={args.work / str(size)}",
            ]
            subprocess.run([sys.executable, "-m", "training.builtin", *tuning], check=True)
    messages = [each.message for each in news(args.data, "valid") if not each.grave][:_MESSAGES]
    verdicts = Verdicts()
    points = [sensible(args.work / str(size), messages, verdicts) for size in SIZES]
    shipped = sensible(SHIPPED, messages, verdicts)
    print(dict(zip(SIZES, points, strict=True)), "shipped:", shipped)
    verdicts.write_unrated(args.sheets)

    figure = Figure(figsize=(5.5, 3), layout="tight")
    axes = figure.subplots()
    axes.plot(SIZES, points, "o-", label="labels alone")
    axes.plot(SIZES[-1], shipped, "*", markersize=12, label="shipped: labels and ratings")
    axes.set(xscale="log", xlabel="messages labelled with their moves", ylabel="sensible questions, %")
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.minorticks_off()
    axes.legend(loc="lower right")
    figure.savefig(args.plot, dpi=110)


if __name__ == "__main__":
    main()
