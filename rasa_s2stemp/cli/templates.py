"""s2stemp templates"""

import argparse

from rasa_s2stemp.cli.generate import add_style_arguments, bracketed

_PHRASES = 6
_TEMPLATES = 10
_EXAMPLES = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_style_arguments(parser)
    parser.add_argument("sentence", nargs="?", metavar="SENTENCE", help="show only how this is segmented")


def run(args: argparse.Namespace) -> int:
    from rasa_s2stemp.evaluation.templates import segment_text, state_phrases, template_sentences
    from rasa_s2stemp.reply.pool import segments_of
    from rasa_s2stemp.reply.responder import Responder

    style = Responder.load(args.model).pipeline(args.style).style
    if args.sentence is not None:
        print(bracketed(segment_text(style, args.sentence)))
        return 0
    print("state  segments  typical phrases")
    for state, phrases in state_phrases(style).items():
        typical = " | ".join(phrase for phrase, _ in phrases.most_common(_PHRASES))
        print(f"{state:>5}  {phrases.total():>8}  {typical}")
    templates = template_sentences(style)
    print(f"\nThe commonest of {len(templates)} templates, as state:length")
    for template, sentences in list(templates.items())[:_TEMPLATES]:
        print(" ".join(f"{state}:{length}" for state, length in template), f"({len(sentences)} sentences)")
        for index in sentences[:_EXAMPLES]:
            print("   ", bracketed(segments_of(style.sentences[index], template, style.manifest.language)))
    return 0
