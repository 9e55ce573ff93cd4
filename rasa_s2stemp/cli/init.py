"""s2stemp init"""

import argparse
import sys
from pathlib import Path

from rasa_s2stemp.authoring.changes import apply
from rasa_s2stemp.authoring.init import Setup
from rasa_s2stemp.cli.terminal import say
from rasa_s2stemp.errors import ConfigError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--domain", type=Path, metavar="PATH", help="default: domain.yml, or domain/")
    parser.add_argument("--example", action="store_true", help="also add an intent and rules for users' news")
    asking = parser.add_mutually_exclusive_group()
    asking.add_argument("--yes", action="store_true", help="write without asking")
    asking.add_argument("--dry-run", action="store_true", help="show the changes, and write nothing")


def run(args: argparse.Namespace) -> int:
    setup = Setup(args.domain, args.example)
    for change in setup.changes.values():
        say("\n".join(change.diff()) + "\n")
    for note in setup.notes:
        say(note + "\n")
    if args.dry_run or not setup.changes:
        say("This was a dry run: nothing was changed." if setup.changes else "There is nothing to change.")
        return 0
    if not args.yes and not _agrees():
        say("Nothing was changed.")
        return 1
    apply(setup.changes.values())
    say(f"Wrote {', '.join(map(str, setup.changes))}. Next: s2stemp check, then rasa train.")
    if any("shadow: true" in change.after for change in setup.changes.values()):
        say("Users don't see what is in shadow. Read it with s2stemp review, then delete `shadow: true`.")
    return 0


def _agrees() -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        sys.stdout.flush()
        raise ConfigError("There is no terminal to ask on, so nothing was changed. Add --yes to write.")
    try:
        return input("Make these changes? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False
