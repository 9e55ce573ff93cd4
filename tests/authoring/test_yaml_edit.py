from pathlib import Path

import pytest

from rasa_s2stemp.authoring.yaml_edit import add_under
from rasa_s2stemp.errors import DataError


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "k:\n  - x\n"),
        ("# only\n", "# only\nk:\n  - x\n"),
        ("---\n# only\n", "---\n# only\nk:\n  - x\n"),
        ("{}\n", '{"k": ["x"]}\n'),
        ("{k: []}\n", '{k: ["x"]}\n'),
        ("a: 1", "a: 1\nk:\n  - x\n"),
        ("a: 1\n...\n", "a: 1\nk:\n  - x\n...\n"),
        ("k:\n- a\n\n# next\nb: 1\n", "k:\n- a\n- x\n\n# next\nb: 1\n"),
        ("k:  # é\n# c\n    - a\n    # - b\nb: 1\n", "k:  # é\n# c\n    - a\n    # - b\n    - x\nb: 1\n"),
        ("k: # why\n# - a\nb: 1\n", "k: # why\n  - x\n# - a\nb: 1\n"),
        ("k: null # why\nb: 1\n", "k: # why\n  - x\nb: 1\n"),
        ("k: []\n", "k:\n  - x\n"),
        ("k: [a,\n  b, ]\n", 'k: [a,\n  b, "x", ]\n'),
        ("a: &n 1\nk:\n- *n\n", "a: &n 1\nk:\n- *n\n- x\n"),
        ("\ufeffk:\r\n  - a\r\nb: ${UNSET}\r\n", "\ufeffk:\r\n  - a\r\n  - x\r\nb: ${UNSET}\r\n"),
    ],
)
def test_only_the_addition_changes(before, after):
    assert add_under(before, {("k",): "- x\n"}, Path("f.yml")) == after


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k: word\n", "can't be edited safely"),
        ("k:\n- |+\n  a\n\nb: 1\n", "can't be edited safely"),
        ("k: &list [a]\nb: *list\n", "can't be edited safely"),
        ("a: &list [a]\nk: *list\n", "can't be edited safely"),
        ("a: 1\na: 2\n", "f.yml, line 2: not valid YAML"),
    ],
)
def test_an_edit_that_would_change_anything_else_is_refused(text, message):
    with pytest.raises(DataError, match=message):
        add_under(text, {("k",): "- x\n"}, Path("f.yml"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- t: a  # c\n\n  # next\n  - t: b\n", "- t: a  # c\n    m:\n      s: 1\n\n  # next\n  - t: b\n"),
        (
            "- t: |\n      a\n      # b\n\n  q: []\n",
            "- t: |\n      a\n      # b\n    m:\n      s: 1\n\n  q: []\n",
        ),
        ("- m:\n     x: 2\n    t: a\n", "- m:\n     x: 2\n     s: 1\n    t: a\n"),
        ("- m:\n    t: a\n", "- m:\n      s: 1\n    t: a\n"),
        ("- {t: a}\n", '- {t: a, "m": {"s": 1}}\n'),
    ],
)
def test_an_addition_deep_in_the_file(before, after):
    assert (
        add_under(f"k:\n  r:\n  {before}", {("k", "r", 0, "m"): "s: 1\n"}, Path("f.yml"))
        == f"k:\n  r:\n  {after}"
    )
