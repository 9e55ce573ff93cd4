"""Two raters' verdicts on replies to real messages, kept by a hash of message and reply.

python -m training.builtin.verdicts FOLDER    # once its sheets have their N.first and N.second
"""

import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from rasa_s2stemp.evaluation.ratings import fleiss_kappa, item_id
from training.builtin.data import read_table
from training.builtin.real import VERDICTS
from training.builtin.sheets import read_sheets, write_sheets

RATERS = ("first", "second")


class Verdicts:
    """It notes the replies that are asked about and have no rating, for the next sheets."""

    def __init__(self) -> None:
        self._ratings = {
            rater: {row["id"]: int(row["rating"]) for row in read_table(VERDICTS / f"{rater}.tsv")}
            for rater in RATERS
        }
        self._unrated: dict[str, list[str]] = {}

    def reaches(self, rating: int, message: str, reply: str | None) -> float | None:
        """The share of its raters who gave it that rating or more."""
        if not reply:
            return None
        if not (given := self._given(message, reply)):
            self._unrated.setdefault(message, []).append(reply)
            return None
        return fmean(each >= rating for each in given)

    def kappa(self, rating: int, items: Iterable[tuple[str, str]]) -> float | None:
        both = [given for item in items if len(given := self._given(*item)) == len(RATERS)]
        return fleiss_kappa([sum(each >= rating for each in given) for given in both], len(RATERS))

    def write_unrated(self, folder: Path | None) -> None:
        print(f"Replies with no rating: {sum(len(set(each)) for each in self._unrated.values())}.")
        if folder and self._unrated:
            write_sheets(folder, self._unrated)

    def keep(self, folder: Path) -> None:
        for rater, ratings in self._ratings.items():
            ratings |= {item_id(*item): rating for item, rating in read_sheets(folder, rater).items()}
            lines = [f"{item}\t{rating}\n" for item, rating in sorted(ratings.items())]
            (VERDICTS / f"{rater}.tsv").write_text("".join(["id\trating\n", *lines]))

    def _given(self, message: str, reply: str) -> list[int]:
        item = item_id(message, reply)
        return [ratings[item] for ratings in self._ratings.values() if item in ratings]


if __name__ == "__main__":
    Verdicts().keep(Path(sys.argv[1]))
