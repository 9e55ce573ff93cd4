"""What a bot says, or could, gathered from its files, its conversations and plain text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rasa_s2stemp.authoring.project import BUTTONS, DATA, FALLBACK, FALLBACKS, FORM, Project, find_domain
from rasa_s2stemp.config import SOURCES
from rasa_s2stemp.corpus import conversations, documents, files, records, tables
from rasa_s2stemp.corpus.entries import PAIRS, SENTENCES, Entry, LeftOut
from rasa_s2stemp.corpus.events import as_text
from rasa_s2stemp.corpus.tables import LIST_MARK
from rasa_s2stemp.errors import DataError

_RASA_KEYS = re.compile(r"^(?:responses|intents|forms|slots|nlu|stories|rules):", re.MULTILINE)
# Where an editor broke a line in the middle of a sentence.
_WRAPPED = re.compile(r"(?:(?<=[^\n\t]{54}\w)|(?<=[,，]))\n(?!\n)")


class Utterance(NamedTuple):
    text: str
    messages: tuple[str, ...] = ()  # what the user may have said just before
    unfit: str | None = None  # why its sentences don't belong in any style
    slot_values: tuple[str, ...] = ()
    authored: bool = False  # known not to be the plugin's


def gather(paths: list[Path]) -> tuple[list[Utterance], LeftOut]:
    """Each path is a bot's folder, or else a file, folder or glob whose files are told apart by content."""
    utterances: list[Utterance] = []
    left_out: LeftOut = defaultdict(list)
    domain: dict[Path, documents.Document] = {}
    data: dict[Path, documents.Document] = {}
    for path in paths:
        if path.is_dir() and (found := find_domain(path)):
            domain |= documents.read_documents(found)
            data |= documents.read_documents(path / DATA) if (path / DATA).is_dir() else {}
            continue
        known, others = files.find_files(path)
        for file in others:
            left_out["files of other kinds"].append(Entry(file, 0, ()))
        for file in known:
            if file.suffix.lower() in documents.SUFFIXES and _RASA_KEYS.search(files.read_text(file)):
                document = documents.read_documents(file)
                (data if "nlu" in document[file] else domain).update(document)
            else:
                utterances += _of_file(file, left_out)
    return [*_of_project(Project(domain, data)), *utterances], left_out


def _of_file(file: Path, left_out: LeftOut) -> list[Utterance]:
    suffix = file.suffix.lower()
    text = None if suffix in conversations.DATABASE_SUFFIXES else files.read_text(file)
    if text is None or (suffix in records.JSON_SUFFIXES and conversations.holds_conversations(text)):
        return [said for each in conversations.read_conversations(file) for said in _of_events(each.events)]
    if suffix not in (*tables.SUFFIXES, *records.SUFFIXES):
        prose = _WRAPPED.sub(" ", LIST_MARK.sub("\n", text))
        return [Utterance(line) for line in re.split(r"[\n\t]", prose) if line.strip()]
    try:
        entries = files.entries_of(text, file, PAIRS, left_out)
    except DataError:
        entries = files.entries_of(text, file, SENTENCES, left_out)
    return [Utterance(entry.cells[-1], entry.cells[:-1]) for entry in entries]


def _of_project(project: Project) -> Iterator[Utterance]:
    for name, intents in project.intents_before().items():
        unfit = "responses of the example" if name.startswith("utter_s2stemp_") else project.role_of(name)
        messages = tuple(example for intent in intents for example in project.examples[intent])
        for variation in project.responses[name]:
            yield from _lines(Utterance(variation.get("text") or "", messages, unfit))


def _of_events(events: list[conversations.StoredEvent]) -> Iterator[Utterance]:
    messages: tuple[str, ...] = ()
    slots: dict[str, str] = {}
    for event in events:
        if event.kind in ("user", "restart", "session_started"):
            messages = (event.text,) if event.kind == "user" and not event.in_form else ()
        elif event.kind == "slot" and event.name != "requested_slot" and as_text(event.value):
            slots[as_text(event.name)] = event.value
        elif event.kind == "bot":
            roles = {
                "replies that were already styled": event.result.get("source") in SOURCES,
                FORM: event.in_form,
                FALLBACK: event.response in FALLBACKS,
                BUTTONS: event.buttons,
            }
            unfit = next(filter(roles.get, roles), None)
            yield from _lines(Utterance(event.text, messages, unfit, tuple(slots.values())))


def _lines(response: Utterance) -> Iterator[Utterance]:
    """A response's list is a menu, or examples of what the user could say."""
    for line in filter(str.strip, response.text.splitlines()):
        listed = "items of a list" if LIST_MARK.match(line) else None
        yield response._replace(text=line, unfit=response.unfit or listed, authored=True)
