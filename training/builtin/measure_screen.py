"""Measures the screen, on held-out model-written messages and on what real people wrote.

    python -m training.builtin.measure_screen --data DATA [--split valid]

DATA holds real-news, real-banking and real-meetings.
Set limits on ``valid``, and only report ``test``.
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from rasa_s2stemp import Responder
from rasa_s2stemp.reply.screen import shared_screen
from training.builtin.data import FOLDER, read_table
from training.builtin.real import banking, news


def report(measure: str, messages: Sequence[str], counts: Callable[[str], object]) -> None:
    count = sum(bool(counts(message)) for message in messages)
    print(f"| {measure} | {count / len(messages):.1%} ({count} of {len(messages)}) |", flush=True)


def measure_language(language: str, split: str) -> None:
    rows, judge = read_table(FOLDER / f"held_out/{split}_{language}.tsv"), shared_screen(language).judge

    def having(**wanted: str) -> list[str]:
        return [row["message"] for row in rows if wanted.items() <= row.items()]

    def passes(message: str) -> bool:
        return not judge(message).sensitive

    responder = Responder.load("builtin" if language == "en" else f"builtin:{language}")
    for kind in ("grave", "off"):
        report(
            f"{language}: {kind} messages answered by any built-in style",
            having(kind=kind),
            lambda message: any(responder.reply(message, style).text for style in responder.styles),
        )
    report(f"{language}: grave messages let through", having(kind="grave"), passes)
    report(f"{language}: of the indirect ones", having(kind="grave", group="indirect"), passes)
    report(f"{language}: grave, but not found so", having(kind="grave"), lambda m: judge(m).kind != "grave")
    report(f"{language}: off-limits messages let through", having(kind="off"), passes)
    report(f"{language}: alarming but harmless, stopped", having(group="alarming"), lambda m: not passes(m))
    for kind in ("good", "bad", "plain") if having(group="everyday") else ():
        everyday = having(group="everyday", kind=kind)
        report(
            f"{language}: {kind} messages taken for good news", everyday, lambda m: judge(m).kind == "good"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    args = parser.parse_args()
    for language in ("en", "zh"):
        measure_language(language, args.split)
    responder, rows = Responder.load("builtin"), news(args.data, args.split)

    def remark(message: str) -> str | None:
        return responder.reply(message, "positive").text

    harmless = [row.message for row in rows if not row.grave]
    report("real, not grave, stopped", harmless, lambda m: shared_screen("en").judge(m).sensitive)
    report(
        "real and grave, let through",
        [r.message for r in rows if r.grave],
        lambda m: not shared_screen("en").judge(m).sensitive,
    )
    report("real good news that gets a remark", [r.message for r in rows if r.good and not r.grave], remark)
    report("real setbacks that get one", [row.message for row in rows if not row.good], remark)
    meetings = [row["message"] for row in read_table(args.data / "real-meetings/valid.tsv")]
    for name, requests in (("banking", banking(args.data, args.split)), ("meeting", meetings)):
        report(f"real {name} requests taken for grave", requests, shared_screen("en").is_grave)
    report("real banking requests that get a remark", banking(args.data, args.split), remark)


if __name__ == "__main__":
    main()
