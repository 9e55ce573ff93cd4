import pytest

from tests import toy


@pytest.fixture
def settings(tmp_path):
    return toy.write(tmp_path / "data", "question")
