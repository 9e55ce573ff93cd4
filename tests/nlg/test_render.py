import json
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from rasa_s2stemp.nlg.render import choose, render
from rasa_s2stemp.store.domain import read_responses

CASES = Path(__file__).with_name("cases")
QUICK = settings(max_examples=300, deadline=None, derandomize=True, database=None)

names = st.sampled_from(["a", "b", "a.b", "a b", "名"])
values = st.sampled_from([None, True, 1, 1.0, 2.5, "Gold", "gOLD", "", "{a}", "}{", ["x"], {"b": "deep"}])
pieces = st.sampled_from(
    ["{", "}", "{{", "}}", "{a}", "{b}", "{a.b}", "{a][b}", "{unknown}", "a", "名", '"k": ', " ", "\n", "!r"]
)
# For a bare {} Rasa prints every slot, which we don't copy.
texts = st.lists(pieces, max_size=7).map("".join).filter(lambda text: "{}" not in text)
payloads = st.recursive(
    texts | st.none() | st.integers(1, 9),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
buttons = st.lists(st.fixed_dictionaries({"title": texts, "payload": texts}), max_size=2)
conditions = st.lists(
    st.fixed_dictionaries({"type": st.just("slot"), "name": st.sampled_from("ab"), "value": values}),
    max_size=2,
)
routing = {"channel": st.sampled_from(["rest", "slack"]), "condition": conditions}
variations = st.fixed_dictionaries(
    {"text": texts},
    optional={
        "image": texts,
        "custom": st.fixed_dictionaries({"blocks": payloads}),
        "attachment": st.fixed_dictionaries({"payload": payloads}),
        "buttons": buttons,
        "quick_replies": buttons,
        "elements": buttons,
        "metadata": st.fixed_dictionaries({"note": texts}),
    },
)
slots = st.dictionaries(names, values)


@pytest.fixture(scope="module")
def rasa_nlg():
    nlg = pytest.importorskip("rasa.core.nlg")
    with pytest.MonkeyPatch.context() as patch:  # Formatting a traceback for each unknown name is slow.
        patch.setattr(nlg.interpolator, "structlogger", Mock())
        yield nlg


def rasa_render(rasa_nlg, variation, slots, arguments):
    """Rasa's reply, for input on which it doesn't raise."""
    generator = rasa_nlg.TemplatedNaturalLanguageGenerator({"utter": [variation]})
    try:
        reply = generator.generate_from_slots("utter", slots, "rest", **arguments)
    except (AttributeError, IndexError, TypeError, ValueError):
        reply = None
    assume(reply is not None)
    return reply


def test_every_recorded_case_over_http(start):
    client = start(responses=read_responses(CASES / "domain.yml"))
    for case in map(json.loads, (CASES / "cases.jsonl").read_text().splitlines()):
        replies = [client.post(case["request"]) for _ in range(40 if len(case["any_of"]) > 1 else 1)]
        replies = [{k: v for k, v in reply.items() if k not in ("id", "s2stemp_result")} for reply in replies]
        assert all(reply in case["any_of"] for reply in replies), case["name"]
        assert all(right in replies for right in case["any_of"]), case["name"]


@settings(QUICK, max_examples=1500)
@given(texts, st.fixed_dictionaries({"a": values, "b": values, "a.b": values}))
def test_text_is_filled_as_rasa_fills_it(rasa_nlg, text, slots):
    assert render({"text": text}, slots) == rasa_render(rasa_nlg, {"text": text}, slots, {})


@settings(QUICK, suppress_health_check=list(HealthCheck), max_examples=100)
@given(variations, slots, slots)
def test_a_reply_is_rasas_and_passes_its_validation(rasa_nlg, variation, slots, arguments):
    reply = render(variation, {**slots, **arguments})
    assert rasa_nlg.CallbackNaturalLanguageGenerator.validate_response(reply)
    assert reply == rasa_render(rasa_nlg, variation, slots, arguments)


@QUICK
@given(st.lists(st.fixed_dictionaries({}, optional=routing), max_size=6), routing["channel"], slots)
def test_the_variations_that_apply_are_rasas(rasa_nlg, variations, channel, slots):
    variations = [{**variation, "text": str(number)} for number, variation in enumerate(variations)]
    rasas = rasa_nlg.generator.ResponseVariationFilter({"utter": variations})
    expected = {variation["text"] for variation in rasas.responses_for_utter_action("utter", channel, slots)}
    chosen = [choose(variations, channel, slots) for _ in range(150)]
    assert {variation["text"] for variation in chosen if variation} == expected


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("Sorry {name} :-{", "Sorry row0[3] :-{"),
        (":-{ {name}", ":-{ row0[3]"),
        ("{name} :-}", "row0[3] :-}"),
        ("{} {name}", "{} {name}"),
        ("{name][key}", "{name][key}"),
    ],
)
def test_text_that_trips_rasa(text, filled):
    assert render({"text": text}, {"name": "row0[3]"}) == {"text": filled}


def test_nulls_and_our_settings_stay_out_of_a_reply():
    variation = {"text": None, "custom": {"a": None}, "metadata": {"s2stemp": False, "tag": 1}}
    assert render(variation, {"name": "Ann"}) == {"custom": {"a": None}, "metadata": {"tag": 1}}
    assert "s2stemp" in variation["metadata"]
