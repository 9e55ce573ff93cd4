"""Archives shaped like Rasa's, requests shaped like Rasa's, and a client."""

import asyncio
import http.client
import io
import json
import os
import shutil
import tarfile
import threading
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count

from rasa_s2stemp.nlg.server import listen, serve

RESOURCE = "train_rasa_s2stemp.S2STempComponent1"

_serial = count(1)


def write_archive(path, responses=None, styles=None, model_id=None):
    """Write an archive, newer than every one before it. Its model id is by default its short name."""
    nodes = {"run_RegexMessageHandler": {"uses": "rasa.RegexMessageHandler", "resource": None}}
    if styles:
        nodes["run_rasa_s2stemp.S2STempComponent1"] = {
            "uses": "rasa_s2stemp.plugin.component.S2STempComponent",
            "resource": {"name": RESOURCE, "output_fingerprint": "0"},
        }
    metadata = {
        "domain": {"version": "3.1", **({"responses": responses} if responses else {})},
        "model_id": model_id or path.name.removesuffix(".tar.gz"),
        "predict_schema": {"nodes": nodes},
    }
    path.parent.mkdir(exist_ok=True)
    partial = path.with_suffix(".partial")
    with tarfile.open(partial, "w:gz", compresslevel=1) as tar:
        tar.add(path.parent, arcname="", recursive=False)
        if styles:
            tar.add(styles, arcname=f"components/{RESOURCE}")
        add_file(tar, "metadata.json", json.dumps(metadata).encode())
    make_newest(partial)
    return partial.replace(path)


def add_file(tar, name, content):
    member = tarfile.TarInfo(name)
    member.size = len(content)
    tar.addfile(member, io.BytesIO(content))


def make_newest(path):
    os.utime(path, (time.time() + next(_serial),) * 2)


def altered(trained_dir, destination, training=(), **changes):
    """A copy of a model folder, with changes to the manifest of its style `question`."""
    manifest = shutil.copytree(trained_dir, destination) / "question/manifest.json"
    content = json.loads(manifest.read_text())
    manifest.write_text(json.dumps(content | changes | {"training": content["training"] | dict(training)}))
    return destination


def styled(text, style, **settings):
    return [{"text": text, "metadata": {"s2stemp": {"style": style, **settings}}}]


def nlg_request(response, message="hello", *, before=(), after=(), model_id=None, arguments=None, **tracker):
    """A request from a new conversation. ``before`` and ``after`` are events around the user's message."""
    user = {"event": "user", "timestamp": time.time(), "text": message, "metadata": {"model_id": model_id}}
    listen = {"event": "action", "timestamp": time.time(), "metadata": {"model_id": model_id}}
    return {
        "response": response,
        "id": None,
        "arguments": arguments or {},
        "tracker": {
            "sender_id": f"user-{next(_serial)}",
            "slots": {"time": "noon"},
            "latest_message": {"text": message},
            "events": [*before, listen, user, *after],
            "active_loop": {},
            **tracker,
        },
        "channel": {"name": "rest"},
    }


def user_event(text):
    return {"event": "user", "text": text}


def bot_event(reply):
    """The event in which Rasa records a reply."""
    return {
        "event": "bot",
        "text": reply["text"],
        "metadata": {k: v for k, v in reply.items() if k != "text"},
    }


def eventually(condition, seconds=30):
    give_up = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < give_up, "The condition never held."
        time.sleep(0.02)
    return outcome


@dataclass
class Client:
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, path, body=None, headers=None, method=None):
        """The status and the body, parsed if it is JSON."""
        body = json.dumps(body) if isinstance(body, dict) else body
        connection = self.connect()
        try:
            connection.request(method or ("GET" if body is None else "POST"), path, body, headers or {})
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        is_json = text and response.getheader("content-type") == "application/json"
        return response.status, json.loads(text) if is_json else text

    def post(self, request):
        status, reply = self.send("/nlg", request)
        assert status == 200, reply
        return reply

    def ask(self, *args, **kwargs):
        return self.post(nlg_request(*args, **kwargs))

    def health(self):
        status, health = self.send("/health")
        assert status == 200
        return health


@contextmanager
def serving(app):
    """A client of the app, which runs in a thread of this process."""
    listener, stop = listen("127.0.0.1", 0), asyncio.Event()
    client = Client(listener.getsockname()[1])
    with closing(asyncio.new_event_loop()) as loop:
        thread = threading.Thread(target=loop.run_until_complete, args=[serve(app, listener, stop)])
        thread.start()
        try:
            yield client
        finally:
            loop.call_soon_threadsafe(stop.set)
            thread.join()
