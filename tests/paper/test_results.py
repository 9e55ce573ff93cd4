import csv
import math
from dataclasses import replace

import pytest
import torch

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.evaluation.scoring import bleu_counts
from training.paper import intervals, tables
from training.paper.comparisons import ASPECTS, Verdicts, duels, write_duels
from training.paper.embeddings import word_vector_scores
from training.paper.seq2seq import Seq2Seq
from training.paper.trained import Trainer


def test_bleu_has_a_paired_interval():
    replies = [text.split() for text in ("how are you", "why", "who is it", "you you you")]
    references = [text.split() for text in ("how old are you", "why not", "when", "are you sure")]
    counts = list(map(bleu_counts, replies, references))
    estimate = intervals.bleu([*counts, None])
    assert estimate.value == pytest.approx(5 / 10)
    assert estimate.low < estimate.value < estimate.high
    assert intervals.bleu(counts, [None, *counts[1:]]) == (0, 0, 0)


def test_embedding_measures_against_a_worked_example():
    scores = word_vector_scores(torch.tensor([[1.0, 0], [0, -3]]), torch.tensor([[2.0, 0]]))
    assert scores.tolist() == pytest.approx([1 / math.sqrt(10), 1 / math.sqrt(10), 0.75])


def test_the_bootstrap_is_paired_and_skips_what_is_unrated():
    varied = [0, 0.8] * 50
    assert intervals.paired_difference([value + 0.1 for value in varied], varied) == pytest.approx(
        (0.1, 0.1, 0.1)
    )
    difference, low, high = intervals.paired_difference([1, 0, 1, None] * 25, [None, 0, 1, 0] * 25)
    assert low < difference == pytest.approx(1 / 3)
    assert difference < high
    assert intervals.paired_difference([1], [None]) is None


def test_a_difference_is_over_the_messages_that_both_answered():
    assert intervals.difference([1, 1, None, 0], [0, 0, 1, None]) == (1, 1, 1)
    assert intervals.mean([None]) is None


def test_verdicts_find_their_way_back_from_a_blind_sheet(tmp_path):
    messages = [f"message {number}" for number in range(20)]
    fought = duels(messages, ["good"] * 18 + ["same", None], ["bad"] * 18 + ["same", "bad"])
    write_duels(tmp_path / "sheet.csv", fought[:18])
    rows = list(csv.DictReader((tmp_path / "sheet.csv").read_text().splitlines()))
    assert {row["a"] for row in rows} == {"good", "bad"}
    lines = [f"{row['id']},{'a,b' if row['a'] == 'good' else 'b,a'},tie" for row in rows]
    (tmp_path / "verdicts.csv").write_text("\n".join([",".join(["id", *ASPECTS]), *lines]))
    table = tables.contests({("toy", "ours"): Verdicts(tmp_path / "verdicts.csv").tally(fought)})
    assert table.endswith("| 19 | **95 / 0 / 5** | **0 / 95 / 5** | 0 / 0 / 100 |")


def test_an_unknown_verdict_is_refused(tmp_path):
    (tmp_path / "verdicts.csv").write_text("id,fluency,relevance,richness\nr1,a,b,first\n")
    with pytest.raises(DataError, match="line 2"):
        Verdicts(tmp_path / "verdicts.csv")


def test_a_finished_run_is_read_back_and_not_trained_again(toy_task, budget, work, monkeypatch):
    trainer = Trainer(toy_task("question"), replace(budget, steps=10), work, work)
    first = trainer.baseline(Seq2Seq)
    (work.folder / "replies/Seq2Seq.json").unlink()
    monkeypatch.setattr(Seq2Seq, "loss", None)
    assert trainer.baseline(Seq2Seq) == first
    assert len(work.records()) == 2
