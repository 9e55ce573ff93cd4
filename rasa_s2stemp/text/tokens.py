"""From text to tokens and back.

Stored styles hold these tokens, so a change to the rules must come with a new ``VERSION`` that
leaves the old rules in place for the styles that name them.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rasa_s2stemp.text import chinese
from rasa_s2stemp.text.chinese import HAN, HAN_RANGE

VERSION = 1
MAX_REPLY_TOKENS = 30

_LETTER = rf"[^\W{HAN_RANGE}]"
_TOKEN = re.compile(
    rf"""
      (?:https?://|www\.)[!-~]*[A-Za-z0-9/=]                    # URL, without the sentence's stop
    | [A-Za-z0-9][A-Za-z0-9._+-]{{0,63}}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+
    | \#[{HAN_RANGE}\w]{{1,30}}\#                               # Chinese hashtag
    | [\#@]{_LETTER}+
    | \d+(?::\d\d)?[ ]?(?:[ap]\.m\.|[ap]m(?!{_LETTER}))         # time of day
    | (?:\d{{4}}年)?\d{{1,2}}月\d{{1,2}}[日号]
    | [$€£¥]\d+(?:[.,]\d+)*{_LETTER}*
    | \d+(?:[.,:/-]\d+)+(?:[%€]|{_LETTER}*) | \d+[%€]
    | (?:[A-Za-z]\.){{2,}} | (?:mr|mrs|ms|dr|prof|st|vs)\.
    | [A-Za-z](?:\+\+|\#)(?!{_LETTER})
    | {_LETTER}+(?:\.(?:com|org|net|edu|io)\b|['&/-]{_LETTER}+)*
    | [{HAN_RANGE}]+
    | \.{{2,}} | [?!]+ | \S
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN = str.maketrans("‘’‚“”„", "'''\"\"\"", "\u200b\ufeff\u00ad")
_STOP = re.compile(r"[?!]+|[.。]")
_OPENING = frozenset("([{《【「")
_CLOSING = frozenset(")]}》】」")
_QUOTES = {'"': "“”", "'": "‘’"}
_TRAILING = re.compile(r"[?!]+|\.+|[,;:%。、]")
_FULL_WIDTH = str.maketrans("?!,;:()", "？！，；：（）")
_PRONOUN_I = re.compile(r"i(?:'(?:m|d|ll|ve))?")


def tokenize(text: str) -> list[str]:
    """Words and punctuation in their own letter case. Runs of Chinese characters go through jieba."""
    tokens = []
    for token in _TOKEN.findall(unicodedata.normalize("NFKC", text).translate(_PLAIN)):
        if HAN.match(token):
            tokens += chinese.cut(token)
        elif token.isprintable():
            tokens.append(token)
    return tokens


@lru_cache(maxsize=65536)
def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


@lru_cache(maxsize=65536)
def is_stop(token: str) -> bool:
    return _STOP.fullmatch(token) is not None


@lru_cache(maxsize=65536)
def is_pronoun_i(token: str) -> bool:
    return _PRONOUN_I.fullmatch(token.lower()) is not None


def fold(tokens: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str.lower, tokens))


def bare_words(tokens: Iterable[str]) -> tuple[str, ...]:
    """What is left of a sentence with case and punctuation aside."""
    return fold(filter(is_word, tokens))


def split_sentences(tokens: Sequence[str]) -> list[list[str]]:
    """Cut after each stop. A closing quote or bracket stays with its sentence."""
    sentences: list[list[str]] = [[]]
    ended = quoted = False
    for token in tokens:
        closes = token in _CLOSING or (token == '"' and quoted) or is_stop(token)
        if ended and not closes:
            sentences.append([])
            ended = False
        sentences[-1].append(token)
        quoted ^= token == '"'
        ended |= is_stop(token)
    return [sentence for sentence in sentences if any(map(is_word, sentence))]


def spell(tokens: Sequence[str], language: str) -> list[str]:
    """Each token as it is printed, with the space before it if it has one."""
    pieces: list[str] = []
    open_quotes: set[str] = set()
    capital = language == "en"
    glue = True
    for position, token in enumerate(tokens):
        opens, closes = token in _OPENING, token in _CLOSING or _TRAILING.fullmatch(token) is not None
        if token in _QUOTES:
            opens = token not in open_quotes and token in tokens[position + 1 :]
            closes = not opens
            open_quotes = open_quotes | {token} if opens else open_quotes - {token}
        if language == "zh":
            spaced = position > 0 and _is_latin(token) and _is_latin(tokens[position - 1])
            piece = _chinese_form(token, opens)
        else:
            spaced = not (glue or closes)
            raised = capital and token.islower() and not re.search(r"[@/]|\.\w\w", token)
            piece = token[0].upper() + token[1:] if raised or is_pronoun_i(token) else token
            capital = is_stop(token) or (capital and not is_word(token))
        pieces.append(" " + piece if spaced else piece)
        glue = opens
    return pieces


def detokenize(tokens: Sequence[str], language: str) -> str:
    return "".join(spell(tokens, language))


def _is_latin(token: str) -> bool:
    return is_word(token) and not HAN.search(token)


def _chinese_form(token: str, opens: bool) -> str:
    if token in _QUOTES:
        return _QUOTES[token][0 if opens else 1]
    if is_word(token):
        return token
    return "。" if token == "." else "……" if token.startswith("..") else token.translate(_FULL_WIDTH)
