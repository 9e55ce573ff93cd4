"""s2stemp check"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from rasa_s2stemp.authoring.findings import Finding
from rasa_s2stemp.cli.terminal import say
from rasa_s2stemp.config import LANGUAGES, parse_style
from rasa_s2stemp.errors import ConfigError, DataError, did_you_mean
from rasa_s2stemp.text.personal import masked

_FILE_FLAGS = ("corpus", "pairs", "language")
_LINES_SHOWN = 5
_WIDEST = 160

Section = tuple[str, Iterable[Finding]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--style", metavar="NAME", help="the style of --corpus, or one style of the bot")
    parser.add_argument("--corpus", metavar="FILE", help="check these sentences, not the bot in this folder")
    parser.add_argument("--pairs", metavar="FILE", help="messages and their responses")
    parser.add_argument("--language", help=f"{' or '.join(LANGUAGES)} (default: the corpus's)")
    parser.add_argument(
        "--domain", type=Path, metavar="PATH", help="a file or folder (default: domain.yml, or domain/)"
    )
    parser.add_argument(
        "--all", action="store_true", help=f"list every line found, not {_LINES_SHOWN} a kind"
    )


def run(args: argparse.Namespace) -> int:
    files = {flag: getattr(args, flag) for flag in _FILE_FLAGS if getattr(args, flag) is not None}
    levels: Counter[str] = Counter()
    for title, findings in _of_files(args, files) if files else _of_bot(args):
        say(title)
        for finding in findings:
            levels[finding.level] += 1
            _show(finding, args.all)
        say()
    say(f"Errors: {levels['error']}. Warnings: {levels['warning']}.")
    return 1 if levels["error"] else 0


def _of_files(args: argparse.Namespace, files: dict[str, str]) -> Iterator[Section]:
    if args.style is None or "corpus" not in files or args.domain:
        raise ConfigError("To check files, give --style and --corpus, and no --domain.")
    style = parse_style(args.style, files)

    from rasa_s2stemp.authoring.check_style import check_style

    yield f"Style {style.name!r}", check_style(style)


def _of_bot(args: argparse.Namespace) -> Iterator[Section]:
    from rasa_s2stemp.authoring import project
    from rasa_s2stemp.authoring.bot import Bot
    from rasa_s2stemp.authoring.check_bot import check_bot
    from rasa_s2stemp.nlg.options import REPLACE_REFUSED, review

    settings = project.settings_of(project.read_config())
    names = project.style_names(settings)
    if args.style not in (None, *names):
        raise ConfigError(f"{project.CONFIG} has no style {args.style!r}. {did_you_mean(args.style, names)}")
    findings: list[Finding] = []
    examples = []
    try:
        bot = Bot.read(project.require_domain(args.domain))
        examples = [example for group in bot.examples.values() for example in group]
        findings += check_bot(bot, settings)
        for fault in review(bot.responses, None):
            findings.append(Finding("warning" if fault.endswith(REPLACE_REFUSED) else "error", fault))
    except DataError as error:
        findings.append(Finding("error", str(error)))

    from rasa_s2stemp.authoring.check_style import check_style

    for style in settings.styles:
        if args.style in (None, style.name):
            yield f"Style {style.name!r}", check_style(style, examples)
    for builtin in settings.builtin:
        if args.style in (None, builtin.name):
            yield f"Style {builtin.name!r}", [Finding("fact", f"The built-in {builtin.check} style.")]
    yield "Bot", findings


def _show(finding: Finding, every_line: bool) -> None:
    say(f"  {finding.text}" if finding.level == "fact" else f"  {finding.level}: {finding.text}")
    shown = finding.lines if every_line else finding.lines[:_LINES_SHOWN]
    for entry in shown:
        text = " ".join(masked(" | ".join(entry.cells)).split())
        cut = text if len(text) <= _WIDEST else text[:_WIDEST] + "..."
        say(f"    {entry.place}: {cut}" if cut else f"    {entry.place}")
    if len(shown) < len(finding.lines):
        say(f"    and {len(finding.lines) - len(shown):,} more, which --all lists")
