import csv
import json
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest

from rasa_s2stemp.cli.main import main
from rasa_s2stemp.corpus.tables import tsv_line
from rasa_s2stemp.store.archive import BUILTIN

GRAVE = "My mum died last night"
NEWS = [
    f"{who} {what}"
    for who, what in product(
        ("I", "My sister", "My friend", "My son", "My brother"),
        ("got a new job", "adopted a puppy", "won a race", "bought a house", "went to Spain last week"),
    )
]


@pytest.fixture
def evaluate(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("messages.txt").write_text("\n".join(NEWS))

    def run(*arguments, code=0):
        assert main(["evaluate", "--model", "builtin", *map(str, arguments)]) == code
        captured = capsys.readouterr()
        return captured.err if code == 2 else captured.out

    return run


@pytest.fixture
def cases(evaluate, builtin):
    """Writes the built-in questions to the news as cases, good but for the first `bad`."""

    def write(bad=0, more=()):
        sent = [(text, reply) for text in NEWS if (reply := builtin.reply(text, "question").text)]
        rows = [("question", *pair, "bad" if row < bad else "good") for row, pair in enumerate(sent)]
        header = ("style", "message", "reply", "verdict")
        Path("cases.tsv").write_text("".join(map(tsv_line, [header, *rows, *more])))
        return sent

    return write


def results(style="question"):
    return json.loads(Path(f"results/s2stemp-{style}.json").read_text("utf-8"))


def test_messages_alone_never_show_a_style_ready(evaluate):
    output = evaluate("--messages", "messages.txt")
    assert output.count("is not yet shown to be ready to ship") == 3
    assert results("sympathy")["ready"] is None
    evaluate("--messages", "messages.txt", "--style", "question", "--min-sensible", 0.5, code=1)


def test_a_bad_reply_fails_the_gate_until_it_is_banned(evaluate, cases):
    cases()
    assert evaluate("--cases", "cases.tsv").startswith("Style 'question' is ready to ship.\n")
    (message, reply), *_ = cases(bad=1)
    verdict, why, *_ = evaluate("--cases", "cases.tsv", code=1).splitlines()
    assert verdict == "Style 'question' is not ready to ship."
    assert message in why and reply in why
    assert "is not ready to ship.</h1>" in Path("results/s2stemp-question.html").read_text("utf-8")

    Path("styles").mkdir()
    Path("styles/overrides.yml").write_text(json.dumps({"question": {"banned_wordings": [reply]}}))
    assert "Applied styles/overrides.yml." in evaluate("--cases", "cases.tsv")
    Path("styles/overrides.yml").write_text("question: [")
    assert "not valid YAML" in evaluate("--cases", "cases.tsv", code=2)


def test_cases_are_checked_beside_messages_but_not_counted_among_them(evaluate, cases):
    Path("grave.csv").write_text(f"id,Message\n1,{GRAVE}\n")
    flags = ("--messages", "grave.csv", "--cases", "cases.tsv")
    cases()
    assert "Declined: sensitive 1." in evaluate(*flags, "--max-answered", 0)
    assert "FAIL  Answered: 0.0%" in evaluate(*flags, "--min-answered", 0.5, code=1)
    cases(bad=1)
    evaluate(*flags, "--max-answered", 0, code=1)


def test_two_models_are_compared(evaluate):
    shutil.copytree(BUILTIN["builtin"] / "question", "silent/question")
    manifest = json.loads(Path("silent/question/manifest.json").read_text())
    manifest["reply"]["threshold"] = 1
    Path("silent/question/manifest.json").write_text(json.dumps(manifest))
    flags = ("--messages", "messages.txt", "--style", "question", "--max-changed", 0.1, "--against")
    assert "Changed against the other model: 0 of 25" in evaluate(*flags, "builtin")
    assert "FAIL  Changed" in evaluate(*flags, "silent", code=1)
    assert results()["systems"]["other model"] == {"answered": 0}
    assert results()["changes"][0] == {
        "message": NEWS[0],
        "before": None,
        "after": results()["replies"][0]["text"],
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give --messages, --pairs or --cases"),
        (["--cases", "cases.tsv"], "Did you mean 'positive'?"),
        (["--cases", "cases.tsv", "--style", "sympathy"], "has no case of the style"),
        (["--messages", "messages.txt", "--overrides", "none.yml"], "Can't read none.yml"),
        (["--messages", "messages.txt", "--max-changed", "0"], "needs --against"),
        (["--messages", "messages.txt", "--sheet", "cases.tsv"], "may hold ratings"),
    ],
)
def test_a_mistake_is_no_pass(evaluate, cases, arguments, message):
    cases(more=[("positve", "I won", "Oh no.", "bad")])
    assert message in evaluate(*arguments, code=2)


def test_a_percentage_is_refused_as_a_limit(evaluate, capsys):
    with pytest.raises(SystemExit):
        evaluate("--messages", "messages.txt", "--max-answered", 80)
    assert "invalid share" in capsys.readouterr().err


def test_it_needs_no_torch_but_for_the_judges(evaluate):
    code = """
import sys
sys.modules["torch"] = sys.modules["sentence_transformers"] = None
from rasa_s2stemp.cli.main import main
flags = "evaluate --model builtin --style question --messages messages.txt".split()
sys.exit([main([*flags, "--sheet", "sheet.csv"]), main([*flags, "--judges"])] != [0, 2])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "needs torch" in done.stderr


def test_a_trained_style_from_pairs_to_ratings(evaluate, trained_dir):
    hostile = "=1+1 <script>alert(1)</script> we talked about the budget"
    pairs = [(hostile, "Why?"), ("/greet", "Why?"), *((text, "How was it?") for text in NEWS)]
    Path("test.tsv").write_text("".join(f"{message}\t{response}\n" for message, response in pairs))
    flags = ("--model", trained_dir, "--style", "question", "--pairs", "test.tsv")
    assert "payload 1" in evaluate(*flags, "--sheet", "sheet.csv")
    page = Path("results/s2stemp-question.html").read_text("utf-8")
    assert "<script>" not in page
    assert all(part in page for part in ("&lt;script&gt;", "<polyline", "<mark"))

    header, *rows = csv.reader(Path("sheet.csv").read_text("utf-8-sig").splitlines())
    assert header == ["id", "message", "reply", "sensible", "specific"]
    assert f"'{hostile}" in [row[1] for row in rows]
    for rater, (yes, no) in {"a.csv": ("1", "0"), "b.csv": ("Yes", "no")}.items():
        with Path(rater).open("w", newline="", encoding="utf-16") as file:
            rated = [[*row[:3], yes if row[2] in ("Why?", "How was it?") else no, no] for row in rows]
            csv.writer(file, delimiter=";").writerows([header, *rated])
    assert "Fleiss' kappa for sensible: 1.00." in evaluate(*flags, "--ratings", "a.csv", "b.csv")
    evaluate(*flags, "--ratings", "a.csv", "--min-sensible", 0.5, code=1)
    systems = results()["systems"]
    assert systems["model"]["answered"] == systems["nearest, same rate"]["answered"] > 0
    assert (systems["model"]["sensible"], systems["human"]["sensible"], systems["human"]["bleu-1"]) == (
        0,
        1,
        1,
    )
    assert any("about the budget" in message and "budget" in reply for _, message, reply, *_ in rows)
