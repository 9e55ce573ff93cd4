import shutil

import pytest

from rasa_s2stemp import Responder
from rasa_s2stemp.cli.main import main
from tests import processes, voices
from tests.nlg.helpers import eventually, styled, write_archive
from tests.styles import FORMATS, contents


def export(model, out):
    return main(["export", "--model", str(model), "--out", str(out)])


def test_an_export_serves_with_no_network_and_no_torch(launch, tmp_path, plain_voice):
    styles = shutil.copytree(plain_voice.parent, tmp_path / "styles")
    for old in ("2/cheer", "1/chinese"):
        shutil.copytree(FORMATS / old, styles / old[2:])
    messages = {
        "question": [*voices.NEWS[:3], *voices.PAIRS],
        "cheer": voices.NEWS[:1],
        "chinese": ["我的论文被录用了"],
    }
    archive = write_archive(
        tmp_path / "bot.tar.gz", {f"utter_{s}": styled("OK.", s) for s in messages}, styles
    )
    assert export(archive, tmp_path / "out") == 0
    assert len(list(tmp_path.glob("out/*/reader-*"))) == 2
    moved, responder = shutil.move(tmp_path / "out", tmp_path / "moved"), Responder.load(styles)
    archive.unlink()

    offline = {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    _, client = launch("--model", moved, "--deadline", "30", **offline, **processes.without(tmp_path))
    eventually(lambda: client.send("/ready")[0] == 200, seconds=120)
    assert (client.health()["model_id"], client.health()["problems"]) == ("bot", [])
    for style, texts in messages.items():
        served = [client.ask(f"utter_{style}", text)["s2stemp_result"]["text"] for text in texts]
        assert any(served) and served == [responder.reply(text, style).text for text in texts]
    assert client.ask("utter_cheer", "my mum died")["text"] == "OK."


def test_an_earlier_export_is_replaced_unless_it_has_gained_a_file(tmp_path, plain_voice, capsys):
    out = tmp_path / "deep/out"
    assert export("builtin", out) == 0 and "--domain" in capsys.readouterr().out
    assert export(plain_voice, out) == 0
    assert Responder.load(out).styles == ("question",)
    for mine in (out / "notes.txt", out / "question/notes.txt"):
        mine.write_text("mine")
        assert export(plain_voice, out) == 2 and "notes.txt" in capsys.readouterr().err
        assert mine.read_text() == "mine"
        mine.unlink()
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    ("file", "text"),
    [("out/notes.txt", "mine"), ("out/export.json", "[1]"), ("out/export.json", "{"), ("out", "mine")],
)
def test_a_folder_with_other_files_is_refused(tmp_path, capsys, file, text):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(text)
    before = contents(tmp_path)
    assert export("builtin", tmp_path / "out") == 2
    [line] = capsys.readouterr().err.splitlines()
    assert str(tmp_path / "out") in line and contents(tmp_path) == before


def test_a_trained_model_is_not_exported_over_itself(tmp_path, plain_voice):
    model = shutil.copytree(plain_voice.parent, tmp_path / "model")
    assert export(model, model) == 2 and contents(model) == contents(plain_voice.parent)
