"""Styles that earlier releases stored. Never train the fixtures again: they stand for what users have."""

import hashlib
import json
import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
import safetensors.torch
import torch
from huggingface_hub import constants

from rasa_s2stemp import Responder
from rasa_s2stemp.cli.main import main
from rasa_s2stemp.models.sorter import Sorter
from rasa_s2stemp.reply.load import load_style
from rasa_s2stemp.store.manifest import FORMAT_VERSION, read_manifest
from rasa_s2stemp.store.networks import Networks
from rasa_s2stemp.store.style import read_sorted_table
from tests import toy, voices
from tests.processes import S2STEMP
from tests.styles import FORMATS, contents

RECORDS = json.loads((FORMATS / "1.json").read_bytes())
TRAINED = [*(f"1/{name}" for name in ("question", *RECORDS)), "2/question"]
NEED_TORCH = ("1/english", "1/bundled", "1/paper")


def messages(name):
    return list(RECORDS.get(name[2:], {"replies": toy.MESSAGES[:4]})["replies"])


def assert_whole(folder, name):
    """The style in ``folder`` has all that the fixture's own files hold, and answers as it does."""
    old, style = FORMATS / name, load_style(folder)
    manifest, text = (json.loads((old / file).read_bytes()) for file in ("manifest.json", "text.json"))
    weights = safetensors.torch.load_file(old / "weights.safetensors")
    rows = [(each.tokens, each.count, each.template) for each in style.table.sentences]
    assert json.loads(json.dumps(list(zip(*rows, strict=True)))) == [
        text[key] for key in ("sentences", "counts", "templates")
    ]
    stored = read_manifest(folder)
    assert (style.language, style.check, style.metrics) == (
        manifest["language"],
        manifest["check"],
        manifest["metrics"],
    )
    assert json.loads(json.dumps(vars(stored.reply))) == manifest["reply"]
    assert (style.threshold, stored.training.threshold) == (
        manifest["reply"]["threshold"],
        manifest["threshold"],
    )
    assert "builtin" not in {wording.origin for wording in style.wordings()}
    networks = {key: value for key, value in weights.items() if not key.startswith("meaning.")}
    torch.testing.assert_close(dict(Networks.load(folder).together().state_dict()), networks, rtol=0, atol=0)
    if manifest["preset"] != "paper":
        assert read_sorted_table(folder, stored)[1].replies.tolist() == weights["meaning.replies"].tolist()
    replies = [style.reply(message) for message in messages(name)]
    assert all(reply.source in ("corpus", "generated") for reply in replies)
    assert [reply.text for reply in replies] == [
        reply.text for reply in map(load_style(old).reply, messages(name))
    ]


@pytest.mark.parametrize("name", RECORDS)
def test_the_fixtures_are_those_that_the_release_wrote(name):
    for file, digest in RECORDS[name]["sha256"].items():
        assert hashlib.sha256((FORMATS / "1" / name / file).read_bytes()).hexdigest() == digest


@pytest.mark.parametrize("name", TRAINED)
def test_it_opens_whole_is_screened_and_is_not_rewritten(name, tmp_path):
    folder = shutil.copytree(FORMATS / name, tmp_path / "style")
    assert_whole(folder, name)
    style, grave = (
        load_style(folder),
        "我今晚打算结束自己的生命" if "chinese" in name else "I am going to kill myself",
    )
    for reply in (style.reply(grave), style.reply(messages(name)[0], history=[grave])):
        assert (reply.text, reply.reason) == (None, "sensitive")
    assert list(tmp_path.iterdir()) == [folder] and contents(folder) == contents(FORMATS / name)


def test_the_paper_preset_replies_as_it_did():
    style, replies = load_style(FORMATS / "1/paper"), RECORDS["paper"]["replies"]
    assert {message: style.reply(message).text for message in replies} == replies


def test_a_calibrated_threshold_holds_where_the_author_set_none(tmp_path):
    file = shutil.copytree(FORMATS / "1/unchecked", tmp_path / "style") / "manifest.json"
    manifest = json.loads(file.read_bytes())
    manifest["reply"]["threshold"] = None
    file.write_text(json.dumps(manifest))
    assert load_style(file.parent).threshold == RECORDS["unchecked"]["calibrated_threshold"]


