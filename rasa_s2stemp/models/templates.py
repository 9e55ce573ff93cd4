"""Templates: a state and a length for each segment of a sentence."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from random import Random

from rasa_s2stemp.models.moves import Segment
from rasa_s2stemp.text.tokens import spell

Template = tuple[tuple[int, int], ...]


class TemplatePool:
    """The Viterbi segmentations of the training sentences."""

    def __init__(self, templates: Iterable[Template], longest_segment: int) -> None:
        self._longest_segment = longest_segment
        by_frequency = (template for template, _ in Counter(templates).most_common())
        self._chains = list(dict.fromkeys(tuple(state for state, _ in t) for t in by_frequency))

    def sample(self, random: Random) -> Template:
        """The paper's choice: any chain of states, with a uniformly random duration for each."""
        chain = random.choice(self._chains)
        return tuple((state, random.randint(1, self._longest_segment)) for state in chain)


def part_of(template: Template, start: int, stop: int | None = None) -> Template:
    """That of the tokens from ``start`` to ``stop``."""
    numbers = [number for number, (_, duration) in enumerate(template) for _ in range(duration)]
    return tuple((template[number][0], len([*run])) for number, run in groupby(numbers[start:stop]))


def segments_of(tokens: Sequence[str], template: Template, language: str) -> tuple[Segment, ...]:
    pieces, ends = spell(tokens, language), accumulate(duration for _, duration in template)
    return tuple(
        Segment("".join(pieces[end - duration : end]).strip(), state)
        for (state, duration), end in zip(template, ends, strict=True)
    )
