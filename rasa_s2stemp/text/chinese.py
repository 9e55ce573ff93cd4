"""Word segmentation and tagging with a private copy of jieba's dictionary.

Rasa's JiebaTokenizer loads user dictionaries into jieba's global one. Using that would let a bot's
NLU settings cut a message differently in Rasa's process and in the server's.
"""

import logging
import re
import warnings
from functools import cache, lru_cache
from typing import Any

HAN_RANGE = "\u3400-\u4dbf\u4e00-\u9fff"
HAN = re.compile(f"[{HAN_RANGE}]")
# The commonest, and the prefixes of nicknames.
_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟"
    "谭陆汪范金石廖贾夏韦方白邹孟熊秦邱江尹薛段雷侯龙史陶黎贺顾毛郝龚邵钱严武戴莫孔汤鲁柳乔岳诸司欧成小老阿"
)


@cache
def _segmenter() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about jieba's own source, on newer Pythons
        import jieba
        import jieba.posseg

    jieba.setLogLevel(logging.WARNING)
    return jieba.Tokenizer()


@cache
def _tagger() -> Any:
    segmenter = _segmenter()
    from jieba.posseg import POSTokenizer

    return POSTokenizer(segmenter)


def cut(characters: str) -> list[str]:
    return list(_segmenter().cut(characters))


@lru_cache(maxsize=65536)
def tag(word: str) -> str:
    """The word's part of speech, from the dictionary or else from jieba's HMM: n, v, a, nr, ..."""
    return str(_tagger().word_tag_tab.get(word) or _tagger().lcut(word)[-1].flag)


def is_name(word: str) -> bool:
    """jieba's tag, less the many ordinary words, exclamations and idioms that it takes for names."""
    if len(word) == 1 or word.startswith(tuple("很真祝好")) or (word[0] == "太" and word != "太平洋"):
        return False
    if tag(word) == "nr":
        return len(word) < 4 and word[0] in _SURNAMES
    return tag(word).startswith(("nr", "ns", "nt"))


def is_common(word: str) -> bool:
    """Whether the dictionary has the word. It has nearly every character, so those must be frequent."""
    _segmenter().check_initialized()
    return bool(_segmenter().FREQ.get(word, 0) >= (2000 if len(word) == 1 else 1))
