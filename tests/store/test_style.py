import json
import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from safetensors.numpy import load_file, save_file

from rasa_s2stemp import Responder
from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.store.folders import replacing
from rasa_s2stemp.store.manifest import read_manifest
from rasa_s2stemp.store.style import store_style
from tests.styles import FORMATS, contents

FILES = ["manifest.json", "text.json", "vectors.safetensors", "weights.safetensors"]


@pytest.fixture
def folder(trained_dir, tmp_path):
    return Path(shutil.copytree(trained_dir / "question", tmp_path / "question"))


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "manifest.json").read_text())
    edit(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_a_copy_has_the_same_files(folder, tmp_path):
    assert sorted(file.name for file in folder.iterdir()) == FILES
    assert contents(store_style(read_manifest(folder), tmp_path / "again", folder)) == contents(folder)


def test_a_feature_that_the_manifest_does_not_name_is_off(folder):
    edit_manifest(folder, lambda manifest: manifest["training"]["architecture"].pop("copying"))
    assert read_manifest(folder).training.architecture.copying is False


@pytest.mark.parametrize(
    "edit", [lambda m: m.update(format_version=99, reply=1), lambda m: m["training"].update(tokeniser=99)]
)
def test_a_newer_format_or_tokeniser_asks_for_an_upgrade(folder, edit):
    edit_manifest(folder, edit)
    with pytest.raises(ModelError, match=r"newer format.*Upgrade"):
        Responder.load(folder)


@pytest.mark.parametrize(("old", "name"), [*product([False], FILES), *product([True], FILES[:2] + FILES[3:])])
@pytest.mark.parametrize(
    "kept", [slice(0), slice(200), slice(-9), None], ids=["empty", "start", "most", "gone"]
)
def test_a_file_that_is_cut_short_or_gone_is_reported(folder, tmp_path, name, kept, old):
    folder = shutil.copytree(FORMATS / "1/question", tmp_path / "old") if old else folder
    file = folder / name
    file.write_bytes(file.read_bytes()[kept]) if kept else file.unlink()
    with pytest.raises(ModelError, match=r"damaged|Can't read|no style"):
        Responder.load(folder)


@pytest.mark.parametrize(
    "change",
    [
        lambda vectors: {"offers": vectors["offers"][1:]},
        lambda vectors: {"offers": vectors["offers"][:, 1:].copy()},
        lambda vectors: {"messages": vectors["messages"][1:]},
        lambda vectors: {"replies": vectors["replies"] + 1000},
    ],
)
def test_vectors_that_belong_to_another_style_are_reported(folder, change):
    vectors = load_file(folder / "vectors.safetensors")
    save_file(vectors | change(vectors), folder / "vectors.safetensors")
    with pytest.raises(ModelError, match="'question' is damaged"):
        Responder.load(folder)


def test_a_move_that_this_release_lacks_costs_only_its_wordings(plain_voice, tmp_path):
    table = shutil.copytree(plain_voice, tmp_path / "question") / "text.json"
    table.write_bytes(table.read_bytes().replace(b'"move":"best_of"', b'"move":"from_the_future"'))
    style = Responder.load(tmp_path).style("question")
    assert "What was the best part of ___?" not in [wording.text for wording in style.wordings()]
    assert style.reply("I decided to take up the piano").text


@pytest.mark.parametrize("change", [{"language": "de"}, {"check": "rude"}, {"reply": []}])
def test_a_manifest_with_a_wrong_value_is_reported(folder, change):
    edit_manifest(folder, lambda manifest: manifest.update(change))
    with pytest.raises(ModelError, match="Can't read the style's"):
        Responder.load(folder)


def test_any_name_stays_inside_the_model_folder(folder, tmp_path):
    names = {"../up", ".hidden", "Up", "up", "提问"}
    for name in names:
        assert (
            store_style(replace(read_manifest(folder), name=name), tmp_path / "m", folder).parent.name == "m"
        )
    assert set(Responder.load(tmp_path / "m").styles) == names


def test_a_users_files_are_never_replaced(folder):
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match=r"'notes.txt', which training would delete"):
        store_style(read_manifest(folder), folder.parent, folder)
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_failed_write_leaves_the_old_style_and_no_litter(folder):
    with pytest.raises(ModelError, match="No such file"), replacing(folder) as new:
        (new / "missing" / "file").write_text("")
    assert list(folder.parent.iterdir()) == [folder]
    assert Responder.load(folder).styles == ("question",)
