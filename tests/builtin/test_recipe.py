"""The recipe that tunes the reader, and its data."""

import pytest
import torch
import transformers

from rasa_s2stemp.models import base_model, reader
from rasa_s2stemp.models.moves import builtin_moves
from rasa_s2stemp.models.reading import KINDS
from rasa_s2stemp.reply.fill import EnglishFillers
from rasa_s2stemp.text.pieces import words_of
from training.builtin.__main__ import export
from training.builtin.data import FOLDER, load_examples, read_table
from training.builtin.sheets import read_sheets, write_sheets
from training.builtin.tuning import Tuner, calibrate, tune

LABELS = """message\tkind\tmoves
my sister won\tgood\tgreat | your sister: proud_of
today my car broke\tbad\tsorry | your car: fix
my dad died\tgrave
"""
RATINGS = "message\tratings\nmy sister won\tgreat=1 sorry=0 | your sister: proud_of=2 fix=0\n"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_held_out_message_is_trained_on(language):
    def key(words):
        return "".join(filter(str.isalnum, words)).lower()

    trained = {key(example.words) for example in load_examples(language)}
    held_out = [
        row["message"] for file in FOLDER.glob(f"held_out/*_{language}.tsv") for row in read_table(file)
    ]
    assert len(held_out) > 1000
    assert [message for message in held_out if key(words_of(message)) in trained] == []


def test_a_small_reader_learns_its_labels_and_serves_them(tmp_path, monkeypatch):
    for name, text in {"labelled/en/a.tsv": LABELS, "rated/en/a.tsv": RATINGS}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 3, "num_attention_heads": 2}
    base = tmp_path / "base"
    transformers.MPNetModel(transformers.MPNetConfig(vocab_size=30527, **sizes)).save_pretrained(base)
    (base / "tokenizer.json").write_bytes(
        (base_model.BASE_MODELS["en"].folder() / "tokenizer.json").read_bytes()
    )
    examples = load_examples("en", tmp_path) * 8
    monkeypatch.setattr("training.builtin.tuning.vary", lambda examples, _: examples)
    tuner = Tuner(
        base, [builtin_moves("en")[name] for name in ("great", "proud_of", "sorry", "fix")], examples
    )
    tune(tuner, examples, 150, tmp_path / "checkpoint")
    calibrate(tuner, examples)
    export(tuner, base, tmp_path / "tuned/en")

    monkeypatch.setenv("S2STEMP_READER_EN", str(base))
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path / "cache"))
    read = reader.load_reader("en", shipped=tmp_path / "tuned").read
    won, broke, died = (read(example.words) for example in examples[:3])
    assert [KINDS[reading.kinds.argmax()] for reading in (won, broke, died)] == ["good", "bad", "grave"]
    assert (won.sensible > 0.5).tolist() == [True, True, False, False]
    assert EnglishFillers("today my car broke").phrase(broke.first[3], broke.width[3]) == "car"


def test_sheets_bring_ratings_back_to_their_replies(tmp_path):
    write_sheets(tmp_path / "sheets", {"I won": ["Well done!", "Sorry."]})
    _, *lines = (tmp_path / "sheets/0.txt").read_text().splitlines()
    answers = " ".join(f"{line[1]}{2 * ('Well' in line)}" for line in lines)
    (tmp_path / "sheets/0.first").write_text(f"0 {answers}\n")
    (tmp_path / "sheets/0.hasty").write_text("0 a1\n")
    assert read_sheets(tmp_path / "sheets", "first") == {("I won", "Well done!"): 2, ("I won", "Sorry."): 0}
    assert read_sheets(tmp_path / "sheets", "hasty") == {}
