"""From a line of an author's file to the tokens of its sentences."""

from collections.abc import Sequence

from rasa_s2stemp.text.chinese import HAN
from rasa_s2stemp.text.pieces import MAX_MESSAGE_CHARACTERS
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, fold, is_stop, is_word, split_sentences, tokenize

TOO_LONG = f"sentences of more than {MAX_REPLY_TOKENS} tokens"
_ASKING = frozenset(
    "what when where who whom whose which why how is are was were do does did have has can could will would "
    "should what's how's who's where's when's 吗 呢 什么 怎么 为什么 怎么样 哪里 哪些 如何 多少 谁".split()
)


def sentences_of(text: str, check: str, language: str) -> list[tuple[str, ...]]:
    """The tokens of each sentence, ending in a stop."""
    sentences = []
    for tokens in split_sentences(tokenize(text)):
        if not any(map(is_stop, tokens)):
            asks = check == "question" and _ASKING.intersection(
                tokens if language == "zh" else fold(tokens[:1])
            )
            tokens.append("?" if asks else "。" if language == "zh" else ".")
        sentences.append(tuple(tokens))
    return sentences


def message_of(text: str) -> tuple[str, ...]:
    """The tokens of a pair's message, or none if it has no word or is too long to get a reply."""
    tokens = tuple(tokenize(text)) if len(text) <= MAX_MESSAGE_CHARACTERS else ()
    return tokens if any(map(is_word, tokens)) else ()


def language_of(lines: Sequence[str]) -> str:
    return "zh" if sum(HAN.search(line) is not None for line in lines) > len(lines) / 2 else "en"
