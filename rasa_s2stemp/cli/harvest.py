"""s2stemp harvest"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from rasa_s2stemp.cli.terminal import say
from rasa_s2stemp.config import StyleConfig, parse_style
from rasa_s2stemp.errors import DataError

if TYPE_CHECKING:
    from rasa_s2stemp.authoring.harvest import Harvest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        type=Path,
        metavar="SOURCE",
        help="a bot's folder or YAML files, tracker JSON, or any text file (default: the bot in this folder)",
    )
    parser.add_argument(
        "--style", metavar="NAME", help="default: those in config.yml, or else question and positive"
    )
    parser.add_argument("--out", type=Path, default=Path("styles"), metavar="DIR", help="default: styles")


def run(args: argparse.Namespace) -> int:
    from rasa_s2stemp.authoring import project
    from rasa_s2stemp.authoring.starter import STYLE_NAMES
    from rasa_s2stemp.authoring.utterances import Sources

    if not args.sources and project.find_domain(Path()) is None:
        raise DataError("There is no domain.yml or domain/ here. Name the files or folders to harvest.")
    sources = Sources(args.sources or [Path()])
    config = project.read_config() if project.CONFIG.exists() else {}
    configured = {style.name: style for style in project.settings_of(config).styles}

    from rasa_s2stemp.authoring.harvest import Harvest
    from rasa_s2stemp.corpus.corpus import language_of
    from rasa_s2stemp.store.folders import folder_name

    if sources.unread:
        say(f"Left out files of other kinds: {len(sources.unread):,}, such as {sources.unread[0]}.")
    for what, entries in sources.left_out.left_out.items():
        say(f"Left out {what}: {len(entries):,}, such as {entries[0].place}.")
    language = language_of([utterance.text for utterance in sources.utterances])
    for name in [args.style] if args.style is not None else list(configured) or STYLE_NAMES:
        style = configured.get(name) or parse_style(name, {"corpus": args.out / f"{folder_name(name)}.txt"})
        harvest = Harvest(style, style.language or language, args.out)
        for utterance in sources.utterances:
            harvest.add(utterance)
        _report(style, harvest, harvest.save(), args.out / folder_name(name))
    return 0


def _report(style: StyleConfig, harvest: "Harvest", written: list[Path], stem: Path) -> None:
    say(f"Style {style.name!r}: {len(harvest.sentences):,} new sentences, {len(harvest.pairs):,} new pairs")
    for what, count in harvest.left_out.most_common():
        say(f"  left out {what}: {count:,}")
    if not written:
        return
    say(f"  Wrote {' and '.join(map(str, written))}. Read them, and delete what your bot shouldn't say.")
    globs = {".txt": ("corpus", style.corpus), ".tsv": ("pairs", style.pairs)}
    settings = [
        f"{key}: {stem.as_posix()}*{file.suffix}"
        for file in written
        for key, current in [globs[file.suffix]]
        if current is None or not (file.match(str(current)) or current in file.parents)
    ]
    if settings:
        say(f"  To train on them, set in config.yml: {', '.join(settings)}")
