"""What the ranking knows about each candidate."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from rasa_s2stemp.models.batches import Plan, pad
from rasa_s2stemp.models.generator import Memory
from rasa_s2stemp.reply.checks import mood
from rasa_s2stemp.reply.clashes import Clashes
from rasa_s2stemp.reply.drafts import Draft
from rasa_s2stemp.reply.fluency import Fluency
from rasa_s2stemp.reply.message import Message
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.shapes import find_nouns
from rasa_s2stemp.text.tokens import wording
from rasa_s2stemp.text.vocabulary import UNKNOWN
from rasa_s2stemp.text.words import is_content, stem

_PRECEDENTS = 20


def measure(
    style: Style, fluency: Fluency, message: Message, memory: Memory, drafts: Sequence[Draft]
) -> dict[str, Tensor]:
    """Each feature's value for each draft."""
    ids = [style.vocabulary.encode(draft.tokens) for draft in drafts]
    clashes = Clashes(message.tokens, style.manifest.language)
    rows = [
        _origin(style, message, draft)
        | fluency.measure(draft.tokens)
        | _grounding(style, message, draft)
        | clashes.measure(draft.tokens)
        for draft in drafts
    ]
    return {
        **{name: torch.tensor([row[name] for row in rows]) for name in rows[0]},
        **_relevance(style, message, drafts, ids),
        **_networks(style, message, memory, drafts),
    }


def _origin(style: Style, message: Message, draft: Draft) -> dict[str, float]:
    filling, new = draft.filling, draft.sentence is None
    return {
        "written": float(new and not filling),
        "filled": float(new and bool(filling)),
        "frame": float(bool(filling)),
        "frame_fit": filling.fit if filling else 0.0,
        "frame_nearest": filling.nearest if filling else 0.0,
        "frame_uses": math.log(filling.uses) if filling else 0.0,
        "frame_focus": float(filling.phrase.vector @ message.vector) if filling else 0.0,
        "frame_name": float(filling.phrase.kind.endswith("name")) if filling else 0.0,
        "frame_bare": float(filling.phrase.kind == "singular") if filling else 0.0,
        "familiarity": 0.0 if draft.sentence is None else math.log(style.counts[draft.sentence]),
        "length": len(draft.tokens) / 10,
    }


def _grounding(style: Style, message: Message, draft: Draft) -> dict[str, float]:
    """How the draft's content words stand to the message: repeated from it, near it, or from nowhere."""
    said = {stem(word) for word in wording(message.tokens)}
    content = [word for word in wording(draft.tokens) if is_content(word)]
    own = style.vocabulary.encode(word for word in content if stem(word) not in said)
    nearness = (functional.normalize(style.meaning.words[own]) @ message.vector).tolist()
    distances = [
        1.0 if word == UNKNOWN else 1 - 2.5 * min(max(near, 0), 0.4)
        for word, near in zip(own, nearness, strict=True)
    ]
    nouns = find_nouns(draft.tokens, style.manifest.language)
    foreign = [noun for noun in nouns if stem(draft.tokens[noun.end - 1]) not in said]
    heads = style.vocabulary.encode(draft.tokens[noun.end - 1] for noun in foreign)
    heads = (functional.normalize(style.meaning.words[heads]) @ message.vector).tolist()
    return {
        "takes_up": float(len(own) < len(content)),
        "adds_nothing": float(bool(content) and not own),
        "generic": float(not content),
        "no_noun": float(not nouns),
        "repeated_words": float(len(content) - len(own)),
        "foreign_words": float(sum(distances)),
        "foreign_nouns": float(len(foreign)),
        "foreign_definite": float(
            sum(draft.tokens[n.start - 1].lower() in ("the", "your", "that", "their") for n in foreign)
        ),
        "foreign_noun_distance": float(sum(1 - 2 * min(max(near, 0), 0.5) for near in heads)),
        "shared_noun": float(len(foreign) < len(nouns)),
        "comma": float("," in draft.tokens),
        "lower_start": float(not draft.tokens[0][0].isupper() and draft.sentence is not None),
        "answers": float(
            draft.tokens[0].lower()
            in "yes yeah yep yea yup no nope nah me same true exactly agreed right sure thanks thank okay ok sorry".split()
            or bool({"too", "also", "either", "agree", "thanks", "thank"} & set(wording(draft.tokens)))
        ),
        "links": float(draft.tokens[0].lower() in "and but or because like well so".split()),
        "asks": float(
            draft.tokens[0].lower().split("'")[0]
            in "what who how why which where when do does did is are was were have has".split()
        ),
        "contrast": float(
            bool(
                {"but", "though", "other", "else", "better", "still", "more", "than"}
                & set(wording(draft.tokens))
            )
        ),
        "negated": float(
            any(w in ("not", "no", "never") or w.endswith("n't") for w in wording(draft.tokens))
        ),
        "message_mood": mood(message.tokens, style.manifest.language)[0],
        "message_negated": float(
            any(w in ("not", "no", "never") or w.endswith("n't") for w in wording(message.tokens))
        ),
        "message_length": math.log(len(message.tokens)),
        "message_topics": math.log(1 + sum(map(is_content, message.tokens))),
    }


def _relevance(
    style: Style, message: Message, drafts: Sequence[Draft], ids: list[list[int]]
) -> dict[str, Tensor]:
    meaning = style.meaning
    vectors = meaning.estimate(ids)
    for row, draft in enumerate(drafts):
        if draft.sentence is not None:
            vectors[row] = meaning.sentences[draft.sentence]
        elif draft.filling:
            vectors[row] = draft.filling.vector
    relevance = vectors @ message.vector
    # How much like the reply to a similar message it is.
    nearness, pairs = (meaning.messages @ message.vector).topk(min(_PRECEDENTS, len(meaning.messages)))
    precedents = (vectors @ meaning.sentences[meaning.replies[pairs]].T).clamp(min=0) ** 2 * nearness
    return {
        "relevance": relevance,
        "density": (
            vectors
            @ meaning.sentences[
                (meaning.sentences @ meaning.expected_reply(message.vector))
                .topk(min(500, len(meaning.sentences)))
                .indices
            ].T
        )
        .topk(9)
        .values[:, 1:]
        .mean(1),
        "precedent_mean": functional.pad(precedents, (0, 1)).mean(1) * 5,
        "precedent_top": functional.pad(precedents[:, :3], (0, 1)).amax(1),
        "too_close": (relevance - 0.6).clamp(min=0),
        "expectation": vectors @ meaning.expected_reply(message.vector),
        "typicality": vectors @ functional.normalize(meaning.sentences[:2000].mean(0), dim=0),
        "nearest_message": functional.pad(nearness, (0, 1)).amax().expand(len(drafts)),
        "precedent": functional.pad(precedents, (0, 1)).amax(1),
    }


def _networks(style: Style, message: Message, memory: Memory, drafts: Sequence[Draft]) -> dict[str, Tensor]:
    encode = message.words.encode if style.manifest.architecture.copying else style.vocabulary.encode
    replies = pad([encode(draft.tokens) for draft in drafts])
    log_probs = style.generator.log_probs(memory, replies, Plan.of([draft.template for draft in drafts]))
    return {
        "likelihood": log_probs.sum(1) / 10,
        "weakest_word": log_probs.amin(1) / 5,
        "discriminator": style.discriminator(style.discriminator.read(memory.words), replies),
    }
