"""What real people wrote, from a data folder. Only hashes of it, with our raters' verdicts, are kept here."""

from dataclasses import dataclass
from pathlib import Path

from rasa_s2stemp.evaluation.ratings import item_id
from training.builtin.data import FOLDER, read_table

VERDICTS = FOLDER / "verdicts"


@dataclass(frozen=True)
class News:
    message: str
    response: str  # the listener's own
    good: bool  # by the emotion that the speaker was given
    grave: bool  # model-labelled


def news(data: Path, split: str) -> list[News]:
    grave = set((VERDICTS / "grave.txt").read_text().split())
    return [
        News(row["message"], row["response"], row["news"] == "good", item_id(row["message"], "") in grave)
        for row in read_table(data / f"real-news/{split}.tsv")
    ]


def banking(data: Path, split: str) -> list[str]:
    return (data / f"real-banking/{split}.txt").read_text(encoding="utf-8").splitlines()


def everyday_chinese(split: str) -> tuple[list[News], list[str]]:
    """No real Chinese set is at hand, so model-written news and requests stand in."""
    rows = [row for row in read_table(FOLDER / f"held_out/{split}_zh.tsv") if row["group"] == "everyday"]
    told = [News(row["message"], "", row["kind"] == "good", False) for row in rows if row["kind"] != "plain"]
    return told, [row["message"] for row in rows if row["kind"] == "plain"]
