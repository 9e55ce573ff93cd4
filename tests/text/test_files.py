import pytest

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.text import files
from rasa_s2stemp.text.files import read_corpus, read_pairs

PAIRS = [("I was at the café, again", "What did you have?"), ('"Up" is on', "Who’s going with you?")]
TSV = "".join(f"{message}\t{reply}\n" for message, reply in PAIRS)
CSV = '"I was at the café, again",What did you have?\n"""Up"" is on",Who’s going with you?\n'


def saved(tmp_path, text, name="pairs.tsv", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize(
    "text",
    [
        TSV,
        CSV,
        "message\tresponse\n" + TSV,
        "My pairs\n\n MESSAGE \tResponse\n\t\n" + TSV + "\n\n",
        ("message\tresponse\n" + TSV).replace("\n", "\r\n"),
        ("message\tresponse\n" + TSV).replace("\n", "\r"),
        "message,response\n" + CSV,
        'message;response\nI was at the café, again;What did you have?\n"""Up"" is on";Who’s going with you?',
        "id\treply\tmessage\n" + "".join(f"1\t{reply}\t{message}\n" for message, reply in PAIRS),
        TSV.replace('"Up" is on', '"""Up"" is on"'),
    ],
)
def test_layouts_of_pairs(tmp_path, text):
    assert read_pairs(saved(tmp_path, text)) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_western_encodings(tmp_path, encoding):
    assert read_pairs(saved(tmp_path, "message\tresponse\n" + TSV, encoding=encoding)) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_chinese_encodings(tmp_path, encoding):
    lines = ["你周末打算做什么？", "会议是关于什么的？", "你最喜欢哪一门课？"]
    assert read_corpus(saved(tmp_path, "\n".join(lines), "corpus.txt", encoding)) == lines


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\n Well, why?  \n\nWho else?"),
        ("a.csv", '"Well, why?"\nWho else?\n'),
        ("a.CSV", "Title\nid;Sentence\n1;Well, why?\n;\n2;Who else?\n"),
    ],
)
def test_layouts_of_a_corpus(tmp_path, name, text):
    assert read_corpus(saved(tmp_path, text, name)) == ["Well, why?", "Who else?"]


@pytest.mark.parametrize(
    ("read", "name", "text", "message"),
    [
        (read_pairs, "a.tsv", "A title\n" + TSV, "line 1: expected a message and a response"),
        (read_pairs, "a.csv", "message,response\nYes, I did,Why?\n", "line 2: more columns"),
        (read_pairs, "a.csv", 'message,response\n"Yes,Why?\nNo,How?\nMaybe,When?\n', "line 2: a quote"),
        (read_pairs, "a.tsv", "message\treply\tresponse\n", "headers that mean the same"),
        (read_corpus, "a.txt", TSV, "line 1: a corpus has one sentence a line"),
        (read_corpus, "a.yml", "- Why?", "Save it as text"),
        (read_corpus, "a.txt", "PK\x03\x04\x00\x00\x08\x00\x00\x00!", "not a text file"),
    ],
)
def test_what_is_ambiguous_names_its_cause(tmp_path, read, name, text, message):
    with pytest.raises(DataError, match=message):
        read(saved(tmp_path, text, name))


def test_missing_and_oversized_files(tmp_path, monkeypatch):
    with pytest.raises(DataError, match="No such file"):
        read_corpus(tmp_path / "missing.txt")
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    with pytest.raises(DataError, match="larger than the limit"):
        read_pairs(saved(tmp_path, TSV))
