"""Planning the changes that add the plugin to the Rasa project in the current folder."""

import json
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from rasa_s2stemp.authoring import project, starter
from rasa_s2stemp.authoring.bot import Bot
from rasa_s2stemp.authoring.changes import Change
from rasa_s2stemp.authoring.project import CONFIG, DATA, ENDPOINTS, STYLES, Document
from rasa_s2stemp.authoring.yaml_edit import add_under
from rasa_s2stemp.config import LANGUAGES
from rasa_s2stemp.errors import ConfigError

EXAMPLE = DATA / "s2stemp.yml"
_DOMAIN_EXAMPLE = "s2stemp_domain.yml"
# After a question these are answers, even where the bot has a rule of its own for them.
_ANSWERS = ("affirm", "deny", "inform", "out_of_scope")


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def edit(self, file: Path, **blocks: str) -> None:
        """Add each block under the top-level key that it is named for."""
        before = project.read_exactly(file) if file.exists() else None
        after = before or ""
        for key, block in blocks.items():
            after = add_under(after, key, block, file)
        self.changes.append(Change(file, before, after))

    def create(self, file: Path, text: str, abridged: bool = False) -> None:
        self.changes.append(Change(file, None, text, abridged))


def plan_init(domain: Path | None = None) -> Plan:
    """Whatever the project still lacks. Nothing is written. Raises ConfigError and DataError."""
    config = project.read_config()
    language = _language(config)
    domain = project.require_domain(domain)
    bot, plan = Bot.read(domain), Plan()

    styles = project.style_names(project.settings_of(config))
    if not styles:
        styles = list(starter.STYLE_NAMES)
        _add_component(plan, config, language)
    served = _add_nlg(plan)

    if EXAMPLE.exists() or any(map(bot.styles_of, bot.responses)) or starter.INTENT in bot.intents:
        return plan
    policies = config.get("policies")
    if not served:
        plan.notes.append("The example is left out, since that generator wouldn't know its responses.")
    elif missing := [name for name in starter.STYLE_NAMES if name not in styles]:
        plan.notes.append(f"The example is left out, since it needs a style named {missing[0]!r}.")
    elif policies is not None and not any(
        "RulePolicy" in str(p.get("name")) for p in project.mappings(policies)
    ):
        plan.notes.append(f"The example is left out, since its rules need RulePolicy in {CONFIG}.")
    else:
        _add_example(plan, bot, domain, language)
    if domain != Path("domain.yml"):
        plan.notes.append(f"Rasa finds this domain only when told: rasa train --domain {domain}")
    return plan


def _language(config: Document) -> str:
    if config.get("recipe") == "graph.v1":
        raise ConfigError(f"{CONFIG} uses the recipe graph.v1. The plugin needs default.v1.")
    language = re.split("[-_]", str(config.get("language") or "en").lower())[0]
    if language not in LANGUAGES:
        raise ConfigError(f"{CONFIG} has the language {language!r}. Styles are English (en) or Chinese (zh).")
    return language


def _add_component(plan: Plan, config: Document, language: str) -> None:
    block = "- name: rasa_s2stemp.S2STempComponent\n  styles:\n"
    starters = Plan()
    for style in starter.STYLE_NAMES:
        corpus, pairs = STYLES / f"{style}.txt", STYLES / f"{style}.tsv"
        has_pairs = pairs.exists()
        if corpus.exists():
            plan.notes.append(f"{corpus} is there already, and is used instead of the starter sentences.")
        else:
            starters.create(corpus, starter.corpus(style, language), abridged=True)
            if not has_pairs and (rows := starter.pairs(style, language)):
                starters.create(pairs, rows, abridged=True)
                has_pairs = True
        files = f"corpus: {corpus.as_posix()}" + (f", pairs: {pairs.as_posix()}" if has_pairs else "")
        block += f"    {style}: {{{files}}}\n"
    if starters.changes and not (readme := STYLES / "README.md").exists():
        starters.create(readme, starter.README, abridged=True)
    if config.get("pipeline") is None:
        block = starter.DEFAULT_PIPELINE + block
        plan.notes.append(
            "The pipeline was left to Rasa. Its default is now written out, so that it stays on."
        )
    plan.edit(CONFIG, pipeline=block)
    plan.changes += starters.changes


def _add_nlg(plan: Plan) -> bool:
    """Returns whether responses will go through the plugin."""
    nlg = project.read_document(ENDPOINTS).get("nlg") if ENDPOINTS.exists() else None
    if not nlg:
        plan.edit(ENDPOINTS, nlg=starter.NLG)
    elif not project.is_our_nlg(nlg):
        plan.notes.append(
            f"{ENDPOINTS} already has an 'nlg', which is left as it is. Nothing is styled unless that is "
            "`s2stemp serve`, or you change it to: nlg: {type: rasa_s2stemp.S2STempNLG, model: models}"
        )
        return False
    return True


def _add_example(plan: Plan, bot: Bot, domain: Path, language: str) -> None:
    intents, responses = f"- {starter.INTENT}\n", starter.responses(language)
    if domain.is_dir():
        intents, responses = textwrap.indent(intents, "  "), textwrap.indent(responses, "  ")
        plan.create(
            domain / _DOMAIN_EXAMPLE, f'version: "3.1"\n\nintents:\n{intents}\nresponses:\n{responses}'
        )
    else:
        plan.edit(domain, intents=intents, responses=responses)

    # An intent that opens no story or rule, such as "yes" or "great", only ever answers the bot.
    opening = {intent for turn in bot.turns if turn.opening for intent in turn.intents}
    answers = [i for i in bot.intents if bot.examples.get(i) and (i in _ANSWERS or i not in opening)]
    names = [name if name.isidentifier() else json.dumps(name, ensure_ascii=False) for name in answers]
    plan.create(EXAMPLE, starter.training_data(language, list(dict.fromkeys(["nlu_fallback", *names]))))
