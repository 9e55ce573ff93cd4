"""What the ranking knows about each candidate."""

import math
from collections.abc import Sequence
from itertools import chain, compress

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.batches import Plan, pad
from rasa_s2stemp.models.generator import Memory
from rasa_s2stemp.reply.acts import acts
from rasa_s2stemp.reply.clashes import Clashes
from rasa_s2stemp.reply.drafts import COMMON_WORDS, Draft
from rasa_s2stemp.reply.fluency import Fluency
from rasa_s2stemp.reply.forms import Forms, blanked
from rasa_s2stemp.reply.message import Message
from rasa_s2stemp.reply.precedents import Precedents
from rasa_s2stemp.reply.restated_features import restated_features
from rasa_s2stemp.reply.situations import Situations
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.shapes import Noun
from rasa_s2stemp.text.tokens import wording
from rasa_s2stemp.text.vocabulary import PAD, UNKNOWN
from rasa_s2stemp.text.words import is_content, stem

_SHORT_SHARE = 0.75  # Of the drafts, those scored apart from the longest.
_PRECEDENTS = 3
_SMALL_CORPUS = 2500
# Acts, and the situations that call for them. With no pairs, nothing else ties the two.
_SUITED = (
    *(("trouble", "trouble"), ("feeling", "milestone"), ("outcome", "success"), ("progress", "project")),
    *(("liking", "pastime"), ("plan", "plan"), ("congratulation", "success"), ("wish", "plan")),
)


