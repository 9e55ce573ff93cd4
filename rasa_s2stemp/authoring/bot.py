"""What a bot's domain and training data say: its responses, forms, NLU examples and dialogues."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rasa_s2stemp.authoring.project import DATA, Document, mappings, read_documents
from rasa_s2stemp.config import style_names
from rasa_s2stemp.store.domain import Responses, Variation, responses_of

_ANNOTATION = re.compile(r"\[([^\[\]]+)\](?:\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\])")


@dataclass
class Turn:
    """What the user may say at one point of a story or rule, and what the bot then does."""

    dialogue: str
    opening: bool
    form: str | None = None  # the form that is active as the turn starts
    intents: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    bot_texts: list[str] = field(default_factory=list)


class Bot:
    def __init__(self, domain: dict[Path, Document], data: dict[Path, Document]) -> None:
        self.responses: Responses = {}
        self.intents: list[str] = []
        self.forms: set[str] = set()
        self.slots: set[str] = set()
        self.examples: defaultdict[str, list[str]] = defaultdict(list)
        self.turns: list[Turn] = []
        # As in Rasa, the first domain file to define a response keeps it, unless an NLU file has it.
        for file, document in domain.items():
            self.responses = {**responses_of(document, file), **self.responses}
        for file, document in data.items():
            self.responses |= responses_of(document, file)
        for file, document in (domain | data).items():
            self.intents += _names(document.get("intents"))
            self.forms.update(_names(document.get("forms")))
            self.slots.update(_names(document.get("slots")))
            for block in mappings(document.get("nlu")):
                if "intent" in block:
                    self.examples[str(block["intent"])] += _examples(block.get("examples"))
            for key, kind in (("stories", "story"), ("rules", "rule")):
                for dialogue in mappings(document.get(key)):
                    name = f"{file}, {kind} {str(dialogue.get(kind))!r}"
                    self.turns += _turns(name, dialogue)

    @classmethod
    def read(cls, domain: Path, data: Path = DATA) -> "Bot":
        return cls(read_documents(domain), read_documents(data) if data.is_dir() else {})

    def styles_of(self, response: str) -> list[str]:
        """The styles that the response's variations ask for."""
        variations = self.responses.get(response, ())
        return list(dict.fromkeys(style for variation in variations for style in _styles(variation)))

    def is_form_question(self, response: str) -> bool:
        """By its name. A form's action may ask for any slot, not only those that the domain lists for it."""
        slot = response.removeprefix("utter_ask_")
        asks_for_a_slot = slot in self.slots or slot.startswith(tuple(f"{form}_" for form in self.forms))
        return bool(self.forms) and slot != response and asks_for_a_slot


def _styles(variation: Variation) -> tuple[str, ...]:
    value: Any = variation
    for key in ("metadata", "s2stemp", "style"):
        value = value.get(key) if isinstance(value, dict) else None
    return style_names(value)


def _names(value: object) -> list[str]:
    """From a mapping, or from a list of names and of mappings from a name to its settings."""
    items = value if isinstance(value, list | dict) else ()
    return [str(name) for item in items for name in (item if isinstance(item, dict) else [item])]


def _examples(value: object) -> list[str]:
    if isinstance(value, str):
        texts = [line.strip()[1:] for line in value.splitlines() if line.strip().startswith("-")]
    else:
        texts = [str(example.get("text") or "") for example in mappings(value)]
    return [_plain(text) for text in texts if text.strip()]


def _plain(example: str) -> str:
    return _ANNOTATION.sub(r"\1", example).strip()


def _turns(name: str, dialogue: dict[str, Any]) -> Iterator[Turn]:
    form = next(
        (step["active_loop"] for step in mappings(dialogue.get("condition")) if "active_loop" in step), None
    )
    turn = Turn(name, opening=False, form=form)
    for position, step in enumerate(mappings(dialogue.get("steps"))):
        choices = mappings(step.get("or")) or [step]
        intents = [str(choice["intent"]) for choice in choices if "intent" in choice]
        texts = [_plain(str(choice["user"])) for choice in choices if "user" in choice]
        form = step.get("active_loop", form)
        if intents or texts:
            yield turn
            turn = Turn(name, position == 0, form, intents, texts)
        elif "action" in step:
            turn.actions.append(str(step["action"]))
        elif "bot" in step:
            turn.bot_texts.append(str(step["bot"]))
    yield turn
