import asyncio
import base64
import json
import time
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from rasa_s2stemp.nlg.app import MAX_BODY_BYTES
from tests.nlg.helpers import nlg_request, styled

RESPONSES = {"utter_booked": [{"text": "Booked for {time}."}], "utter_styled": styled("Done.", "question")}
BOOKED = {"text": "Booked for noon."}
TOKEN = "s3:cr+et"


@pytest.fixture
def client(start):
    return start(responses=RESPONSES)


def basic(credentials):
    return {"Authorization": "Basic " + base64.b64encode(credentials.encode()).decode()}


def test_an_unknown_response_is_empty_and_logged_once_on_one_line(client, caplog):
    assert [client.ask("utter_boked\n") for _ in range(2)] == [{}, {}]
    assert caplog.messages == ["The domain has no response 'utter_boked\\n'. Did you mean 'utter_booked'?"]


def test_metrics(client):
    for name in ("utter_booked", "utter_booked", "utter_styled", "utter_unknown"):
        client.ask(name)
    client.send("/nlg", "{")
    client.send("/private-path")
    _, text = client.send("/metrics")
    samples = {
        (sample.name.removeprefix("s2stemp_"), *map(sample.labels.get, sorted(sample.labels))): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    expected = {
        ("requests_total", "/nlg", "200"): 4,
        ("requests_total", "/nlg", "400"): 1,
        ("requests_total", "other", "404"): 1,
        ("replies_total", "none", "authored"): 2,
        ("replies_total", "unknown_style", "authored"): 1,
        ("unknown_responses_total",): 1,
        ("reply_seconds_count", "false"): 3,
        ("reply_seconds_count", "true"): 1,
        ("degraded",): 0,
    }
    assert {key: samples.get(key) for key in expected} == expected


def test_every_route_but_the_probes_needs_the_token(start, caplog):
    client = start(responses=RESPONSES, token=TOKEN)
    assert client.health()["status"] == "ok"
    assert client.send("/health", method="HEAD")[0] == client.send("/ready")[0] == 200
    for path, body in [("/nlg", "{}"), ("/playground", "{}"), ("/metrics", None), ("/", None)]:
        assert client.send(path, body) == (401, {"error": "The token is missing or wrong."})
    wrong = [basic(f"{TOKEN}:"), basic("rasa:é"), {"Authorization": "Basic é"}, {"Authorization": TOKEN}]
    for headers in (*wrong, {"Authorization": "Bearer"}, {"Authorization": f"Bearer {TOKEN}x"}):
        assert client.send("/metrics", headers=headers)[0] == 401
    for query in ("", "s3", "%ff"):
        assert client.send(f"/metrics?token={query}")[0] == 401
    assert client.send("/metrics?token=s3:cr%2Bet")[0] == 200
    assert client.send("/metrics", headers=basic(f"anyone:{TOKEN}"))[0] == 200
    assert client.send("/metrics", headers={"Authorization": f"bearer {TOKEN}"})[0] == 200
    assert "s3" not in caplog.text


@pytest.mark.parametrize(
    "auth",
    [
        {"token": TOKEN},
        {"basic_auth": {"username": "rasa", "password": TOKEN}},
        {"headers": {"Authorization": f"Bearer {TOKEN}"}},
    ],
)
def test_rasas_own_client_gets_in(start, auth):
    pytest.importorskip("rasa")
    from rasa.core.nlg import CallbackNaturalLanguageGenerator
    from rasa.shared.core.trackers import DialogueStateTracker
    from rasa.utils.endpoints import EndpointConfig

    client = start(responses=RESPONSES, token=TOKEN)
    generator = CallbackNaturalLanguageGenerator(EndpointConfig(f"{client.url}/nlg", **auth))
    reply = generator.generate("utter_booked", DialogueStateTracker("ann", []), "rest", time="noon")
    assert asyncio.run(reply) == BOOKED


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"response": "private', "not valid JSON"),
        (b'{"response": "\xff"}', "not valid JSON"),
        (b'["private"]', "Expected `object`, got `array`"),
        (b"{}", "`response` must name a response"),
        ({"response": ["private"]}, "$.response"),
        ({"response": "a", "arguments": "private"}, "$.arguments"),
        ({"response": "a", "tracker": []}, "$.tracker"),
        ({"response": "a", "tracker": {"slots": []}}, "$.tracker.slots"),
        ({"response": "a", "tracker": {"events": "private"}}, "$.tracker.events"),
        ({"response": "a", "channel": {"name": 1}}, "$.channel.name"),
        pytest.param(b'{"arguments": {"a": ' + b"[" * 200_000, "nested too deeply", id="deep"),
        pytest.param(b'{"unused": ' + b"[" * 200_000, "nested too deeply", id="deep and unused"),
    ],
)
def test_a_bad_body_gets_400_with_the_cause_and_none_of_its_text(client, body, cause):
    status, answer = client.send("/nlg", body)
    assert status == 400
    assert cause in answer["error"]
    assert "private" not in answer["error"]


