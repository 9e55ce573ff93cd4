import csv
import json

import pytest

from rasa_s2stemp.cli.main import main
from rasa_s2stemp.reply.overrides_file import read_overrides
from rasa_s2stemp.reply.style import Style
from tests.review.helpers import GOOD_NEWS, JSON, declined, turn

MARK = {"kind": "good", "style": "question", "subject": "one", "reply": "How did that feel?"}
OLD_RESULT = {"style": "question", "source": "generated", "score": 0.7, "reason": None}


def rows(client, query=""):
    status, page = client.send(f"/replies?{query}")
    assert status == 200, page
    return page["rows"]


def edit(client, **fields):
    return client.send("/edit", {**MARK, **fields}, JSON)


def test_replies_are_filtered_and_come_newest_conversation_first(open_review):
    client = open_review(
        turn("one", time=1) + declined("two", "low_score", score=0.3, time=2),
        turn(
            "three",
            "Well done!",
            "utter_yay",
            3,
            style="positive",
            move="well_done",
            reason="shadow",
            score=0.9,
        ),
    )
    edit(client)
    for query, messages in {
        "": "three one",
        "show=all": "three one two",
        "show=unmarked": "three",
        "show=good": "one",
        "show=bad": "",
        "style=positive": "three",
        "response=utter_ok": "one",
        "move=well_done": "three",
        "show=all&reason=low_score": "two",
        "show=all&low=0.2&high=0.8": "one two",
        "search=WELL": "three",
    }.items():
        assert [row["message"] for row in rows(client, query)] == messages.split(), query
    assert [said["text"] for said in rows(client)[1]["context"]] == [
        "one",
        "Noted. How did that feel?",
        "two",
        "Noted.",
    ]
    assert client.send("/replies?low=high")[0] == 400


def test_odd_and_old_results_are_shown(open_review):
    old = {"event": "bot", "text": "Noted. Why?", "metadata": {"s2stemp_result": OLD_RESULT}}
    client = open_review([old], turn("half \ud83d", score=float("nan"), move=[3]))
    first, odd = rows(client)
    assert (first["reply"], first["whole"], odd["score"], odd["move"]) == ("Noted. Why?", True, None, "")
    assert edit(client, subject=odd["message"])[0] == 200
    assert rows(client)[1]["mark"] == "good"


def test_conversations_from_before_the_plugin_are_replayed_as_the_server_would_answer(open_review, builtin):
    def plain(message, answer="Noted."):
        return [{"event": "user", "text": message}, {"event": "bot", "text": answer}]

    client = open_review(
        plain("my mum died") + plain(GOOD_NEWS) + [{"event": "session_started"}] + plain(GOOD_NEWS),
        plain(GOOD_NEWS, "Anything else?"),
        [{"event": "active_loop", "name": "form"}, *plain(GOOD_NEWS)],
    )
    found = rows(client, "show=all&style=question")
    assert [row["reason"] for row in found] == [
        "sensitive",
        "sensitive",
        "",
        "authored_question",
        "form_active",
    ]
    assert found[2]["reply"] == builtin.style("question").reply(GOOD_NEWS, beside="Noted.").text


def test_a_sentence_under_the_threshold_is_shown_only_on_request(open_review):
    client = open_review([{"event": "user", "text": "are you a bot?"}])
    assert rows(client) == rows(client, "show=unmarked") == []
    held_back = rows(client, "reason=low_score")
    assert held_back and all(row["reply"] for row in held_back)


def test_a_replay_leaves_out_the_sentence_that_was_recorded(open_review):
    (row,) = rows(open_review(turn(GOOD_NEWS), replay=True), "style=question")
    assert not row["reason"] and row["context"][-1]["text"] == "Noted."


def test_a_ban_on_a_filled_reply_goes_to_its_wording_and_the_style_obeys(open_review, overrides, builtin):
    style, message = builtin.style("question"), "My citizenship ceremony is next Thursday."
    reply = style.reply(message)
    client = open_review(turn(message, reply.text, move=reply.move))
    assert rows(client)[0]["wording"] == reply.wording != reply.text
    edit(client, kind="banned_wordings", subject=reply.wording)
    assert style.reply(message, overrides=read_overrides(overrides)["question"]).text != reply.text
    listed = client.send("/wordings?style=question")[1]
    assert len(listed) == len(style.wordings())
    assert [each["text"] for each in listed if each["banned_wordings"]] == [reply.wording]


@pytest.mark.parametrize(
    ("first", "second"),
    [({}, {"kind": "bad"}), ({}, {"remove": True}), ({"kind": "pins"}, {"kind": "pins", "reply": "Why?"})],
)
def test_undoing_brings_back_what_was_there(open_review, first, second):
    client = open_review(turn("one"))
    states, undos = [rows(client)], []
    for fields in (first, second):
        undos.append(edit(client, **fields)[1]["undo"])
        states.append(rows(client))
    while undos:
        assert states.pop() != states[-1]
        edit(client, **undos.pop())
        assert rows(client) == states[-1]


