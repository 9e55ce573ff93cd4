"""The whole experiment on a toy task, with stand-ins for the pretrained models."""

import csv
from dataclasses import replace

import pytest
import torch

from rasa_s2stemp.evaluation.judges import Judges
from rasa_s2stemp.evaluation.ratings import Ratings
from rasa_s2stemp.models.encoder import HashedEncoder
from tests import toy
from training.paper import references, report, systems
from training.paper.comparisons import Verdicts
from training.paper.ready_made import SmolLM

TASK = "en-question"


class HashedJudges(Judges):
    def __init__(self):
        self.encoder, self._vectors = HashedEncoder(), {}
        self.encoder.piece_vectors = lambda text: torch.from_numpy(self.encoder.encode(text.split()))


@pytest.fixture
def toy_systems(tmp_path, budget, monkeypatch):
    folder, pairs = tmp_path / "data" / TASK, toy.pairs("question")
    folder.mkdir(parents=True)
    (folder / "corpus.txt").write_text("\n".join(toy.sentences("question")))
    for split, rows in (("train", pairs), ("valid", pairs[::24]), ("test", pairs[::12])):
        (folder / f"{split}.tsv").write_text("\n".join(map("\t".join, [("message", "response"), *rows])))
    budget = replace(budget, steps=2, unpaired=budget.discriminator, preset="tiny")
    monkeypatch.setattr(references, "load_encoder", lambda _: HashedEncoder())
    monkeypatch.setattr(report, "_judges", lambda _: HashedJudges())
    monkeypatch.setattr(SmolLM, "loss", lambda _, examples: examples)
    monkeypatch.setattr(SmolLM, "answers", lambda _, messages, __: ["Why is that?"] * len(messages))
    return systems.Systems(tmp_path / "data", tmp_path / "models", TASK, budget)


def run(toy_systems, labels, rows=report.ROWS):
    made = report.Report(Ratings(list(labels.glob("rated.csv"))), Verdicts(labels / "compared.csv"), rows)
    return made, dict([*made.task(toy_systems), *made.across_tasks()])


def row(table, system):
    header, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
    return next(dict(zip(header, cells, strict=True)) for cells in rows if cells[0] == system)


def test_the_tables_take_up_the_labels_of_their_own_blind_sheet(toy_systems, tmp_path):
    first, tables = run(toy_systems, tmp_path)
    human = row(tables[TASK], "human")
    assert (human["bleu-1"], human["match@10"], human["new"]) == ("100.0±0.0", "100±0", "0±0")
    assert "sensible" not in human
    assert len(tables[TASK].splitlines()) - 2 == len(systems.SYSTEMS) - 1  # all but ECM
    assert (tmp_path / "models" / TASK / "pairs.png").stat().st_size

    first.write_sheets(tmp_path / "sheet.csv")
    sheet = csv.DictReader((tmp_path / "sheet.csv").read_text("utf-8-sig").splitlines())
    lines = [f"{item['id']},{int(item['reply'] in toy.sentences('question'))},0" for item in sheet]
    (tmp_path / "rated.csv").write_text("\n".join(["id,sensible,specific", *lines]))
    second, labelled = run(toy_systems, tmp_path)
    assert second.unlabelled()[0] == []
    assert row(labelled[TASK], "human")["sensible"] == "100±0"
    assert row(labelled[TASK], systems.SMOL)["sensible"] == "0±0"
    assert labelled["Perplexity"] == tables["Perplexity"]


def test_one_row_trains_nothing_else(toy_systems, tmp_path):
    _, tables = run(toy_systems, tmp_path, ["nearest"])
    assert list(tables) == [TASK]
    assert row(tables[TASK], "nearest")["match@10"] == "100±0"
    assert not toy_systems.trainer.work.records()
