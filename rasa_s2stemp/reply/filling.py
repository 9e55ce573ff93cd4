"""Copying a phrase of the message into the frames whose own nouns are things of the same sort."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.semimarkov import Template
from rasa_s2stemp.reply.message import Message
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.frames import LONGEST_PHRASE, Use, find_frames
from rasa_s2stemp.text.shapes import Noun, find_nouns
from rasa_s2stemp.text.tokens import detokenize, fold
from rasa_s2stemp.text.words import article_for, stem

_MOST_PHRASES = 3
_FRAMES_A_PHRASE = 10
MOST_FILLINGS = _MOST_PHRASES * _FRAMES_A_PHRASE
_USES_WEIGHT = 0.05
_EXPECTATION_WEIGHT = 0.5
_SHRINKAGE = 2000  # as if this many more uses had varied equally in every direction


@dataclass(frozen=True)
class Phrase:
    """A name or noun of the message, as a reply would write it."""

    tokens: tuple[str, ...]
    kind: str
    vector: Tensor  # (E,)


@dataclass(frozen=True)
class Filling:
    tokens: tuple[str, ...]
    template: Template
    vector: Tensor
    phrase: Phrase
    fit: float  # the cosine between the phrase's sort and the frame's
    uses: int


class Filler:
    """Turns "How long will you be in Lisbon?" into "How long will you be in Oslo?".

    The encoder puts an actor as near to his films as to other actors. Nouns that share a frame differ
    in topic but not in sort, so damping the directions in which they differ leaves the sort.
    """

    def __init__(self, style: Style, nouns: Sequence[Sequence[Noun]]) -> None:
        self._style = style
        self._rows = {phrase: row for row, phrase in enumerate(style.phrases)}
        frames = find_frames(style.sentences, nouns, style.manifest.language)
        frames = [[use for use in uses if use.phrase in self._rows] for uses in frames]
        self._frames = [uses for uses in frames if uses]
        if not self._frames:
            return
        uses = [use for uses in self._frames for use in uses]
        counts = torch.tensor([len(uses) for uses in self._frames])
        owners = torch.arange(len(counts)).repeat_interleave(counts)

        def mean(values: Tensor) -> Tensor:
            return (
                values.new_zeros(len(counts), values.shape[1]).index_add_(0, owners, values) / counts[:, None]
            )

        phrases, sentences = self._vectors(uses), style.meaning.sentences[[use.sentence for use in uses]]
        centres = mean(phrases)
        self._centre, self._damping = phrases.mean(0), _whitening(phrases - centres[owners])
        self._sorts = self._sort(centres)
        # A sentence's vector is taken to be its frame's plus a share of its noun's.
        shares = (sentences * phrases).sum(1, keepdim=True)
        self._blanks, self._shares = mean(sentences - shares * phrases), mean(shares)
        self._bonus = _USES_WEIGHT * counts.log()
        kinds = [uses[0].noun.kind for uses in self._frames]
        self._of_kind = {kind: torch.tensor([other == kind for other in kinds]) for kind in set(kinds)}

    def fill(self, message: Message) -> list[Filling]:
        """The best fillings, each phrase's in turn."""
        architecture = self._style.manifest.architecture
        if not (self._frames and architecture.templates and architecture.copying):
            return []
        phrases = self._phrases(message.tokens)
        return [filling for phrase in phrases for filling in self._fill(phrase, message.expected)]

    def _phrases(self, tokens: tuple[str, ...]) -> list[Phrase]:
        """The message's last few nouns. Only those that fill no frame of the corpus need the encoder."""
        style, language = self._style, self._style.manifest.language
        kinds = _copyable(tokens, language)
        rows = {words: self._rows.get(" ".join(fold(words))) for words in list(kinds)[-_MOST_PHRASES:]}
        unknown = [detokenize(words, language) for words, row in rows.items() if row is None]
        encoded = iter(style.encoder.encode(unknown) if unknown else ())
        return [
            Phrase(words, kinds[words], next(encoded) if row is None else style.meaning.phrases[row])
            for words, row in rows.items()
        ]

    def _fill(self, phrase: Phrase, expected: Tensor) -> Iterator[Filling]:
        kinds = {phrase.kind, "modifier"} if phrase.kind.endswith("name") else {phrase.kind}
        usable = [self._of_kind[kind] for kind in kinds if kind in self._of_kind]
        if not usable:
            return
        frames = torch.stack(usable).any(0).nonzero().squeeze(1)
        fits = self._sorts[frames] @ self._sort(phrase.vector)
        vectors = functional.normalize(self._blanks[frames] + self._shares[frames] * phrase.vector)
        scores = fits + self._bonus[frames] + _EXPECTATION_WEIGHT * (vectors @ expected)
        for row in scores.topk(min(_FRAMES_A_PHRASE, len(scores))).indices.tolist():
            uses = self._frames[frames[row]]
            closest = (self._vectors(uses) @ phrase.vector).argmax()
            if written := self._write(uses[closest], phrase.tokens):
                yield Filling(*written, vectors[row], phrase, float(fits[row]), len(uses))

    def _write(self, use: Use, new: tuple[str, ...]) -> tuple[tuple[str, ...], Template] | None:
        sentence, (start, end, _) = self._style.sentences[use.sentence], use.noun
        before, after = sentence[:start], sentence[end:]
        if stem(new[-1]) in map(stem, before + after):
            return None
        if before and before[-1].lower() in ("a", "an"):
            before = (*before[:-1], article_for(new[0]))
        longest = self._style.manifest.architecture.longest_segment
        return (*before, *new, *after), resize(
            self._style.templates[use.sentence], use.noun, len(new), longest
        )

    def _vectors(self, uses: Sequence[Use]) -> Tensor:
        return self._style.meaning.phrases[[self._rows[use.phrase] for use in uses]]

    def _sort(self, vectors: Tensor) -> Tensor:
        return functional.normalize((vectors - self._centre) @ self._damping, dim=-1)


def _copyable(tokens: tuple[str, ...], language: str) -> dict[tuple[str, ...], str]:
    """Each noun as a reply would write it, and its kind."""
    kinds = {}
    for start, end, kind in find_nouns(tokens, language):
        if end - start > LONGEST_PHRASE:
            continue
        if kind.endswith(("name", "modifier")):
            words = (*tokens[start : end - 1], tokens[end - 1].removesuffix("'s"))
            kinds[words] = "the name" if start and tokens[start - 1].lower() == "the" else "name"
        else:
            kinds[fold(tokens[start:end])] = kind
    return kinds


def resize(template: Template, slot: Noun, length: int, longest: int) -> Template:
    """The template with ``length`` tokens in the slot. A segment that outgrows ``longest`` is cut up."""
    segments = [index for index, (_, duration) in enumerate(template) for _ in range(duration)]
    old = segments[slot.start : slot.end]
    segments[slot.start : slot.end] = [old[n * len(old) // length] for n in range(length)]
    return tuple(
        (state, min(longest, segments.count(index) - done))
        for index, (state, _) in enumerate(template)
        for done in range(0, segments.count(index), longest)
    )


def _whitening(deviations: Tensor) -> Tensor:
    size = deviations.shape[1]
    spread, directions = torch.linalg.eigh(deviations.T @ deviations)
    return directions / (spread.clamp(min=0) + _SHRINKAGE / size).sqrt()
