"""Stage 5: choose the score below which the style declines."""

import logging
from dataclasses import replace

import torch

from rasa_s2stemp.config import ReplySettings
from rasa_s2stemp.reply.pipeline import Pipeline
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.tokens import detokenize
from rasa_s2stemp.training.data import Split, TrainingData
from rasa_s2stemp.training.meaning import fit_expectation

logger = logging.getLogger(__name__)

# The benchmarks behind these are in docs/trained-quality.md.
DEFAULT_THRESHOLD = 0.55
_LOWEST, _HIGHEST = 0.4, 0.65
_DECLINED_SHARE = 0.2
_FEWEST_MESSAGES, _MOST_MESSAGES = 30, 200


def calibrate(style: Style, data: TrainingData, split: Split) -> float:
    """Decline the weakest fifth of held-out messages, but no reply that is good and every one that is poor.

    With too few pairs to tell, the default.
    """
    if not style.manifest.ranked:
        return 0.0
    if len(split.held_pairs) < _FEWEST_MESSAGES:
        return DEFAULT_THRESHOLD
    pipeline = Pipeline(without_held_pairs(style, data, split))
    messages = [detokenize(data.pairs[pair].message, data.language) for pair in split.held_pairs]
    scores = [pipeline.reply(message).score or 0.0 for message in messages[:_MOST_MESSAGES]]
    threshold = round(float(torch.tensor(scores).quantile(_DECLINED_SHARE).clamp(_LOWEST, _HIGHEST)), 3)
    logger.info(
        "Style %r: at the threshold %.2f it answers %d of %d held-out messages.",
        *(style.manifest.name, threshold, sum(score >= threshold for score in scores), len(scores)),
    )
    return threshold


def without_held_pairs(style: Style, data: TrainingData, split: Split) -> Style:
    """The style as if it had never seen the held-out pairs, nor the replies that only they have."""
    meaning = style.meaning
    trained = {data.pairs[pair].reply for pair in split.pairs}
    hidden = {data.pairs[pair].reply for pair in split.held_pairs} - trained
    kept = [index for index in range(len(style.sentences)) if index not in hidden]
    sentences, messages = meaning.sentences[kept], meaning.messages[split.pairs]
    replies = torch.searchsorted(torch.tensor(kept), meaning.replies[split.pairs])
    expectation = fit_expectation(messages, replies, sentences)
    return replace(
        style,
        manifest=replace(style.manifest, reply=ReplySettings(), threshold=0.0),
        sentences=[style.sentences[index] for index in kept],
        counts=[style.counts[index] for index in kept],
        templates=[style.templates[index] for index in kept],
        meaning=replace(
            meaning, sentences=sentences, messages=messages, replies=replies, expectation=expectation
        ),
    )
