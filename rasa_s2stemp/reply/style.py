"""The steps from a message to a style's reply: screen, choose, word, fill, guard."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from rasa_s2stemp.corpus.events import is_payload
from rasa_s2stemp.models.moves import SLOT, Origin, Slot, Wording
from rasa_s2stemp.reply.choose import CAUTION, OWN_MARGIN, Choice, Repertoire
from rasa_s2stemp.reply.fill import FILLERS, filled, filler_for
from rasa_s2stemp.reply.guard import BlockList, Guards
from rasa_s2stemp.reply.overrides import NO_OVERRIDES, PINNED, Overrides, key_of
from rasa_s2stemp.reply.reasons import Guard, Reason, Source
from rasa_s2stemp.reply.result import Candidate, Reply, best_of, declined, ranked
from rasa_s2stemp.reply.screen import Screen, Verdict
from rasa_s2stemp.reply.word import in_turn
from rasa_s2stemp.store.manifest import Manifest
from rasa_s2stemp.store.table import Table
from rasa_s2stemp.text.language import is_understood
from rasa_s2stemp.text.pieces import MAX_MESSAGE_CHARACTERS
from rasa_s2stemp.text.tokens import bare_words, fold, tokenize

if TYPE_CHECKING:
    from rasa_s2stemp.reply.paper import PaperDecoder

# Why a check declines a message of a kind.
_UNSUITED = {
    ("positive", "bad"): Reason.BAD_NEWS,
    ("sympathy", "good"): Reason.NO_SETBACK,
    ("sympathy", "plain"): Reason.NO_SETBACK,
}
_LONGEST_AUTHORED = 400
_COVERED = 0.3  # the probability from which the authored text makes a move needless


class Style:
    """Threads can share one. Its ``repertoires`` are tried in turn: the author's, then the built-in one."""

    def __init__(
        self,
        manifest: Manifest,
        screen: Screen,
        table: Table,
        repertoires: Sequence["Repertoire | PaperDecoder"],
    ) -> None:
        self.name, self.check, self.language = manifest.name, manifest.check, manifest.language
        self.screen, self.table, self._repertoires = screen, table, repertoires
        self.sentences = [sentence.tokens for sentence in table.sentences]
        self.metrics: dict[str, Any] = manifest.training.metrics if manifest.training else {}
        self._caution = CAUTION[self.language].get(self.check, CAUTION[self.language]["question"])
        thresholds = (manifest.reply.threshold, manifest.training.threshold if manifest.training else None)
        self.threshold: float = next(
            (each for each in thresholds if each is not None), self._caution.threshold
        )
        self._blocked = BlockList(manifest.reply.blocked_words)
        self._vocabulary, self._said = set(fold(table.vocabulary)), set(map(bare_words, self.sentences))

    def wordings(self) -> list[Wording]:
        """All that the style can say."""
        return [wording for repertoire in self._repertoires for wording in repertoire.wordings()]

    def reply(
        self,
        message: str,
        recent: Sequence[str] = (),
        history: Sequence[str] = (),
        beside: str = "",
        overrides: Overrides = NO_OVERRIDES,
    ) -> Reply:
        """As ``Responder.reply``. ``beside`` is the authored text that the reply will go out with."""
        if len(message) > MAX_MESSAGE_CHARACTERS:
            return declined(Reason.LONG_MESSAGE)
        if is_payload(message):
            return declined(Reason.PAYLOAD)
        if not (tokens := tokenize(message)):
            return declined(Reason.EMPTY_MESSAGE)
        verdict = self.screen.judge(message)
        if verdict.sensitive or self.screen.any_grave(history):
            reply = declined(Reason.SENSITIVE)
        elif (pin := overrides.pins.get(key_of(message))) and not any(pin in said for said in recent):
            reply = Reply(pin, Source.CORPUS, 1.0, move=PINNED, wording=pin)
        elif not is_understood(tokens, self.language, self._vocabulary):
            reply = declined(Reason.NOT_UNDERSTOOD)
        elif reason := _UNSUITED.get((self.check, verdict.kind)):
            reply = declined(reason)
        else:
            guards = Guards(message, verdict.kind, self.language, recent, self._blocked, overrides)
            reply = self._answer(message, verdict, guards, beside)
        return replace(reply, kind=verdict.kind)

    def _answer(self, message: str, verdict: Verdict, guards: Guards, beside: str) -> Reply:
        # A plan may get good wishes, but only a built-in move, if it is sure, tells one from a request.
        wary = (self.check, verdict.kind) == ("positive", "plain")
        threshold = max(self.threshold, self._caution.threshold) if wary else self.threshold
        reply, tried = declined(Reason.NO_CANDIDATE), list[Candidate]()
        for repertoire in self._repertoires:
            offered = repertoire.choices(message, verdict.reading)
            choices = [choice for choice in offered if not (wary and choice.is_own)]
            candidates = list(self._candidates(choices, message, verdict, guards, beside))
            reply, tried = best_of(candidates, threshold), [*tried, *candidates]
            if reply.text is not None:
                break
        reason = Reason.BAD_NEWS if wary and reply.reason else reply.reason
        return replace(reply, reason=reason, candidates=ranked(tried))

    def _candidates(
        self, choices: list[Choice], message: str, verdict: Verdict, guards: Guards, beside: str
    ) -> Iterator[Candidate]:
        fillers, safest = FILLERS[self.language](message), 0.0
        covered = self.screen.judge(beside[:_LONGEST_AUTHORED]).reading.covered if beside else None
        for choice in sorted(choices, key=lambda choice: -choice.sensible):
            slot = Slot.of(choice.wordings[0].text)
            filler = filler_for(slot, verdict.reading, choice.number, fillers)
            wordings = in_turn(choice.wordings, message, verdict.kind)
            worded = (self._candidate(choice, each, filler, guards) for each in wordings)
            first = next(worded)
            candidate = next((each for each in chain([first], worded) if not each.dropped), first)
            if candidate.dropped:
                yield candidate
            elif guards.was_made(choice.wordings):
                yield replace(candidate, dropped=Guard.REPEAT)
            elif covered is not None and not choice.is_own and covered[choice.number] >= _COVERED:
                yield replace(candidate, dropped=Guard.ALREADY_SAID)
            elif choice.sensible < safest - (OWN_MARGIN if choice.is_own else self._caution.margin):
                yield replace(candidate, dropped=Guard.LESS_SAFE)
            else:
                safest = max(safest, choice.sensible)
                yield candidate

    def _candidate(self, choice: Choice, chosen: Wording, filler: str | None, guards: Guards) -> Candidate:
        text, segments = filled(chosen, filler)
        dropped = Guard.DOUBTFUL_FILLER if SLOT.search(text) else guards.objection(chosen, text)
        if chosen.origin is Origin.BUILTIN:
            source = Source.BUILTIN
        else:
            source = Source.CORPUS if bare_words(tokenize(text)) in self._said else Source.GENERATED
        score = None if dropped else choice.score
        return Candidate(text, source, score, segments, dropped, chosen.move, filler, chosen.text)
