"""s2stemp export"""

import argparse
from pathlib import Path

from rasa_s2stemp.cli.generate import add_model_argument
from rasa_s2stemp.cli.terminal import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="new, or an earlier export")


def run(args: argparse.Namespace) -> int:
    from rasa_s2stemp.store.archive import open_styles
    from rasa_s2stemp.store.export import export

    with open_styles(args.model) as model:
        export(model, args.out.resolve())
    say(
        f"Wrote {args.out}. Serve it with: s2stemp serve --model {args.out}"
        + ("" if model.domain else " --domain PATH")
    )
    return 0
