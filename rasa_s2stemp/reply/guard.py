"""Guards: the rules that drop a candidate whatever its score."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rasa_s2stemp.models.moves import SLOT, Origin, Wording
from rasa_s2stemp.reply.overrides import Overrides
from rasa_s2stemp.reply.reasons import Guard
from rasa_s2stemp.text.chinese import HAN
from rasa_s2stemp.text.tokens import bare_words, tokenize
from rasa_s2stemp.text.words import bare, is_fact, stem, word_list

_JOINERS = str.maketrans("-/_#@", "     ")
_PRONOUNS = frozenset(("i", "me", "my", "am", "you", "your", "are", "we", "our", "我", "你"))


class BlockList:
    """Words and phrases, whatever their case. Chinese ones match anywhere, as it has no spaces."""

    def __init__(self, extra: Sequence[str]) -> None:
        entries = [*word_list("blocked_en"), *word_list("blocked_zh"), *extra]
        self._chinese = {
            "".join(filter(str.isalnum, entry.lower())) for entry in entries if HAN.search(entry)
        }
        self._phrases = {self._words(tokenize(entry)) for entry in entries if not HAN.search(entry)} - {()}
        self._lengths = set(map(len, self._phrases))

    def matches(self, tokens: Sequence[str]) -> bool:
        words, joined = self._words(tokens), "".join(bare_words(tokens))
        if any(
            words[start : start + n] in self._phrases for n in self._lengths for start in range(len(words))
        ):
            return True
        return not joined.isascii() and any(entry in joined for entry in self._chinese)

    @staticmethod
    def _words(tokens: Sequence[str]) -> tuple[str, ...]:
        return tuple(" ".join(map(bare, bare_words(tokens))).translate(_JOINERS).split())


class Guards:
    """Those of one reply. ``kind`` is the screen's word for the message."""

    def __init__(
        self,
        message: str,
        kind: str,
        language: str,
        recent: Sequence[str],
        blocked: BlockList,
        overrides: Overrides,
    ) -> None:
        self._kind, self._language, self._blocked, self._overrides = kind, language, blocked, overrides
        self._recent, self._runs = recent, list(map(self._run, recent))
        self._given = set(map(bare, tokenize(message)))
        self._stems = {*map(stem, self._given), *_PRONOUNS}

    def objection(self, chosen: Wording, text: str) -> Guard | None:
        """The first guard that refuses ``text``, which is the wording with its slot filled."""
        if self._overrides.bans(chosen.move, chosen.text, text):
            return Guard.BANNED
        if self._blocked.matches(tokens := tokenize(text)):
            return Guard.BLOCKED_WORD
        if not chosen.suits(self._kind):
            return Guard.WRONG_MOOD
        if chosen.origin is not Origin.BUILTIN:
            if not _facts(chosen.text, self._language) <= self._given:
                return Guard.INVENTED_FACT
            if all(stem(word) in self._stems for word in bare_words(tokens)):
                return Guard.ECHO
        run = self._run(text)
        return Guard.REPEAT if any(run in said for said in self._runs) else None

    def was_made(self, wordings: Sequence[Wording]) -> bool:
        """Whether the bot has lately used any of a move's wordings, with any filler."""
        return any(_pattern(each.text).search(said) for each in wordings for said in self._recent)

    def _run(self, text: str) -> str:
        """Its letters and digits, with single spaces where the language has any."""
        words = "".join(each if each.isalnum() else " " for each in text.lower()).split()
        return "".join(words) if self._language == "zh" else f" {' '.join(words)} "


@lru_cache(maxsize=4096)
def _facts(text: str, language: str) -> set[str]:
    tokens = tokenize(SLOT.sub(" _ ", text))
    return {bare(token) for place, token in enumerate(tokens) if is_fact(token, language, place == 0)}


@lru_cache(maxsize=4096)
def _pattern(text: str) -> re.Pattern[str]:
    shape = "[^.!?。！？]{1,120}".join(map(re.escape, SLOT.split(text)))
    return re.compile(rf"(?:^|(?<=[\s。！？])){shape}", re.IGNORECASE)
