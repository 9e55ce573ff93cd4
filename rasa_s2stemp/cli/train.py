"""s2stemp train"""

import argparse
import logging
from pathlib import Path
from typing import Any

from rasa_s2stemp.config import LANGUAGES, PRESETS, parse_style
from rasa_s2stemp.errors import ConfigError

_FLAGS = ("corpus", "pairs", "language", "preset")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--style", required=True, metavar="NAME", help="question, positive, or any other name"
    )
    parser.add_argument("--corpus", metavar="FILE", help="sentences in the style, one a line")
    parser.add_argument("--pairs", metavar="FILE", help="messages and their responses, as TSV or CSV")
    parser.add_argument("--language", help=f"{' or '.join(LANGUAGES)} (default: the corpus's)")
    parser.add_argument("--preset", metavar="NAME", help=", ".join(PRESETS))
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="YAML with a style's keys; flags win over it"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="several styles can share one")


def run(args: argparse.Namespace) -> int:
    settings = _read_settings(args.config) if args.config else {}
    settings |= {flag: getattr(args, flag) for flag in _FLAGS if getattr(args, flag) is not None}
    config = parse_style(args.style, settings)

    from rasa_s2stemp.store.bundle import base_to_bundle, ensure_bundled
    from rasa_s2stemp.training.data import load_data
    from rasa_s2stemp.training.process_group import joined
    from rasa_s2stemp.training.style import train_and_save

    with joined(config.device) as group:
        if not group.leads:
            logging.getLogger("rasa_s2stemp").setLevel(logging.ERROR)
        data = load_data(config)
        if config.bundle_encoder and group.leads:
            base_to_bundle(data.language)
        folder = train_and_save(config, data, args.out, scratch=args.out)
    if group.leads:
        ensure_bundled(folder, shared=False)  # so that the style's folder can be moved alone
        print(f"Saved {folder}")
    return 0


def _read_settings(path: Path) -> dict[str, Any]:
    from rasa_s2stemp.corpus.documents import parse_yaml
    from rasa_s2stemp.corpus.files import read_text

    settings = parse_yaml(read_text(path), path) or {}
    if not isinstance(settings, dict):
        raise ConfigError(f"{path} must hold keys and values, such as 'seed: 1'.")
    return settings
