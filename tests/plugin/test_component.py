"""The component under the real `rasa` command, and real conversations over HTTP."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import urllib.request
from contextlib import ExitStack

import pytest
from ruamel.yaml import YAML

from bot_example import demo
from rasa_s2stemp import Responder
from tests import toy
from tests.nlg.helpers import add_file
from tests.processes import S2STEMP

pytest.importorskip("rasa")

RESPONSES = {
    "greet": {"text": "Hello!"},
    "ask": {"text": "Go on.", "metadata": {"s2stemp": {"style": "question", "mode": "replace"}}},
    "note": {"text": "Noted.", "metadata": {"s2stemp": {"style": "question"}}},
    "cheer": {
        "text": "Saved.",
        "metadata": {"s2stemp": {"style": ["positive", "sympathy"], "mode": "prepend"}},
    },
}
KEYWORDS = {"greet": "hello", "ask": "working", "note": "talked", "cheer": "friend"}


def write(path, **content):
    path.parent.mkdir(exist_ok=True)
    YAML().dump(content, path)  # Rasa knows a file's kind by a key that starts a line.


def write_config(bot, **changes):
    styles = {style: toy.write(bot / "styles", style) for style in toy.PATTERNS} | {"sympathy": {}}
    component = {"name": "rasa_s2stemp.S2STempComponent", "styles": styles, "suggest": ["question"]}
    pipeline = [{"name": "KeywordIntentClassifier"}, component | changes]
    write(
        bot / "config.yml",
        recipe="default.v1",
        assistant_id="toy",
        language="en",
        pipeline=pipeline,
        policies=[{"name": "RulePolicy"}],
    )


def write_nlu(bot, keywords):
    write(
        bot / "data/nlu.yml",
        version="3.1",
        nlu=[{"intent": i, "examples": f"- {w}\n"} for i, w in keywords.items()],
    )


def rasa(bot, *arguments, succeeds=True):
    done = subprocess.run([sys.executable, "-m", "rasa", *arguments], cwd=bot, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


def post(url, **body):
    with demo.HTTP.open(urllib.request.Request(url, json.dumps(body).encode()), timeout=60) as response:
        return json.load(response)


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    bot = tmp_path_factory.mktemp("bot")
    responses = {f"utter_{intent}": [response] for intent, response in RESPONSES.items()}
    write(bot / "domain.yml", version="3.1", intents=list(RESPONSES), responses=responses)
    rules = [{"rule": i, "steps": [{"intent": i}, {"action": f"utter_{i}"}]} for i in RESPONSES]
    write(bot / "data/rules.yml", version="3.1", rules=rules)
    write(bot / "credentials.yml", rest=None)
    write_nlu(bot, KEYWORDS)
    write_config(bot)
    assert rasa(bot, "train", "--fixed-model-name", "first").count("trained in") == 2
    return bot


@pytest.fixture
def training(bot, monkeypatch, caplog):
    """What `rasa train` calls, in the bot's folder. It spares a test the seconds that Rasa takes to start."""
    from rasa import model_training

    monkeypatch.chdir(bot)
    for logger in ("rasa", "rasa_s2stemp"):
        caplog.set_level("INFO", logger)
    return model_training


