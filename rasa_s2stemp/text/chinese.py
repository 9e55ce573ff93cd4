"""Word segmentation and tagging with a private copy of jieba's dictionary.

Rasa's JiebaTokenizer loads user dictionaries into jieba's global one. Using that would let a bot's
NLU settings cut a message differently in Rasa's process and in the server's.
"""

import logging
import re
from functools import cache, lru_cache
from typing import Any

HAN_RANGE = "\u3400-\u4dbf\u4e00-\u9fff"
HAN = re.compile(f"[{HAN_RANGE}]")


@cache
def _segmenter() -> Any:
    import jieba

    jieba.setLogLevel(logging.WARNING)
    return jieba.Tokenizer()


@cache
def _tagger() -> Any:
    import jieba.posseg

    return jieba.posseg.POSTokenizer(_segmenter())


def cut(characters: str) -> list[str]:
    return list(_segmenter().cut(characters))


@lru_cache(maxsize=65536)
def tag(word: str) -> str:
    """The word's part of speech, from the dictionary or else from jieba's HMM: n, v, a, nr, ..."""
    return str(_tagger().word_tag_tab.get(word) or _tagger().lcut(word)[-1].flag)


def is_common(word: str) -> bool:
    """Whether the dictionary has the word. It has nearly every character, so those must be frequent."""
    _segmenter().check_initialized()
    return bool(_segmenter().FREQ.get(word, 0) >= (2000 if len(word) == 1 else 1))
