"""Ways in which a reply on the right topic can still be the wrong thing to say.

Sentence vectors barely see tense, person, or what has been said already, so these look at the words.
"""

import re
from collections.abc import Sequence

from rasa_s2stemp.text.shapes import find_nouns
from rasa_s2stemp.text.tokens import fold
from rasa_s2stemp.text.words import part_of_speech


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


_PAST = _any(r"was|were|did|didn't|wasn't|yesterday|ago|last (?:night|week|weekend|year)|昨天|昨晚|过")
_FUTURE = _any(
    r"will|\w+'ll|won't|going to|gonna|tomorrow|tonight|next|soon|plan\w*|good luck|hope|"
    r"^enjoy|^have (?:fun|an?)|(?:'m|am|'re|are) (?:going|off)|明天|准备|打算"
)
_PRESENT = _any(r"is|are|am|does|do|\w+'re|i'm|(?:what|how|who|it)'s")
_SPEAKER = _any(r"i|me|my|we|us|our|im|我|我们")
_OTHERS = (
    _any(r"he|him|his|他"),
    _any(r"she|her|她"),
    _any(r"they|them|their|those|他们"),
)
_KIN = tuple(
    map(
        _any,
        """
        m[ou]m|mother|我?妈妈?|母亲 dad|father|我?爸爸?|父亲 brothers?|哥哥?|弟弟 sisters?|姐姐?|妹妹
        sons?|儿子 daughters?|女儿 wife|老婆|妻子 husband|老公|丈夫 aunt uncle niece nephew
        gran(?:d?ma|dmother|ny)?|奶奶|外婆 grand(?:pa|d?ad|father)|爷爷|外公
        cats?|kittens?|小?猫咪? dogs?|pupp(?:y|ies)|小?狗狗?
        """.split(),
    )
)
_BEFORE_PLACES = frozenset("in to from at near 在 去 到".split())
_ENDED = _any(r"finished|finally|passed|done|over|went|submitted|cancelled|canceled|won|accepted|back from")
_ONGOING = _any(r"going|coming along|getting on|will|feeling about|looking forward|good luck|goes|so far")
_AGREES = re.compile(
    r"^(?:yes|yeah|yep|yea|yup|no|nope|nah|me|same|true|exactly|agreed|right|sure|okay|ok|sorry)\b"
    r"|\b(?:too|also|either|agree|thanks?)\b"
)
_CONTRAST = _any(r"but|though|other|else|better|still|more|than")
_TIME = (
    r"\w+day|tomorrow|tonight|(?:next|last|this) \w+|\d+ ?[ap]m|\w+ (?:minutes|hours|days|weeks|months|years)"
)
# A kind of question, and the sign that the message has answered it.
_ANSWERED = (
    (_any(r"when|how long|what time"), _any(_TIME)),
    (_any(r"how (?:many|much|old)"), _any(r"\d+|two|three|four|five|six|ten|twenty")),
    (re.compile(r"^what .* (?:about|on) \?"), _any(r"about|(?:talk|seminar|book|paper|lecture|one) on")),
    (
        _any(r"(?:do|did) you (?:like|enjoy|love|think (?:of|about))|how (?:was|did|is)|you a fan"),
        _any(
            r"like|liked|love|loved|enjoy\w*|hate\w*|favou?rite|great|good|amazing|awesome|wonderful|awful|bad"
        ),
    ),
    (
        _any(r"(?:have|did) you (?:ever )?(?:seen?|heard?|been|watch\w*)"),
        _any(r"saw|seen|watched|was|love|like"),
    ),
    (_any(r"what (?:is|was) your|who (?:is|was) your|what's your|who's your"), _any(r"my favou?rite")),
)


class Clashes:
    """Compares replies with one message."""

    def __init__(self, message: Sequence[str], language: str) -> None:
        self._text = " ".join(fold(message))
        self._tense, self._ended = _tense(message), _ENDED.search(self._text)
        self._strangers = [not words.search(self._text) for words in _OTHERS]
        self._unmentioned = [words for words in _KIN if not words.search(self._text)]
        self._answered = [asked for asked, given in _ANSWERED if given.search(self._text)]
        nouns = find_nouns(message, language)
        self._kinds = {noun.kind.removeprefix("the ") for noun in nouns}
        names = [noun.start for noun in nouns if noun.kind.endswith(("name", "modifier"))]
        self._has_name = bool(names)
        self._has_place = any(start and message[start - 1] in _BEFORE_PLACES for start in names)

    def measure(self, reply: Sequence[str]) -> dict[str, float]:
        text, tense = " ".join(fold(reply)), _tense(reply)
        he, she, they = (
            new and words.search(text) for new, words in zip(self._strangers, _OTHERS, strict=True)
        )
        answered = any(asked.search(text) for asked in self._answered)
        found = {
            "needless_past": tense == "past" and self._tense != "past",
            "needless_future": tense == "future" and self._tense == "past",
            "ignores_end": self._ended and _ONGOING.search(text),
            "same_tense": tense == self._tense and tense in ("past", "future"),
            "speaks_of_self": _SPEAKER.search(text) and "hope" not in text,
            "unknown_person": ((he or she) and not self._has_name) or (they and "plural" not in self._kinds),
            "unknown_kin": any(words.search(text) for words in self._unmentioned),
            "already_answered": answered or ("where" in fold(reply) and self._has_place),
            "agrees": _AGREES.search(text),
            "contrast": _CONTRAST.search(text),
            "comma": "," in reply,
        }
        return {name: float(bool(value)) for name, value in found.items()}


def _tense(tokens: Sequence[str]) -> str | None:
    text = " ".join(fold(tokens))
    if _FUTURE.search(text):
        return "future"
    if _PAST.search(text):
        return "past"
    if _PRESENT.search(text):
        return "present"
    return "past" if any(part_of_speech(token) in ("VBD", "VBN") for token in tokens) else None
