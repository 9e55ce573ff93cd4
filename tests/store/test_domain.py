import pytest

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.store.domain import read_responses

AWKWARD = r"""
version: "3.1"
responses:
  utter_awkward:
    - text: yes
      buttons: [{title: No, payload: /deny}, {title: off, payload: '\u00e9 \uD83D\uDE00'}]
      custom:
        at: 12:30
        count: 010
        quoted: "${S2STEMP_SITE}"
        image: ${S2STEMP_SITE}/a.png
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("S2STEMP_SITE", "https://example.org")
    (tmp_path / "nested").mkdir()
    (tmp_path / "awkward.yml").write_text(AWKWARD)
    (tmp_path / "a.yml").write_text("responses: {utter_twice: [{text: 甲}]}", encoding="utf-8")
    (tmp_path / "b.yml").write_text("responses: {utter_twice: [{text: b}]}")
    (tmp_path / "nested/c.yaml").write_text("responses: {utter_twice: [{text: c}], utter_faq/c: [{text: c}]}")
    (tmp_path / "intents.yml").write_text("intents: [greet]")
    (tmp_path / "broken.yml").write_text("responses: [")
    (tmp_path / "notes.txt").write_text("responses: {utter_note: [{text: note}]}")
    return tmp_path


def test_a_file_is_yaml_1_2_with_escapes_and_environment_variables(folder):
    assert read_responses(folder / "awkward.yml")["utter_awkward"] == [
        {
            "text": "yes",
            "buttons": [{"title": "No", "payload": "/deny"}, {"title": "off", "payload": "é 😀"}],
            "custom": {
                "at": "12:30",
                "count": 10,
                "quoted": "${S2STEMP_SITE}",
                "image": "https://example.org/a.png",
            },
        }
    ]


def test_a_folder_warns_of_duplicates_and_broken_files(folder, caplog):
    assert read_responses(folder).keys() == {"utter_awkward", "utter_twice", "utter_faq/c"}
    assert "'utter_twice' is defined twice" in caplog.text
    assert "broken.yml" in caplog.text


@pytest.mark.filterwarnings("ignore")
def test_a_folder_is_merged_as_rasa_merges_it(folder):
    domain = pytest.importorskip("rasa.shared.core.domain")
    assert read_responses(folder) == domain.Domain.load(folder).responses


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"responses: [", "line 1: not valid YAML"),
        (b"\xff\xfe", "not UTF-8"),
        (b"", "has no responses"),
        (b"responses: [utter_hi]", "must map names"),
        (b"responses: {utter_hi: [Hello]}", "'utter_hi' is no list like"),
        (b"responses: {utter_hi: [{text: 42}]}", "'utter_hi'.* got `int`.*text"),
        (b"responses: {utter_hi: [{text: Hi, buttons: [a]}]}", "'utter_hi'.*buttons"),
        (b"responses:\n utter_hi:\n - text: ${S2STEMP_UNSET}", "S2STEMP_UNSET} is not set"),
    ],
)
def test_a_bad_file_gets_one_clear_line(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "domain.yml").write_bytes(content)
    with pytest.raises(DataError, match=cause) as caught:
        read_responses(tmp_path / "domain.yml")
    assert "\n" not in str(caught.value)
