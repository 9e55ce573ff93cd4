"""A round of rating the reader's own first choices, on our messages whose moves nobody has labelled.

    python -m training.builtin.rounds sheets FOLDER FILE...    # FILE is in labelled/LANGUAGE
    python -m training.builtin.rounds keep FOLDER NAME         # once each sheet has its N.ratings

The second writes rated/LANGUAGE/NAME.tsv, which the next tuning learns from.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from random import Random

from rasa_s2stemp.config import BUILTIN_STYLES, LANGUAGES, ReplySettings
from rasa_s2stemp.models.base_model import SHIPPED
from rasa_s2stemp.models.reader import Reader, load_reader
from rasa_s2stemp.reply.choose import Repertoire
from rasa_s2stemp.reply.guard import BlockList, Guards
from rasa_s2stemp.reply.overrides import NO_OVERRIDES
from rasa_s2stemp.reply.result import Candidate, Reply
from rasa_s2stemp.reply.screen import Screen
from rasa_s2stemp.reply.style import Style
from rasa_s2stemp.reply.word import builtin_wordings
from rasa_s2stemp.store.manifest import Manifest
from rasa_s2stemp.store.table import Table
from rasa_s2stemp.text.pieces import words_of
from training.builtin.data import FOLDER, load_examples, read_table
from training.builtin.sheets import read_sheets, write_sheets

_MOOD = {"positive": ("good", "plain"), "sympathy": ("bad",)}


class Unscreened(Style):
    """A built-in style that gives its best reply to any message."""

    def __init__(self, check: str, reader: Reader) -> None:
        manifest = Manifest(check, reader.language, check, ReplySettings(("builtin",), threshold=0))
        super().__init__(
            manifest,
            Screen(reader),
            Table((), []),
            [Repertoire(reader, builtin_wordings(check, reader.language))],
        )

    def best(self, message: str) -> Reply:
        guards = Guards(message, "good", self.language, (), BlockList(()), NO_OVERRIDES)
        return self._answer(message, replace(self.screen.judge(message), kind="good"), guards, "")


def first_choices(style: Unscreened, message: str, count: int, random: Random) -> list[Candidate]:
    """The best, the best with a filler, and one more by chance, so that no move goes untried."""
    scored = [each for each in style.best(message).candidates if each.score is not None]
    scored.sort(key=lambda each: -(each.score or 0))
    rest = scored[count:]
    filled = [each for each in rest if each.filler][: count - 1]
    return list(dict.fromkeys([*scored[:count], *filled, *random.sample(rest, min(1, len(rest)))]))


def sheets(folder: Path, files: list[Path], reader: Path, language: str) -> None:
    styles = {check: Unscreened(check, load_reader(language, shipped=reader)) for check in BUILTIN_STYLES}
    screen, random = styles["question"].screen, Random(0)
    rated = {tuple(example.words): example.ratings for example in load_examples(language)}
    chosen: dict[str, dict[str, tuple[str | None, str | None]]] = {}
    for row in (row for file in files for row in read_table(file)):
        message = row["message"]
        if row["kind"] in ("grave", "off") or row["moves"]:
            continue
        found = first_choices(styles["question"], message, 3, random)
        for style, kinds in _MOOD.items():
            if sum(screen.judge(message).chances[kind] for kind in kinds) > 0.2:
                found += first_choices(styles[style], message, 2, random)
        known = {move for move, _, _ in rated[tuple(words_of(message))]}
        chosen[message] = {each.text: (each.move, each.filler) for each in found if each.move not in known}
    write_sheets(folder, {message: list(replies) for message, replies in chosen.items()})
    (folder / "moves.json").write_text(json.dumps(chosen), encoding="utf-8")


def keep(folder: Path, name: str, language: str) -> None:
    chosen = json.loads((folder / "moves.json").read_bytes())
    groups: dict[str, dict[str | None, list[str]]] = {}
    for (message, reply), rating in sorted(read_sheets(folder, "ratings").items()):
        move, filler = chosen[message][reply]
        groups.setdefault(message, {}).setdefault(filler, []).append(f"{move}={rating}")
    lines = ["message\tratings"]
    for message, by_filler in groups.items():
        parts = (
            " ".join([f"{filler}:", *entries] if filler else entries) for filler, entries in by_filler.items()
        )
        lines.append(f"{message}\t{' | '.join(parts)}")
    (FOLDER / f"rated/{language}/{name}.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(f"Ratings in all: {sum(len(example.ratings) for example in load_examples(language))}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sheets", "keep"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--reader", type=Path, default=SHIPPED, help="a tuning's --out")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    args = parser.parse_args()
    if args.step == "sheets":
        sheets(
            args.folder,
            [FOLDER / "labelled" / args.language / name for name in args.names],
            args.reader,
            args.language,
        )
    else:
        keep(args.folder, args.names[0], args.language)


if __name__ == "__main__":
    main()
