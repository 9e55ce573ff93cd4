"""The template pool: the Viterbi segmentations of the training sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from random import Random

from rasa_s2stemp.models.semimarkov import Template
from rasa_s2stemp.reply.result import Segment
from rasa_s2stemp.text.tokens import spell


class TemplatePool:
    def __init__(self, templates: Iterable[Template], longest_segment: int) -> None:
        self._longest_segment = longest_segment
        self.by_frequency = [template for template, _ in Counter(templates).most_common()]
        self._chains = list(dict.fromkeys(tuple(state for state, _ in t) for t in self.by_frequency))

    def sample(self, random: Random) -> Template:
        """The paper's choice: any chain of states, with a uniformly random duration for each."""
        chain = random.choice(self._chains)
        return tuple((state, random.randint(1, self._longest_segment)) for state in chain)


def segments_of(tokens: Sequence[str], template: Template, language: str) -> tuple[Segment, ...]:
    return cut(spell(tokens, language), template)


def cut(pieces: Sequence[str], template: Template) -> tuple[Segment, ...]:
    ends = accumulate(duration for _, duration in template)
    return tuple(
        Segment("".join(pieces[end - duration : end]).strip(), state)
        for (state, duration), end in zip(template, ends, strict=True)
    )
