"""s2stemp harvest"""

import argparse
from pathlib import Path

from rasa_s2stemp.authoring.harvest import Harvest
from rasa_s2stemp.authoring.project import CONFIG, find_domain, read_config
from rasa_s2stemp.authoring.utterances import gather
from rasa_s2stemp.cli.terminal import say
from rasa_s2stemp.config import parse_style
from rasa_s2stemp.corpus.sentences import language_of
from rasa_s2stemp.errors import DataError
from rasa_s2stemp.store.folders import folder_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = "a bot's folder or YAML files, conversations, or any text file (default: the bot in this folder)"
    parser.add_argument("sources", nargs="*", type=Path, metavar="SOURCE", help=kinds)
    parser.add_argument("--style", metavar="NAME", help="default: each with a corpus, or question, positive")
    parser.add_argument("--out", type=Path, default=Path("styles"), metavar="DIR", help="default: styles")


def run(args: argparse.Namespace) -> int:
    if not args.sources and find_domain(Path()) is None:
        raise DataError("There is no domain.yml or domain/ here. Name the files or folders to harvest.")
    utterances, left_out = gather(args.sources or [Path()])
    for what, entries in left_out.items():
        say(f"Left out {what}: {len(entries):,}, such as {entries[0].place}.")
    language = language_of([utterance.text for utterance in utterances])
    trained = {style.name: style for style in read_config()[1].styles} if CONFIG.exists() else {}
    for name in [args.style] if args.style is not None else list(trained) or ["question", "positive"]:
        stem = (args.out / folder_name(name)).as_posix()
        style = trained.get(name) or parse_style(name, {"corpus": f"{stem}.txt"})
        harvest = Harvest(style, style.language or language, args.out)
        for utterance in utterances:
            harvest.add(utterance)
        say(f"Style {name!r}: {len(harvest.sentences):,} new sentences, {len(harvest.pairs):,} new pairs")
        for what, count in harvest.left_out.most_common():
            say(f"  left out {what}: {count:,}")
        for file in harvest.save():
            setting = f"{'corpus' if file.suffix == '.txt' else 'pairs'}: {stem}*{file.suffix}"
            say(f"  Wrote {file}. Delete what your bot shouldn't say, and train on it with `{setting}`.")
    return 0
