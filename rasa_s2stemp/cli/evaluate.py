"""s2stemp evaluate"""

import argparse
import sys
from pathlib import Path
from typing import Annotated

from msgspec import Meta, convert

from rasa_s2stemp.cli.generate import add_model_argument
from rasa_s2stemp.cli.terminal import say
from rasa_s2stemp.corpus.files import read_columns, read_corpus, read_pairs
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.evaluation import gate, judges, ratings, report, systems
from rasa_s2stemp.evaluation.trial import Trial
from rasa_s2stemp.reply.overrides import Overrides
from rasa_s2stemp.reply.overrides_file import DEFAULT_PATH, read_overrides
from rasa_s2stemp.reply.responder import Responder

_LIMITS = ("min-sensible", "min-answered", "max-answered", "max-changed")
_SHEET_MESSAGES = 200


def share(text: str) -> float:
    return convert(float(text), Annotated[float, Meta(ge=0, le=1)])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("--style", metavar="NAME", help="default: each style of the cases or, with none, of the model")
    either("--messages", type=Path, metavar="FILE", help="users' messages, one a line")
    either("--pairs", type=Path, metavar="FILE", help="pairs that it wasn't trained on")
    add("--cases", type=Path, metavar="FILE", help="replies marked good or bad, from `s2stemp review`")
    add("--against", metavar="PATH", help="another model to compare it with")
    add("--overrides", type=Path, metavar="FILE", help=f"bans and pins (default: {DEFAULT_PATH})")
    for limit in _LIMITS:
        add(f"--{limit}", dest=limit, type=share, metavar="SHARE", help="from 0 to 1; past it, exit with 1")
    add("--out", type=Path, default="results", metavar="DIR", help="for JSON and HTML (default: results)")
    add("--judges", action="store_true", help="add the measures that need torch and large models (700 MB)")
    add("--sheet", type=Path, metavar="FILE", help="write a CSV of 200 messages' replies, for blind rating")
    add("--ratings", type=Path, nargs="+", default=[], metavar="FILE", help="filled-in sheets, one a rater")


def run(args: argparse.Namespace) -> int:
    limits = {name: limit for name in _LIMITS if (limit := getattr(args, name)) is not None}
    if "max-changed" in limits and not args.against:
        raise DataError("--max-changed needs --against, the model to compare with.")
    if args.sheet and args.sheet.exists():
        raise DataError(f"{args.sheet} exists, and may hold ratings. Name a new file.")
    pairs, cases = _read_messages(args), gate.read_cases(args.cases) if args.cases else {}
    if args.cases and args.style and args.style.lower() not in cases:
        raise DataError(f"{args.cases} has no case of the style {args.style!r}.")
    file = args.overrides or (DEFAULT_PATH if DEFAULT_PATH.exists() else None)
    overrides, verdicts = read_overrides(file) if file else {}, ratings.Ratings(args.ratings)
    model, other = Responder.load(args.model), args.against and Responder.load(args.against)
    names, failed, to_rate = {name.lower(): name for name in model.styles}, False, []
    for style in [model.style(names.get(n, n)) for n in ([args.style] if args.style else cases or names)]:
        own_cases, own_overrides = cases.get(style.name.lower(), {}), overrides.get(style.name, Overrides())
        trial = Trial(style, [message for message, _ in pairs], own_cases, own_overrides)
        if other and style.name not in other.styles:
            raise DataError(f"{args.against} has no style {style.name!r}. Choose another with --style.")
        if other:
            trial.compare(other.style(style.name))
        if args.pairs or args.sheet or args.ratings:
            trial.answers |= systems.references(style, trial.messages, trial.answers["model"])
        if args.pairs:
            trial.answers["human"] = [response for _, response in pairs]
        results = trial.results(verdicts, judges.Judges(style.language) if args.judges else None, limits)
        say(report.write_reports(results | {"overrides": file and str(file)}, args.out))
        failed |= any(each["binding"] and not each["met"] for each in results["criteria"])
        for answers in trial.answers.values():
            to_rate += [(m, r) for m, r in zip(trial.messages[:_SHEET_MESSAGES], answers, strict=False) if r]
    if args.sheet:
        say(f"Wrote {ratings.write_sheet(args.sheet, to_rate)} replies to rate to {args.sheet}.")
    return int(failed)


def _read_messages(args: argparse.Namespace) -> list[tuple[str, str]]:
    """As pairs. A plain message has a blank response."""
    rows = read_pairs(args.pairs) if args.pairs else []
    if args.messages:
        try:
            rows = [(text, "") for _, (text,) in read_columns(args.messages, ["message"])]
        except DataError:  # a list needs no header
            rows = [(text, "") for text in read_corpus(args.messages)]
    pairs = [row for row in rows if (all(row) if args.pairs else row[0])]
    if left_out := len(rows) - len(pairs):
        say(f"Left out rows with no message or no response: {left_out}.", file=sys.stderr)
    if not pairs and ((path := args.pairs or args.messages) or not args.cases):
        raise DataError(f"{path} has nothing to measure." if path else "Give --messages, --pairs or --cases.")
    return pairs
