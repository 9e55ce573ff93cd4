"""A trained style's way from a screened message to a reply."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from rasa_s2stemp.models.batches import Messages
from rasa_s2stemp.reply import ranking
from rasa_s2stemp.reply.drafts import Draft, Drafter
from rasa_s2stemp.reply.features import Features
from rasa_s2stemp.reply.fluency import Fluency
from rasa_s2stemp.reply.guards import BlockList, Guards
from rasa_s2stemp.reply.message import Message, read_message
from rasa_s2stemp.reply.pool import cut
from rasa_s2stemp.reply.reasons import Source
from rasa_s2stemp.reply.result import Candidate, Reply, best_of
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.checks import is_delicate
from rasa_s2stemp.text.shapes import find_nouns
from rasa_s2stemp.text.tokens import spell


@dataclass(frozen=True)
class Shortlist:
    """The drafts that passed the guards, with their features, and those that didn't, with the guard."""

    passed: list[Draft]
    features: dict[str, Tensor]
    dropped: list[tuple[Draft, str]]


class Pipeline:
    def __init__(self, style: Style) -> None:
        self.style = style
        nouns = [find_nouns(sentence, style.manifest.language) for sentence in style.sentences]
        self._drafter = Drafter(style, nouns)
        self._blocked = BlockList(style.manifest.reply.blocked_words)
        self._fluency = Fluency(style, nouns)
        self._features = Features(style, nouns, self._fluency)

    def reply(self, text: str, recent: Sequence[str] = ()) -> Reply:
        message = read_message(text, self.style)
        shortlist, manifest = self.shortlist(message, recent), self.style.manifest
        scores = (
            ranking.score(shortlist.features, ranking.kind_of(manifest)).tolist() if shortlist.passed else []
        )
        ranked = sorted(zip(shortlist.passed, scores, strict=True), key=lambda pair: -pair[1])
        candidates = (
            *(self._candidate(draft, round(score, 4), None) for draft, score in ranked),
            *(self._candidate(draft, None, guard) for draft, guard in shortlist.dropped),
        )
        threshold = manifest.threshold if manifest.reply.threshold is None else manifest.reply.threshold
        return best_of(candidates, threshold)

    @torch.inference_mode()
    def shortlist(self, message: Message, recent: Sequence[str] = ()) -> Shortlist:
        """Draft, guard and measure."""
        style = self.style
        guards = Guards(style.manifest, self._blocked, message.tokens, recent)
        memory = style.generator.encode(Messages(torch.tensor([message.words.ids]), message.vector[None]))
        if style.manifest.ranked:
            drafts = self._drafter.ranked(message, memory, guards)
        else:
            drafts = self._drafter.sampled(message, memory)
        verdicts = [(draft, guards.objection(draft.tokens) or self._fault(draft, guards)) for draft in drafts]
        passed = [draft for draft, guard in verdicts if guard is None]
        features = self._features.measure(message, memory, passed) if passed else {}
        return Shortlist(passed, features, [(draft, guard) for draft, guard in verdicts if guard])

    def _fault(self, draft: Draft, guards: Guards) -> str | None:
        if draft.restatement:
            # Turn after turn of "I'm glad you…" would sound like a parrot.
            return "repeat" if guards.repeats(draft.restatement.opening) else None
        if draft.sentence is not None:
            return None
        if is_delicate(draft.tokens):
            return "delicate"
        return None if self._fluency.accepts(draft.tokens, draft.nouns) else "not_fluent"

    def _candidate(self, draft: Draft, score: float | None, guard: str | None) -> Candidate:
        pieces = spell(draft.tokens, self.style.manifest.language)
        source = Source.GENERATED if draft.sentence is None else Source.CORPUS
        return Candidate("".join(pieces), source, score, cut(pieces, draft.template), guard)
