"""Why nothing was added, and why a candidate was dropped. Users read the values."""

from enum import Enum


class _Explained(str, Enum):
    """Each member is equal to its name in lower case, and has a ``meaning`` in plain words."""

    meaning: str
    __str__ = str.__str__

    def __new__(cls, value: str, meaning: str = "") -> "_Explained":
        member = str.__new__(cls, value)
        member._value_, member.meaning = value, meaning
        return member


class Source(_Explained):
    BUILTIN = "builtin", "a built-in wording"
    CORPUS = "corpus", "a whole sentence of yours"
    GENERATED = "generated", "a filled or newly written wording in your voice"
    AUTHORED = "authored", "your text alone"


class Reason(_Explained):
    RATE = "rate", "This reply fell outside the share that is styled."
    SHADOW = "shadow", "A sentence was ready, but the response is in shadow."
    STYLING_OFF = "styling_off", "Styling is turned off."
    NO_TEXT = "no_text", "The response has no text, or the action gave its own."
    PLACEHOLDER = "placeholder", "Replacing the text would drop a placeholder's value."
    BAD_SETTINGS = "bad_settings", "The response's settings have a mistake, which the log names."
    UNKNOWN_STYLE = "unknown_style", "The model has no such style."

    FORM_ACTIVE = "form_active", "A form is asking its own questions."
    AUTHORED_QUESTION = "authored_question", "The text already asks a question."
    ALREADY_ASKED = "already_asked", "The bot has already asked a question in this turn."

    EMPTY_MESSAGE = "empty_message", "The message is blank."
    PAYLOAD = "payload", "The message is a button's payload or an external event."
    LONG_MESSAGE = "long_message", "The message is too long."
    SENSITIVE = "sensitive", "The message seems grave or off limits, or an earlier one seemed grave."
    NOT_UNDERSTOOD = "not_understood", "The message doesn't seem to be in the style's language."
    BAD_NEWS = "bad_news", "The message is no good news, so a positive remark would be out of place."
    NO_SETBACK = "no_setback", "The message tells of no setback, so sympathy would be out of place."
    NO_CANDIDATE = "no_candidate", "Every candidate was dropped."
    LOW_SCORE = "low_score", "No candidate was sure enough to fit."

    TIMEOUT = "timeout", "The deadline passed."
    BUSY = "busy", "Too many requests were waiting."
    LOADING = "loading", "The styles were still loading."
    MISSING_ENCODER = "missing_encoder", "The reader, or the style's own encoder, could not be loaded."
    MODEL_ERROR = "model_error", "The style could not be loaded, or failed on this message."
    ERROR = "error", "The style failed on this message, in a suggestion."


class Guard(_Explained):
    BANNED = "banned", "Its wording or its move is banned."
    BLOCKED_WORD = "blocked_word", "It has a blocked word."
    DOUBTFUL_FILLER = "doubtful_filler", "It would repeat words that aren't safe to repeat."
    INVENTED_FACT = "invented_fact", "It has a number, date, address or name that the message lacks."
    WRONG_MOOD = "wrong_mood", "Its tone doesn't suit the news."
    REPEAT = "repeat", "The bot has lately said it, or made its move."
    ALREADY_SAID = "already_said", "The authored text makes it needless."
    LESS_SAFE = "less_safe", "Another move is clearly likelier to be sensible."
    ECHO = "echo", "It has only the message's words."
