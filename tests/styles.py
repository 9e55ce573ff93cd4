"""Stored styles under test."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from rasa_s2stemp.models.reader import Reader
from rasa_s2stemp.reply.load import load_style
from rasa_s2stemp.store.manifest import read_manifest
from rasa_s2stemp.store.style import store_style

FORMATS = Path(__file__).parent / "store/formats"


def with_settings(folder, **reply):
    """The style in that folder, with other reply settings."""
    manifest = read_manifest(folder)
    with TemporaryDirectory() as model:
        changed = replace(manifest, reply=replace(manifest.reply, **reply))
        return load_style(store_style(changed, Path(model), folder))


def passed(reply):
    return [candidate for candidate in reply.candidates if not candidate.dropped]


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def reading_each_sentence_once():
    """Every training reads the same built-in wordings, which takes longer than all the rest of a toy's."""
    states = cache(Reader.states)
    return mock.patch.object(Reader, "states", lambda reader, words: states(reader, tuple(words)))
