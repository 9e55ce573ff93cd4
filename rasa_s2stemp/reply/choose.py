"""A built-in style's reply: choose a move, word it, fill it and guard it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rasa_s2stemp.config import ReplySettings
from rasa_s2stemp.models.moves import Move, Slot, builtin_moves
from rasa_s2stemp.models.reading import DETERMINERS, Reading
from rasa_s2stemp.reply.fill import FILLERS, Fillers
from rasa_s2stemp.reply.guards import BlockList
from rasa_s2stemp.reply.overrides import NO_OVERRIDES, Overrides
from rasa_s2stemp.reply.reasons import Guard, Source
from rasa_s2stemp.reply.result import Candidate, Reply, best_of
from rasa_s2stemp.reply.screen import Screen
from rasa_s2stemp.reply.word import was_made, wordings
from rasa_s2stemp.text.tokens import tokenize


class Caution(NamedTuple):
    threshold: float  # the score under which a style declines, unless its author sets another
    margin: float  # how far under the safest move's chance of being sensible the chosen one's may be


# docs/quality.md says how these were set.
CAUTION = {
    "en": {"question": Caution(0.7, 0.12), "positive": Caution(0.69, 0.03), "sympathy": Caution(0.7, 0.05)},
    "zh": {
        "question": Caution(0.69, 0.015),
        "positive": Caution(0.72, 0.02),
        "sympathy": Caution(0.72, 0.02),
    },
}
_COVERED = 0.3
_GENERIC_WORTH = 0.75  # on the scale of ``score``, where a specific reply is worth 1
_CANDIDATES = 12
_LONGEST_AUTHORED = 400


class Chooser:
    def __init__(self, check: str, settings: ReplySettings, screen: Screen) -> None:
        self._screen, self._blocked = screen, BlockList(settings.blocked_words)
        usual, self._margin = CAUTION[screen.language][check]
        self._threshold = usual if settings.threshold is None else settings.threshold
        moves = enumerate(builtin_moves(screen.language)[name] for name in screen.reader.moves)
        self._moves = {number: move for number, move in moves if move.style == check}

    def reply(
        self, message: str, recent: Sequence[str] = (), beside: str = "", overrides: Overrides = NO_OVERRIDES
    ) -> Reply:
        reading, fillers = self._screen.judge(message).reading, FILLERS[self._screen.language](message)
        covered = self._screen.judge(beside[:_LONGEST_AUTHORED]).reading.covered if beside else None
        candidates, safest = [], None
        for number in sorted(self._moves, key=lambda number: -reading.sensible[number])[:_CANDIDATES]:
            move, sensible = self._moves[number], float(reading.sensible[number])
            candidate = self._candidate(move, number, reading, fillers, message, overrides)
            if candidate.dropped:
                pass
            elif was_made(move, recent):
                candidate = replace(candidate, dropped=Guard.REPEAT)
            elif covered is not None and covered[number] >= _COVERED:
                candidate = replace(candidate, dropped=Guard.ALREADY_SAID)
            elif sensible < (safest := safest or sensible) - self._margin:
                candidate = replace(candidate, dropped=Guard.LESS_SAFE)
            candidates.append(candidate)
        return best_of(candidates, self._threshold)

    def _candidate(
        self, move: Move, number: int, reading: Reading, fillers: Fillers, message: str, overrides: Overrides
    ) -> Candidate:
        filler = None
        if move.slot is not Slot.NONE:
            determiner = DETERMINERS[reading.determiner[number]] if move.slot is Slot.NOUN else ""
            filler = fillers.phrase(reading.first[number], reading.width[number], determiner)
            if filler is None:
                return Candidate(move.wordings[0], Source.BUILTIN, None, (), Guard.DOUBTFUL_FILLER, move.name)
        for wording, text in wordings(move, filler, message):
            banned = overrides.bans(move.name, wording, text)
            if not banned and not self._blocked.matches(tokenize(text)):
                worth = _GENERIC_WORTH + (1 - _GENERIC_WORTH) * reading.specific[number]
                score = round(float(reading.sensible[number] * worth), 4)
                return Candidate(text, Source.BUILTIN, score, (), None, move.name, filler, wording)
        return Candidate(
            text,
            Source.BUILTIN,
            None,
            (),
            Guard.BANNED if banned else Guard.BLOCKED_WORD,
            move.name,
            filler,
            wording,
        )
