"""What kind of word a token is: a function word, a fact (number, date, name), a known word."""

import re
import sys
from functools import cache, lru_cache
from importlib import metadata, resources
from pathlib import Path

import snowballstemmer

from rasa_s2stemp.text import chinese
from rasa_s2stemp.text.chinese import HAN
from rasa_s2stemp.text.tokens import is_pronoun_i, is_word

_CLITIC = re.compile(r"'(?:s|m|d|ll|re|ve)$|n't$")
_NUMBER_OR_DATE = re.compile(
    r"""\d | [@\#] | ^www\. | \.(?:com|org|net|edu|io)\b | ://
    | \b(?: two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen(?<!canteen)|dozen
          | (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ies)|hundred|thousand|[mb]illion
          | third|(?:four|fif|six|seven|eigh|nin|ten)th
          | (?:mon|tues|wednes|thurs|fri|satur|sun)days?|today|tonight|tomorrow|yesterday
          | january|february|march|april|june|july|august|september|october|november|december)\b
    | ^[第零一]?[二两三四五六七八九十百千万亿](?!分$|万$|一$|足$|度$)
    | [今明昨前后][天晚早年日] | 去年 | (?:周|星期|礼拜)[一二三四五六日天] | ^一月
    """,
    re.VERBOSE,
)
# Written with capitals or tagged as names, but naming nobody.
_NOT_NAMES = frozenset(
    (
        "ok tv phd cv dvd cd wi-fi lol app "
        "家里人 天冷 日程安排 顺顺利利 一路平安 谢谢 东西 明白 恭喜 城市 "
        "福利 马拉松 夏令营 小家伙 长跑 新鲜 小姐 老公"
    ).split()
)
_CONTENT_TAGS = ("NN", "VB", "JJ", "FW", "CD", *"nvailjs")


@cache
def word_list(name: str) -> tuple[str, ...]:
    """The lines of one of the data files."""
    text = (resources.files(__package__) / "data" / f"{name}.txt").read_text(encoding="utf-8")
    return tuple(line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#"))


@cache
def _english_tags() -> dict[str, str]:
    """TextBlob's dictionary. Importing TextBlob would load NLTK, which takes a second and 100 MB."""
    file = metadata.distribution("textblob").locate_file("textblob/en/en-lexicon.txt")
    lines = Path(str(file)).read_text(encoding="utf-8").splitlines()
    return {row[0]: sys.intern(row[1]) for row in map(str.split, lines) if row and row[0] != ";;;"}


@cache
def _function_words() -> frozenset[str]:
    return frozenset(" ".join(word_list("function_words")).split())


@lru_cache(maxsize=65536)
def bare(token: str) -> str:
    """The word in lower case, without a possessive or contraction: "Ann's" gives "ann"."""
    return _CLITIC.sub("", token.lower())


@lru_cache(maxsize=65536)
def stem(token: str) -> str:
    # A stemmer keeps its word in its own state, so threads can't share one.
    return str(snowballstemmer.stemmer("english").stemWord(bare(token)))


@lru_cache(maxsize=65536)
def part_of_speech(token: str) -> str:
    """The word's likeliest tag out of context: Penn's for English, jieba's first letter for Chinese."""
    if HAN.match(token):
        return chinese.tag(token)[0]
    word = bare(token)
    guess = next(
        (tag for end, tag in (("ing", "VBG"), ("ed", "VBN"), ("s", "NNS")) if word.endswith(end)), "NN"
    )
    return _english_tags().get(word, guess)


@lru_cache(maxsize=65536)
def is_content(token: str) -> bool:
    """Whether the token says what a sentence is about."""
    if not is_word(token) or token.lower().endswith("n't") or bare(token) in _function_words():
        return False
    return part_of_speech(token).startswith(_CONTENT_TAGS)


def is_known(token: str) -> bool:
    """Whether the language's dictionary has the word, names aside."""
    if HAN.match(token):
        return chinese.is_common(token)
    tags = (_english_tags().get(part, "FW") for part in re.split("[-/]", bare(token)))
    return token.lower().endswith("n't") or bare(token) in _function_words() or "FW" not in tags


@lru_cache(maxsize=65536)
def is_fact(token: str, language: str, first: bool = False) -> bool:
    """Whether the token is a number, date, address or name. ``first``: it opens its sentence."""
    return _NUMBER_OR_DATE.search(bare(token)) is not None or is_name(token, language, first)


@lru_cache(maxsize=65536)
def is_name(token: str, language: str, first: bool = False) -> bool:
    word = bare(token)
    if not is_word(token) or word in _NOT_NAMES or is_pronoun_i(token) or _NUMBER_OR_DATE.search(word):
        return False
    if HAN.match(token):
        return chinese.is_name(token)
    if language == "zh" or (not first and token != token.lower()):
        return True
    tagged_as_name = _english_tags().get(word.capitalize(), "").startswith("NNP")
    return tagged_as_name and not is_known(word) and word not in _english_tags()