@pytest.mark.parametrize("where", ["server", "in process"])
def test_a_conversation_through_the_rest_channel(bot, where):
    nlg_port, port = demo.free_ports(2)
    url, log = f"http://127.0.0.1:{port}", bot / "rasa.log"
    with ExitStack() as stack:
        if where == "server":
            write(bot / "endpoints.yml", nlg={"url": f"http://127.0.0.1:{nlg_port}/nlg", "token": "secret"})
            command = f"-m rasa_s2stemp serve --port {nlg_port} --token secret --deadline 30".split()
            server = stack.enter_context(demo.running(*command, bot=bot, log=bot / "nlg.log"))
            demo.wait_for(f"http://127.0.0.1:{nlg_port}/health", server, bot / "nlg.log")
        else:
            write(bot / "endpoints.yml", nlg={"type": "rasa_s2stemp.S2STempNLG", "deadline": 30})
        command = ["-m", "rasa", "run", "--enable-api", "-i", "127.0.0.1", "--port", str(port)]
        demo.wait_for(url, stack.enter_context(demo.running(*command, bot=bot, log=log)), log)

        def say(message):
            return [
                reply["text"] for reply in post(f"{url}/webhooks/rest/webhook", sender="u", message=message)
            ]

        def styled(message, pattern):
            [text] = say(message)
            assert re.fullmatch(pattern, text)
            return text

        assert say("hello") == ["Hello!"]
        first = styled("I am working on the thesis", r"[^.]+ thesis.*\?")
        assert styled("I am working on the thesis", r"[^.]+\?") != first
        styled("we talked about the budget", r"Noted\. .+\?")
        styled("my friend loved the concert", r".+[.!] Saved\.")
        assert say("my friend let me down again, I am so upset")[0].endswith(". Saved.")
        assert say("my friend died, it is awful") == ["Saved."]
        assert say("we talked about the exam") == ["Noted."]
        assert say("/ask") == ["Go on."]

        with demo.HTTP.open(f"{url}/conversations/u/tracker") as response:
            events = json.load(response)["events"]
        results = [event["metadata"].get("s2stemp_result") for event in events if event["event"] == "bot"]
        assert results[0] is None
        assert results[1]["source"] in ("corpus", "generated") and results[-4]["source"] == "builtin"
        assert [result["reason"] for result in results[-3:]] == ["sensitive", "sensitive", "payload"]
        suggested = [event["parse_data"].get("s2stemp") for event in events if event["event"] == "user"]
        assert [each["question"]["reason"] for each in suggested[-3:-1]] == ["sensitive", "sensitive"]

        suggestions = post(f"{url}/model/parse", text="I am working on the poster")["s2stemp"]
        assert list(suggestions) == ["question"]
        assert "the poster" in suggestions["question"]["text"]
        assert say("/restart") == []
        styled("we talked about the exam", r"Noted\. .+ exam.*\?")


def test_suggestions_remember_grave_news_in_an_archive_that_names_no_tracker(bot, tmp_path):
    from rasa.core.agent import Agent

    with (
        tarfile.open(bot / "models/first.tar.gz") as new,
        tarfile.open(tmp_path / "old.tar.gz", "w:gz") as old,
    ):
        metadata = json.load(new.extractfile("metadata.json"))
        [node] = [node for node in metadata["predict_schema"]["nodes"].values() if "S2STemp" in node["uses"]]
        del node["needs"]["tracker"]
        for member in new:
            if member.isfile() and member.name != "metadata.json":
                old.addfile(member, new.extractfile(member))
        add_file(old, "metadata.json", json.dumps(metadata).encode())
    agent = Agent.load(str(tmp_path / "old.tar.gz"))

    async def reasons():
        for message in ("we talked about the exam", "my mother died", "we talked about the exam"):
            await agent.handle_text(message, sender_id="u")
        events = (await agent.tracker_store.retrieve("u")).events
        return [e.parse_data["s2stemp"]["question"]["reason"] for e in events if e.type_name == "user"]

    assert asyncio.run(reasons()) == [None, "sensitive", "sensitive"]


def test_a_dry_run_asks_for_training_only_when_a_styles_file_has_changed(bot, training):
    def needs_training():
        return training.train("domain.yml", "config.yml", ["data"], dry_run=True).code != 0

    assert not needs_training()
    corpus = bot / "styles/positive.txt"
    before = corpus.read_text()
    corpus.write_text(before + "What a fine telescope!\n")
    assert needs_training()
    corpus.write_text(before)
    assert not list((bot / ".rasa/cache").rglob("text.json"))


