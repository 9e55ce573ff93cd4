import json
from collections import defaultdict

import pytest

from rasa_s2stemp.corpus import entries, files
from rasa_s2stemp.corpus.files import read_columns, read_corpus, read_entries, read_pairs
from rasa_s2stemp.corpus.tables import tsv_line
from rasa_s2stemp.errors import DataError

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
        "User\tBot\n" + TSV,
        "user\tmessage\tresponse\n" + "".join(f"ann\t{line}\n" for line in TSV.splitlines()),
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
        ("a.txt", "\x1b[94mWell, why?\x1b[0m\nWho else?"),
        ("a.txt", "```text\r\nWell, why?\r\nWho else?\r\n```"),
        ("a.jsonl", '```json\n"\\u001b[94mWell, why?\\u001b[0m"\n"Who else?"\n```\n'),
        ("a.csv", '"Well, why?"\nWho else?\n'),
        ("a.txt", "Sentence\n- Well, why?\n2. Who else?"),
        ("a.txt", 'id\tText\n1\t"Well, why?"\n2\tWho else?'),
        ("a.csv", "sep=;\nWell, why?\nWho else?\n"),
        ("a.csv", "Well, why?;;\n;;\nWho else?;;\n"),
        ("a.csv", "编号，句子\n1，Well, why?\n2，Who else?\n"),
        ("a.jsonl", '"Well, why?"\r\n\r\n{"id": 2, " Text": "Who else?"}'),
        ("a.json", '[\n  {"sentence": "Well, why?", "text": 1},\n  "Who else?"\n]\n'),
        ("a.yml", "# Mine\n- Well, why?\n---\n- text: Who else?"),
        ("a.YAML", "version: 1\nexamples: |\n  - Well, why?\n\n  - Who else?\n"),
        ("a.CSV", "Title\nid;Sentence\n1;Well, why?\n;\n2;Who else?\n"),
    ],
)
def test_layouts_of_a_corpus(tmp_path, name, text):
    assert read_corpus(saved(tmp_path, text, name)) == ["Well, why?", "Who else?"]


