import pytest

from rasa_s2stemp.nlg.options import Options, read_options, review
from tests.nlg.helpers import styled

[PREPEND] = styled("Hi", "positive", mode="prepend")


@pytest.mark.parametrize(
    ("variation", "from_action", "options"),
    [
        ({"text": "Hi", "metadata": "note"}, None, None),
        (PREPEND, None, Options(("positive",), "prepend")),
        (PREPEND, False, None),
        (PREPEND, {"rate": 0.5}, Options(("positive",), "prepend", 0.5)),
        ({"text": "Hi"}, {"style": "question"}, Options(("question",), "append", 1)),
    ],
)
def test_an_action_overrides_the_domain_key_by_key(variation, from_action, options):
    assert read_options(variation, from_action) == options


@pytest.mark.parametrize(
    ("variations", "warning"),
    [
        (styled("Hi", "qestion"), "no style 'qestion'. Did you mean 'question'?"),
        (styled("Hi", "question", mode="apend"), "Did you mean 'append'?"),
        (styled("Hi", "question", rat=1), "Did you mean 'rate'?"),
        (styled("Hi", "question", rate=30), "'rate' from 0 to 1"),
        (styled("Hi", "question", rate=True), "'rate' from 0 to 1"),
        (styled("Hi", "question", per="user"), "'reply' or 'conversation'"),
        (styled("Hi", "question", shadow="yes"), "true or false"),
        (styled("Hi", None), "needs 'style'"),
        ([{"text": "Hi", "metadata": {"s2stemp": "question"}}], "such as {style: question}"),
        (styled("Hi {name}", "question", mode="replace"), "would drop a placeholder's value"),
        ([{"text": "{{ slots.a }}", "metadata": {"template": "jinja"}}], "Jinja"),
        ([{"text": "Hi", "condition": "slots.a > 1"}], "predicate"),
    ],
)
def test_mistakes_in_a_domain_are_named(variations, warning):
    [found] = review({"utter_hi": variations * 2, "utter_fine": styled("{{a}}", "question")}, ["question"])
    assert found.startswith("Response 'utter_hi': ")
    assert warning in found