def test_only_a_changed_corpus_is_trained_again_and_finetune_starts_from_the_earlier_model(
    bot, training, caplog
):
    write_nlu(bot, KEYWORDS | {"greet": "hi"})
    with (bot / "styles/question.txt").open("a") as corpus:
        corpus.write("Which telescope did you buy?\n")
    shutil.move(bot / ".rasa", bot / "set aside")  # as on another machine
    training.train("domain.yml", "config.yml", ["data"], "later", model_to_finetune="models/first.tar.gz")
    output = caplog.text
    shutil.copytree(bot / "set aside/s2stemp", bot / ".rasa/s2stemp", dirs_exist_ok=True)
    assert "'question': fine-tuning the trained style 'question'" in output
    assert "'positive' is unchanged" in output
    assert output.count("trained in") == 1
    responder = Responder.load(bot / "later")
    assert ("Which", "telescope", "did", "you", "buy", "?") in responder.style("question").sentences
    assert "telescope" in responder.reply("I got a telescope", style="question").text


def test_rasa_train_nlu_stores_cached_and_ready_styles_with_their_current_reply_settings(
    trained_dir, bot, training, caplog
):
    styles = {
        "question": toy.write(bot / "styles", "question"),
        "positive": {"model": str(trained_dir)},
        "curious": {"model": str(trained_dir / "question")},
    }
    write_config(bot, styles=styles, blocked_words=["going", "helping"])
    training.train_nlu("config.yml", "data", "nlu")
    assert "'question' is unchanged" in caplog.text and "trained in" not in caplog.text
    assert [folder.name for folder in (bot / ".rasa/s2stemp").glob("*/*")] == ["question"]
    responder = Responder.load(bot / "nlu")
    replies = {
        style: responder.reply("I had a lovely time in the exam", style=style).text for style in styles
    }
    assert replies["question"] == replies["curious"]
    assert replies["question"].startswith("What do you enjoy") and "exam" in replies["positive"]


def test_a_model_that_lacks_the_style_does_not_lend_another(tmp_path, trained_dir):
    from rasa.engine.storage.local_model_storage import LocalModelStorage
    from rasa.engine.storage.resource import Resource
    from rasa.shared.exceptions import InvalidConfigException

    from rasa_s2stemp import S2STempComponent

    shutil.copytree(trained_dir / "question", tmp_path / "model/question")
    config = {"styles": {"positive": {"model": str(tmp_path / "model")}}}
    with pytest.raises(InvalidConfigException, match="no style 'positive', only 'question'"):
        S2STempComponent(config, LocalModelStorage(tmp_path), Resource("styles")).train(None)


def test_a_bundled_archive_serves_with_no_network(tmp_path, training, monkeypatch):
    write_nlu(tmp_path, KEYWORDS)
    write_config(tmp_path, styles={"question": {}, "positive": {}}, bundle_encoder=True)
    monkeypatch.chdir(tmp_path)
    training.train_nlu("config.yml", "data", "models")
    (tmp_path / "read-only").write_text("")  # no cache can be made under a file
    offline = {**os.environ, "HF_HOME": str(tmp_path / "read-only"), "HF_HUB_OFFLINE": "1"}
    command = [*S2STEMP, "generate", "--style", "question", "I got the job"]
    reply = subprocess.check_output(command, cwd=tmp_path, env=offline, text=True)
    assert reply.strip() == Responder.load("builtin").reply("I got the job", "question").text
    [archive] = (tmp_path / "models").iterdir()
    assert archive.stat().st_size < 250e6  # one copy for both styles


def test_a_mistyped_key_stops_training_with_a_suggestion(bot):
    write_config(bot, sugest=["question"])
    output = rasa(bot, "train", "nlu", "--out", "broken", succeeds=False)
    assert "Did you mean 'suggest'?" in output
    assert "Traceback" not in output
    assert not list((bot / "broken").glob("*"))
