"""A Rasa project's files, and what they say: its settings, responses, forms, NLU examples and dialogues."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from rasa_s2stemp.config import ComponentConfig, parse_component, style_names
from rasa_s2stemp.corpus.documents import Document, read_documents
from rasa_s2stemp.errors import ConfigError, DataError
from rasa_s2stemp.store.domain import merged_responses, responses_of

CONFIG, ENDPOINTS, DATA = Path("config.yml"), Path("endpoints.yml"), Path("data")
FALLBACKS = ("utter_default", "utter_ask_rephrase", "utter_out_of_scope")
FORM, FALLBACK, BUTTONS = "questions of a form", "fallback responses", "responses with buttons"
_NOT_UNDERSTOOD = {"nlu_fallback", "out_of_scope"}
_ANNOTATION = re.compile(r"\[([^\[\]]+)\](?:\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\])")


class Turn(NamedTuple):
    """What the user may say at one point of a story or rule, and what the bot then does."""

    dialogue: str
    opening: bool
    form: str | None  # the form that is active as the turn starts
    intents: list[str]
    actions: list[str]


class Project:
    def __init__(self, domain: dict[Path, Document], data: dict[Path, Document]) -> None:
        self.documents = domain | data
        self.responses = merged_responses(domain)
        for file, document in data.items():  # As in Rasa, an NLU file's response wins over the domain's.
            self.responses |= responses_of(document, file)
        self.intents, self.forms, self.slots = map(self._names, ("intents", "forms", "slots"))
        self.examples: defaultdict[str, list[str]] = defaultdict(list)
        self.turns: list[Turn] = []
        for file, document in self.documents.items():
            for block in mappings(document.get("nlu")):
                if "intent" in block:
                    self.examples[str(block["intent"])] += _examples(block.get("examples"))
            for key, kind in (("stories", "story"), ("rules", "rule")):
                for dialogue in mappings(document.get(key)):
                    self.turns += _turns(f"{file}, {kind} {str(dialogue.get(kind))!r}", dialogue)

    def styles_of(self, response: str) -> list[str]:
        """The styles that the response's variations ask for."""
        asked = (get(each, "metadata", "s2stemp", "style") for each in self.responses.get(response, ()))
        return list(dict.fromkeys(style for value in asked for style in style_names(value)))

    def role_of(self, response: str) -> str | None:
        """What ties it to its place, if anything. A form may ask for any slot, not only its required ones."""
        slot = response.removeprefix("utter_ask_")
        if slot != response and any(slot in self.slots or slot.startswith(f"{form}_") for form in self.forms):
            return FORM
        lost = (turn for turn in self.turns if turn.opening and _NOT_UNDERSTOOD.intersection(turn.intents))
        if response in FALLBACKS or any(response in turn.actions[:1] for turn in lost):
            return FALLBACK
        variations = self.responses[response]
        return BUTTONS if any(v.get("buttons") or v.get("quick_replies") for v in variations) else None

    def intents_before(self) -> dict[str, list[str]]:
        """For each response. What follows a form answers its last slot, and not the intent."""
        before = {name: [name.removeprefix("utter_")] if "/" in name else [] for name in self.responses}
        for turn in self.turns:
            for action in filter(before.__contains__, takewhile(lambda a: a not in self.forms, turn.actions)):
                before[action] += [intent for intent in turn.intents if intent not in before[action]]
        return before

    def _names(self, key: str) -> list[str]:
        """From a mapping, or from a list of names and of mappings from a name to its settings."""
        values = (document.get(key) for document in self.documents.values())
        items = (item for value in values if isinstance(value, list | dict) for item in value)
        return [str(name) for item in items for name in (item if isinstance(item, dict) else [item])]


def find_domain(folder: Path) -> Path | None:
    return next(filter(Path.exists, (folder / f"domain{end}" for end in (".yml", ".yaml", ""))), None)


def require_domain(given: Path | None) -> Path:
    if (domain := given or find_domain(Path())) is None:
        raise DataError("There is no domain.yml or domain/ here. Say where the domain is with --domain.")
    return domain


def read_project(domain: Path) -> Project:
    return Project(read_documents(domain), read_documents(DATA) if DATA.is_dir() else {})


def read_config() -> tuple[Document, ComponentConfig]:
    """All of it, and the plugin's settings, which have no styles if the pipeline lacks the component."""
    if not CONFIG.is_file():
        raise ConfigError(f"There is no {CONFIG} here. Run this in the folder of a Rasa project.")
    config = read_documents(CONFIG)[CONFIG]
    for step in mappings(config.get("pipeline")):
        if str(step.get("name")).endswith("S2STempComponent"):
            return config, parse_component({key: value for key, value in step.items() if key != "name"})
    return config, ComponentConfig(styles=(), suggest=())


def read_nlg() -> tuple[Any, bool]:
    """The ``nlg`` of endpoints.yml, and whether it names our class, or our server's name or default port."""
    nlg = read_documents(ENDPOINTS)[ENDPOINTS].get("nlg") if ENDPOINTS.is_file() else None
    address = f"{get(nlg, 'type')} {get(nlg, 'url')}".lower()
    return nlg, "s2stemp" in address or ":5056/nlg" in address


def get(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def mappings(value: object) -> list[dict[str, Any]]:
    """The mappings in a list. Finding fault with anything else is left to Rasa."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _examples(value: object) -> list[str]:
    listed = re.findall(r"(?m)^\s*-(.*)", value) if isinstance(value, str) else []
    texts = listed or [str(example.get("text") or "") for example in mappings(value)]
    return [_ANNOTATION.sub(r"\1", text).strip() for text in texts if text.strip()]


def _turns(name: str, dialogue: dict[str, Any]) -> Iterator[Turn]:
    form = next(filter(None, (step.get("active_loop") for step in mappings(dialogue.get("condition")))), None)
    turn = Turn(name, False, form, [], [])
    for position, step in enumerate(mappings(dialogue.get("steps"))):
        intents = [str(each["intent"]) for each in mappings(step.get("or")) or [step] if "intent" in each]
        form = step.get("active_loop", form)
        if intents or "user" in step:
            yield turn
            turn = Turn(name, position == 0, form, intents, [])
        elif "action" in step:
            turn.actions.append(str(step["action"]))
    yield turn
