import shutil
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from rasa_s2stemp.errors import EncoderError, ModelError
from rasa_s2stemp.nlg import catalog
from rasa_s2stemp.nlg import release as releases
from rasa_s2stemp.nlg.release import Styles
from tests.nlg.helpers import altered, eventually, make_newest, nlg_request, styled, write_archive
from tests.toy import MESSAGES


@pytest.fixture
def models(tmp_path):
    return tmp_path / "models"


@pytest.fixture
def add(models):
    """Adds an archive whose responses say its name."""

    def add(name, styles=None, file=None):
        responses = {"utter_name": [{"text": name}], "utter_styled": styled(name, "question")}
        return write_archive(models / f"{file or name}.tar.gz", responses, styles, model_id=name)

    return add


@pytest.fixture
def damaged_styles(trained_dir, tmp_path):
    styles = shutil.copytree(trained_dir, tmp_path / "damaged")
    for weights in styles.rglob("*.safetensors"):
        weights.write_text("nonsense")
    return styles


def name(client, model_id=None):
    return client.ask("utter_name", model_id=model_id)["text"]


def why(client, model_id=None):
    return client.ask("utter_styled", MESSAGES[0], model_id=model_id)["s2stemp_result"]["reason"]


def test_requests_follow_the_archive_that_rasa_runs(start, models, add, trained_dir):
    add("old", trained_dir)
    add("new")
    client = start(models)
    assert (name(client), why(client)) == ("new", "unknown_style")
    assert (name(client, "old"), why(client, "old")) == ("old", None)
    assert client.health() == {
        "status": "ok",
        "model": "old.tar.gz",
        "model_id": "old",
        "styles": ["positive", "question"],
        "styling": True,
        "shadow": False,
        "problems": [],
    }


def test_an_archive_is_used_from_the_first_request_that_names_it(start, models, add, monkeypatch):
    monkeypatch.setattr(catalog, "POLL_SECONDS", 60)
    add("old")
    client = start(models)
    add("new")
    assert name(client, "new") == "new"


def test_a_missing_archive_is_reported_until_it_arrives(start, models, add):
    add("old")
    client = start(models)
    assert name(client, "new") == "old"
    assert client.health()["problems"] == ["Rasa runs model 'new', which is not among the archives here."]
    add("new")
    eventually(lambda: name(client, "new") == "new")
    assert client.health()["status"] == "ok"


def test_an_overwritten_archive_is_served_while_rasa_runs_it(start, add):
    client = start(add("old", file="model"))
    assert name(client, "old") == "old"
    add("new", file="model")
    eventually(lambda: name(client) == "new")
    assert (name(client, "old"), name(client, "new")) == ("old", "new")


def test_deleting_the_newest_archive_rolls_back_and_the_last_one_stays(start, models, add):
    old, new = add("old"), add("new")
    client = start(models)
    new.unlink()
    eventually(lambda: name(client) == "old")
    old.unlink()
    assert "holds no Rasa archive" in eventually(lambda: client.health()["problems"])[0]
    assert name(client) == "old"


def test_a_swap_drops_no_request_and_frees_the_old_model(start, models, add, trained_dir, monkeypatch):
    loaded, load_styles = [], releases.load_styles

    def load_and_watch(model):
        styles = load_styles(model)
        loaded.append(weakref.ref(styles.responder))
        return styles

    def ask_until_swapped():
        replies = [client.ask("utter_styled", MESSAGES[0])]
        while not replies[-1]["text"].startswith("new"):
            replies.append(client.ask("utter_styled", MESSAGES[0]))
        return replies

    monkeypatch.setattr(releases, "load_styles", load_and_watch)
    add("old", trained_dir)
    client = start(models)
    with ThreadPoolExecutor(2) as pool:
        asking = [pool.submit(ask_until_swapped) for _ in range(2)]
        add("new", trained_dir)
    assert {reply["s2stemp_result"]["reason"] for future in asking for reply in future.result()} == {None}
    eventually(lambda: [reference() is None for reference in loaded] == [True, False])


def test_an_archive_answers_as_authored_while_its_styles_load(start, models, add, trained_dir, monkeypatch):
    add("old", trained_dir)
    add("new")
    client = start(models, deadline=0.5)
    release, load_styles = threading.Event(), releases.load_styles
    monkeypatch.setattr(releases, "load_styles", lambda model: release.wait(20) and load_styles(model))
    eventually(lambda: name(client, "old") == "old")
    assert why(client, "old") == "loading"
    release.set()
    eventually(lambda: why(client, "old") is None)


