"""Measures the built-in styles' replies to what real people wrote, beside the reference rows.

    python -m training.builtin.measure_replies --data DATA [--split valid] [--previous DIR] [--sheets NEW]
    python -m training.builtin.measure_replies --language zh

DIR has an earlier release's STYLE.txt: what `s2stemp generate` printed for the split's real-news messages.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from rasa_s2stemp import Reply, Responder
from training.builtin.real import banking, everyday_chinese, news
from training.builtin.verdicts import Verdicts
from training.paper.intervals import paired_difference

CONSTANT = {
    "en": {
        "question": "How do you feel about that?",
        "positive": "That's great to hear!",
        "sympathy": "I'm sorry to hear that.",
    },
    "zh": {"question": "你现在心情怎么样？", "positive": "那太好了！", "sympathy": "你的心情我能理解。"},
}
_FOLLOWS = {"question": (True, False), "positive": (True,), "sympathy": (False,)}


def row(name: str, messages: Sequence[str], replies: Sequence[str | None], verdicts: Verdicts) -> str:
    sent = [(message, reply) for message, reply in zip(messages, replies, strict=True) if reply]
    cells = [name, f"{len(sent) / len(messages):.1%} ({len(sent)} of {len(messages)})"]
    for rating in (1, 2):
        rated = [value for item in sent if (value := verdicts.reaches(rating, *item)) is not None]
        cells.append(f"{fmean(rated):.1%}" if rated else "")
    return f"| {' | '.join(cells)} |"


def variety(replies: Sequence[Reply]) -> str:
    used = Counter(reply.wording for reply in replies if reply.text)
    [(commonest, count)], distinct = used.most_common(1), {reply.text for reply in replies if reply.text}
    return f"Distinct: {len(distinct) / used.total():.0%}. Commonest: {count / used.total():.1%}, {commonest}"


def measure(style: str, args: argparse.Namespace, responder: Responder, verdicts: Verdicts) -> None:
    if args.language == "zh":
        everything, requests = everyday_chinese(args.split)
    else:
        everything, requests = news(args.data, args.split), banking(args.data, args.split)
    kept = [n for n, each in enumerate(everything) if not each.grave and each.good in _FOLLOWS[style]]
    messages = [everything[number].message for number in kept]
    replies = [responder.reply(message, style) for message in messages]
    systems: dict[str, list[str | None]] = {"built-in": [reply.text for reply in replies]}
    if args.split == "test":
        systems["constant"] = [CONSTANT[args.language][style]] * len(kept)
    if args.split == "test" and args.language == "en":
        systems["human"] = [everything[number].response for number in kept]
    if args.previous and (file := args.previous / f"{style}.txt").exists():
        lines = file.read_text(encoding="utf-8").splitlines()
        systems["previous"] = [lines[number] for number in kept]
    print(f"\n| {style} | answered | sensible | specific |")
    for name, texts in systems.items():
        print(row(name, messages, texts, verdicts))
    print(
        row(
            "built-in, on requests",
            requests,
            [responder.reply(each, style).text for each in requests],
            verdicts,
        )
    )
    print(variety(replies))
    sensible = {
        name: list(map(verdicts.reaches, [1] * len(kept), messages, each)) for name, each in systems.items()
    }
    for name in list(systems)[1:]:
        if lead := paired_difference(sensible["built-in"], sensible[name]):
            print("Sensible, less {}'s: {:+.1%} ({:+.1%} to {:+.1%})".format(name, *lead))
    items = [item for each in systems.values() for item in zip(messages, each, strict=True)]
    print("Kappa:", *(verdicts.kappa(rating, [(m, r) for m, r in items if r]) for rating in (1, 2)))
    if style == "sympathy":
        good = [each.message for each in everything if each.good and not each.grave]
        print(f"After good news: {sum(bool(responder.reply(m, style).text) for m in good)} of {len(good)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default="data")
    parser.add_argument("--language", choices=list(CONSTANT), default="en")
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--previous", type=Path, metavar="DIR")
    parser.add_argument("--sheets", type=Path, metavar="NEW", help="a folder for the replies with no rating")
    args = parser.parse_args()
    responder, verdicts = Responder.load("builtin:zh" if args.language == "zh" else "builtin"), Verdicts()
    for style in _FOLLOWS:
        measure(style, args, responder, verdicts)
    verdicts.write_unrated(args.sheets)


if __name__ == "__main__":
    main()
