"""The sorted sentences, and the variations of them that the sorter also learns from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from rasa_s2stemp.models.moves import BLANK, SLOT, builtin_moves
from rasa_s2stemp.text.tokens import fold, tokenize
from rasa_s2stemp.training.rewording import Syntax
from training.builtin.data import FOLDER, read_table
from training.builtin.states import Words

_MOODS = ("any", "glad", "sorry")
_MARKED = re.compile(r"(.*?)([\[<])(.+)[\]>](.*)")


@dataclass(frozen=True)
class Sorted:
    before: Words
    core: Words
    after: Words  # with the closing stop
    move: str = "-"
    embedded: bool = False
    mood: int = 0
    slot: tuple[int, int] = (0, 0)  # within the core
    fits: bool | None = None  # whether its flourish goes with any core, where that is the lesson
    file: str = ""

    @property
    def words(self) -> Words:
        return fold((*self.before, *self.core, *self.after))

    @property
    def syntax(self) -> Syntax:
        return Syntax(self.embedded or "?" in self.after[-1], self.embedded)

    def filled(self, filler: Words) -> "Sorted":
        start, stop = self.slot
        core = (*self.core[:start], *filler, *self.core[stop:])
        return replace(self, core=core, slot=(start, start + len(filler)))

    def around(self, other: "Sorted") -> "Sorted":
        return replace(other, before=self.before, after=self.after, mood=self.mood or other.mood)


def load_sorted(language: str, folder: Path = FOLDER) -> list[Sorted]:
    found = []
    for path in sorted((folder / "sorted" / language).glob("*.tsv")):
        found += [_parse(row["move"], row["mood"], row["sentence"], path.stem) for row in read_table(path)]
    for move in builtin_moves(language).values():
        mood = {"question": "any", "positive": "glad", "sympathy": "sorry"}[move.style]
        for wording in (SLOT.sub("{___}", wording) for wording in move.wordings):
            found.append(_parse(move.name, mood, f"[{wording[:-1]}]{wording[-1]}", "builtin"))
        for wording in (SLOT.sub("{___}", wording) for wording in move.embedded):
            opener = {"en": "May I ask ", "zh": "我想知道"}[language]
            found.append(_parse(move.name, mood, f"{opener}<{wording}>?", "builtin"))
    return found


def _parse(move: str, mood: str, sentence: str, file: str) -> Sorted:
    marked = _MARKED.fullmatch(sentence)
    assert marked, sentence
    before, bracket, core, after = marked.groups()
    parts = [tokenize(part) for part in re.split("[{}]", re.sub("}'s", "'s}", core))]
    slot = (len(parts[0]), len(parts[0]) + len(parts[1])) if len(parts) > 1 else (0, 0)
    words = tuple(word for part in parts for word in part)
    outside = tuple(tokenize(before)), tuple(tokenize(after))
    return Sorted(outside[0], words, outside[1], move, bracket == "<", _MOODS.index(mood), slot, None, file)


def load_flourishes(language: str, folder: Path = FOLDER) -> list[Sorted]:
    rows = (
        row for path in sorted((folder / "flourishes" / language).glob("*.tsv")) for row in read_table(path)
    )
    return [replace(_parse("-", row["mood"], row["flourish"], ""), fits=row["fits"] == "1") for row in rows]


def variations(sentences: Sequence[Sorted], flourishes: Sequence[Sorted], random: Random) -> Iterator[Sorted]:
    """Cores in other voices, and plain wordings inside every flourish: fitting, not fitting or spoilt."""
    fitting, plain = (
        _by_syntax([f for f in flourishes if f.fits]),
        _by_syntax([s for s in sentences if s.file == "builtin"]),
    )
    for each in sentences:
        if not each.file.startswith(("builtin", "round")) and random.random() < (
            0.2 if each.move == "-" else 0.8
        ):
            varied = random.choice(fitting[each.syntax]).around(each)
            blank = each.slot[1] and not each.core[each.slot[1] - 1].endswith("'s") and random.random() < 0.6
            yield varied.filled((BLANK,)) if blank else varied
    for flourish in flourishes:
        cores = [
            core for core in plain[flourish.syntax] if flourish.syntax.asks or flourish.mood in (0, core.mood)
        ]
        for core in random.sample(cores, 2):
            yield replace(flourish.around(core), fits=flourish.fits)
        if flourish.fits and random.random() < 0.4:
            yield replace(_spoil(flourish, fitting, random).around(random.choice(cores)), fits=False)


def _by_syntax(sentences: Sequence[Sorted]) -> dict[Syntax, list[Sorted]]:
    return {
        syntax: [each for each in sentences if each.syntax == syntax]
        for syntax in {each.syntax for each in sentences}
    }


def _spoil(flourish: Sorted, fitting: dict[Syntax, list[Sorted]], random: Random) -> Sorted:
    """One of the wrong syntax, or one with stray words, as a generator might write."""
    # Chinese has no inversion, so there a core of either syntax may follow an opener.
    if flourish.syntax.asks and flourish.words[0].isascii() and random.random() < 0.6:
        return random.choice([each for each in fitting[Syntax(True, not flourish.embedded)] if each.before])
    other = random.choice(fitting[flourish.syntax])
    side, stop = ("before", ()) if flourish.before else ("after", flourish.after[-1:])
    words, strays = list(flourish.before or flourish.after[:-1]), [*other.before, *other.after] * 2
    at = random.randrange(len(words) + 1)
    words[at : at + random.randint(0, 1)] = random.sample(strays, 2)
    return replace(flourish, **{side: (*words, *stop)})  # type: ignore[arg-type]
