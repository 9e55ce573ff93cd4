"""Runs the paper's experiment, and prints its tables.

    python -m training.paper --data DATA --models MODELS [--row NAME ...] [--sheet NEW.csv] [TASK ...]

Checkpoints, replies, scores and the plot are kept in MODELS, and a second run resumes from them.
Delete them to measure a change. docs/experiments.md describes DATA.
"""

import argparse
import logging
from collections.abc import Iterable
from pathlib import Path

from rasa_s2stemp.evaluation.ratings import Ratings
from training.paper.budget import Budget
from training.paper.comparisons import Verdicts
from training.paper.report import ROWS, Report
from training.paper.systems import Systems

TASKS = ("en-question", "en-positive", "weibo-question", "twitter-positive")
HERE = Path(__file__).parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--data", type=Path, required=True, help="has a folder for each task")
    add("--models", type=Path, required=True, help="what is missing is trained into it")
    add("--row", action="append", choices=ROWS, help="run only this; may be repeated")
    add("--sheet", type=Path, help="write what has no label yet to NEW.csv and NEW_comparisons.csv")
    add("tasks", nargs="*", metavar="TASK", default=TASKS, help=", ".join(TASKS))
    args = parser.parse_args()
    for task in args.tasks:
        if task not in TASKS or not (args.data / task).is_dir():
            parser.error(f"{task!r} must be one of {', '.join(TASKS)}, and a folder in {args.data}.")
    if args.sheet and args.sheet.exists():
        parser.error(f"{args.sheet} exists, and may hold ratings. Name a new file.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)

    report = Report(Ratings([HERE / "ratings.csv"]), Verdicts(HERE / "comparisons.csv"), args.row or ROWS)
    for task in args.tasks:
        _print(report.task(Systems(args.data, args.models, task, Budget())))
    _print(report.across_tasks())
    replies, comparisons = report.unlabelled()
    print(f"With no label: {len(replies)} replies and {len(comparisons)} comparisons.")
    if args.sheet:
        report.write_sheets(args.sheet)


def _print(sections: Iterable[tuple[str, str]]) -> None:
    for title, table in sections:
        print(f"### {title}\n\n{table}\n", flush=True)


if __name__ == "__main__":
    main()