def test_a_slot_nested_to_any_depth_is_never_a_server_error(client):
    for depth in (100, *range(900, 1000, 3), 1490, 5000, 9990, 20_000):
        body = json.dumps(nlg_request("utter_booked")).replace('"noon"', "[" * depth + "]" * depth)
        assert client.send("/nlg", body)[0] in (200, 400)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_gets_413(client, chunked):
    chunks = [b" " * 2**20] * (MAX_BODY_BYTES // 2**20 + 1)
    status, answer = client.send("/nlg", iter(chunks) if chunked else b"".join(chunks))
    assert (status, "64 MB" in answer["error"]) == (413, True)
    assert client.ask("utter_booked") == BOOKED


def test_a_body_declared_too_large_is_refused_before_it_arrives(client):
    assert client.send("/nlg", b"", {"Content-Length": str(MAX_BODY_BYTES + 1)})[0] == 413


def test_wrong_routes_and_methods(client):
    status, answer = client.send("/private")
    assert status == 404 and "/nlg" in answer["error"] and "private" not in answer["error"]
    assert client.send("/nlg")[0] == 405


def test_whatever_rasa_can_send_is_accepted(client):
    odd = [
        {"event": "bot", "text": 7, "metadata": {"s2stemp_result": "x"}},
        {"event": "slot", "value": 1e400},
    ]
    assert client.ask("utter_booked", "\ud83d", after=odd, model_id=[], latest_message=None) == BOOKED
    assert client.ask("utter_booked", slots={"time": float("nan")}) == {"text": "Booked for nan."}
    assert client.ask("utter_booked", slots={"time": "\ud83d"}) == {"text": "Booked for \ud83d."}
    assert client.ask("utter_booked", slots={"time": 2**70}) == {"text": f"Booked for {2**70}."}


@pytest.mark.parametrize("odd", [[1], "text", 7, True, None, "\ud83d", {"\ud83d": 1}, 2**70, float("nan")])
def test_whatever_the_tracker_holds_the_response_goes_out(start, odd):
    client = start(Path("builtin"), RESPONSES)
    fields = ("event", "text", "timestamp", "metadata")
    events = [odd, *({"event": kind, key: odd} for kind in ("user", "bot", "action") for key in fields)]
    events.append({"event": "action", "timestamp": odd, "metadata": {"model_id": odd, "s2stemp_result": odd}})
    reply = client.ask("utter_styled", "I got the job", before=events, after=events, sender_id=odd)
    assert reply["text"].startswith("Done. ") and reply["text"].endswith("?")
    for tracker in (
        {"latest_message": odd},
        {"latest_message": {"text": odd}},
        {"active_loop": {"name": odd}},
    ):
        assert client.ask("utter_styled", **tracker)["text"].startswith("Done.")


def test_a_long_conversation_and_a_long_message_are_answered_promptly(client):
    event = {
        "event": "user",
        "text": "hi",
        "parse_data": {"ranking": [{"name": "a", "confidence": 0.5}] * 10},
    }
    body = json.dumps(nlg_request("utter_booked", "word " * 20_000, before=[event] * 25_000))
    started = time.monotonic()
    assert client.post(body) == BOOKED
    assert time.monotonic() - started < 2
