import os
import re
import signal
import subprocess
from contextlib import ExitStack

import pytest

from rasa_s2stemp.cli.main import main
from tests.browser import expect, press
from tests.processes import S2STEMP
from tests.review.helpers import GOOD_NEWS


@pytest.fixture(autouse=True)
def bot_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("S2STEMP_TOKEN", raising=False)


@pytest.fixture
def launch(pytestconfig):
    def launch(port):
        command = [*S2STEMP, "review", "--port", port]
        environment = {**os.environ, "PYTHONPATH": str(pytestconfig.rootpath)}
        process = cleanup.enter_context(
            subprocess.Popen(command, stderr=subprocess.PIPE, env=environment, text=True)
        )
        cleanup.callback(process.kill)
        found = (re.search(r"http://127\.0\.0\.1:(\d+)/", line) for line in process.stderr)
        return process, next(filter(None, found))

    with ExitStack() as cleanup:
        yield launch


def test_on_the_first_day_it_replays_the_nlu_examples_and_a_crash_loses_no_mark(launch, tmp_path, page):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/nlu.yml").write_text(f"nlu:\n- intent: news\n  examples: |\n    - {GOOD_NEWS}\n")
    process, url = launch("0")
    page.goto(url[0])
    expect(page.locator("li")).to_have_count(2)
    expect(page.locator("#source")).to_have_text("Conversations replayed: 1")
    press(page, "g")
    expect(page.locator(".tag.good")).to_have_count(1)

    process.kill()
    process.wait()
    press(page, "b")
    expect(page.locator("#said")).to_contain_text("Not saved")
    expect(page.locator("#gone")).to_be_visible()
    process, _ = launch(url[1])
    expect(page.locator("#gone")).to_be_hidden()
    page.reload()
    expect(page.locator(".tag.good, .tag.bad")).to_have_text(["good"])

    subprocess.run(["git", "init", "-q"], check=True)
    assert subprocess.check_output(["git", "status", "--short"], text=True) == "?? data/\n"
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == 0 and process.stderr.read() == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no data folder"),
        (["."], "no NLU examples"),
        (["lost.json"], "Can't read lost.json"),
        (["--host", "0.0.0.0"], "needs S2STEMP_TOKEN"),
    ],
)
def test_a_mistake_is_named(arguments, cause, capsys):
    assert main(["review", "--port", "0", *arguments]) == 2
    assert cause in capsys.readouterr().err
