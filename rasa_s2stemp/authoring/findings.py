"""What ``s2stemp check`` reports."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from rasa_s2stemp.corpus.entries import Entry


class Finding(NamedTuple):
    level: Literal["fact", "warning", "error"]
    text: str
    lines: Sequence[Entry] = ()
