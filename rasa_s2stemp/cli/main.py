"""The entry point. Each command is a module with ``add_arguments`` and ``run``."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence

from rasa_s2stemp import __version__
from rasa_s2stemp.cli import check, evaluate, export, generate, harvest, init, review, serve, templates, train
from rasa_s2stemp.cli.terminal import say
from rasa_s2stemp.errors import S2STempError

_COMMANDS = {
    "init": (init, "add the plugin to the Rasa project in this folder"),
    "harvest": (harvest, "gather a style's sentences and pairs from what a bot already has"),
    "check": (check, "check a bot's styles, or a corpus, before training"),
    "train": (train, "train a style without Rasa"),
    "generate": (generate, "reply to a message, or to each line of standard input"),
    "serve": (serve, "answer Rasa's NLG requests"),
    "review": (review, "read and correct a bot's replies, in a local web page"),
    "evaluate": (evaluate, "measure a style, and say whether it is ready to ship"),
    "templates": (templates, "list all that a style can say, and the templates that it learned"),
    "export": (export, "write a folder that serves with no network and no torch"),
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="s2stemp", description="Follow-up questions and positive remarks for Rasa.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"rasa-s2stemp {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, (module, summary) in _COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    args = parser.parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)
    try:
        return int(_COMMANDS[args.command][0].run(args))
    except S2STempError as error:
        say(f"s2stemp: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
