"""The default task for the generator: from a plain wording to one in the corpus's voice.

The sorter finds each sentence's core. What stands around it is voice alone, so the generator learns to
rebuild a sentence from its core, and to put other cores in its place.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from rasa_s2stemp.models.moves import BLANK, SLOT, Move
from rasa_s2stemp.models.sorter import Sorting
from rasa_s2stemp.models.templates import Template, part_of
from rasa_s2stemp.store.table import Sentence
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, fold, tokenize
from rasa_s2stemp.training.examples import Example

_LONGEST_FLOURISH = 11
# The generator is told how many tokens stand before the core and after it, and whether it is embedded.
HINTS, _LOUD = 2 * (_LONGEST_FLOURISH + 2) + 1, 3
_OWN_CORE, _FLOURISHED = 0.2, 0.9  # how often an example has its sentence's core, and one with a flourish


class Syntax(NamedTuple):
    """A core can take the place of any other of its syntax."""

    asks: bool
    embedded: bool


class Core(NamedTuple):
    tokens: tuple[str, ...]
    syntax: Syntax
    template: Template = ()
    move: Move | None = None  # if it is a built-in wording


class Flourish(NamedTuple):
    """All of a sentence but its core: "May I ask" and ", if you please?"."""

    sentence: Sentence
    core: slice
    syntax: Syntax

    @property
    def is_empty(self) -> bool:
        return self.core == slice(0, len(self.sentence.tokens) - 1)

    @property
    def words(self) -> tuple[str, ...]:
        """In lower case, with one blank for the core."""
        tokens = fold(self.sentence.tokens)
        return (*tokens[: self.core.start], BLANK, *tokens[self.core.stop :])

    def own_core(self) -> Core:
        template = part_of(self.sentence.template, self.core.start, self.core.stop)
        return Core(self.sentence.tokens[self.core], self.syntax, template)

    def around(self, core: Core) -> Example:
        """The template keeps the sentence's own states around the new core's."""
        tokens, template = self.sentence.tokens, self.sentence.template
        start, stop = self.core.start, self.core.stop
        hints = [0.0] * HINTS
        hints[start] = hints[HINTS // 2 + len(tokens) - stop] = _LOUD
        hints[-1] = _LOUD * self.syntax.embedded
        around = part_of(template, 0, start) + core.template + part_of(template, stop)
        return Example(core.tokens, (*tokens[:start], *core.tokens, *tokens[stop:]), around, hints)


def plain_cores(
    moves: Sequence[Move], sort: Callable[[Sequence[Sequence[str]]], list[Sorting]]
) -> list[Core]:
    """The moves' built-in wordings that have no flourish of their own, and their embedded forms."""
    direct = [(move, _tokens(text)) for move in moves for text in move.wordings]
    cores = [
        Core(tokens[:-1], Syntax("?" in tokens[-1], False), move=move)
        for (move, tokens), sorting in zip(direct, sort([tokens for _, tokens in direct]), strict=True)
        if sorting.core == slice(0, len(tokens) - 1)
    ]
    return cores + [
        Core(_tokens(text), Syntax(True, True), move=move) for move in moves for text in move.embedded
    ]


def _tokens(wording: str) -> tuple[str, ...]:
    return tuple(tokenize(SLOT.sub(BLANK, wording[0].lower() + wording[1:])))


class Rewording:
    """A sentence with no flourish mostly gives its turn to one that has, as there is more to learn."""

    def __init__(
        self, sentences: Sequence[Sentence], sortings: Sequence[Sorting], plain: Sequence[Core]
    ) -> None:
        self._of_sentence = list(map(_flourish, sentences, sortings))
        self.flourishes = [each for each in self._of_sentence if not each.is_empty]
        self._plain = {
            syntax: [core for core in plain if core.syntax == syntax]
            for syntax in {each.syntax for each in self._of_sentence}
        }

    def example(self, sentence: int, random: Random) -> Example:
        flourish = self._of_sentence[sentence]
        if flourish.is_empty and self.flourishes and random.random() < _FLOURISHED:
            flourish = random.choice(self.flourishes)
        if self._plain[flourish.syntax] and random.random() > _OWN_CORE:
            example = flourish.around(random.choice(self._plain[flourish.syntax]))
            if len(example.reply) <= MAX_REPLY_TOKENS:
                return example
        return flourish.around(flourish.own_core())


def _flourish(sentence: Sentence, sorting: Sorting) -> Flourish:
    """A sentence that is never said, or whose core is in doubt, counts as all core."""
    tokens, core = sentence.tokens, sorting.core
    fits = max(core.start, len(tokens) - 1 - core.stop) <= _LONGEST_FLOURISH and 0 < core.stop < len(tokens)
    if sentence.move and fits and (core.start or not sorting.embedded):
        return Flourish(sentence, core, Syntax(sorting.embedded or "?" in tokens[-1], sorting.embedded))
    return Flourish(sentence, slice(0, len(tokens) - 1), Syntax("?" in tokens[-1], False))
