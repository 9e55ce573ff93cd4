"""The releases at a path, read again only when their files change."""

from collections.abc import Iterator
from pathlib import Path

from rasa_s2stemp.errors import ModelError, S2STempError
from rasa_s2stemp.nlg.release import Release
from rasa_s2stemp.store.archive import list_models, read_model
from rasa_s2stemp.store.domain import Responses, responses_of

Version = tuple[Path, tuple[tuple[int, int], ...]]


class Shelf:
    """``responses`` override those of every archive."""

    def __init__(self, path: Path, responses: Responses | None) -> None:
        self.path, self._responses = path, responses
        self.found: dict[Version, Release | str] = {}  # Newest first. A string says why it is unusable.
        self.problem: str | None = None  # With the path as a whole.

    def scan(self) -> Iterator[Release]:
        """The usable releases, newest first."""
        try:
            versions = [_version(model) for model in list_models(self.path)]
        except (ModelError, OSError) as error:
            self.problem = str(error)
            return
        self.problem = None
        self.found = {version: self.found[version] for version in versions if version in self.found}
        for version in versions:
            if version not in self.found:
                found = {**self.found, version: self._read(version[0])}
                self.found = {version: found[version] for version in versions if version in found}
            if isinstance(entry := self.found[version], Release):
                yield entry

    def _read(self, path: Path) -> Release | str:
        try:
            model = read_model(path)
            responses = {**responses_of(model.domain, path.name), **(self._responses or {})}
        except S2STempError as error:
            return str(error)
        if model.model_id and not responses and self._responses is None:
            return f"{path.name} has no responses. It may come from `rasa train nlu`."
        return Release(model, responses)


def _version(model: Path) -> Version:
    files = sorted([*model.glob("*.json"), *model.glob("[!.]*/*.json")]) if model.is_dir() else [model]
    return model, tuple((stat.st_mtime_ns, stat.st_size) for stat in map(Path.stat, files))
