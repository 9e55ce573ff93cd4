"""A text that is used up as it is read, so that no word is understood twice."""

import re

GAP = "~"  # stands where words have been read

_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = (
    {word: value for words in (_UNITS, _ORDINALS) for value, word in enumerate(words, 1)}
    | {word: 10 * value for value, word in enumerate(_TENS, 2)}
    | {"twentieth": 20, "thirtieth": 30}
)
_NUMBER = re.compile(
    rf"\b(?:(?:{'|'.join(_TENS)})[- ](?:{'|'.join(_UNITS[:9] + _ORDINALS[:9])})|{'|'.join(_VALUES)})\b"
)
# "One" is no number in "that one" or "the Thursday one".
_PRONOUN = re.compile(
    r"\b(the|that|this|last|next|other|no|which|another|book|the(?: (?!at |twenty|thirty)\S+){1,2}) one\b"
    r"(?! (?:pm|o'?clock|hour))"
)


class TimeError(ValueError):
    """A time that can't be. Its message is for the user."""


def with_digits(text: str) -> str:
    """In lower case, with "twenty-five" as "25" and "third" as "3rd"."""

    def digits(match: re.Match[str]) -> str:
        words = re.split("[- ]", match[0])
        ordinal = words[-1] in _ORDINALS or words[-1].endswith("ieth")
        value = sum(_VALUES[word] for word in words)
        suffix = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < value < 20 else value % 10, "th")
        return f"{value}{suffix * ordinal}"

    text = re.sub(r"\b(?:one|1)[- ](?:to|on)[- ](?:one|1)\b|\b1:1\b|\b1-2-1\b", "meeting", text, flags=re.I)
    text = " ".join(text.lower().replace("’", "'").replace("–", "-").split())
    return _NUMBER.sub(digits, _PRONOUN.sub(r"\1", text))


class Phrase:
    def __init__(self, text: str) -> None:
        self.rest = re.sub(r"(?<![a-z])([ap])\.m\b\.?", r"\1m", with_digits(text))

    def take(self, pattern: str) -> re.Match[str] | None:
        """The first whole-word match, which is then gone from the text."""
        match = re.search(rf"(?<![\w:])(?:{pattern})(?!\w)", self.rest)
        if match:
            self.rest = f"{self.rest[: match.start()]} {GAP} {self.rest[match.end() :]}"
        return match