@pytest.mark.parametrize(
    ("read", "name", "text", "message"),
    [
        (read_pairs, "a.tsv", "A title\n" + TSV, "line 1: expected 2 col.* 'message' and 'response'"),
        (read_pairs, "a.tsv", "1\tYes, I did\tWhy?\n2\tNo, I sat\tHow?\n", "line 1: .*t' separates 3"),
        (read_pairs, "a.csv", "1;Yes, I did;Why?\n2;No;How?\n", "line 1: .*';' separates 3"),
        (read_pairs, "a.csv", "message,response\nYes, I did,Why?\n", "line 2: more columns"),
        (read_pairs, "a.csv", 'message,response\n"Yes,Why?\nNo,How?\nMaybe,When?\n', "line 2: a quote"),
        (read_pairs, "a.tsv", "message\treply\tresponse\n", "headers that mean the same"),
        (read_corpus, "a.txt", TSV, "line 1: expected 1 col.* 'sentence'"),
        (read_corpus, "a.xlsx", "Why?", "Save it as text"),
        (read_pairs, "a.tsv", "left\tright\n" + TSV, "line 1: .* could be headers or a pair"),
        (read_corpus, "a.csv", "1;Why?\n2;Who else?\n", "line 1: expected 1 col.* 'sentence'"),
        (read_corpus, "a.jsonl", '"Why?"\n\n{"text": "Who?}\n"x"', "line [34]: not valid JSON"),
        (read_corpus, "a.jsonl", '"Why?"\n\n{"txt": "Who?"}', "line 3: needs the key.* not ..txt"),
        (read_corpus, "a.jsonl", '{"text": ["Why?"]}', "line 1: expected text"),
        (read_corpus, "a.jsonl", "[" * 100_000, "nested too deeply"),
        (read_pairs, "a.jsonl", '["Hi", "Why?"]\n"Who?"', "line 2: expected text for 'message' and"),
        (read_corpus, "a.yml", "- Why?\n- Tell me: who?", "line 2: .* colon needs quotes"),
        (read_corpus, "a.yml", "- Why?\n- 'Who\n", "line 3: not valid YAML"),
        (read_corpus, "a.yml", "Why?\nWho?", "line 1: expected one list"),
        (read_corpus, "a.yml", "question:\n- Why?\npositive:\n- Nice!", "one list.* found 2"),
        (read_corpus, "a.yml", "- " + "[" * 600, "not valid YAML"),
        (read_pairs, "a.yml", "- message: a\n  reply: b\n  message: c", "line 1: a key is repeated"),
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


@pytest.mark.parametrize("shape", [list, lambda pair: {"Response": pair[1], "id": 7, "message": pair[0]}])
def test_pairs_as_records(tmp_path, shape):
    items = [shape(pair) for pair in PAIRS]
    assert read_pairs(saved(tmp_path, "\n".join(map(json.dumps, items)), "a.jsonl")) == PAIRS
    assert read_pairs(saved(tmp_path, json.dumps(items, indent=1), "a.jsonl")) == PAIRS
    assert (
        read_pairs(saved(tmp_path, "pairs:" + "".join(f"\n- {json.dumps(item)}" for item in items), "a.yml"))
        == PAIRS
    )


def test_yaml_values_stay_text(tmp_path):
    assert read_pairs(saved(tmp_path, "- [No, 010]\n- [~, 'null']", "a.yml")) == [("No", "010"), ("", "null")]


def test_a_cell_may_span_lines_and_rows_keep_their_line_numbers(tmp_path):
    file = saved(tmp_path, '"I ran\nfar"\tWhy?\n\n"Go\tWho?\nI sat\tHow?')
    rows = read_entries(file, entries.PAIRS, defaultdict(list))
    assert [(row.line, row.cells[0]) for row in rows] == [(1, "I ran\nfar"), (4, '"Go'), (5, "I sat")]


def test_other_tables_are_read_by_their_headers(tmp_path):
    assert read_columns(saved(tmp_path, "Note;ID\nfine;7\n", "a.csv"), ["id", "note"]) == [(2, ("7", "fine"))]
    with pytest.raises(DataError, match="needs columns with the headers 'id' and 'note'"):
        read_columns(saved(tmp_path, "7;fine\n", "a.csv"), ["id", "note"])


def test_what_is_shielded_from_a_spreadsheet_reads_back_as_it_was(tmp_path):
    pairs = [("=1+1", "-Why?"), ('"Up"', "@you")]
    text = "".join(map(tsv_line, pairs))
    assert text.startswith("'=1+1\t'-Why?")
    assert read_pairs(saved(tmp_path, text)) == pairs


def test_folders_and_globs(tmp_path):
    (tmp_path / "more").mkdir()
    saved(tmp_path, "Title\nsentence\nB?", "b.csv")
    for name, text in {
        "a.txt": "Any news?",
        "more/c.yml": "- C?",
        "README.md": "x",
        ".a.txt": "x",
        "~$a.txt": "x",
    }.items():
        saved(tmp_path, text, name)
    (tmp_path / "more" / "loop").symlink_to(tmp_path)
    assert read_corpus(tmp_path) == ["Any news?", "B?", "C?"]
    read_entries(tmp_path, entries.SENTENCES, left_out := defaultdict(list))
    assert left_out.keys() == {"files of other kinds", "lines above the header"}
    assert read_corpus(tmp_path / "[ab].*") == ["Any news?", "B?"]
    assert read_corpus(saved(tmp_path, "Does it?", "[ab].txt")) == ["Does it?"]
    with pytest.raises(DataError, match="has no text, CSV"):
        read_corpus(tmp_path / "*.tsv")


def test_windows_1252_is_not_taken_for_chinese(tmp_path):
    """An accented letter and the one after it make a valid GB18030 character."""
    lines = [*(f"Talk {number} sounds like a very good one." for number in range(200)), "The cafés do too."]
    assert read_corpus(saved(tmp_path, "\n".join(lines), "corpus.txt", "cp1252")) == lines


@pytest.mark.parametrize("other", ["cp1252", "gb18030"])
def test_mixed_encodings_are_refused(tmp_path, other):
    line = "How was the café by the station?\n" if other == "cp1252" else "你今天的会议开得怎么样？\n"
    (tmp_path / "a.txt").write_bytes(line.encode(other) * 30 + line.encode())
    with pytest.raises(DataError, match=r"line 31: .* mixes encodings|one known encoding"):
        read_corpus(tmp_path / "a.txt")


def test_yaml_never_drops_the_end_of_a_sentence_unseen(tmp_path):
    clean = "# mine\n- 'Is room #4 free?'\n- Why?  # the best\n"
    assert read_corpus(saved(tmp_path, clean, "a.yml")) == ["Is room #4 free?", "Why?"]
    for cut in ("Is room #4 free?", "Is room # 4 free?", "Well done! #proud"):
        with pytest.raises(DataError, match=r"line 2: YAML drops what follows ' #'"):
            read_corpus(saved(tmp_path, f"- Why?\n- {cut}\n", "a.yml"))
