"""A round of rating the sorter's own verdicts on fresh corpora, and their flourishes round other cores.

    python -m training.builtin.sorting_round sheets FOLDER CORPUS... [--language zh]
    python -m training.builtin.sorting_round keep FOLDER NAME [--language zh]

Each sheet is rated as `wordings` in training/voices/RATING.md, into N.ratings. The second command writes
sorted/LANGUAGE/NAME.tsv, which the next sorter learns from.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from random import Random

from rasa_s2stemp.config import LANGUAGES
from rasa_s2stemp.corpus.files import read_corpus
from rasa_s2stemp.models.moves import BLANK, Mood, Move, Slot, blanked, builtin_moves
from rasa_s2stemp.models.reader import load_reader
from rasa_s2stemp.models.sorter import Sorter
from rasa_s2stemp.store.table import Sentence
from rasa_s2stemp.text.tokens import detokenize, tokenize
from rasa_s2stemp.training.rewording import Rewording, plain_cores
from training.builtin.data import FOLDER
from training.builtin.sheets import read_sheets, write_sheets

_MOODS = dict(zip(Mood, ("any", "glad", "sorry"), strict=True))
_PASTES, _DOUBTFUL, _A_LINE = 3, 0.35, 20


def marked(tokens: Sequence[str], core: slice, embedded: bool, slot: slice | None, language: str) -> str:
    words, (opening, closing) = list(tokens), "<>" if embedded else "[]"
    for span, left, right in ((slot, "{", "}"), (core, opening, closing)):
        if span:
            words[span.start] = left + words[span.start]
            words[span.stop - 1] += right
    return "".join(words) if language == "zh" else " ".join(words)


def sheets(folder: Path, corpora: Sequence[Path], language: str) -> None:
    """Each item has the row that it becomes if it is rated 0, if 1, and if its flourish fails every time."""
    sorter, random = Sorter(load_reader(language)), Random(0)
    plain = plain_cores(list(builtin_moves(language).values()), sorter.sort)
    items: dict[str, dict[str, tuple[str, ...]]] = {}

    def ask(
        move: Move, shown: Sequence[str], mood: Mood, wrong: str, right: str, bound: str, group: str
    ) -> None:
        text = detokenize(shown, language).replace(BLANK, move.slot.value)
        rows = (
            f"-\t{_MOODS[mood]}\t{wrong}",
            f"{move.name}\t{_MOODS[mood]}\t{right}",
            f"-\t{_MOODS[mood]}\t{bound}",
            group,
        )
        heading = f"Move: {move.wordings[0]}"
        while len(items.setdefault(heading, {})) >= _A_LINE:
            heading += " "
        items[heading][text] = rows

    tokens = [tuple(tokenize(line)) for corpus in corpora for line in read_corpus(corpus)]
    sortings = sorter.parse(sorter.rows(tokens), _DOUBTFUL)
    for words, each in zip(tokens, sortings, strict=True):
        core, slot = each.core, each.slot if each.move and each.move.slot is not Slot.NONE else None
        if (
            each.move
            and 0 < core.stop < len(words)
            and (not slot or core.start <= slot.start < slot.stop <= core.stop)
        ):
            wrong, right = (marked(words, core, each.embedded, span, language) for span in (None, slot))
            ask(each.move, blanked(words, slot) if slot else words, each.mood, wrong, right, wrong, wrong)
    sentences = [
        Sentence(words, 1, (), "said", each.mood) for words, each in zip(tokens, sortings, strict=True)
    ]
    flourishes = {
        each.around(each.own_core()._replace(tokens=())).reply: each
        for each in Rewording(sentences, sortings, plain).flourishes
    }
    for flourish in flourishes.values():
        mood = flourish.sentence.mood
        style = "question" if flourish.syntax.asks else "sympathy" if mood is Mood.BAD else "positive"
        fitting = [
            core
            for core in plain
            if core.syntax == flourish.syntax and core.move and core.move.style == style
        ]
        for pasted in random.sample(fitting, min(_PASTES, len(fitting))):
            reply, start = flourish.around(pasted).reply, flourish.core.start
            slot = next((slice(n, n + 1) for n, word in enumerate(reply) if BLANK in word), None)
            inside = slice(start, start + len(pasted.tokens))
            wrong, right = (
                marked(reply, inside, pasted.syntax.embedded, span, language) for span in (None, slot)
            )
            assert pasted.move
            bound = marked(reply, slice(0, len(reply) - 1), False, None, language)
            ask(pasted.move, reply, mood, wrong, right, bound, "".join(flourish.sentence.tokens))
    write_sheets(folder, {heading: list(each) for heading, each in items.items()})
    (folder / "items.json").write_text(json.dumps(items), encoding="utf-8")


def keep(folder: Path, name: str, language: str) -> None:
    items, rated = json.loads((folder / "items.json").read_bytes()), read_sheets(folder, "ratings")
    found = [(items[heading][text], rating) for (heading, text), rating in rated.items()]
    passed = {item[3] for item, rating in found if rating}
    rows = sorted(item[min(rating, 1) if item[3] in passed else 2] for item, rating in found)
    (FOLDER / f"sorted/{language}/{name}.tsv").write_text(
        "\n".join(["move\tmood\tsentence", *rows, ""]), "utf-8"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["sheets", "keep"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    args = parser.parse_args()
    if args.step == "sheets":
        sheets(args.folder, list(map(Path, args.names)), args.language)
    else:
        keep(args.folder, args.names[0], args.language)
