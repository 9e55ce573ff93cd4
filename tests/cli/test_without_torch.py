"""Only training, the paper preset and a pretrained encoder for pairs need torch."""

import os
import subprocess
import sys

import pytest

from tests import processes, voices
from tests.styles import FORMATS


def test_a_trained_style_is_used_and_checked_without_importing_torch(tmp_path, plain_voice):
    """`generate` and `templates` go through ``Responder``. test_serve.py has the server."""
    style = ["--model", str(plain_voice), "--style", "question"]
    commands = [
        ["generate", *style, next(iter(voices.PAIRS))],
        ["generate", *style, "--model", str(FORMATS / "2"), voices.NEWS[0]],
        ["templates", *style],
        ["check", "--style", "question", "--corpus", voices.write(tmp_path, voices.QUESTIONS)["corpus"]],
    ]
    code = f"from rasa_s2stemp.cli.main import main; assert not any(map(main, {commands}))"
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | processes.LIST_IMPORTS,
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith(next(iter(voices.PAIRS.values()))) and "the corpus covers" in done.stdout
    imported = processes.imported(done.stderr)
    assert "onnxruntime" in imported and imported.isdisjoint(processes.HEAVY)


@pytest.mark.parametrize(
    ("arguments", "subject"),
    [
        (["generate", "--model", FORMATS / "1/paper", "--style", "paper", "hi"], "style 'paper'"),
        (["generate", "--model", FORMATS / "1/english", "--style", "english", "hi"], "style 'english'"),
        (["templates", "--model", FORMATS / "2", "--style", "question", "How was it?"], "Segmenting"),
        (["train", "--style", "question", "--corpus", "corpus.txt", "--out", "out"], "Training"),
    ],
)
def test_what_needs_torch_says_so_and_what_to_install(tmp_path, monkeypatch, arguments, subject):
    monkeypatch.chdir(tmp_path)
    done = processes.run(*arguments, **processes.without(tmp_path))
    line = done.stderr.splitlines()[-1]
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert subject in line and "needs torch" in line and "[train]" in line
