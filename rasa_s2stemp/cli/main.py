"""The entry point. Each command is a module with ``add_arguments`` and ``run``."""

import argparse
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from rasa_s2stemp import __version__
from rasa_s2stemp.cli.terminal import say
from rasa_s2stemp.errors import S2STempError

_COMMANDS = {
    "init": "add the plugin to the Rasa project in this folder",
    "harvest": "gather a style's sentences and pairs from what a bot already has",
    "check": "check a bot's styles, or a corpus, before training",
    "train": "train a style without Rasa",
    "generate": "reply to a message, or to each line of standard input",
    "serve": "answer Rasa's NLG requests",
    "review": "read and correct a bot's replies, in a local web page",
    "evaluate": "measure a style, and say whether it is ready to ship",
    "templates": "list all that a style can say, and the templates that it learned",
    "export": "write a folder that serves with no network and no torch",
}


def main(argv: Sequence[str] | None = None) -> int:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        return int(args.run(args))
    except S2STempError as error:
        say(f"s2stemp: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="s2stemp", description="Follow-up questions and positive remarks for Rasa.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"rasa-s2stemp {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in argv:  # so that a command waits for no other's imports
            module = import_module(f"rasa_s2stemp.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)
