"""s2stemp check"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from rasa_s2stemp.authoring.check_project import check_project
from rasa_s2stemp.authoring.check_style import check_style
from rasa_s2stemp.authoring.findings import Finding
from rasa_s2stemp.authoring.project import read_config, read_project, require_domain
from rasa_s2stemp.cli.terminal import say
from rasa_s2stemp.config import LANGUAGES, ComponentConfig, parse_style
from rasa_s2stemp.errors import ConfigError, DataError, did_you_mean
from rasa_s2stemp.nlg.options import REPLACE_REFUSED, review
from rasa_s2stemp.text.personal import masked

_FILE_FLAGS = ("corpus", "pairs", "language")
_LINES_SHOWN = 5
_WIDEST = 160


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--style", metavar="NAME", help="the style of --corpus, or one style of the bot")
    parser.add_argument("--corpus", metavar="FILE", help="check these sentences, not the bot in this folder")
    parser.add_argument("--pairs", metavar="FILE", help="messages and their responses")
    parser.add_argument("--language", help=f"{' or '.join(LANGUAGES)} (default: the corpus's)")
    parser.add_argument("--domain", type=Path, metavar="PATH", help="default: domain.yml, or domain/")
    parser.add_argument("--all", action="store_true", help=f"list every line, not {_LINES_SHOWN} a kind")


def run(args: argparse.Namespace) -> int:
    levels: Counter[str] = Counter()
    for title, findings in _sections(args):
        say(title)
        for finding in findings:
            levels[finding.level] += 1
            _show(finding, args.all)
        say()
    say(f"Errors: {levels['error']}. Warnings: {levels['warning']}.")
    return 1 if levels["error"] else 0


def _sections(args: argparse.Namespace) -> Iterator[tuple[str, Iterable[Finding]]]:
    if files := {flag: getattr(args, flag) for flag in _FILE_FLAGS if getattr(args, flag) is not None}:
        if args.style is None or "corpus" not in files or args.domain:
            raise ConfigError("To check files, give --style and --corpus, and no --domain.")
        yield f"Style {args.style!r}", check_style(parse_style(args.style, files))
        return
    _, settings = read_config()
    if args.style not in (None, *settings.names):
        raise ConfigError(f"There is no style {args.style!r}. {did_you_mean(args.style, settings.names)}")
    findings = {style.name: check_style(style) for style in settings.styles}
    for name in settings.names if args.style is None else [args.style]:
        yield f"Style {name!r}", findings.get(name, [Finding("fact", "It needs no training.")])
    yield "Project", _of_project(args.domain, settings)


def _of_project(domain: Path | None, settings: ComponentConfig) -> Iterator[Finding]:
    try:
        project = read_project(require_domain(domain))
        yield from check_project(project, settings)
        for fault in review(project.responses, None):
            yield Finding("warning" if fault.endswith(REPLACE_REFUSED) else "error", fault)
    except DataError as error:
        yield Finding("error", str(error))


def _show(finding: Finding, every_line: bool) -> None:
    say(f"  {finding.text}" if finding.level == "fact" else f"  {finding.level}: {finding.text}")
    shown = finding.lines if every_line else finding.lines[:_LINES_SHOWN]
    for entry in shown:
        text = " ".join(masked(" | ".join(entry.cells)).split())
        cut = text if len(text) <= _WIDEST else text[:_WIDEST] + "..."
        say(f"    {entry.place}: {cut}" if cut else f"    {entry.place}")
    if len(shown) < len(finding.lines):
        say(f"    and {len(finding.lines) - len(shown):,} more, which --all lists")
