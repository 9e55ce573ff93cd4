"""What ``s2stemp check`` reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rasa_s2stemp.corpus.entries import Entry


@dataclass(frozen=True)
class Finding:
    level: Literal["fact", "warning", "error"]
    text: str
    lines: Sequence[Entry] = ()
