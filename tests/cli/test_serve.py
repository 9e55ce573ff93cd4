import json
import logging
import re
import signal
import socket

import pytest

from rasa_s2stemp import Responder
from rasa_s2stemp.cli.main import main
from tests import processes
from tests.nlg.helpers import eventually, nlg_request, styled, write_archive
from tests.styles import FORMATS
from tests.toy import MESSAGES

DOMAIN = "responses: {utter_hi: [{text: Hi}]}"


@pytest.fixture(autouse=True)
def bot_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("S2STEMP_TOKEN", raising=False)
    (tmp_path / "domain.yml").write_text(DOMAIN)


def refuses_connections(client):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", client.port)) != 0


def test_it_serves_the_models_folder_without_torch_and_logs_no_secret(launch, tmp_path, trained_dir):
    write_archive(tmp_path / "models/a.tar.gz", {"utter_hi": styled("Hi.", "question")}, trained_dir)
    process, client = launch("--deadline", "20", S2STEMP_TOKEN="hunter2", **processes.LIST_IMPORTS)
    request = nlg_request("utter_hi", MESSAGES[0])
    eventually(lambda: client.health()["styles"], seconds=120)
    assert client.send("/nlg?token=hunter3", request)[0] == 401
    assert client.send("/nlg?token=hunter2", MESSAGES[0])[0] == 400
    assert client.send("/nowhere?token=hunter2")[0] == 404
    assert re.fullmatch(r"Hi\. .+\?", client.send("/nlg?token=hunter2", request)[1]["text"])
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == 0
    log = (tmp_path / "serve.log").read_text()
    assert "hunter" not in log and MESSAGES[0] not in log
    assert "Traceback" not in log and "DeprecationWarning" not in log
    assert "onnxruntime" in processes.imported(log) and processes.imported(log).isdisjoint(processes.HEAVY)


def test_sigterm_finishes_a_request_that_has_begun(launch):
    process, client = launch("--domain", "domain.yml")
    body = json.dumps(nlg_request("utter_hi")).encode()
    idle, begun = client.connect(), client.connect()
    idle.connect()
    begun.request("POST", "/nlg", body[:10], {"Content-Length": str(len(body))})
    client.health()
    process.terminate()
    eventually(lambda: refuses_connections(client))
    assert idle.sock.recv(1) == b""
    begun.send(body[10:])
    assert json.load(begun.getresponse()) == {"text": "Hi"}
    assert process.wait(5) == 0


def test_authored_responses_need_neither_torch_nor_rasa(launch, tmp_path, trained_dir):
    write_archive(tmp_path / "models/a.tar.gz", {"utter_hi": styled("Hi.", "question")}, trained_dir)
    _, client = launch("--no-styling", **processes.LIST_IMPORTS)
    assert client.ask("utter_hi", MESSAGES[0])["text"] == "Hi."
    imported = processes.imported((tmp_path / "serve.log").read_text())
    assert "sanic" in imported and not imported & {"torch", "rasa"}


def test_the_built_in_styles_are_served_without_torch(launch, tmp_path):
    (tmp_path / "domain.yml").write_text(json.dumps({"responses": {"utter_hi": styled("Hi.", "positive")}}))
    (tmp_path / "pins.yml").write_text("positive: {pins: [{message: I won, reply: Bravo.}]}")
    arguments = ("--domain", "domain.yml", "--shadow", "--overrides", "pins.yml")
    _, client = launch(*arguments, S2STEMP_MODEL="builtin", **processes.LIST_IMPORTS)
    eventually(lambda: client.health()["styles"], seconds=300)
    assert client.ask("utter_hi", "I got the job!")["s2stemp_result"]["reason"] == "shadow"
    assert client.ask("utter_hi", "I won")["s2stemp_result"]["text"] == "Bravo."
    imported = processes.imported((tmp_path / "serve.log").read_text())
    assert "onnxruntime" in imported and not imported & {"torch", "transformers", "rasa", "obstore"}


def test_without_the_reader_nothing_is_styled_and_health_says_why(launch, tmp_path, trained_dir):
    write_archive(tmp_path / "models/a.tar.gz", {"utter_hi": styled("Hi.", "question")}, trained_dir)
    _, client = launch(HF_HOME=str(tmp_path / "empty"), HF_HUB_OFFLINE="1")
    eventually(lambda: "Can't load the reader" in client.health()["problems"][0], seconds=120)
    reply = client.ask("utter_hi", MESSAGES[0])
    assert (reply["text"], reply["s2stemp_result"]["reason"]) == ("Hi.", "missing_encoder")


def test_a_hub_that_never_answers_delays_no_authored_response_and_no_cached_model(launch, tmp_path):
    stored = FORMATS / "1/english"
    Responder.load(stored)  # fills the caches
    (tmp_path / "domain.yml").write_text(json.dumps({"responses": {"utter_hi": styled("Hi.", "english")}}))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        arguments = ("--model", str(stored), "--domain", "domain.yml")
        _, cached = launch(*arguments, **hub)
        eventually(lambda: cached.health()["styles"], seconds=120)
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()
        _, uncached = launch(*arguments, **hub, HF_HOME=str(tmp_path / "empty"))
        reply = uncached.ask("utter_hi", MESSAGES[0])
        assert (reply["text"], reply["s2stemp_result"]["reason"]) == ("Hi.", "loading")


def test_sigterm_while_the_styles_load_leaves_no_folder_behind(launch, tmp_path, trained_dir):
    write_archive(tmp_path / "models/a.tar.gz", {"utter_hi": styled("Hi.", "question")}, trained_dir)
    (temporary := tmp_path / "temporary").mkdir()
    process, _ = launch(TMPDIR=str(temporary))
    eventually(lambda: list(temporary.glob("s2stemp-*")))
    process.terminate()
    assert process.wait(60) == 0
    assert not list(temporary.glob("s2stemp-*"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--port 0", "There is no model at models"),
        ("--port 0 --model domain.yml", "not a Rasa archive"),
        ("--port 0 --model ftp://127.0.0.1/a.tar.gz", "must start with http://"),
        ("--domain missing.yml", "No such file"),
        ("--domain domain.yml --port {taken}", "Address already in use"),
        ("--domain domain.yml --port 70000", "from 0 to 65535"),
        ("--domain domain.yml --token=", "The token must be"),
        ("--domain domain.yml --deadline 0", "above 0"),
    ],
)
def test_a_mistake_at_start_up_gets_one_line(arguments, cause, capsys, monkeypatch):
    # The command sets up a process of its own, and this one is shared.
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr("rasa_s2stemp.cli.serve._favour_the_event_loop", lambda: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", *arguments.format(taken=taken.getsockname()[1]).split()]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
