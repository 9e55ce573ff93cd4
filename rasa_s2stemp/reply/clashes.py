"""Ways in which a reply on the right topic can still be the wrong thing to say.

Sentence vectors barely see tense, person, or what has been said already, so these look at the words.
"""

import re
from collections.abc import Sequence

from rasa_s2stemp.reply.checks import mood
from rasa_s2stemp.text.shapes import find_nouns
from rasa_s2stemp.text.tokens import fold
from rasa_s2stemp.text.words import part_of_speech


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


_PAST = _any(r"was|were|did|didn't|wasn't|yesterday|ago|last (?:night|week|weekend|year)|昨天|昨晚|过")
_FUTURE = _any(
    r"will|\w+'ll|won't|going to|gonna|tomorrow|tonight|next|soon|plan\w*|good luck|hope|"
    r"(?:'m|am|'re|are) (?:going|off)|明天|准备|打算"
)
_PRESENT = _any(r"is|are|am|does|do|\w+'re|i'm|(?:what|how|who|it)'s")
_SPEAKER = _any(r"i|me|my|we|us|our|im|我|我们")
_LISTENER = _any(r"you|your|你|你们")
_OTHERS = (
    _any(r"he|him|his|他"),
    _any(r"she|her|她"),
    _any(r"they|them|their|those|他们"),
)
_OPEN_QUESTION = _any(r"what|how|why|which|who|where|when|什么|怎么|为什么|哪里|谁")
_BEFORE_PLACES = frozenset("in to from at near 在 去 到".split())
_ENDED = _any(r"finished|finally|passed|done|over|went|submitted|cancelled|canceled|won|accepted|back from")
_ONGOING = _any(r"going|coming along|getting on|will|feeling about|looking forward|good luck|goes|so far")
_OWN = _any(r"i|im|we|me|us|我|我们")
_SAME_VERB = tuple(
    (_any(words.split("|")[0]), _any(words))
    for words in (
        "go|went|going",
        "have for|had|having",
        "think|thought",
        "like|liked|love",
        "mean|meant",
        "see|saw|seen",
        "get|got",
    )
)
_AGREES = re.compile(
    r"^(?:yes|yeah|yep|yea|yup|no|nope|nah|me|same|true|exactly|agreed|right|sure|okay|ok|sorry)\b"
    r"|\b(?:too|also|either|agree|thanks?)\b"
)
_LINKS = re.compile(r"^(?:and|but|or|because|like|well|so)\b")
_CONTRAST = _any(r"but|though|other|else|better|still|more|than")
_NEGATION = _any(r"not|no|never|\w+n't")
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
        self._tense = _tense(message)
        self._mood = mood(message, language)[0] > 0.3
        nouns = find_nouns(message, language)
        self._kinds = {noun.kind.removeprefix("the ") for noun in nouns}
        names = [noun.start for noun in nouns if noun.kind.endswith(("name", "modifier"))]
        self._has_name = bool(names)
        self._has_place = any(start and message[start - 1] in _BEFORE_PLACES for start in names)

    def measure(self, reply: Sequence[str]) -> dict[str, float]:
        text, tense = " ".join(fold(reply)), _tense(reply)
        he, she, they = (bool(words.search(text)) and not words.search(self._text) for words in _OTHERS)
        answered = any(asked.search(text) and given.search(self._text) for asked, given in _ANSWERED)
        found = {
            "needless_past": tense == "past" and self._tense != "past",
            "past_for_future": tense == "past" and self._tense == "future",
            "ignores_past": self._tense == "past" and tense in ("present", "future"),
            "future_for_past": self._tense == "past" and tense == "future",
            "ignores_end": _ENDED.search(self._text) and _ONGOING.search(text),
            "ignores_future": self._tense == "future" and _ONGOING.search(text) and tense != "future",
            "own_news": _LISTENER.search(text) and not _OWN.search(self._text),
            "asks_again": _OPEN_QUESTION.search(text)
            and any(a.search(text) and b.search(self._text) for a, b in _SAME_VERB),
            "same_tense": tense == self._tense and tense in ("past", "future"),
            "wrong_person": _LISTENER.search(text) and not _SPEAKER.search(self._text),
            "speaks_of_self": _SPEAKER.search(text) and "hope" not in text,
            "unknown_person": ((he or she) and not self._has_name) or (they and "plural" not in self._kinds),
            "already_answered": answered or ("where" in fold(reply) and self._has_place),
            "closed_question": "?" in reply[-1] and not _OPEN_QUESTION.search(text),
            "question_back": "?" in self._text,
            "agrees": _AGREES.search(text),
            "links": _LINKS.search(text),
            "contrast": _CONTRAST.search(text),
            "negated": _NEGATION.search(text),
            "comma": "," in reply,
            "message_negated": _NEGATION.search(self._text),
            "message_mood": self._mood,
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
