import json
from pathlib import Path

import pytest

from rasa_s2stemp.corpus.files import read_corpus, read_pairs

pytestmark = pytest.mark.usefixtures("bot")

CORPUS, PAIRS = Path("styles/question.harvest.txt"), Path("styles/question.harvest.tsv")


def user(text):
    return {"event": "user", "text": text}


def said(text, **metadata):
    return {"event": "bot", "text": text, "metadata": metadata}


EVENTS = [
    user("=1+1\tis \x1b[2Jtwo"),
    said("Nice. Who taught you?"),
    user("/greet"),
    said("How are you?"),
    user("call me on 020 7946 0958"),
    said("Why is that?"),
    said("Is +44 20 7946 0958 right?"),
    {"event": "slot", "name": "friend", "value": "Anna"},
    said("How is Anna?"),
    said("Was it fun?", s2stemp_result={"source": "generated"}),
    {"event": "active_loop", "name": "order_form"},
    said("Which size?"),
]


def test_responses_are_joined_with_the_examples_of_their_intents(s2stemp):
    code, out = s2stemp("harvest")
    assert code == 0
    assert read_corpus(CORPUS) == ["How is your day going?", "What happened next?"]
    assert set(read_pairs(PAIRS)) == {
        ("hello", "How is your day going?"),
        ("I saw Anna in Rome", "What happened next?"),
        ("a pizza please", "What happened next?"),
    }
    assert read_corpus(Path("styles/positive.harvest.txt")) == ["That sounds great!"]
    for count in ("placeholder: 1", "a form: 1", "fallback responses: 1", "a list: 1", "personal data: 1"):
        assert count in out
    assert "corpus: styles/question*.txt" in out and "pairs: styles/question*.tsv" in out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("one.json", json.dumps({"sender_id": "a", "events": EVENTS}, indent=2)),
        ("many.json", json.dumps([{"events": []}, {"events": EVENTS}])),
        ("broker.jsonl", "\n".join(json.dumps({"sender_id": "a", **event}) for event in EVENTS)),
    ],
)
def test_conversations(s2stemp, name, text):
    Path(name).write_text(text)
    out = s2stemp("harvest", "--style", "question", name)[1]
    assert read_corpus(CORPUS) == ["Who taught you?", "How are you?", "Why is that?"]
    assert PAIRS.read_text(encoding="utf-8-sig") == "message\tresponse\n'=1+1 is [2Jtwo\tWho taught you?\n"
    for count in ("slot's value: 1", "already styled: 1", "a form: 1", "a payload, empty or overlong: 1"):
        assert count in out


def test_prose_and_tables(s2stemp):
    Path("notes.md").write_text(
        "It was a long day at the office, and then somebody asked. Where did\nyou put it?\n"
        "Ann: Who was there?\n- Why not?\nSee <b>this</b>?\n你好吗？\n",
        encoding="utf-16",
    )
    Path("log.csv").write_text("Response;Message\nHow far?;I ran\n")
    out = s2stemp("harvest", "--style", "question", "notes.md", "*.csv")[1]
    assert read_corpus(CORPUS) == ["Where did you put it?", "Who was there?", "Why not?", "How far?"]
    assert read_pairs(PAIRS) == [("I ran", "How far?")]
    assert "another language: 1" in out and "markup or a link: 1" in out


def test_a_second_harvest_takes_only_what_is_new_and_overwrites_nothing(s2stemp, snapshot, edit):
    s2stemp("init", "--yes", "--example")
    s2stemp("harvest")
    assert read_corpus(CORPUS) == ["How is your day going?", "What happened next?"]
    before = snapshot()
    assert "0 new sentences, 0 new pairs" in s2stemp("harvest")[1]
    assert snapshot() == before
    edit("domain.yml", "What happened next?", "Who drove?")
    s2stemp("harvest")
    assert before.items() - snapshot().items() == {(file := Path("domain.yml").resolve(), before[file])}
    assert read_corpus(Path("styles/question.harvest-2.txt")) == ["Who drove?"]


def test_one_sentence_gets_a_limited_number_of_pairs(s2stemp, edit):
    edit("data/nlu.yml", "    - hello\n", "".join(f"    - book a room for {n} people\n" for n in range(25)))
    assert "beyond 20 for one sentence: 5" in s2stemp("harvest", "--style", "question")[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"events": []}\n{"events": 3}', "line 2: expected a tracker"), ('{"events": [', "not valid JSON")],
)
def test_a_broken_export_is_named(s2stemp, text, message):
    Path("t.json").write_text(text)
    code, out = s2stemp("harvest", "t.json")
    assert code == 2 and "t.json" in out and message in out


def test_what_is_grave_off_limits_or_ours_is_left_out(s2stemp):
    secrets = ["my password is Hunter2!", "my PIN is 4821", "my dad died last night"]
    events = [event for text in [*secrets, "I bought a boat"] for event in (user(text), said("Why is that?"))]
    events += [said("When did your husband die?"), said("Was it fun?", s2stemp_result={"source": "builtin"})]
    Path("tracker.json").write_text(json.dumps({"events": events}))
    _, out = s2stemp("harvest", "--style", "question", "tracker.json")
    assert read_pairs(PAIRS) == [("I bought a boat", "Why is that?")]
    assert read_corpus(CORPUS) == ["Why is that?"]
    assert "message is grave or off limits: 3" in out


def test_an_nlu_files_response_wins_over_the_domains_as_in_rasa(s2stemp):
    Path("data/responses.yml").write_text("responses: {utter_greet: [{text: 'How was your week?'}]}")
    s2stemp("harvest")
    assert read_corpus(CORPUS) == ["How was your week?", "What happened next?"]


def test_built_in_wordings_are_not_gathered_from_a_transcript(s2stemp, builtin):
    ours = [each.text.replace("___", "your trip") for each in builtin.style("question").wordings()]
    Path("log.txt").write_text(
        "\n".join(["Who fed the llamas?", *(text for text in ours if "[" not in text)])
    )
    assert "left out built-in wordings" in s2stemp("harvest", "--style", "question", "log.txt")[1]
    assert read_corpus(CORPUS) == ["Who fed the llamas?"]
