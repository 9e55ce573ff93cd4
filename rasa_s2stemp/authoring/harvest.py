"""Picking a style's sentences and pairs from utterances, and saving them in new files."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

from rasa_s2stemp.authoring.changes import Change, apply
from rasa_s2stemp.authoring.utterances import Utterance
from rasa_s2stemp.config import StyleConfig
from rasa_s2stemp.corpus.entries import PAIRS, SENTENCES
from rasa_s2stemp.corpus.events import is_payload
from rasa_s2stemp.corpus.files import read_entries
from rasa_s2stemp.corpus.sentences import TOO_LONG, message_of, sentences_of
from rasa_s2stemp.corpus.tables import tsv_line
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.models.moves import SLOT, builtin_moves
from rasa_s2stemp.reply.screen import shared_screen
from rasa_s2stemp.store.folders import folder_name
from rasa_s2stemp.text.checks import in_style
from rasa_s2stemp.text.chinese import HAN
from rasa_s2stemp.text.personal import has_personal_data
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, bare_words, detokenize, is_word, tokenize

# An intent's hundred examples would otherwise teach the model that one reply fits everything.
MOST_PAIRS_A_SENTENCE = 20
_EMOTICON = re.compile(r"(?<!\S)[:;]-?[)(DP](?!\S)")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}")
_MARKUP = re.compile(r"[\[\]<>*`|\\=]|://|www\.")


class Harvest:
    """The sentences and pairs that a style doesn't have yet, and a count of all that was left out."""

    def __init__(self, style: StyleConfig, language: str, folder: Path) -> None:
        self._style, self._language, self._folder = style, language, folder
        self._stem = f"{folder_name(style.name)}.harvest"
        self.sentences: list[str] = []
        self.pairs: list[tuple[str, str]] = []
        self.left_out: Counter[str] = Counter()
        self._known: set[tuple[str, ...]] = set()
        self._paired: defaultdict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        ours = (SLOT.split(text) for move in builtin_moves(language).values() for text in move.wordings)
        self._builtin = re.compile("(?i)" + "|".join("[^,，]+".join(map(re.escape, parts)) for parts in ours))
        self._screen = shared_screen(language)
        self._recall()

    def add(self, utterance: Utterance) -> None:
        text = _PLACEHOLDER.sub("{x}", _EMOTICON.sub("", utterance.text))
        sentences = sentences_of(text, self._style.check, self._language)
        if not sentences:
            self.left_out["lines with no word"] += 1
        messages = utterance.messages
        for tokens in map(_without_label, sentences):
            sentence, key = detokenize(tokens, self._language), bare_words(tokens)
            if objection := self._objection(tokens, sentence, utterance):
                self.left_out[objection] += 1
                continue
            if key in self._known:
                self.left_out["sentences that are repeated, or already in the style's files"] += 1
            else:
                self._known.add(key)
                self.sentences.append(sentence)
            for message in Random(0).sample(messages, len(messages)):
                self._add_pair(message, sentence, key)
            messages = ()  # The first sentence in the style is the one that answers.

    def save(self) -> list[Path]:
        """Write what there is under names that are free. Raises DataError."""
        stems = (self._folder / f"{self._stem}{f'-{number}' if number > 1 else ''}" for number in count(1))
        names = ((Path(f"{stem}.txt"), Path(f"{stem}.tsv")) for stem in stems)
        corpus, pairs = next(files for files in names if not any(map(Path.exists, files)))
        changes = [Change(corpus, None, "\n".join(self.sentences) + "\n")] if self.sentences else []
        if self.pairs:  # Without a byte-order mark, Excel doesn't take the file for UTF-8.
            rows = map(tsv_line, [("message", "response"), *self.pairs])
            changes.append(Change(pairs, None, "\ufeff" + "".join(rows)))
        apply(changes)
        return [change.file for change in changes]

    def _recall(self) -> None:
        """Note what the style's files and earlier harvests hold. `s2stemp check` reports on broken ones."""
        for own, end, columns in ((self._style.corpus, "txt", SENTENCES), (self._style.pairs, "tsv", PAIRS)):
            for path in filter(None, [own, *self._folder.glob(f"{self._stem}*.{end}")]):
                with suppress(DataError):
                    for _, _, (*message, text) in read_entries(path, columns, defaultdict(list)):
                        for key in map(bare_words, sentences_of(text, self._style.check, self._language)):
                            self._known.add(key)
                            self._paired[key].update(bare_words(tokenize(each)) for each in message)

    def _objection(self, tokens: Sequence[str], sentence: str, utterance: Utterance) -> str | None:
        if (HAN.search(sentence) is not None) != (self._language == "zh"):
            return "sentences in another language"
        if len(tokens) > MAX_REPLY_TOKENS:
            return TOO_LONG
        if not in_style(tokens, self._style.check, self._language):
            return f"sentences that fail the {self._style.check!r} check"
        if utterance.unfit:
            return utterance.unfit
        if not utterance.authored and self._builtin.fullmatch(sentence):
            return "built-in wordings"
        if "{" in tokens or "}" in tokens:
            return "sentences with a placeholder"
        # Cutting a text into sentences and tokens can break up a number, so the whole text is searched.
        if has_personal_data(utterance.text) and re.search(r"[\d@]", sentence):
            return "sentences that seem to hold personal data"
        values = (bare_words(tokenize(value)) for value in utterance.slot_values if 1 < len(value) < 200)
        if any(value and f" {' '.join(value)} " in f" {' '.join(bare_words(tokens))} " for value in values):
            return "sentences that hold a slot's value"
        if _MARKUP.search(sentence) or not is_word(tokens[0]):
            return "sentences with markup or a link"
        if self._screen.judge(sentence).sensitive:
            return "sentences that are grave or off limits"
        return None

    def _add_pair(self, message: str, sentence: str, key: tuple[str, ...]) -> None:
        message = " ".join("".join(c if c.isprintable() else " " for c in message).split())
        words, paired = bare_words(message_of(message)), self._paired[key]
        if not words or is_payload(message):
            self.left_out["pairs whose message is a payload, empty or overlong"] += 1
        elif has_personal_data(message):
            self.left_out["pairs whose message seems to hold personal data"] += 1
        elif words in paired:
            self.left_out["repeated pairs"] += 1
        elif len(paired) >= MOST_PAIRS_A_SENTENCE:
            self.left_out[f"pairs beyond {MOST_PAIRS_A_SENTENCE} for one sentence"] += 1
        elif self._screen.judge(message).sensitive:
            self.left_out["pairs whose message is grave or off limits"] += 1
        else:
            paired.add(words)
            self.pairs.append((message, sentence))


def _without_label(tokens: tuple[str, ...]) -> tuple[str, ...]:
    """ "Anna: How was it?" gives "How was it?"."""
    if ":" in tokens and any(map(is_word, rest := tokens[tokens.index(":") + 1 :])):
        return rest
    return tokens
