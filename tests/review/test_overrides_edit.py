import os
import re

import pytest

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.reply.overrides import key_of
from rasa_s2stemp.reply.overrides_file import read_overrides
from rasa_s2stemp.review import overrides_edit
from rasa_s2stemp.review.overrides_edit import set_item

BY_HAND = """\
# Ask Mia before changing these.
question:
    banned_moves:
    - felt  # too personal
    # Legal asked for this one.
    - cost

    pins:
      - message: Room 4 is cold  # every winter
        # Keep it short.
        reply: |
          Is the window #2 open?

# The cheerful ones
positive:
    banned_wordings: ['Wow!', "Yay!"]  # too loud
"""
LAYOUTS = [
    BY_HAND,
    "\ufeff" + BY_HAND.replace("\n", "\r\n"),
    "",
    "# Only a comment",
    "---\n",
    "question:  # none yet\npositive: ~\n",
    "question:\n  pins:\n  banned_moves: []\n  banned_wordings: null # none",
    "{question: {banned_moves: [felt]}}",
]
PIN = {"message": "no: it's #1, 好", "reply": '- Why "so"? {x} \\ 😀'}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "overrides.yml"


def comments(file):
    return re.findall(r"# [A-Za-z ]+", file.read_text(encoding="utf-8"))


@pytest.mark.parametrize("text", LAYOUTS, ids=range(len(LAYOUTS)))
def test_any_layout_takes_bans_and_pins_and_gives_them_back(file, text):
    file.write_bytes(text.encode())
    before, written = read_overrides(file), comments(file)
    edits = [
        (style, *edit)
        for style in ("question", "positive", "My: style")
        for edit in [
            ("banned_moves", "no", "no"),
            ("banned_wordings", "So ___?", "So ___?"),
            ("pins", PIN["message"], PIN),
        ]
    ]
    assert [set_item(file, *edit) for edit in edits] == [None] * 9
    for overrides in read_overrides(file).values():
        assert overrides.bans("no") and overrides.bans(None, "so ___")
        assert overrides.pins[key_of(PIN["message"])] == PIN["reply"]
    assert [set_item(file, *edit[:3], None) for edit in edits] == [edit[3] for edit in edits]
    assert before.items() <= read_overrides(file).items()
    assert comments(file) == written
    assert ("\r\n" in text) == (b"\r\n" in file.read_bytes())


def test_the_rest_of_a_file_stays_as_it_was_written(file):
    file.write_text(BY_HAND)
    set_item(file, "question", "banned_moves", "more", "more")
    assert file.read_text() == BY_HAND.replace("- cost\n", '- cost\n    - "more"\n')
    set_item(file, "question", "banned_moves", "more", None)
    assert file.read_text() == BY_HAND


def test_removing_what_an_author_wrote_keeps_the_comments(file):
    file.write_text(BY_HAND)
    written = comments(file)
    assert set_item(file, "question", "pins", "room 4 is COLD!", None)["reply"] == "Is the window #2 open?\n"
    for style, key, subject in [("question", "banned_moves", "felt"), ("positive", "banned_wordings", "wow")]:
        assert set_item(file, style, key, subject, None)
    overrides = read_overrides(file)
    assert (overrides["question"].banned_moves, overrides["question"].pins) == ({"cost"}, {})
    assert overrides["positive"].banned_wordings == {"yay"}
    assert comments(file) == written


@pytest.mark.parametrize(
    "data",
    [
        b"question: [",
        b"question: {baned_moves: [felt]}",
        "question:\n".encode("utf-16"),
        b"question: &both\n  banned_moves:\n  - felt\npositive: *both\n",
    ],
    ids=["broken", "misspelt", "utf-16", "shared by two styles"],
)
def test_a_file_that_cant_be_edited_safely_is_left_alone(file, data):
    file.write_bytes(data)
    with pytest.raises(DataError, match=r"overrides\.yml"):
        set_item(file, "question", "banned_moves", "more", "more")
    assert file.read_bytes() == data and list(file.parent.iterdir()) == [file]


def test_a_full_disk_changes_nothing(file, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    file.write_text(BY_HAND)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(DataError, match="No space left"):
        set_item(file, "question", "banned_moves", "more", "more")
    assert file.read_text() == BY_HAND and list(file.parent.iterdir()) == [file]


def test_what_an_author_saves_during_an_edit_is_not_lost(file, monkeypatch):
    def save_meanwhile(text):
        file.write_text(BY_HAND + "# Mia was here.\n")
        return key_of(text)

    file.write_text(BY_HAND)
    monkeypatch.setattr(overrides_edit, "key_of", save_meanwhile)
    with pytest.raises(DataError, match="edited meanwhile"):
        set_item(file, "positive", "banned_wordings", "Neat!", "Neat!")
    assert file.read_text().endswith("# Mia was here.\n")


def test_a_pin_never_takes_in_the_environment(file, monkeypatch):
    monkeypatch.setenv("SECRET", "hunter2")
    file.write_text("question:\n  pins:\n  - message: hi\n    reply: Is it ${SECRET}?\n")
    set_item(file, "question", "pins", "yo", {"message": "yo", "reply": "Or ${SECRET} \\u0041?"})
    assert read_overrides(file)["question"].pins == {"hi": "Is it ${SECRET}?", "yo": "Or ${SECRET} \\u0041?"}
