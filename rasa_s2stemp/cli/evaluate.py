"""s2stemp evaluate"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rasa_s2stemp.cli.generate import add_style_arguments
from rasa_s2stemp.corpus.files import read_pairs
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.reply.result import as_json

if TYPE_CHECKING:
    from rasa_s2stemp.evaluation.scoring import Scorer
    from rasa_s2stemp.evaluation.systems import Answers

SHEET_MESSAGES = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_style_arguments(parser)
    parser.add_argument(
        "--pairs", type=Path, required=True, metavar="FILE", help="pairs that it wasn't trained on"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default="results",
        metavar="DIR",
        help="for the JSON and HTML reports (default: results)",
    )
    parser.add_argument(
        "--judges", action="store_true", help="add the measures that need large models (700 MB)"
    )
    parser.add_argument(
        "--sheet",
        type=Path,
        metavar="FILE",
        help=f"write a CSV for blind rating of {SHEET_MESSAGES} messages' replies",
    )
    parser.add_argument(
        "--ratings", type=Path, nargs="+", metavar="FILE", help="filled-in sheets, one a rater"
    )


def run(args: argparse.Namespace) -> int:
    rows = read_pairs(args.pairs)
    pairs = [pair for pair in rows if all(pair)]
    if not pairs:
        raise DataError(f"{args.pairs} has no pair of a message and a response.")
    if args.sheet and args.sheet.exists():
        raise DataError(f"{args.sheet} exists, and may hold ratings. Name a new file.")

    from tqdm import tqdm

    from rasa_s2stemp.evaluation import judges, ratings, report, scoring, systems
    from rasa_s2stemp.reply.responder import Responder
    from rasa_s2stemp.store.folders import folder_name

    verdicts = ratings.Ratings(args.ratings) if args.ratings else None
    responder = Responder.load(args.model)
    style = responder.pipeline(args.style).style
    panel = judges.Judges(judges.ENCODERS[style.manifest.language]) if args.judges else None
    scorer = scoring.Scorer(style, pairs, panel, verdicts)
    replies = [
        responder.reply(message, args.style)
        for message, _ in tqdm(pairs, "replying", leave=False, disable=None)
    ]
    answers = systems.with_references(style, pairs, replies)
    results: dict[str, Any] = {
        "style": args.style,
        "messages": len(pairs),
        "systems": {name: scorer.score(each) for name, each in answers.items()},
        "declined": dict(Counter(reply.reason for reply in replies if reply.reason).most_common()),
        **_agreement_and_lead(scorer, answers),
        "training": style.manifest.metrics,
        "replies": [
            {"message": pair[0], **as_json(reply)} for pair, reply in zip(pairs, replies, strict=True)
        ],
    }
    notes = _notes(results, skipped=len(rows) - len(pairs))
    print(report.text_table(report.table_rows(results["systems"])), "", *notes, sep="\n")

    stem = args.out / f"s2stemp-{folder_name(args.style)}"
    try:
        args.out.mkdir(parents=True, exist_ok=True)
        Path(f"{stem}.json").write_text(json.dumps(results, indent=1, ensure_ascii=False), encoding="utf-8")
        Path(f"{stem}.html").write_text(report.html_report(results | {"notes": notes}), encoding="utf-8")
    except OSError as error:
        raise DataError(f"Can't write the reports to {args.out}: {error.strerror}.") from None
    print(f"Wrote {stem}.json and {stem}.html.")
    if args.sheet:
        items = [
            (message, reply)
            for each in answers.values()
            for (message, _), reply in zip(pairs[:SHEET_MESSAGES], each, strict=False)
            if reply
        ]
        print(f"Wrote {ratings.write_sheet(args.sheet, items)} replies to rate to {args.sheet}.")
    return 0


def _agreement_and_lead(scorer: "Scorer", answers: "dict[str, Answers]") -> dict[str, Any]:
    from rasa_s2stemp.evaluation.ratings import QUESTIONS
    from rasa_s2stemp.evaluation.scoring import paired_difference
    from rasa_s2stemp.evaluation.systems import MODEL, NEAREST_SAME_RATE

    if scorer.ratings is None:
        return {}
    ours, theirs = (scorer.verdicts(answers[name], ["sensible"]) for name in (MODEL, NEAREST_SAME_RATE))
    return {
        "kappa": {question: scorer.ratings.kappa(question) for question in QUESTIONS},
        "lead_over_nearest": paired_difference(ours, theirs),
    }


def _notes(results: dict[str, Any], skipped: int) -> list[str]:
    notes = []
    if skipped:
        notes.append(f"Left out rows with no message or no response: {skipped}.")
    if results["declined"]:
        notes.append(
            "Declined: " + ", ".join(f"{why} {count}" for why, count in results["declined"].items()) + "."
        )
    if lead := results.get("lead_over_nearest"):
        points = [100 * value for value in lead]
        notes.append(
            "Sensible, model less 'nearest, same rate': {:+.1f} points (95%: {:+.1f} to {:+.1f}).".format(
                *points
            )
        )
    elif "kappa" in results:
        notes.append(
            "The ratings don't cover these replies. Was the sheet made from this model and these pairs?"
        )
    for question, kappa in results.get("kappa", {}).items():
        if kappa is not None:
            notes.append(f"Fleiss' kappa for {question}: {kappa:.2f}.")
    return notes
