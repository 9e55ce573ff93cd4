import gzip
import json
import os
import subprocess
import sys
import tarfile

import pytest

from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.store import archive
from rasa_s2stemp.store.archive import open_model
from tests.nlg.helpers import RESOURCE, add_file, make_newest, write_archive

RESPONSES = {"utter_hi": [{"text": "Hi"}]}


@pytest.fixture
def styles(tmp_path):
    folder = tmp_path / "styles"
    for name in ("question", "positive", ".half-written"):
        (folder / name / "encoder").mkdir(parents=True)
        (folder / name / "manifest.json").write_text(json.dumps({"name": name}))
        (folder / name / "encoder" / "weights").write_bytes(os.urandom(5000))
    return folder


def refusal(path):
    with pytest.raises(ModelError) as caught, open_model(path):
        pass
    return str(caught.value)


def test_an_archive_gives_its_styles_domain_and_id_until_the_block_ends(tmp_path, styles):
    path = write_archive(tmp_path / "a.tar.gz", RESPONSES, styles)
    with open_model(str(path)) as model:
        assert (model.path, model.model_id, model.domain["responses"]) == (path, "a", RESPONSES)
        assert [style.name for style in model.styles] == ["positive", "question"]
        weights = (model.styles[1] / "encoder/weights").read_bytes()
    assert weights == (styles / "question/encoder/weights").read_bytes()
    assert not model.styles[0].exists()


def test_an_archive_without_the_component_has_no_styles(tmp_path):
    with open_model(write_archive(tmp_path / "a.tar.gz", RESPONSES)) as model:
        assert model.styles == []


def test_a_folder_of_styles_and_a_single_style(styles):
    with open_model(styles) as model:
        assert (model.styles, model.domain) == ([styles / "positive", styles / "question"], None)
    with open_model(styles / "question") as model:
        assert model.styles == [styles / "question"]


def test_a_folder_gives_the_newest_readable_archive_with_a_domain(tmp_path, caplog):
    write_archive(tmp_path / "z-old.tar.gz", RESPONSES)
    write_archive(tmp_path / "wanted.tar.gz", RESPONSES)
    write_archive(tmp_path / "nlu.tar.gz")
    (tmp_path / "corrupt.tar.gz").write_text("nonsense")
    make_newest(tmp_path / "corrupt.tar.gz")
    with open_model(tmp_path) as model:
        assert model.model_id == "wanted"
    assert "corrupt.tar.gz is corrupt" in caplog.text


def test_a_folder_with_no_domain_gives_the_newest_archive(tmp_path):
    write_archive(tmp_path / "older.tar.gz")
    write_archive(tmp_path / "newer.tar.gz")
    with open_model(tmp_path) as model:
        assert (model.model_id, model.domain) == ("newer", None)


def test_no_model(tmp_path):
    assert "There is no model at" in refusal(tmp_path / "missing")
    assert "holds no Rasa archive and no style" in refusal(tmp_path)


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda data: b"", id="empty"),
        pytest.param(lambda data: data[: len(data) // 2], id="half"),
        pytest.param(lambda data: data[:-4], id="all but the end"),
        pytest.param(lambda data: data[:3000] + bytes(8) + data[3008:], id="changed bytes"),
        pytest.param(lambda data: gzip.compress(b"not a tar file" * 100), id="not tar"),
    ],
)
def test_a_damaged_archive(tmp_path, styles, spoil):
    path = write_archive(tmp_path / "a.tar.gz", RESPONSES, styles)
    path.write_bytes(spoil(path.read_bytes()))
    assert "a.tar.gz is corrupt, half-copied or not a Rasa archive" in refusal(path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("fingerprint.json", b"{}", "has no metadata.json"),
        ("metadata.json", b"[]", "another shape"),
        ("metadata.json", b"{", "Can't unpack"),
        pytest.param("metadata.json", b"[" * 100_000, "Can't unpack", id="deep"),
    ],
)
def test_another_kind_of_archive(tmp_path, name, content, cause):
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as tar:
        add_file(tar, name, content)
    assert cause in refusal(tmp_path)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        (f"components/{RESOURCE}/../../../escaped", tarfile.REGTYPE),
        ("{tmp}/escaped", tarfile.REGTYPE),
        (f"components/{RESOURCE}/link", tarfile.SYMTYPE),
        (f"components/{RESOURCE}/link", tarfile.LNKTYPE),
        (f"components/{RESOURCE}/pipe", tarfile.FIFOTYPE),
    ],
)
def test_paths_are_not_trusted(tmp_path, name, kind):
    member = tarfile.TarInfo(name.format(tmp=tmp_path))
    member.type, member.linkname = kind, str(tmp_path)
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as tar:
        tar.addfile(member)
    assert "is not a plain file inside the archive" in refusal(tmp_path)
    assert not (tmp_path / "escaped").exists()


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME])
def test_sizes_are_not_trusted(tmp_path, kind):
    member = tarfile.TarInfo("huge")
    member.type, member.size = kind, 4 * 2**30
    (tmp_path / "a.tar.gz").write_bytes(gzip.compress(member.tobuf()))
    assert "too large" in refusal(tmp_path)


def test_the_number_of_members_is_limited(tmp_path, styles, monkeypatch):
    monkeypatch.setattr(archive, "MAX_MEMBERS", 5)
    assert "too large" in refusal(write_archive(tmp_path / "a.tar.gz", RESPONSES, styles))


def test_reading_archives_needs_no_torch():
    code = "import sys, rasa_s2stemp.store.archive; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