def test_a_half_copied_archive_is_reported_then_used_when_whole(start, models, add, tmp_path, caplog):
    add("old")
    client = start(models)
    whole = write_archive(tmp_path / "new.tar.gz", {"utter_name": [{"text": "new"}]}).read_bytes()
    for size in (len(whole) // 2, len(whole)):
        assert name(client) == "old"
        (models / "new.tar.gz").write_bytes(whole[:size])
        make_newest(models / "new.tar.gz")
        eventually(lambda: bool(client.health()["problems"]) == (size < len(whole)))  # noqa: B023
    eventually(lambda: name(client) == "new" and "new.tar.gz is corrupt, half-copied" in caplog.text)


def test_an_nlu_only_archive_is_reported(start, models, add):
    write_archive(models / "nlu-older.tar.gz")
    with pytest.raises(ModelError, match="rasa train nlu"):
        start(models)
    add("full")
    write_archive(models / "nlu-newer.tar.gz")
    client = start(models)
    assert name(client) == "full"
    [problem] = client.health()["problems"]
    assert "nlu-newer.tar.gz has no responses" in problem


def test_an_archive_with_damaged_styles_is_used_only_if_rasa_runs_it(
    start, models, add, trained_dir, damaged_styles
):
    add("old", trained_dir)
    client = start(models)
    add("new", damaged_styles)
    assert "new.tar.gz" in eventually(lambda: client.health()["problems"])[0]
    assert (name(client), why(client)) == ("old", None)
    assert (name(client, "new"), why(client, "new")) == ("new", "model_error")
    assert name(start(models)) == "old"


@pytest.mark.parametrize("fault", ["damaged", "newer format"])
def test_the_only_archive_is_served_as_authored_whatever_its_styles(
    start, add, trained_dir, damaged_styles, tmp_path, fault
):
    newer = altered(trained_dir, tmp_path / "newer", format_version=999)
    client = start(add("only", damaged_styles if fault == "damaged" else newer))
    assert (name(client), why(client)) == ("only", "model_error")
    assert fault in client.health()["problems"][0]


def test_a_style_that_failed_to_load_recovers_when_the_cause_is_gone(start, add, trained_dir, monkeypatch):
    def refuse(*_):
        raise EncoderError("The hub is down.")

    monkeypatch.setattr(releases, "FIRST_RETRY_SECONDS", 0.05)
    with monkeypatch.context() as outage:
        outage.setattr("rasa_s2stemp.reply.screen.load_reader", refuse)
        client = start(add("model", trained_dir))
        assert why(client) == "missing_encoder"
    eventually(lambda: why(client) is None)
    assert client.health()["status"] == "ok"


def test_authored_responses_go_out_while_the_first_styles_load(start, add, trained_dir, monkeypatch):
    release, load_styles = threading.Event(), releases.load_styles
    monkeypatch.setattr(releases, "load_styles", lambda model: release.wait(20) and load_styles(model))
    client = start(add("model", trained_dir), deadline=0.5, wait=False)
    assert (name(client), why(client)) == ("model", "loading")
    assert "still loading" in client.health()["problems"][0]
    assert client.send("/ready") == (503, {"ready": False})
    release.set()
    eventually(lambda: client.send("/ready") == (200, {"ready": True}))
    assert why(client) is None


def test_a_client_cannot_choose_the_archive(start, models, add):
    def claiming(claim, stamp, age=0):
        request = nlg_request("utter_name", model_id=stamp)
        action, user = request["tracker"]["events"]
        action["timestamp"] -= age
        user["metadata"]["model_id"] = claim
        return client.post(request)["text"]

    for archive in ("old", "running", "unreleased"):
        add(archive)
    client = start(models)
    assert [claiming(claim, "running") for claim in ("old", "unreleased", "made up")] == ["running"] * 3
    assert claiming("old", "old", age=3600) == "running"  # a conversation from before the last deployment
    assert claiming("old", "old", age=120) == "old"  # on a quiet replica that still runs it
    health = client.health()
    assert (health["model_id"], health["problems"]) == ("running", [])
    claiming("old", "old", age=-1e9)
    assert claiming("running", "running") == client.health()["model_id"] == "running"


def test_trying_again_costs_no_style_that_works(start, add, trained_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(releases, "FIRST_RETRY_SECONDS", 0.01)
    archive = add(
        "model", altered(trained_dir, tmp_path / "styles", training={"encoder": str(tmp_path / "gone")})
    )
    client, tries = start(archive), []
    monkeypatch.setattr(
        releases, "load_styles", lambda _: tries.append(1) or Styles(errors={None: ModelError("")})
    )
    eventually(lambda: len(tries) > 1)
    assert client.health()["styles"] == ["positive"]


def test_a_missing_encoder_costs_only_its_style(start, add, trained_dir, tmp_path):
    styles = altered(trained_dir, tmp_path / "styles", training={"encoder": str(tmp_path / "gone")})
    client = start(add("model", styles))
    assert (name(client), why(client)) == ("model", "missing_encoder")
    health = client.health()
    assert (health["status"], health["styles"]) == ("degraded", ["positive"])


def test_a_domain_overrides_an_archives_responses_by_name(start, add):
    client = start(add("model"), {"utter_name": [{"text": "domain"}]})
    assert (name(client), client.ask("utter_styled")["text"]) == ("domain", "model")


def test_a_folder_of_styles_is_followed_too(start, trained_dir, tmp_path):
    first, second = sorted(manifest.parent for manifest in trained_dir.glob("*/manifest.json"))
    shutil.copytree(first, tmp_path / first.name)
    client = start(tmp_path)
    assert "no responses" in client.health()["problems"][0] and client.send("/ready")[0] == 503
    shutil.copytree(second, tmp_path / ".partial").rename(tmp_path / second.name)
    eventually(lambda: client.health()["styles"] == ["positive", "question"])


def test_the_playground_answers_from_the_archive_that_rasa_runs(start, models, add):
    add("old")
    add("new")
    client = start(models)
    for running in ("new", "old"):
        assert name(client, running) == running
        tried = client.send("/playground", {"message": "hi", "response": "utter_name"})[1]
        assert tried["sent"]["text"] == running