class Features:
    def __init__(self, style: Style, nouns: Sequence[Sequence[Noun]], fluency: Fluency) -> None:
        self._style, self._fluency, self._forms = style, fluency, Forms(style, nouns)
        self._centre = functional.normalize(style.meaning.sentences.mean(0), dim=0)
        self._situations = Situations(style.encoder)
        self._precedents = Precedents(style.meaning, self._situations)

    def measure(self, message: Message, memory: Memory, drafts: Sequence[Draft]) -> dict[str, Tensor]:
        """Each feature's value for each draft. Restatements have their own, and are 0 in the others."""
        plain = [row for row, draft in enumerate(drafts) if not draft.restatement]
        told = dict(zip(self._situations.names, self._situations.of(message.vector).tolist(), strict=True))
        found = self._plain(message, told, memory, [drafts[row] for row in plain]) if plain else {}
        rows, blank = torch.tensor(plain, dtype=torch.long), torch.zeros(len(drafts))
        return {
            **{name: blank.index_copy(0, rows, values) for name, values in found.items()},
            **restated_features(message, told, [draft.restatement for draft in drafts]),
        }

    def _plain(
        self, message: Message, told: dict[str, float], memory: Memory, drafts: Sequence[Draft]
    ) -> dict[str, Tensor]:
        language = self._style.manifest.language
        clashes = Clashes(message.tokens, language)
        said = set(map(stem, wording(message.tokens)))
        ids = [self._style.vocabulary.encode(draft.tokens) for draft in drafts]
        used = list(set(chain.from_iterable(ids)))
        cosines = functional.normalize(self._style.meaning.words[used]) @ message.vector
        nearness = dict(zip(used, cosines.tolist(), strict=True))
        rows = [
            self._origin(message, draft)
            | self._grounding(draft, said, nearness)
            | self._fluency.measure(draft.tokens, draft.nouns)
            | clashes.measure(draft.tokens)
            | acts(draft.tokens, language)
            for draft in drafts
        ]
        columns = torch.tensor([list(row.values()) for row in rows], dtype=torch.float32).T
        found = dict(zip(rows[0], columns, strict=True))
        return {
            **found,
            **{
                f"{act}_after_{situation}": found[f"act_{act}"] * told[situation]
                for act, situation in _SUITED
            },
            "displaced": _displaced(drafts, said),
            **self._relevance(message, drafts, ids),
            **self._forms.measure(message.vector, drafts),
            **self._likelihood(message, memory, drafts),
        }

    def _origin(self, message: Message, draft: Draft) -> dict[str, float]:
        filling, new, unpaired = draft.filling, draft.sentence is None, not len(message.neighbours)
        return {
            "written": new and not filling,
            "filled": new and bool(filling),
            "frame": bool(filling),
            "frame_fit": filling.fit if filling else 0,
            "frame_uses": math.log(filling.uses) if filling else 0,
            "frame_focus": float(filling.phrase.vector @ message.vector) if filling else 0,
            "frame_bare": filling.phrase.kind == "singular" if filling else 0,
            "familiarity": 0 if draft.sentence is None else math.log(self._style.counts[draft.sentence]),
            "length": len(draft.tokens) / 10,
            "no_pairs": unpaired,
            # The more sentences, the nearer the nearest is by chance, and with no pairs nearness is all.
            "unpaired_size": unpaired * max(math.log10(len(self._style.sentences) / _SMALL_CORPUS), 0),
            "message_length": math.log(len(message.tokens)),
        }

    def _grounding(self, draft: Draft, said: set[str], nearness: dict[int, float]) -> dict[str, float]:
        """How the draft's content words stand to the message: repeated from it, near it, or from nowhere."""
        encode, tokens = self._style.vocabulary.encode, draft.tokens
        content = list(filter(is_content, wording(tokens)))
        own = encode(word for word in content if stem(word) not in said)
        foreign = [noun for noun in draft.nouns if stem(tokens[noun.end - 1]) not in said]

        def distance(words: list[int], near: float) -> float:
            return sum(1 if w == UNKNOWN else 1 - min(max(nearness[w] / near, 0), 1) for w in words)

        return {
            "adds_nothing": bool(content) and not own,
            "no_noun": not draft.nouns,
            "no_topic": not content,
            "stock_phrase": 0
            if content or draft.sentence is None
            else math.log(self._style.counts[draft.sentence]),
            "repeated_words": len(content) - len(own),
            "foreign_words": distance(own, 0.4),
            "foreign_noun_distance": distance(encode(tokens[noun.end - 1] for noun in foreign), 0.5),
        }

    def _relevance(
        self, message: Message, drafts: Sequence[Draft], ids: list[list[int]]
    ) -> dict[str, Tensor]:
        meaning = self._style.meaning
        vectors = meaning.estimate(ids)
        for row, draft in enumerate(drafts):
            if draft.sentence is not None:
                vectors[row] = meaning.sentences[draft.sentence]
            elif draft.filling:
                vectors[row] = draft.filling.vector
        relevance = vectors @ message.vector
        # How much like the reply to a similar message it is. The padding stands in when there are no pairs.
        pairs = message.neighbours[:_PRECEDENTS]
        nearness = meaning.messages[pairs] @ message.vector
        likeness = (vectors @ meaning.sentences[meaning.replies[pairs]].T).clamp(min=0) ** 2
        precedents = functional.pad(likeness * nearness, (0, 1))
        return {
            "relevance": relevance,
            "too_close": (relevance - 0.6).clamp(min=0),
            "expectation": vectors @ message.expected,
            "typicality": vectors @ self._centre,
            "precedent": precedents.amax(1),
            **self._precedents.measure(message.vector, vectors),
        }

    def _likelihood(self, message: Message, memory: Memory, drafts: Sequence[Draft]) -> dict[str, Tensor]:
        style = self._style
        encode = message.words.encode if style.manifest.architecture.copying else style.vocabulary.encode
        replies = pad([encode(draft.tokens) for draft in drafts])
        # The softmax is over the common words and the drafts' own, as in the search.
        common = torch.arange(min(COMMON_WORDS, len(style.vocabulary)))
        choices = style.generator.choices(torch.cat([common, replies.flatten()]))
        sums, lowest, lengths = torch.zeros(len(drafts)), torch.zeros(len(drafts)), (replies != PAD).sum(1)
        # The few longest go apart, or half the work would be on padding.
        for rows in lengths.argsort(stable=True).split(math.ceil(_SHORT_SHARE * len(drafts))):
            plan = Plan.of([drafts[row].template for row in rows.tolist()])
            log_probs = style.generator.log_probs(memory, replies[rows, : lengths[rows[-1]]], plan, choices)
            sums[rows], lowest[rows] = log_probs.sum(1), log_probs.amin(1)
        return {"likelihood": sums / 10, "weakest_word": lowest / 5}


def _displaced(drafts: Sequence[Draft], said: set[str]) -> Tensor:
    """Whether each names something else, where another says the same of what the message named."""
    frames = [blanked(draft.tokens, draft.nouns) for draft in drafts]
    own = [all(stem(draft.tokens[noun.end - 1]) in said for noun in draft.nouns) for draft in drafts]
    taken = set(compress(frames, own))
    return torch.tensor([float(frame in taken and not fits) for frame, fits in zip(frames, own, strict=True)])
