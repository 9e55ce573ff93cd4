"""Prints the tables of docs/experiments.md.

    python -m training.experiment --data DATA --models MODELS [--sheet NEW.csv] [TASK ...]

Checkpoints, replies, scores and the plot are kept in MODELS/experiment, and a second run resumes from
them. Delete them to measure a change. --sheet also writes NEW_comparisons.csv.
"""

import argparse
import logging
from collections.abc import Iterable

from rasa_s2stemp.evaluation.ratings import Ratings
from training.experiment.budget import Budget
from training.experiment.comparisons import Verdicts
from training.experiment.report import Report
from training.experiment.systems import Systems
from training.tasks import HERE, Bench

TASKS = ("en-question", "en-positive", "weibo-question", "twitter-positive")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    Bench.add_arguments(parser)
    parser.add_argument("tasks", nargs="*", metavar="TASK", default=TASKS, help=", ".join(TASKS))
    args = parser.parse_args()
    for task in args.tasks:
        if task not in TASKS or not (args.data / task).is_dir():
            parser.error(f"{task!r} must be one of {', '.join(TASKS)}, and a folder in {args.data}.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)

    bench, labels = Bench(args.data, args.models), HERE / "ratings"
    report = Report(
        Ratings(list(labels.glob("experiment.csv"))), Verdicts(labels / "experiment_comparisons.csv")
    )
    for task in args.tasks:
        _print(report.task(Systems(bench, task, Budget())))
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
