import re
from pathlib import Path

import pytest

from rasa_s2stemp.authoring import duplicates
from rasa_s2stemp.authoring.duplicates import near_duplicates
from rasa_s2stemp.text.personal import masked
from rasa_s2stemp.text.tokens import tokenize
from tests import toy, voices

pytestmark = pytest.mark.usefixtures("bot")

FILES = ("check", "--style", "question", "--corpus", "c.txt")
NEWS = "    - text: That sounds great! What happened next?\n"


def test_lines_to_mend_are_listed_with_their_places(s2stemp):
    lines = ["Nice \x1b[2J.", "word " * 40, "Is it ann@example.org?", "Who sings?", "who sing", "?!"]
    Path("c.txt").write_text("\n".join(lines + toy.sentences("question")))
    code, out = s2stemp(*FILES)
    assert code == 0
    for report in (
        "Read 54 corpus lines",
        "52 distinct English sentences",
        "never said: 1\n    c.txt, line 1",
        "30 tokens: 1\n    c.txt, line 2",
        "c.txt, line 3: Is it <email address>?",
        "near-duplicates: 1\n    c.txt, line 5: Who sing? (like c.txt, line 4)",
        "no word: 1\n    c.txt, line 6",
        "needs about 300",
    ):
        assert report in out
    assert "ann@" not in out


def test_it_tells_which_moves_the_corpus_covers_and_what_will_seldom_be_said(s2stemp):
    settings = voices.write(Path(), voices.QUESTIONS, voices.PAIRS)
    code, out = s2stemp(
        "check", "--style", "question", "--corpus", settings["corpus"], "--pairs", settings["pairs"], "--all"
    )
    covered, lacking = (
        re.search(rf"{title} \d+: (.*)", out)[1].split(", ") for title in ("covers", "no wording for")
    )
    assert code == 0 and "went" in covered and "went" not in lacking and lacking
    seldom = out[out.index("seldom said") :]
    assert all(f"line {voices.QUESTIONS.index(each) + 1}: {each}" in seldom for each in voices.OWN)
    assert not any(each in seldom for each in (*voices.PLAIN, *voices.PAIRS.values()))


def test_control_characters_do_not_reach_the_terminal(s2stemp):
    Path("c.txt").write_text("\n".join([*toy.sentences("question"), "\x1b[2J" + "word " * 40]))
    out = s2stemp(*FILES)[1]
    assert "\\x1b[2J" in out and "\x1b" not in out


def test_all_lists_every_line(s2stemp):
    Path("c.txt").write_text("\n".join(toy.sentences("question") + toy.sentences("positive")))
    assert "and 43 more" in s2stemp(*FILES)[1]
    assert "c.txt, line 96" in s2stemp(*FILES, "--all")[1]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (toy.sentences("question")[:19], "Training needs 20"),
        (toy.sentences("positive"), "passes the 'question' check"),
        (["?"], "has 0 distinct"),
        ([], "is empty"),
        (["Why?", "a\tb"], "c.txt, line 2"),
    ],
)
def test_what_stops_training_is_an_error(s2stemp, lines, message):
    Path("c.txt").write_text("\n".join(lines))
    code, out = s2stemp(*FILES)
    assert code == 1 and message in out


