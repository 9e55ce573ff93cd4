"""Finding the sentences that might answer a message: retrieved, and generated along their templates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain, islice, zip_longest
from random import Random

import torch

from rasa_s2stemp.models.batches import Plan, unguided
from rasa_s2stemp.models.generator import Memory
from rasa_s2stemp.models.semimarkov import Template
from rasa_s2stemp.reply.filling import MOST_FILLINGS, Filler, Filling
from rasa_s2stemp.reply.guards import Guards
from rasa_s2stemp.reply.index import Index
from rasa_s2stemp.reply.message import NEIGHBOURS, Message
from rasa_s2stemp.reply.pool import TemplatePool
from rasa_s2stemp.reply.restating import Restatement, Restater
from rasa_s2stemp.reply.search import beam_search
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.shapes import Noun, find_nouns
from rasa_s2stemp.text.tokens import fold, wording
from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS, END
from rasa_s2stemp.text.words import is_content, is_fact

_RETRIEVED = 24
_GENERIC = 10
_COMMONEST = 6
_TEMPLATES = 24
_COMMON_TEMPLATES = 4
_LONGEST_GENERATED = 12
_BEAM = 3
_PAPER_BEAM = 5
COMMON_WORDS = 600


@dataclass(frozen=True)
class Draft:
    tokens: tuple[str, ...]
    nouns: Sequence[Noun]
    template: Template
    sentence: int | None  # which training sentence it is, if it is one
    filling: Filling | None = None  # if it is a frame with a phrase of the message in it
    restatement: Restatement | None = None  # if it is a lead and a clause of the message


class Drafter:
    def __init__(self, style: Style, nouns: Sequence[Sequence[Noun]]) -> None:
        self._style, self._nouns = style, nouns
        self._filler = Filler(style, nouns)
        self._restater = Restater(style)
        self._pool = TemplatePool(style.templates, style.manifest.architecture.longest_segment)
        self._by_wording: dict[tuple[str, ...], int] = {}
        for index in sorted(range(len(style.sentences)), key=style.counts.__getitem__):
            self._by_wording[wording(style.sentences[index])] = index
        self._generic = torch.tensor(
            [index for index, found in enumerate(nouns) if not found], dtype=torch.long
        )
        self._generic_index = Index(style.meaning.sentences[self._generic])
        plain = (
            index for index in self._generic.tolist() if not any(map(is_content, style.sentences[index]))
        )
        self._commonest = nlargest(_COMMONEST, plain, style.counts.__getitem__)
        self._index = Index(style.meaning.sentences)
        # The generator may write a name, number or date only by taking it from the message.
        self._free_words = torch.tensor(
            [
                form not in CONTROL_TOKENS and not is_fact(form, style.manifest.language)
                for form in style.vocabulary.forms
            ]
        )

    def ranked(self, message: Message, memory: Memory, guards: Guards) -> list[Draft]:
        """Many drafts to rank."""
        style, sources = self._style, self._style.manifest.reply.sources
        nearest = self._nearest(message)
        drafts = []
        if "generated" in sources:
            common = self._pool.by_frequency[:_COMMON_TEMPLATES]
            own = (style.templates[i] for i in nearest if len(style.sentences[i]) <= _LONGEST_GENERATED)
            templates = list(dict.fromkeys(chain(common, own)))[:_TEMPLATES]
            # Only common words and the neighbours' are likely, and scoring the rest is most of the cost.
            words = style.vocabulary.encode(token for index in nearest for token in style.sentences[index])
            words += range(min(COMMON_WORDS, len(style.vocabulary)))
            drafts += self._generate(message, memory, templates, words, _BEAM)
        if "corpus" in sources:
            usable = (index for index in nearest if not guards.invents_fact(style.sentences[index]))
            generic = self._fitting_generic(message)
            drafts += map(self._stored, chain(islice(usable, _RETRIEVED), generic))
        if "generated" in sources:
            drafts += map(self._filled, self._filler.fill(message))
            drafts += map(self._restated, self._restater.restate(message))
        # Of drafts with the same words the last stays, as it has the most known about it.
        return list({wording(draft.tokens): draft for draft in drafts}.values())

    def sampled(self, message: Message, memory: Memory) -> list[Draft]:
        """As in the paper: the best reply along one random template. The message seeds the draw."""
        template = self._pool.sample(Random(f"{self._style.manifest.seed} {message.tokens}"))
        return self._generate(message, memory, [template], range(len(self._free_words)), _PAPER_BEAM)[:1]

    def _nearest(self, message: Message) -> list[int]:
        """In turn: sentences nearest to the message, to its expected reply, and its neighbours' replies."""
        lists = (
            self._index.nearest(message.vector, NEIGHBOURS),
            self._index.nearest(message.expected, NEIGHBOURS),
            self._style.meaning.replies[message.neighbours],
        )
        merged = chain.from_iterable(zip_longest(*(indices.tolist() for indices in lists)))
        return [index for index in dict.fromkeys(merged) if index is not None]

    def _fitting_generic(self, message: Message) -> list[int]:
        """Sentences with no topic are near to no message, but beat one on the wrong topic."""
        fitting = self._generic[self._generic_index.nearest(message.expected, _GENERIC)]
        return [*fitting.tolist(), *self._commonest]

    def _generate(
        self,
        message: Message,
        memory: Memory,
        templates: Sequence[Template],
        words: Iterable[int],
        width: int,
    ) -> list[Draft]:
        generator, language = self._style.generator, self._style.manifest.language
        ids = torch.tensor(list(words))
        offered = [*ids[self._free_words[ids]].tolist(), *message.words.ids]
        if not generator.architecture.templates:
            # Seq2Seq gets as many candidates as the templates and the frames would give.
            width = width * len(templates) + MOST_FILLINGS * self._style.manifest.ranked
            templates, offered = [unguided(_LONGEST_GENERATED + 1)], [*offered, END]
        choices = generator.choices(torch.tensor(offered))
        drafts = []
        for template, replies in zip(
            templates, beam_search(generator, memory, Plan.of(templates), choices, width), strict=True
        ):
            for reply, _ in replies:
                tokens = tuple(message.words.decode(reply))
                if (index := self._by_wording.get(wording(tokens))) is not None:
                    drafts.append(self._stored(index))
                elif tokens:
                    fitted = template if generator.architecture.templates else unguided(len(tokens))
                    drafts.append(Draft(tokens, find_nouns(tokens, language), fitted, None))
        return drafts

    def _filled(self, filling: Filling) -> Draft:
        index = self._by_wording.get(wording(filling.tokens))
        template = filling.template
        if index is not None and fold(self._style.sentences[index]) == fold(filling.tokens):
            template = self._style.templates[index]
        nouns = find_nouns(filling.tokens, self._style.manifest.language)
        return Draft(filling.tokens, nouns, template, index, filling)

    def _restated(self, restatement: Restatement) -> Draft:
        index = self._by_wording.get(wording(restatement.tokens))
        return Draft(restatement.tokens, (), restatement.template, index, restatement=restatement)

    def _stored(self, index: int) -> Draft:
        return Draft(self._style.sentences[index], self._nouns[index], self._style.templates[index], index)
