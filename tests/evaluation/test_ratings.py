import pytest

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.evaluation.ratings import Ratings, fleiss_kappa


def test_fleiss_kappa():
    assert fleiss_kappa([3, 0, 2, 1], raters=3) == pytest.approx(1 / 3)
    assert fleiss_kappa([2, 2], raters=2) is None
    assert fleiss_kappa([1, 0], raters=1) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,sensible,specific\nr1,maybe,1\n", "line 2: sensible is 'maybe'"),
        ("id,sensible,specific\nr1,1,1\nr1,0,1\n", "line 3: this row was rated differently"),
        ("id,sensible,specific\nr1,,\n", "has no rating"),
        ("message,reply\nhi,why\n", "needs columns"),
    ],
)
def test_a_faulty_sheet_names_its_fault(tmp_path, text, message):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(DataError, match=message):
        Ratings([tmp_path / "sheet.csv"])
