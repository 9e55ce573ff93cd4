import pytest

from rasa_s2stemp.config import ReplySettings, check_builtin_source, parse_component, parse_style
from rasa_s2stemp.errors import ConfigError


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"corpos": "a"}, "unknown key 'corpos'. Did you mean 'corpus'"),
        ({"Corpus": "a"}, "Did you mean 'corpus'"),
        ({"corpus": "a", "preset": "tinny"}, "Did you mean 'tiny'"),
        ({"corpus": "a", "language": "de"}, "Choose from: en, zh"),
        ({"corpus": "a", "sources": ["generate"]}, "Did you mean 'generated'"),
        ({"corpus": "a", "sources": []}, "at least one"),
        ({"corpus": "a", "threshold": 70}, "from 0 to 1"),
        ({"corpus": "a", "threshold": float("nan")}, "from 0 to 1"),
        ({"corpus": "a", "seed": True}, "whole number"),
        ({"corpus": "a", "bundle_encoder": "maybe"}, "true or false"),
        ({"corpus": "a", "max_minutes": 0}, "above 0"),
        ({"corpus": "a", "max_minutes": "10m"}, "number of minutes"),
        ({"corpus": "a", "max_minutes": float("inf")}, "number of minutes"),
        ({"corpus": "a", "blocked_words": ["darn", " "]}, "list of words"),
        ({"model": "a"}, "use 'init_from'"),
        ({"corpus": ["a"]}, "must be text"),
        ({"pairs": "a"}, "needs 'corpus'"),
        ("a.txt", "needs settings such as"),
    ],
)
def test_a_mistake_in_a_style_is_named(settings, message):
    with pytest.raises(ConfigError, match=message):
        parse_style("question", settings)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"style": {}}, "Did you mean 'styles'"),
        ({"styles": ["question"]}, "needs 'styles'"),
        ({"styles": {"question": {"corpus": "a"}}, "suggest": ["qestion"]}, "Did you mean 'question'"),
        ({"styles": {"question": {"model": "a", "corpus": "b"}}}, "can't have 'corpus'"),
        ({"styles": {"question": {"model": "a", "threshold": 2}}}, "from 0 to 1"),
        ({"styles": {"pirate": {}}}, "needs 'corpus'.*question, positive, sympathy"),
        ({"styles": {"question": {"pairs": "a"}}}, "needs 'corpus'.*since it has 'pairs'"),
        ({"styles": {"question": {"corpos": "a"}}}, "Did you mean 'corpus'"),
        ({"styles": {"question": {}}, "sources": ["corpus"]}, "or 'builtin' among its 'sources'"),
        ({"styles": {"pirate": {"corpus": "a", "sources": "builtin"}}}, "can't have the source 'builtin'"),
        ({"styles": {1: {"corpus": "a"}}}, "name is text"),
    ],
)
def test_a_mistake_in_the_component_is_named(settings, message):
    with pytest.raises(ConfigError, match=message):
        parse_component(settings)


def test_the_check_follows_the_name_unless_given():
    checks = [
        parse_style(name, {"corpus": "a", "check": check}).check
        for name, check in [("Question", None), ("pirate", None), ("cheer", "positive"), ("positive", "none")]
    ]
    assert checks == ["question", "none", "positive", "none"]


def test_keys_beside_styles_apply_to_each_unless_it_has_its_own():
    styles = {"a": {"corpus": "a"}, "b": {"corpus": "b", "seed": 2}}
    config = parse_component({"seed": 1, "blocked_words": "darn", "styles": styles, "suggest": "a"})
    assert [style.seed for style in config.styles] == [1, 2]
    assert config.styles[1].reply.blocked_words == ("darn",)
    assert config.suggest == ("a",)


def test_a_trained_style_takes_only_the_shared_keys_that_act_at_reply_time():
    styles = {"a": {"model": "m", "threshold": 0.2}}
    config = parse_component({"seed": 1, "blocked_words": "darn", "threshold": 0.9, "styles": styles})
    [ready] = config.ready
    assert (config.styles, ready.reply) == ((), {"blocked_words": ("darn",), "threshold": 0.2})


def test_a_style_with_no_corpus_is_built_in():
    styles = {"question": {}, "sympathy": None, "cheer": {"check": "positive", "threshold": 0.8}}
    config = parse_component({"seed": 1, "blocked_words": "darn", "styles": styles})
    assert config.styles == ()
    assert [style.check for style in config.builtin] == ["question", "sympathy", "positive"]
    assert config.builtin[2].reply == ReplySettings(("builtin",), ("darn",), 0.8)


def test_choices_are_read_in_any_letter_case():
    style = parse_style("a", {"corpus": "a", "language": "ZH", "encoder": "None", "sources": "Corpus"})
    assert (style.language, style.encoder, style.reply.sources) == ("zh", "none", ("corpus",))


def test_only_a_trained_style_can_do_without_the_built_in_wordings():
    check_builtin_source("a", "question", ReplySettings(("corpus",)))
    with pytest.raises(ConfigError, match="'builtin' among its 'sources'"):
        check_builtin_source("a", "question", ReplySettings(("corpus",)), trained=False)