def test_what_is_personal_or_screened_is_neither_pinned_nor_exported(open_review, overrides):
    client = open_review(turn("one"))
    for message, cause in {"mail me at jo@example.com": "personal data", "my mum died": "grave"}.items():
        for style in ("question", "not_in_this_model"):
            status, answer = edit(client, kind="pins", style=style, subject=message)
            assert status == 400 and cause in answer["error"]
        edit(client, subject=message)
    assert not overrides.exists()
    edit(client, reply="Is 0207 946 0958 new?")
    edit(client, reply="Noted. Why?", whole=True)
    edit(client, subject='=SUM(A1)\tis "my"\nbest formula')
    edit(client, subject=GOOD_NEWS, kind="bad")
    edit(client, subject=GOOD_NEWS, style="positive", reply="Well done!")

    files = client.send("/export?style=question")[1]
    pairs, cases = (list(csv.reader(files[name].splitlines(), delimiter="\t")) for name in ("pairs", "cases"))
    assert pairs == [["message", "response"], ['\'=SUM(A1) is "my" best formula', MARK["reply"]]]
    assert cases == [
        ["style", "message", "reply", "verdict"],
        ["question", *pairs[1], "good"],
        ["question", GOOD_NEWS, MARK["reply"], "bad"],
        ["positive", GOOD_NEWS, "Well done!", "good"],
    ]
    assert files["left_out"] == 4


def test_a_broken_file_is_reported_and_kept_while_marking_goes_on(open_review, overrides):
    overrides.parent.mkdir()
    overrides.write_text("question: [")
    client = open_review(turn("one"))
    assert "not valid YAML" in client.send("/status")[1]["problem"]
    assert edit(client, kind="banned_moves", subject="felt")[0] == 400
    assert edit(client)[0] == 200 and rows(client)[0]["mark"] == "good"
    assert overrides.read_text() == "question: ["


def test_other_sites_can_neither_write_nor_read_under_their_own_name(open_review):
    client = open_review(turn("one"))
    for headers in (
        {"Content-Type": "text/plain"},
        {**JSON, "Origin": "http://other.example"},
        {**JSON, "Origin": "http://127.0.0.1:1"},
        {**JSON, "Origin": "null"},
        {**JSON, "Sec-Fetch-Site": "same-site"},
        {**JSON, "Host": "other.example", "Origin": "http://other.example"},
    ):
        assert client.send("/edit", MARK, headers)[0] == 403, headers
    assert rows(client)[0]["mark"] == ""
    for host, status in {
        "localhost.other.example": 403,
        "127.0.0.1.other.example": 403,
        "localhost:9": 200,
    }.items():
        assert client.send("/replies", headers={"Host": host})[0] == status


def test_with_a_token_any_name_will_do_but_nothing_else(open_review):
    client = open_review(turn("one"), token="secret")
    assert [client.send(path)[0] for path in ("/", "/replies", "/export?token=wrong")] == [401] * 3
    assert edit(client)[0] == 401
    assert client.send("/replies?token=secret", headers={"Host": "review.example"})[0] == 200


def test_a_failure_in_a_replay_costs_one_reply_and_logs_no_message(open_review, monkeypatch, caplog):
    private, reply = "my private words", Style.reply
    monkeypatch.setattr(
        Style, "reply", lambda self, text, *rest: {}[text] if text == private else reply(self, text, *rest)
    )
    client = open_review(turn(private), turn(GOOD_NEWS), replay=True)
    assert client.send("/status")[1]["waiting"] == 0
    assert [row["reason"] for row in rows(client, "show=all&style=question")] == ["model_error", ""]
    assert "KeyError" in caplog.text and private not in caplog.text


def test_exported_cases_are_what_the_gate_reads(open_review, tmp_path, monkeypatch):
    awkward = ['- I won the "big" race; at last, so there', "=I adopted a puppy", GOOD_NEWS]
    client = open_review(*([{"event": "user", "text": text}] for text in awkward))
    shown = rows(client)
    for row in shown:
        edit(client, kind="bad", style=row["style"], subject=row["message"], reply=row["reply"])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cases.tsv").write_text(client.send("/export")[1]["cases"], "utf-8-sig")  # as the page does
    assert main(["evaluate", "--model", "builtin", "--cases", "cases.tsv"]) == 1
    reports = (json.loads(file.read_bytes()) for file in tmp_path.glob("results/*.json"))
    again = [each for report in reports for each in report["criteria"] if "sent again" in each["text"]]
    assert len(again) == len(shown) >= len(awkward)


def test_an_oversized_edit_is_refused_with_the_limit(open_review):
    status, answer = open_review(turn("one")).send("/edit", "", {**JSON, "Content-Length": str(2**20 + 1)})
    assert status == 413 and "1 MB" in answer["error"]