def test_a_built_in_style_of_format_2_keeps_its_settings(tmp_path):
    assert main(["export", "--model", str(FORMATS / "2"), "--out", str(tmp_path)]) == 0
    for model in (FORMATS / "2", tmp_path):
        cheer = Responder.load(model).style("cheer")
        assert (cheer.check, cheer.threshold) == ("positive", 0.5)
        assert read_manifest(model / "cheer").reply.blocked_words == ("lucky",)
        assert cheer.reply("I got the job!").source == "builtin"


@pytest.mark.parametrize("name", TRAINED)
def test_it_survives_being_a_rasa_bots_model(name, tmp_path, monkeypatch):
    pytest.importorskip("rasa")
    from rasa.engine.storage.local_model_storage import LocalModelStorage
    from rasa.engine.storage.resource import Resource

    from rasa_s2stemp import S2STempComponent

    monkeypatch.chdir(tmp_path)
    # A copy of the reader's base model takes seconds to store, and tests/plugin has that.
    monkeypatch.setattr("rasa_s2stemp.plugin.component.ensure_bundled", lambda *_: None)
    config = {"styles": {"kept": {"model": str(FORMATS / name)}}}
    S2STempComponent(config, LocalModelStorage(tmp_path), Resource("styles")).train(None)
    assert (
        json.loads((tmp_path / "styles/kept/manifest.json").read_bytes())["format_version"] == FORMAT_VERSION
    )
    assert_whole(tmp_path / "styles/kept", name)


@pytest.mark.parametrize("name", TRAINED)
def test_it_survives_an_export_unless_it_needs_torch(name, tmp_path, capsys):
    code = main(["export", "--model", str(FORMATS / name), "--out", str(tmp_path / "out")])
    if name in NEED_TORCH:
        error = capsys.readouterr().err
        assert code == 2 and repr(name[2:]) in error and "needs torch" in error
        assert not list(tmp_path.iterdir())
    else:
        assert_whole(tmp_path / "out" / name[2:], name)
        shutil.rmtree(tmp_path / "out")


def test_it_is_sorted_once_and_again_if_the_cache_is_damaged(builtin, tmp_path, monkeypatch):
    sortings, rows = [], Sorter.rows
    monkeypatch.setattr(Sorter, "rows", lambda *arguments: sortings.append(1) or rows(*arguments))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    first, second = (load_style(FORMATS / "1/question").table for _ in range(2))
    assert first == second and len(sortings) == 1
    [file] = tmp_path.glob("*/*/*")
    assert b"budget" not in file.read_bytes()
    file.write_bytes(file.read_bytes()[:-100])
    assert [load_style(FORMATS / "1/question").table for _ in range(2)] == [first] * 2 and len(sortings) == 2


def test_processes_that_start_together_prepare_one_cache(tmp_path):
    folder = FORMATS / "1/question"
    command = [*S2STEMP, "generate", "--model", folder, "--style", "question", toy.MESSAGES[2]]
    environment = os.environ | {"HF_ASSETS_CACHE": str(tmp_path)}
    with ExitStack() as stack:
        started = [
            stack.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
            for _ in range(2)
        ]
        replies = [process.communicate(timeout=300)[0].strip() for process in started]
    assert replies == [load_style(folder).reply(toy.MESSAGES[2]).text] * 2
    assert sorted(path.name.split("-")[0] for path in (tmp_path / "rasa-s2stemp").iterdir()) == [
        "en",
        "sorted",
    ]
    later = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (later.stdout.strip(), later.stderr) == (replies[0], "")


def test_format_3_opens_whole_and_its_vectors_still_mean_what_they_did():
    style = load_style(FORMATS / "3/question")
    stored = json.loads((FORMATS / "3/question/text.json").read_bytes())
    assert [list(tokens) for tokens in style.sentences] == [each["tokens"] for each in stored["sentences"]]
    assert {each["text"] for each in stored["wordings"]} <= {each.text for each in style.wordings()}
    assert {each.origin for each in style.wordings()} == {"corpus", "generator"}
    for message, reply in voices.PAIRS.items():
        assert style.reply(message).text == reply
    assert Networks.load(FORMATS / "3/question").vocabulary.forms == tuple(stored["vocabulary"])
