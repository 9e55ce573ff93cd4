"""What a bot says, or could, gathered from its files, its conversations and plain text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rasa_s2stemp.authoring import project
from rasa_s2stemp.authoring.bot import Bot
from rasa_s2stemp.config import SOURCES
from rasa_s2stemp.corpus import files, tables
from rasa_s2stemp.corpus.entries import MESSAGE, RESPONSE, SENTENCE, Contents, find_columns
from rasa_s2stemp.corpus.records import JSON_SUFFIXES, YAML_SUFFIXES, entries_of, json_items, yaml_items
from rasa_s2stemp.errors import DataError

_RASA_KEYS = re.compile(r"^(?:responses|intents|forms|slots|nlu|stories|rules):", re.MULTILINE)
_FALLBACKS = ("utter_default", "utter_ask_rephrase", "utter_out_of_scope")
_FORM = "questions and answers of a form"
_FALLBACK = "sentences of a fallback response"
_WRAP_WIDTH = 55
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,4}[.)])\s+")


@dataclass(frozen=True)
class Utterance:
    text: str
    messages: tuple[str, ...] = ()  # what the user may have said just before
    unfit: str | None = None  # why its sentences don't belong in any style
    slot_values: tuple[str, ...] = ()


class Sources:
    """Each path is a bot's folder, or else a file, folder or glob whose files are told apart by content."""

    def __init__(self, paths: list[Path]) -> None:
        self.utterances: list[Utterance] = []
        self.unread: list[Path] = []
        self.left_out = Contents()
        domains: dict[Path, project.Document] = {}
        data: dict[Path, project.Document] = {}
        for path in paths:
            if path.is_dir() and (domain := project.find_domain(path)):
                domains |= project.read_documents(domain)
                if (path / project.DATA).is_dir():
                    data |= project.read_documents(path / project.DATA)
                continue
            found, others = files.find_files(path)
            self.unread += others
            for file in found:
                text = files.read_text(file)
                if file.suffix.lower() in YAML_SUFFIXES and _RASA_KEYS.search(text):
                    document = project.read_document(file)
                    (data if "nlu" in document else domains)[file] = document
                else:
                    self.utterances += self._of_file(text, file)
        self.utterances[:0] = _of_bot(Bot(domains, data))

    def _of_file(self, text: str, file: Path) -> list[Utterance]:
        suffix = file.suffix.lower()
        if suffix in (".csv", ".tsv"):
            contents = _of_table(text, file)
        elif suffix in (*JSON_SUFFIXES, *YAML_SUFFIXES):
            items = list((json_items if suffix in JSON_SUFFIXES else yaml_items)(text, file))
            first = items[0][1] if items else None
            if isinstance(first, dict) and ("events" in first or "event" in first):
                return [said for events in _conversations(items, file) for said in _of_events(events)]
            paired = isinstance(first, list) or (
                isinstance(first, dict) and find_columns(list(first), [MESSAGE, RESPONSE], str(file))
            )
            contents = entries_of(items, file, [MESSAGE, RESPONSE] if paired else [SENTENCE])
        else:
            return [Utterance(line) for line in _unwrapped(text)]
        self.left_out.extend(Contents(left_out=contents.left_out))
        return [Utterance(entry.cells[-1], entry.cells[:-1]) for entry in contents.entries]


def _of_table(text: str, file: Path) -> Contents:
    if pairs := tables.under_headers(text, file, [MESSAGE, RESPONSE]):
        return pairs
    try:
        return tables.corpus_of(text, file)
    except DataError:
        return tables.pairs_of(text, file)


def _unwrapped(text: str) -> list[str]:
    """The lines of a text, joining those that an editor broke in the middle of a sentence."""
    paragraphs: list[list[str]] = []
    previous = ""
    for line in map(str.strip, text.split("\n")):
        broken = previous.endswith((",", "，")) or (len(previous) >= _WRAP_WIDTH and previous[-1].isalnum())
        if broken and line and not _LIST_ITEM.match(line) and "\t" not in previous:
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line[mark.end() :] if (mark := _LIST_ITEM.match(line)) else line])
        previous = line
    return [cell for lines in paragraphs for cell in " ".join(lines).split("\t")]


def _of_bot(bot: Bot) -> Iterator[Utterance]:
    prompts: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for turn in bot.turns:
        said = turn.texts or [example for intent in turn.intents for example in bot.examples.get(intent, ())]
        for text in turn.bot_texts:
            yield from _of_response(text, tuple(said), _FORM if turn.form else None)
        for action in turn.actions:
            if action in bot.forms:  # What follows answers the form's last slot, not this message.
                break
            prompts[action].update(dict.fromkeys(said))
    for name, variations in bot.responses.items():
        retrieval = bot.examples.get(name.removeprefix("utter_"), ()) if "/" in name else ()
        unfit = _FORM if bot.is_form_question(name) else _FALLBACK if name in _FALLBACKS else None
        if name.startswith("utter_s2stemp_"):
            unfit = "sentences of the example from `s2stemp init`"
        for variation in variations:
            buttons = "sentences that come with buttons" if variation.get("buttons") else None
            yield from _of_response(
                variation.get("text") or "", (*prompts[name], *retrieval), unfit or buttons
            )


def _of_response(
    text: str, messages: tuple[str, ...], unfit: str | None, slot_values: tuple[str, ...] = ()
) -> Iterator[Utterance]:
    """A response's list is a menu, or examples of what the user could say."""
    for line in filter(str.strip, text.splitlines()):
        listed = "items of a list" if _LIST_ITEM.match(line) else None
        yield Utterance(line, messages, unfit or listed, slot_values)


def _conversations(items: list[tuple[int, Any]], file: Path) -> list[list[dict[str, Any]]]:
    """From trackers, or from the loose events that an event broker writes."""
    trackers, by_sender = [], defaultdict(list)
    for line, item in items:
        if isinstance(item, dict) and isinstance(item.get("events"), list):
            trackers.append(project.mappings(item["events"]))
        elif isinstance(item, dict) and "event" in item:
            by_sender[str(item.get("sender_id"))].append(item)
        else:
            raise DataError(f"{file}, line {line}: expected a tracker with a list of 'events', or an event.")
    return [*trackers, *by_sender.values()]


def _of_events(events: list[dict[str, Any]]) -> Iterator[Utterance]:
    messages: tuple[str, ...] = ()
    slots: dict[str, str] = {}
    in_form = False
    for event in events:
        kind, text = event.get("event"), event.get("text")
        if kind == "user":
            messages = (text,) if isinstance(text, str) and not in_form else ()
        elif kind in ("active_loop", "form"):
            in_form = bool(event.get("name"))
        elif kind in ("restart", "session_started"):
            messages, in_form = (), False
        elif kind == "slot" and event.get("name") != "requested_slot" and isinstance(event.get("value"), str):
            slots[str(event.get("name"))] = event["value"]
        elif kind == "bot" and isinstance(text, str):
            yield from _of_response(text, messages, _unfit(event, in_form), tuple(slots.values()))


def _unfit(event: dict[str, Any], in_form: bool) -> str | None:
    def part(parent: object, key: str) -> Any:
        return parent.get(key) if isinstance(parent, dict) else None

    metadata = event.get("metadata")
    if part(part(metadata, "s2stemp_result"), "source") in SOURCES:
        return "sentences of replies that were already styled"
    if in_form:
        return _FORM
    if part(metadata, "utter_action") in _FALLBACKS:
        return _FALLBACK
    return "sentences that come with buttons" if part(event.get("data"), "buttons") else None
