"""What the prior learned, in words."""

from collections import Counter, defaultdict

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.models.batches import pad
from rasa_s2stemp.models.semimarkov import Template
from rasa_s2stemp.reply.pool import segments_of
from rasa_s2stemp.reply.result import Segment
from rasa_s2stemp.store.style import Style
from rasa_s2stemp.text.phrases import segment_starts
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, tokenize


def state_phrases(style: Style) -> dict[int, Counter[str]]:
    """How often each state emitted each phrase, the busiest state first."""
    phrases: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for sentence, template in zip(style.sentences, style.templates, strict=True):
        for segment in segments_of(sentence, template, style.manifest.language):
            phrases[segment.state][segment.text.lower()] += 1
    return dict(sorted(phrases.items(), key=lambda item: -item[1].total()))


def template_sentences(style: Style) -> dict[Template, list[int]]:
    """The training sentences that have each template, the commonest template first."""
    sentences: defaultdict[Template, list[int]] = defaultdict(list)
    for index, template in enumerate(style.templates):
        sentences[template].append(index)
    return dict(sorted(sentences.items(), key=lambda item: -len(item[1])))


def segment_text(style: Style, text: str) -> tuple[Segment, ...]:
    tokens, language = tokenize(text), style.manifest.language
    if not 0 < len(tokens) <= MAX_REPLY_TOKENS:
        raise DataError(
            f"A sentence to segment has 1 to {MAX_REPLY_TOKENS} tokens, and this has {len(tokens)}."
        )
    starts = pad([segment_starts(tokens, language, style.prior.longest)]).bool()
    [template] = style.prior.segment(pad([style.vocabulary.encode(tokens)]), starts)
    return segments_of(tokens, template, language)
