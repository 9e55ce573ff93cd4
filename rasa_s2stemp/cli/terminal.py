"""Printing text that came from users' files."""

import re
import sys
from typing import TextIO

# Control characters and the marks that turn text around. Tabs and line feeds are harmless.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def say(text: str = "", file: TextIO | None = None) -> None:
    """Print, spelling out whatever would steer the terminal or is missing from its encoding."""
    file = file or sys.stdout
    encoding = file.encoding or "utf-8"
    text = _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
    print(text.encode(encoding, "backslashreplace").decode(encoding), file=file)
