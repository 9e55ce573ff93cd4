"""Archives from a model server and from a bucket. Every client is given a loopback address and dummy keys."""

import base64
import hashlib
import os
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.nlg import mirror
from tests.nlg.helpers import eventually, write_archive

SECRET = "hunter2"


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """The bytes of an archive whose response says its name."""
    monkeypatch.setattr(mirror, "PULL_SECONDS", 0.05)
    return lambda name: write_archive(
        tmp_path / f"{name}.tar.gz", {"utter_name": [{"text": name}]}
    ).read_bytes()


def name(client, model_id=None):
    return client.ask("utter_name", model_id=model_id)["text"]


class ModelServer(BaseHTTPRequestHandler):
    def do_GET(self):
        server, body = self.server, self.server.body
        etag = f'"{hashlib.sha256(body).hexdigest()}"'
        status = server.status or (304 if self.headers["If-None-Match"] == etag else 200)
        server.asked.append((status, self.path, self.headers["Authorization"]))
        self.send_response(status)
        if server.etags:
            self.send_header("ETag", etag)
        self.send_header("Content-Length", str(len(body) if status == 200 else 0))
        self.end_headers()
        self.wfile.write(body[: server.cut] if status == 200 else b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(archive):
    with HTTPServer(("127.0.0.1", 0), ModelServer) as server:
        vars(server).update(body=archive("old"), status=None, cut=None, etags=True, asked=[])
        server.url = f"http://rasa:{SECRET}%2F@127.0.0.1:{server.server_port}/models/latest?token={SECRET}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_model_server_is_followed_and_each_archive_is_fetched_once(start, server, archive):
    client = start(server.url)
    assert name(client, "old") == "old"
    server.body = archive("new")
    eventually(lambda: name(client) == "new" and server.asked[-1][0] == 304)
    assert (name(client, "old"), name(client, "new")) == ("old", "new")
    login = "Basic " + base64.b64encode(f"rasa:{SECRET}/".encode()).decode()
    assert [each for each in server.asked if each[0] == 200] == [
        (200, f"/models/latest?token={SECRET}", login)
    ] * 2
    server.status = 204
    eventually(lambda: [status for status, *_ in server.asked[-2:]] == [204, 204])
    assert client.health()["status"] == "ok"


def test_an_archive_is_fetched_as_soon_as_rasa_names_it(start, server, archive, monkeypatch):
    monkeypatch.setattr(mirror, "PULL_SECONDS", 600)
    client = start(server.url)
    server.body = archive("new")
    eventually(lambda: name(client, "new") == "new")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"status": 401}, "answered 401"), ({"cut": 50}, "cut short"), ({"etags": False}, "no ETag")],
)
def test_a_failing_model_server_costs_no_reply_and_no_secret(start, server, archive, caplog, fault, cause):
    client, healthy = start(server.url), {key: vars(server)[key] for key in fault}
    vars(server).update(fault, body=archive("new"))
    [problem] = eventually(lambda: client.health()["problems"])
    eventually(lambda: cause in caplog.text)
    assert cause in problem and SECRET not in problem + caplog.text and name(client) == "old"
    vars(server).update(healthy)
    eventually(lambda: name(client) == "new" and client.health()["status"] == "ok")


@pytest.mark.parametrize(("listens", "cause"), [(False, "connection refused"), (True, "timed out")])
def test_a_dead_model_server_is_named_at_start_up(start, monkeypatch, listens, cause):
    monkeypatch.setattr(mirror, "SILENCE_SECONDS", 0.1)
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listens:
            dead.listen()
        with pytest.raises(ModelError, match=cause):
            start(f"http://127.0.0.1:{dead.getsockname()[1]}/model")


@pytest.fixture
def bucket(monkeypatch):
    """A client of an empty bucket, on an S3 server."""
    boto3, moto = pytest.importorskip("boto3"), pytest.importorskip("moto.server")
    pytest.importorskip("obstore")
    server = moto.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    for variable in [variable for variable in os.environ if variable.startswith("AWS_")]:
        monkeypatch.delenv(variable)
    settings = {
        "ENDPOINT_URL": endpoint,
        "ACCESS_KEY_ID": "dummy",
        "SECRET_ACCESS_KEY": SECRET,
    }
    for key, value in settings.items():
        monkeypatch.setenv(f"AWS_{key}", value)
    session = boto3.Session("dummy", SECRET, region_name="us-east-1")
    bucket = session.resource("s3", endpoint_url=endpoint).create_bucket(Bucket="models")
    yield bucket
    bucket.objects.delete()
    server.stop()


def test_a_buckets_newest_archives_are_followed(start, bucket, archive):
    for each in "abcd":  # S3's clock has whole seconds, and then the name decides.
        bucket.put_object(Key=f"bot/{each}.tar.gz", Body=archive(each))
    bucket.put_object(Key="bot/notes.txt", Body=b"notes")
    bucket.put_object(Key="bot/other/z.tar.gz", Body=archive("z"))
    client = start(f"s3://{bucket.name}/bot/")
    assert [name(client, model_id) for model_id in (None, "a", "b")] == ["d", "d", "b"]
    bucket.put_object(Key="bot/e.tar.gz", Body=archive("e"))
    eventually(lambda: name(client) == "e")
    assert name(client, "b") == "b"  # Rasa still runs it.
    bucket.Object("bot/e.tar.gz").delete()
    eventually(lambda: name(client) == "d")


def test_one_object_of_a_bucket_is_followed(start, bucket, archive):
    bucket.put_object(Key="model.tar.gz", Body=archive("old"))
    client = start(f"s3://{bucket.name}/model.tar.gz")
    bucket.put_object(Key="model.tar.gz", Body=archive("the new one"))
    eventually(lambda: name(client) == "the new one")
    bucket.Object("model.tar.gz").delete()
    assert "404" in eventually(lambda: client.health()["problems"])[0]
    assert name(client) == "the new one"


def test_mistakes_about_a_bucket_are_named(start, bucket, monkeypatch):
    with pytest.raises(ModelError, match=r"no \.tar\.gz file"):
        start(f"s3://{bucket.name}")
    with pytest.raises(ModelError, match="404"):
        start("s3://no-such-bucket")
    monkeypatch.setitem(sys.modules, "obstore.store", None)
    with pytest.raises(ModelError, match=r"rasa-s2stemp\[remote\]"):
        start(f"s3://{bucket.name}")
