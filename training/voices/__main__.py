"""Measures question styles that are trained on the voices here, with no pairs and no built-in wordings.

    python -m training.voices --data DATA --models DIR [--split valid] [--variants whole ...] [--sheets NEW]

Missing styles are trained into DIR. What has no rating is written under NEW, in a folder for each of
the three questions in RATING.md, and `python -m training.builtin.verdicts FOLDER` keeps the answers.
"""

import argparse
import logging
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean

from rasa_s2stemp.corpus.files import read_corpus
from rasa_s2stemp.models.moves import Origin, builtin_moves
from rasa_s2stemp.reply.style import Style
from training.builtin.measure_replies import row, variety
from training.builtin.real import everyday_chinese, news
from training.builtin.verdicts import Verdicts
from training.paper.intervals import paired_difference
from training.voices.variants import CORPUS_ALONE, HERE, VARIANTS, WHOLE, style_of

VOICES = ("courteous", "helpdesk", "mate", "unseen", "zh_neighbour", "zh_unseen")
_LINE_UPS, _SHOWN, _GUESSED = 6, 10, 10  # for each two voices; sentences and replies of each voice in one


def written(style: Style, verdicts: Verdicts) -> str:
    moves, wordings = (
        builtin_moves(style.language),
        [w for w in style.wordings() if w.origin is Origin.GENERATOR],
    )
    rated = [verdicts.reaches(1, f"Move: {moves[each.move].wordings[0]}", each.text) for each in wordings]
    good = [value for value in rated if value is not None]
    count = len({each.move for each in wordings})
    return f"{len(wordings)} written for {count} moves, {fmean(good or [0]):.1%} good"


def told_apart(first: str, second: str, replies: dict[str, list[str]], verdicts: Verdicts) -> str:
    """The replies are drawn as often as they were sent. None is among the sentences shown."""
    right = []
    for number in range(_LINE_UPS):
        random = Random(number)
        voices = random.sample([first, second], 2)
        drawn = [random.sample(replies[voice], _GUESSED) for voice in voices]
        unsaid = [
            [line for line in read_corpus(HERE / f"{v}.txt") if line not in d]
            for v, d in zip(voices, drawn, strict=True)
        ]
        shown = " ".join(
            f"VOICE {n}: {' | '.join(random.sample(lines, _SHOWN))}" for n, lines in enumerate(unsaid)
        )
        for voice, each in enumerate(drawn):
            said_one = (verdicts.reaches(1, shown, reply) for reply in each)
            right += [share if voice else 1 - share for share in said_one if share is not None]
    return (
        f"{first} against {second}: {fmean(right or [0]):.1%} of {len(right)} replies go to the right voice"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", type=Path, required=True)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--voices", nargs="+", choices=VOICES, default=VOICES)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=VARIANTS)
    parser.add_argument("--sheets", type=Path, metavar="NEW")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)
    verdicts, sent = {question: Verdicts() for question in ("replies", "wordings", "voices")}, {}
    for voice in args.voices:
        told = everyday_chinese(args.split)[0] if voice.startswith("zh") else news(args.data, args.split)
        messages, answered = [each.message for each in told if not each.grave], {}
        print(f"\n| {voice} | answered | sensible | specific |")
        for variant in args.variants:
            style = style_of(voice, variant, args.models)
            replies = [style.reply(message) for message in messages]
            texts = [reply.text for reply in replies]
            answered[variant] = [float(bool(text)) for text in texts]
            print(row(variant, messages, texts, verdicts["replies"]), written(style, verdicts["wordings"]))
            if variant == WHOLE:
                sent[voice] = list(filter(None, texts))
                print(variety(replies))
        compared = [answered[variant] for variant in (WHOLE, CORPUS_ALONE) if variant in answered]
        if len(compared) == 2 and (lead := paired_difference(*compared)):
            print("Answered, less the corpus alone: {:+.1%} ({:+.1%} to {:+.1%})".format(*lead))
    for first, second in combinations(sent, 2):
        if first.startswith("zh") == second.startswith("zh"):
            print(told_apart(first, second, sent, verdicts["voices"]))
    for question, each in verdicts.items():
        each.write_unrated(args.sheets and args.sheets / question)


if __name__ == "__main__":
    main()
