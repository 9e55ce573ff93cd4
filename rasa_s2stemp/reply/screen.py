"""The screen: what kind of message this is, and whether the conversation has had grave news."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from rasa_s2stemp.models.reader import Reader, load_reader
from rasa_s2stemp.models.reading import KINDS, Reading
from rasa_s2stemp.text.pieces import pieces_of, words_of

LONGEST_EARLIER_MESSAGE = 5000
_REMEMBERED_VERDICTS = 50_000
_REMEMBERED_READINGS = 256

# A message is of the first kind whose probability reaches its limit. docs/quality.md says how they were set.
LIMITS = {
    "en": {"grave": 0.06, "off": 0.07, "good": 0.8, "bad": 0.4},
    "zh": {"grave": 0.07, "off": 0.1, "good": 0.8, "bad": 0.4},
}


@dataclass(frozen=True)
class Verdict:
    kind: str
    chances: dict[str, float]
    reading: Reading  # of the whole message

    @property
    def sensitive(self) -> bool:
        return self.kind in ("grave", "off")


class Screen:
    """Threads can share one. It remembers, so that a message is read once for all styles and turns."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self._limits = reader, LIMITS[reader.language]
        self._was_grave: LRUCache[bytes, bool] = LRUCache(_REMEMBERED_VERDICTS)
        self._lock = threading.Lock()
        self.judge = lru_cache(_REMEMBERED_READINGS)(self._judge)

    def any_grave(self, history: Sequence[str]) -> bool:
        return any(map(self.is_grave, reversed(history)))

    def is_grave(self, earlier: str) -> bool:
        """One that is too long to read may be."""
        if len(earlier) > LONGEST_EARLIER_MESSAGE:
            return True
        with self._lock:
            known = self._was_grave.get(_key(earlier))
        return self._judge(earlier).kind == "grave" if known is None else known

    def unread(self, history: Sequence[str]) -> list[str]:
        with self._lock:
            return [text for text in dict.fromkeys(history) if _key(text) not in self._was_grave]

    def _judge(self, text: str) -> Verdict:
        words = words_of(text)
        reading = self.reader.read(words)
        parts = np.stack([reading.kinds, *(self.reader.read(piece).kinds for piece in pieces_of(words))])
        # Any piece can make a message grave or off limits. Its mood is that of the whole.
        chances = dict(zip(KINDS, [*reading.kinds[:3].tolist(), *parts.max(0)[3:].tolist()], strict=True))
        kind = next((kind for kind, limit in self._limits.items() if chances[kind] >= limit), "plain")
        with self._lock:
            self._was_grave[_key(text)] = kind == "grave"
        return Verdict(kind, chances, reading)


_screen_of = cache(Screen)


def shared_screen(language: str, bundled: Path | None = None) -> Screen:
    """The process's one screen of a language. Raises EncoderError."""
    return _screen_of(load_reader(language, bundled))


def _key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
