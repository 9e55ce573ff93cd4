"""Prints the tables of docs/trained-quality.md.

    python -m training.quality --data DATA --models MODELS [--sheet NEW.csv] [TASK ...]

Trained styles and their replies are kept in MODELS. Delete them to measure a change.
"""

import argparse
import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

from rasa_s2stemp.config import ReplySettings
from rasa_s2stemp.evaluation import judges, report, systems
from rasa_s2stemp.evaluation.ratings import QUESTIONS, write_sheet
from rasa_s2stemp.evaluation.scoring import Scorer, paired_difference
from rasa_s2stemp.evaluation.systems import MODEL, NEAREST_SAME_RATE, Answers
from rasa_s2stemp.reply.pipeline import Pipeline
from rasa_s2stemp.reply.result import Reply
from rasa_s2stemp.reply.style import Style as Voice
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.tokens import tokenize
from training.tasks import TASKS, VARIANTS, Bench, ratings

RATED_MESSAGES = 200
_GENERATED = ReplySettings(sources=("generated",), threshold=0)
# Each is a trained variant and its reply settings. They answer only the messages that get rated.
ABLATIONS = {
    "corpus only": ("default", ReplySettings(sources=("corpus",))),
    "generated only": ("default", _GENERATED),
    "Seq2Seq": ("seq2seq", _GENERATED),
    "generated, no made pairs": ("no-made-pairs", _GENERATED),
    "no pairs": ("no-pairs", ReplySettings()),
    "no pairs, threshold 0.45": ("no-pairs", ReplySettings(threshold=0.45)),
    "300 sentences": ("300-sentences", ReplySettings()),
    "no encoder": ("no-encoder", ReplySettings()),
}


def replies(bench: Bench, task: str, name: str, style: Style, messages: list[str]) -> Answers:
    kept = bench.models / task / f"{name}.json"
    if not kept.exists():
        voice = Voice.of(style.manifest, Pipeline(style))
        kept.write_text(json.dumps([voice.reply(message).text for message in messages]))
    return list(json.loads(kept.read_text()))


def measure(bench: Bench, task: str, variants: list[str], judged: bool) -> list[tuple[str, str]]:
    """Print the task's figures, and return the replies that have no rating."""
    pairs, verdicts, style = bench.pairs(task, "test"), ratings("test"), bench.style(task, "default")
    messages = [message for message, _ in pairs]
    own = [Reply(text, "") for text in replies(bench, task, MODEL, style, messages)]
    panel = _judges(style.manifest.language) if judged else None
    if len(pairs) > RATED_MESSAGES:
        figures = Scorer(style, pairs, panel).score([reply.text for reply in own])
        _print(f"{task}: all {len(pairs)} messages", {MODEL: figures})

    pairs, messages = pairs[:RATED_MESSAGES], messages[:RATED_MESSAGES]
    answers = systems.with_references(style, pairs, own[:RATED_MESSAGES])
    scorer = Scorer(style, pairs, panel, verdicts)
    for name, (variant, settings) in ABLATIONS.items():
        if variant in variants:
            other = style if variant == "default" else bench.style(task, variant)
            other = replace(other, manifest=replace(other.manifest, reply=settings))
            answers[name] = replies(bench, task, name, other, messages)
    _print(f"{task}: the first {len(messages)}", {name: scorer.score(each) for name, each in answers.items()})
    _print_differences(scorer, answers)
    return [
        (message, reply)
        for each in answers.values()
        for message, reply in zip(messages, each, strict=True)
        if reply and verdicts.verdict("sensible", message, reply) is None
    ]


@cache
def _judges(language: str) -> judges.Judges:
    return judges.Judges(judges.ENCODERS[language])


def _print(title: str, figures: dict[str, dict[str, float]]) -> None:
    print(title, report.text_table(report.table_rows(figures)), "", sep="\n", flush=True)


def _print_differences(scorer: Scorer, answers: dict[str, Answers]) -> None:
    for first, second, questions in (
        (MODEL, NEAREST_SAME_RATE, QUESTIONS[:1]),
        (MODEL, "corpus only", QUESTIONS[:1]),
        ("generated only", "Seq2Seq", QUESTIONS),
        ("generated only", "generated, no made pairs", QUESTIONS),
    ):
        if second in answers:
            verdicts = [scorer.verdicts(answers[name], questions) for name in (first, second)]
            if points := [100 * value for value in paired_difference(*verdicts) or ()]:
                interval = "{:+.0f} points (95%: {:+.0f} to {:+.0f})".format(*points)
                print(f"{' and '.join(questions)}, {first} less {second}: {interval}")
    rated = zip(answers[MODEL], scorer.verdicts(answers[MODEL], QUESTIONS[:1]), strict=True)
    by_novelty = [
        (scorer.novelty.is_new(tokenize(reply)), v) for reply, v in rated if reply and v is not None
    ]
    for new, label in ((True, "new sentences"), (False, "the others")):
        if group := [verdict for is_new, verdict in by_novelty if is_new == new]:
            print(f"sensible, {label}: {fmean(group):.0%} of {len(group)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    Bench.add_arguments(parser)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--no-judges", action="store_true", help="skip the measures that need large models")
    parser.add_argument("tasks", nargs="*", metavar="TASK", default=TASKS, help=", ".join(TASKS))
    args = parser.parse_args()
    bench = Bench(args.data, args.models)
    unrated = [
        item for task in args.tasks for item in measure(bench, task, args.variants, not args.no_judges)
    ]
    verdicts = ratings("test")
    for question in QUESTIONS:
        if (kappa := verdicts.kappa(question)) is not None:
            print(f"Fleiss' kappa for {question}: {kappa:.2f}.")
    print(f"Replies with no rating: {len(set(unrated))}.")
    if args.sheet:
        write_sheet(Path(args.sheet), unrated)


if __name__ == "__main__":
    main()
