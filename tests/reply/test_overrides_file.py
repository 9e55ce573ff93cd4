import pytest

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.reply.overrides import NO_OVERRIDES, key_of
from rasa_s2stemp.reply.overrides_file import read_overrides

FILE = """\
question:
  banned_wordings:
    - How was ___?
  banned_moves: [best]
  pins:
    - {message: I’m at the café, reply: What’s good there?}
    - {message: no, reply: Why not?}
positive:
  pins:
sympathy:
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_bans_and_pins_are_read_by_style(tmp_path, encoding):
    (file := tmp_path / "overrides.yml").write_text(FILE, encoding, newline="\r\n")
    overrides = read_overrides(file)
    question = overrides.pop("question")
    assert question.bans("best") and question.bans(None, "how was ___")
    assert not question.bans("why_feel", "How was it?")
    assert question.pins == {key_of("i'm at the CAFÉ!"): "What’s good there?", "no": "Why not?"}
    assert overrides == {"positive": NO_OVERRIDES, "sympathy": NO_OVERRIDES}


def test_a_file_of_comments_overrides_nothing(tmp_path):
    (file := tmp_path / "overrides.yml").write_text("# None yet.\n")
    assert read_overrides(file) == {}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"question: [a\nb: c", "line 2"),
        (b"question: {pins: [{message: caf\xe9, reply: a}]}", "UTF-8"),
        (b"question: {}\nquestion: {}", "duplicate key"),
        (b"- question", "names of styles"),
        (b"banned_moves: [a]", "style 'banned_moves': Expected `object"),
        (b"question: {baned_moves: [a]}", "unknown field `baned_moves`"),
        (b"question: {banned_moves: why_feel}", "Expected `array"),
        (b"question: {pins: [{message: hi}]}", "missing required field `reply`"),
        (b"question: {pins: [{message: hi, reply: ' '}]}", "blank reply"),
        (b"question: {pins: [{message: '??', reply: a}]}", "no words"),
        (b"question: {pins: [{message: hi, reply: a}, {message: Hi!, reply: b}]}", "two different pins"),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, content, cause):
    file = tmp_path / "overrides.yml"
    if content:
        file.write_bytes(content)
    with pytest.raises(DataError, match=cause) as raised:
        read_overrides(file)
    assert str(file) in str(raised.value)
