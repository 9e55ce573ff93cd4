"""s2stemp templates"""

import argparse
from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from rasa_s2stemp.cli.generate import add_style_arguments, bracketed
from rasa_s2stemp.cli.terminal import say
from rasa_s2stemp.errors import INSTALL_TRAIN, DataError, ModelError
from rasa_s2stemp.models.moves import Mood, Segment
from rasa_s2stemp.models.templates import Template, segments_of
from rasa_s2stemp.text.tokens import MAX_REPLY_TOKENS, tokenize

if TYPE_CHECKING:
    from rasa_s2stemp.reply.style import Style

_PHRASES, _TEMPLATES = 6, 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_style_arguments(parser)
    parser.add_argument("sentence", nargs="?", metavar="SENTENCE", help="show only how this is segmented")


def run(args: argparse.Namespace) -> int:
    from rasa_s2stemp.reply.responder import Responder

    style = Responder.load(args.model).style(args.style)
    if args.sentence is not None:
        say(bracketed(_segment(args, style.language)))
        return 0
    _list_wordings(style)
    if style.table.sentences:
        _list_templates(style)
    return 0


def _list_wordings(style: "Style") -> None:
    by_move = defaultdict(list)
    for wording in style.wordings():
        by_move[wording.move].append(wording)
    for move, wordings in by_move.items():
        say(move)
        for each in wordings:
            say(
                f"  {each.origin:<11}{each.text}"
                + f"  (only after {each.mood} news)" * (each.mood is not Mood.ANY)
            )


def _list_templates(style: "Style") -> None:
    phrases: defaultdict[int, Counter[str]] = defaultdict(Counter)
    examples: defaultdict[Template, list[tuple[Segment, ...]]] = defaultdict(list)
    for sentence in style.table.sentences:
        examples[sentence.template].append(segments_of(sentence.tokens, sentence.template, style.language))
        for segment in examples[sentence.template][-1]:
            phrases[segment.state][segment.text.lower()] += 1
    say("\nstate  segments  typical phrases")
    for state, counts in sorted(phrases.items(), key=lambda item: -item[1].total()):
        say(
            f"{state:>5}  {counts.total():>8}  {' | '.join(text for text, _ in counts.most_common(_PHRASES))}"
        )
    say(f"\nThe commonest of {len(examples)} templates")
    for sentences in sorted(examples.values(), key=len, reverse=True)[:_TEMPLATES]:
        say(f"{len(sentences):>5}  {bracketed(sentences[0])}")


def _segment(args: argparse.Namespace, language: str) -> tuple[Segment, ...]:
    try:
        from rasa_s2stemp.models.batches import pad
    except ImportError:
        raise ModelError(f"Segmenting a sentence needs torch. {INSTALL_TRAIN}") from None
    from rasa_s2stemp.store.folders import open_style
    from rasa_s2stemp.store.networks import Networks
    from rasa_s2stemp.text.phrases import segment_starts

    if not 0 < len(tokens := tokenize(args.sentence)) <= MAX_REPLY_TOKENS:
        raise DataError(
            f"A sentence to segment has 1 to {MAX_REPLY_TOKENS} tokens, and this has {len(tokens)}."
        )
    with open_style(args.model, args.style) as folder:
        vocabulary, prior, *_ = Networks.load(folder)
    starts = pad([segment_starts(tokens, language, prior.longest)]).bool()
    return segments_of(tokens, prior.segment(pad([vocabulary.encode(tokens)]), starts)[0], language)
