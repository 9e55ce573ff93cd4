"""The sorted sentences, and the variations of them that the sorter also learns from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from rasa_s2stemp.models.moves import SLOT, Slot, builtin_moves
from rasa_s2stemp.text.tokens import fold, tokenize
from training.builtin.data import FOLDER, read_table
from training.builtin.states import Words

_MOODS = ("any", "glad", "sorry")
_MARKED = re.compile(r"(.*?)([\[<])(.+)[\]>](.*)")
_BLANK = (Slot.NOUN.value,)


@dataclass(frozen=True)
class Sorted:
    before: Words
    core: Words
    after: Words  # with the closing stop
    move: str = "-"
    embedded: bool = False
    mood: int = 0
    slot: tuple[int, int] = (0, 0)  # within the core
    whole: bool = True  # if not, it is broken, and has only a move to learn: none
    file: str = ""

    @property
    def words(self) -> Words:
        return fold((*self.before, *self.core, *self.after))

    @property
    def framed(self) -> bool:
        return bool(self.before or self.after[:-1])

    @property
    def asks(self) -> bool:
        return self.embedded or "?" in self.after[-1]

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
    return Sorted(
        *(tuple(tokenize(before)), words, tuple(tokenize(after))),
        *(move, bracket == "<", _MOODS.index(mood), slot, True, file),
    )


def variations(sentences: Sequence[Sorted], random: Random) -> Iterator[Sorted]:
    """Cores in other voices and with other fillers, and sentences that are spoilt as a generator would."""
    whole = [each for each in sentences if each.whole]
    frames = {
        (asks, embedded): [e for e in whole if e.framed and (e.asks, e.embedded) == (asks, embedded)]
        for asks in (False, True)
        for embedded in (False, True)
    }
    for each in whole:
        frame = random.choice(frames[each.asks, each.embedded])
        # A built-in wording may have a courtesy of its own, which would then be doubled.
        if each.move != "-" and (each.file != "builtin" or each.embedded):
            varied = frame.around(each)
            blank = each.slot[1] and not each.core[each.slot[1] - 1].endswith("'s") and random.random() < 0.6
            yield varied.filled(_BLANK) if blank else varied
        elif each.move == "-" and random.random() < 0.3:
            yield frame.around(each)
        if each.move != "-" and random.random() < 0.45:
            yield replace(_spoil(each, frames, random), move="-", whole=False)


def _spoil(each: Sorted, frames: dict[tuple[bool, bool], list[Sorted]], random: Random) -> Sorted:
    first, second = random.sample(frames[each.asks, each.embedded], 2)
    if each.slot[1] and random.random() < 0.6:
        each = each.filled(_BLANK)
    if each.asks and random.random() < 0.4:
        frame = random.choice(frames[True, not each.embedded])
        # Chinese has no inversion, so there only an opener that needs a core after it is out of place.
        if each.core[0].isascii() or not each.embedded:
            return frame.around(each)
    side, stop = ("before", ()) if first.before else ("after", first.after[-1:])
    words, strays = list(first.before or first.after[:-1]), [*second.before, *second.after[:-1], *each.core]
    at = random.randrange(len(words))
    words[at : at + random.randint(0, 1)] = random.sample(
        [word for word in strays if word != words[at]] * 2, 2
    )
    return replace(first.around(each), **{side: (*words, *stop)})  # type: ignore[arg-type]
