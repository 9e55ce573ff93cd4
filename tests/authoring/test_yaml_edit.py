from pathlib import Path

import pytest

from rasa_s2stemp.authoring.yaml_edit import add_under
from rasa_s2stemp.errors import DataError


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "k:\n  - x\n"),
        ("# only\n", "# only\n\nk:\n  - x\n"),
        ("a: 1", "a: 1\n\nk:\n  - x\n"),
        ("a: 1\n...\n", "a: 1\n\nk:\n  - x\n...\n"),
        ("k:\n- a\n\n# next\nb: 1\n", "k:\n- a\n- x\n\n# next\nb: 1\n"),
        ("k:  # é\n# c\n    - a\n    # - b\nb: 1\n", "k:  # é\n# c\n    - a\n    # - b\n    - x\nb: 1\n"),
        ("k: # why\n# - a\nb: 1\n", "k: # why\n  - x\n# - a\nb: 1\n"),
        ("k: null # why\nb: 1\n", "k: # why\n  - x\nb: 1\n"),
        ("k: []\n", "k:\n  - x\n"),
        ("k: [a,\n  b, ]\n", 'k: [a,\n  b, "x", ]\n'),
        ("k:\n- |+\n  a\n\nb: 1\n", "k:\n- |+\n  a\n\n- x\nb: 1\n"),
        ("a: &n 1\nk:\n- *n\n", "a: &n 1\nk:\n- *n\n- x\n"),
        ("\ufeffk:\r\n  - a\r\nb: ${UNSET}\r\n", "\ufeffk:\r\n  - a\r\n  - x\r\nb: ${UNSET}\r\n"),
    ],
)
def test_only_the_addition_changes(before, after):
    assert add_under(before, "k", "- x\n", Path("f.yml")) == after


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("k: word\n", "must be a list"),
        ("{a: 1}\n", "can't be edited safely"),
        ("k: &list [a]\nb: *list\n", "can't be edited safely"),
        ("a: &list [a]\nk: *list\n", "can't be edited safely"),
        ("a: 1\na: 2\n", "f.yml, line 2: not valid YAML"),
    ],
)
def test_an_edit_that_would_change_anything_else_is_refused(text, message):
    with pytest.raises(DataError, match=message):
        add_under(text, "k", "- x\n", Path("f.yml"))
