"""Guards: the rules that drop a candidate whatever its score."""

from collections.abc import Sequence

from rasa_s2stemp.store.manifest import Manifest
from rasa_s2stemp.text.checks import in_style
from rasa_s2stemp.text.chinese import HAN
from rasa_s2stemp.text.tokens import is_word, tokenize, wording
from rasa_s2stemp.text.vocabulary import CONTROL_TOKENS
from rasa_s2stemp.text.words import bare, is_fact, stem, word_list

_PAIRED = ("()", "[]", "{}", "《》", "【】")
_JOINERS = str.maketrans("-/_#@", "     ")
_PRONOUNS = frozenset(("i", "me", "my", "am", "you", "your", "are", "we", "our", "我", "你"))


class BlockList:
    """Words and phrases, whatever their case. Chinese ones match anywhere, as it has no spaces."""

    def __init__(self, extra: Sequence[str]) -> None:
        entries = [*word_list("blocked_en"), *word_list("blocked_zh"), *extra]
        self._chinese = {"".join(wording(tokenize(entry))) for entry in entries if HAN.search(entry)}
        self._phrases = {self._words(tokenize(entry)) for entry in entries if not HAN.search(entry)} - {()}
        self._lengths = set(map(len, self._phrases))

    def matches(self, tokens: Sequence[str]) -> bool:
        words, joined = self._words(tokens), "".join(wording(tokens))
        if any(
            words[start : start + n] in self._phrases for n in self._lengths for start in range(len(words))
        ):
            return True
        return not joined.isascii() and any(entry in joined for entry in self._chinese)

    @staticmethod
    def _words(tokens: Sequence[str]) -> tuple[str, ...]:
        return tuple(" ".join(map(bare, wording(tokens))).translate(_JOINERS).split())


class Guards:
    """The guards of one reply."""

    def __init__(
        self, manifest: Manifest, blocked: BlockList, message: Sequence[str], recent: Sequence[str]
    ) -> None:
        self._language, self._check, self._blocked = manifest.language, manifest.check, blocked
        self._given = {bare(token) for token in message}
        self._said = {stem(word) for word in wording(message)} | _PRONOUNS
        self._recent = [self._run(tokenize(text)) for text in recent]

    def objection(self, tokens: Sequence[str]) -> str | None:
        """The name of the first guard that refuses the sentence, if one does."""
        if any(token in CONTROL_TOKENS for token in tokens):
            return "control_token"
        if self.invents_fact(tokens):
            return "invented_fact"
        if not in_style(tokens, self._check, self._language):
            return "not_in_style"
        if self._blocked.matches(tokens):
            return "blocked_word"
        if not is_word(tokens[0]) or tokens.count('"') % 2 or _is_unpaired(tokens):
            return "malformed"
        if all(stem(word) in self._said for word in wording(tokens)):
            return "echo"
        return "repeat" if self.repeats(tokens) else None

    def repeats(self, tokens: Sequence[str]) -> bool:
        run = self._run(tokens)
        return any(run in said for said in self._recent)

    def invents_fact(self, tokens: Sequence[str]) -> bool:
        return any(
            is_fact(token, self._language, position == 0) and bare(token) not in self._given
            for position, token in enumerate(tokens)
        )

    def _run(self, tokens: Sequence[str]) -> str:
        return "".join(wording(tokens)) if self._language == "zh" else f" {' '.join(wording(tokens))} "


def _is_unpaired(tokens: Sequence[str]) -> bool:
    return any(tokens.count(opening) != tokens.count(closing) for opening, closing in map(tuple, _PAIRED))