@pytest.mark.parametrize(
    ("settings", "code", "message"),
    [
        ("{style: questoin}", 1, "which config.yml lacks. Did you mean 'question'?"),
        ("{style: positive, mode: apend}", 1, "unknown mode"),
        ("{style: question}", 0, "rule 'order': 'utter_news' adds a question just before the form"),
        ("{style: positive}", 0, "Errors: 0. Warnings: 0."),
    ],
)
def test_the_domain_is_checked_against_the_config(s2stemp, edit, settings, code, message):
    edit("domain.yml", NEWS, f"{NEWS}      metadata: {{s2stemp: {settings}}}\n")
    s2stemp("init", "--yes")
    result, out = s2stemp("check")
    assert result == code and message in out


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("endpoints.yml", "nlg: {url: 'http://localhost:5056/nlg', shadow: true}", "serve --shadow"),
        ("endpoints.yml", "nlg: {url: 'http://localhost:5056/nlg', overrides: o.yml}", "serve --overrides"),
        ("endpoints.yml", "nlg: {type: rasa_s2stemp.S2STempNLG, shadow: true}", None),
        ("endpoints.yml", "nlg: {type: rasa_s2stemp.S2STempNLG, overrides: domain.yml}", "domain.yml, style"),
        ("endpoints.yml", "nlg: {type: rasa_s2stemp.S2STempNLG, overrides: lost.yml}", "Can't read lost.yml"),
        ("styles/overrides.yml", "question: {banned_moves: []}", None),
        ("styles/overrides.yml", "question: {baned_moves: []}", "overrides.yml, style 'question'"),
        ("styles/overrides.yml", "questoin: {}", "Did you mean 'question'?"),
    ],
)
def test_shadow_and_overrides_that_would_do_nothing_are_errors(s2stemp, name, text, message):
    s2stemp("init", "--yes")
    Path("styles").mkdir()
    Path(name).write_text(text)
    code, out = s2stemp("check")
    assert code == bool(message) and (message or "Errors: 0") in out


def test_styles_that_were_trained_elsewhere(s2stemp, edit):
    styles = "{question: {model: trained}, positive: {model: trained}}"
    edit("config.yml", "\n# Dialogue", f"- {{name: rasa_s2stemp.S2STempComponent, styles: {styles}}}\n#")
    config = Path("config.yml").read_text()
    assert s2stemp("init", "--yes")[0] == 0 and Path("config.yml").read_text() == config
    code, out = s2stemp("check")
    assert code == 1 and "has the model trained, which doesn't exist" in out
    Path("trained").mkdir()
    code, out = s2stemp("check")
    assert code == 0 and "Responses that ask for a style: " in out


def test_a_bot_that_is_not_wired_up(s2stemp):
    code, out = s2stemp("check")
    assert code == 1 and "has no S2STempComponent" in out
    s2stemp("init", "--yes", "--example")
    Path("endpoints.yml").unlink()
    assert "has no 'nlg'" in s2stemp("check")[1]
    Path("config.yml").unlink()
    assert s2stemp("check")[0] == s2stemp("check", "--corpus", "c.txt")[0] == 2


@pytest.mark.parametrize(
    ("one", "other", "near"),
    [
        ("Which talks did you enjoy?", "which talk did you enjoy", True),
        ("Where did you go on holiday?", "Wehre did you go on holiday?", True),
        ("Where did you go on holiday?", "Where did you go on holdiay?", True),
        ("Do you really like cats?", "Do you really like cars?", False),
        ("Why did you go?", "Why didn't you go?", False),
        ("你周末打算做什么？", "你周末打算做什么呢？", True),
        ("你喜欢猫吗？", "你喜欢狗吗？", False),
    ],
)
def test_near_duplicates(one, other, near):
    found = near_duplicates([tokenize(one), tokenize(other)], "en" if one.isascii() else "zh")
    assert found == ({1: 0} if near else {})


def test_comparisons_grow_with_the_number_of_sentences_not_its_square(monkeypatch):
    compared = []

    class Counting:
        def normalized_similarity(*keys, score_cutoff):
            compared.append(keys)

    monkeypatch.setattr(duplicates, "OSA", Counting)
    near_duplicates([("why", str(n)) for n in range(1000)], "en")
    assert 1000 < len(compared) <= 10 * 1000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call +44 (0)20 7946 0958.", "Call <phone or account number>."),
        ("我的电话是１３８００１３８０００", "我的电话是<phone or account number>"),
        ("Is 4111 1111 1111 1111 yours?", "Is <card number> yours?"),
        ("Pay GB82 WEST 1234 5698 7654 32", "Pay <IBAN>"),
        ("At 12 Baker Street or 192.0.2.1?", "At <street address> or <IP address>?"),
        ("From 2024-05-01 at 10:30, 2019-2023, $1500000 or 1,500,000?", None),
    ],
)
def test_personal_data(text, expected):
    assert masked(text) == (expected or text)
