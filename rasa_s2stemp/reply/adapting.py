"""Copying a phrase of the message into the noun slot of a training sentence's template."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from rasa_s2stemp.models.semimarkov import Template
from rasa_s2stemp.text.shapes import Noun, find_nouns
from rasa_s2stemp.text.tokens import wording
from rasa_s2stemp.text.words import is_name, stem

_LONGEST_PHRASE = 3
_MOST_PHRASES = 4


class Adapter:
    """Turns "How long will you be in Lisbon?" into "How long will you be in Oslo?", for one message."""

    def __init__(self, message: Sequence[str], language: str, longest_segment: int) -> None:
        self._language, self._longest_segment = language, longest_segment
        self._said = {stem(word) for word in wording(message)}
        self._phrases = [
            (
                noun.kind,
                tuple(
                    token if is_name(token, language, position == 0) else token.lower()
                    for position, token in enumerate(message[noun.start : noun.end], noun.start)
                ),
            )
            for noun in find_nouns(message, language)
            if noun.end - noun.start <= _LONGEST_PHRASE
            and noun.kind != "singular"  # too often no noun at all
        ][-_MOST_PHRASES:]

    def adapt(
        self, sentence: tuple[str, ...], template: Template
    ) -> Iterator[tuple[tuple[str, ...], Template]]:
        """Each way to do it: the new sentence and its template."""
        present = {stem(word) for word in wording(sentence)}
        for slot in find_nouns(sentence, self._language):
            old = sentence[slot.start : slot.end]
            # The last of two nouns is often a verb that the tagger mistook: "What does the ticket cost?"
            if self._said.issuperset(map(stem, old)) or (len(old) > 1 and slot.kind.endswith("singular")):
                continue
            for kind, new in self._phrases:
                if kind != slot.kind or stem(new[-1]) in present:
                    continue
                before = sentence[: slot.start]
                if before and before[-1].lower() in ("a", "an"):
                    before = (*before[:-1], "an" if new[0][0].lower() in "aeiou" else "a")
                if resized := self._resize(template, slot, len(new)):
                    yield (*before, *new, *sentence[slot.end :]), resized

    def _resize(self, template: Template, slot: Noun, length: int) -> Template | None:
        """The template with the slot's segment longer or shorter, if one segment can hold the phrase."""
        ends = list(accumulate(duration for _, duration in template))
        index = next(index for index, end in enumerate(ends) if end > slot.start)
        state, duration = template[index]
        duration += length - (slot.end - slot.start)
        if ends[index] < slot.end or duration > self._longest_segment:
            return None
        return (*template[:index], (state, duration), *template[index + 1 :])
