"""Copying a whole clause of the message after a lead: "What made you" + "start learning the cello"."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import torch

from rasa_s2stemp.models.semimarkov import Template
from rasa_s2stemp.reply.filling import resize
from rasa_s2stemp.reply.leads import LEADS, Lead
from rasa_s2stemp.reply.message import Message
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.checks import is_dark, is_delicate
from rasa_s2stemp.text.clauses import Clause, find_clauses
from rasa_s2stemp.text.shapes import Noun
from rasa_s2stemp.text.tokens import fold, is_stop
from rasa_s2stemp.text.traits import traits
from rasa_s2stemp.text.verbs import verb_of
from rasa_s2stemp.text.words import stem

_MOST_CLAUSES = 2
_MOST_WORDS = 20
_MOST_USES = 300
_ANY_LEAD = re.compile("|".join(lead.wording.pattern for lead in LEADS))


@dataclass(frozen=True)
class Restatement:
    tokens: tuple[str, ...]
    template: Template
    lead: str
    opening: tuple[str, ...]  # the lead, as it is worded here
    clause: Clause
    traits: frozenset[str]
    nearness: float  # of the message to the nearest training sentence with this lead
    affinity: float  # the log of how many training sentences have the lead and the clause's verb


@dataclass(frozen=True)
class _Uses:
    """The training sentences that open with a lead."""

    sentences: list[int]
    lengths: list[int]  # of the lead in each
    stems: Counter[str]  # of the words after it


class Restater:
    """A reply made so assumes nothing that the message didn't say, and has its tense."""

    def __init__(self, style: Style) -> None:
        self._style = style
        self._uses: defaultdict[Lead, _Uses] = defaultdict(lambda: _Uses([], [], Counter()))
        manifest, architecture = style.manifest, style.manifest.architecture
        generates = "generated" in manifest.reply.sources and architecture.templates and architecture.copying
        if manifest.language != "en" or not generates:
            return
        # Only a positive style has been spared the bad news.
        leads = [lead for lead in LEADS if lead.asks or manifest.check == "positive"]
        for index, sentence in enumerate(style.sentences):
            text = " ".join(fold(sentence))
            if not (is_stop(sentence[-1]) and _ANY_LEAD.match(text)):
                continue
            for lead in leads:
                if lead.asks == ("?" in sentence[-1]) and (match := lead.wording.match(text)):
                    uses, length = self._uses[lead], len(match[0].split())
                    uses.sentences.append(index)
                    uses.lengths.append(length)
                    uses.stems.update(set(map(stem, sentence[length:])))
        if self._uses:
            verb_of("is")  # loads the dictionary, which would hold up the first reply

    def restate(self, message: Message) -> Iterator[Restatement]:
        """Nothing, if the message is on a matter that the bot shouldn't put in its own mouth."""
        if not self._uses or is_delicate(message.tokens) or is_dark(message.tokens):
            return
        for clause in find_clauses(message.tokens)[-_MOST_CLAUSES:]:
            found = traits(clause)
            for lead in self._uses:
                if lead.suits(found) and 0 < len(words := lead.form(clause)) <= _MOST_WORDS:
                    yield self._write(message, lead, words, clause, found)

    def _write(
        self, message: Message, lead: Lead, words: tuple[str, ...], clause: Clause, found: frozenset[str]
    ) -> Restatement:
        """The lead's wording, its stop and the template are those of the sentence nearest the message."""
        style, uses = self._style, self._uses[lead]
        nearness, row = torch.max(style.meaning.sentences[uses.sentences[:_MOST_USES]] @ message.vector, 0)
        index, start = uses.sentences[row], uses.lengths[row]
        sentence = style.sentences[index]
        slot, longest = Noun(start, len(sentence) - 1, ""), style.manifest.architecture.longest_segment
        count = sum(uses.stems[each] for each in {stem(clause.verb.base), stem(clause.word)})
        return Restatement(
            (*sentence[:start], *words, "?" if lead.asks else sentence[-1][0]),
            resize(style.templates[index], slot, len(words), longest),
            *(lead.name, sentence[:start], clause, found, float(nearness), math.log1p(count)),
        )
