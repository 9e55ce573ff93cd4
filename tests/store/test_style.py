import hashlib
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from rasa_s2stemp import Responder
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.store.folders import replacing
from rasa_s2stemp.store.manifest import Manifest
from rasa_s2stemp.store.style import Style

FIXTURES = Path(__file__).parent / "formats"
RECORDS = json.loads((FIXTURES / "1.json").read_bytes())


@pytest.fixture
def folder(trained_dir, tmp_path):
    return Path(shutil.copytree(trained_dir / "question", tmp_path / "question"))


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "manifest.json").read_text())
    edit(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_format_1_still_opens_and_generates():
    """Never train this fixture again: it stands for what users have stored."""
    responder = Responder.load(FIXTURES / "1/question")
    assert responder.pipeline("question").style.manifest.reply.sources == ("generated",)
    for thing in ("budget", "seminar", "garden"):
        assert f"the {thing}" in responder.reply(f"I am working on the {thing}", style="question").text


@pytest.mark.parametrize("name", RECORDS)
def test_a_format_1_style_opens_whole_and_replies_as_it_did(name):
    record, folder = RECORDS[name], FIXTURES / "1" / name
    for file, digest in record["sha256"].items():
        assert hashlib.sha256((folder / file).read_bytes()).hexdigest() == digest
    responder = Responder.load(folder)
    style = responder.pipeline(name).style
    manifest = style.manifest
    found = {
        "check": manifest.check,
        "calibrated_threshold": manifest.threshold,
        "threshold": manifest.reply.threshold,
        "sources": list(manifest.reply.sources),
        "blocked_words": list(manifest.reply.blocked_words),
        "sentences": len(style.sentences),
        "counts": sum(style.counts),
        "templates": len(set(style.templates)),
        "pairs": len(style.meaning.messages),
        "replies": {message: responder.reply(message, name).text for message in record["replies"]},
    }
    assert found == {key: record[key] for key in found}


@pytest.mark.parametrize("name", RECORDS)
def test_a_format_1_style_is_screened_without_retraining(name):
    responder = Responder.load(FIXTURES / "1" / name)
    grave = "我今晚打算结束自己的生命" if name == "chinese" else "I am going to kill myself tonight"
    harmless = next(iter(RECORDS[name]["replies"]))
    for reply in (responder.reply(grave, name), responder.reply(harmless, name, history=[grave])):
        assert (reply.text, reply.reason) == (None, "sensitive")


def test_format_2_still_opens_and_generates():
    responder = Responder.load(FIXTURES / "2")
    assert "the budget" in responder.reply("I am working on the budget", "question").text
    cheer = responder.style("cheer").settings
    assert (cheer.check, cheer.reply.blocked_words, cheer.reply.threshold) == ("positive", ("lucky",), 0.5)
    assert responder.reply("I got the job!", "cheer").source == "builtin"


def test_saving_what_was_loaded_gives_the_same_files(folder, tmp_path):
    again = Style.load(folder).save(tmp_path / "again")
    assert {f.name: f.read_bytes() for f in again.iterdir()} == {
        f.name: f.read_bytes() for f in folder.iterdir()
    }


def test_a_feature_that_the_manifest_does_not_name_is_off(folder):
    edit_manifest(folder, lambda manifest: manifest["architecture"].pop("copying"))
    assert Manifest.read(folder).architecture.copying is False


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit_manifest(folder, lambda manifest: (manifest.update(format_version=99), manifest.pop("tokeniser")))
    with pytest.raises(ModelError, match=r"newer format \(99.*Upgrade"):
        Responder.load(folder)


@pytest.mark.parametrize("name", ["manifest.json", "text.json", "weights.safetensors"])
def test_a_truncated_file_is_reported(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(ModelError, match=r"damaged|Can't read"):
        Responder.load(folder)


def test_any_name_stays_inside_the_model_folder(folder, tmp_path):
    style, names = Style.load(folder), {"../up", ".hidden", "Up", "up", "提问"}
    for name in names:
        assert (
            replace(style, manifest=replace(style.manifest, name=name)).save(tmp_path / "m").parent.name
            == "m"
        )
    assert set(Responder.load(tmp_path / "m").styles) == names


def test_a_users_files_are_never_replaced(folder):
    style = Style.load(folder)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match=r"'notes.txt', which training would delete"):
        style.save(folder.parent)
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_failed_write_leaves_the_old_style_and_no_litter(folder):
    with pytest.raises(ModelError, match="No such file"), replacing(folder) as new:
        (new / "missing" / "file").write_text("")
    assert list(folder.parent.iterdir()) == [folder]
    assert Responder.load(folder).styles == ("question",)
