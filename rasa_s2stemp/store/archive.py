"""Finding styles and the domain in Rasa archives and in folders from ``s2stemp train``.

An archive's member names and sizes are not trusted, and only our component's files are unpacked.
"""

import gzip
import json
import logging
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any, cast

from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.models.base_model import SHIPPED
from rasa_s2stemp.store.manifest import FILE_NAME

logger = logging.getLogger(__name__)

COMPONENT_CLASS = "rasa_s2stemp.plugin.component.S2STempComponent"
BUILTIN = {"builtin": SHIPPED / "en" / "styles", "builtin:zh": SHIPPED / "zh" / "styles"}
EXPORTED = "export.json"  # in a folder from `s2stemp export`: what the archive's metadata had
MAX_MEMBERS = 50_000
MAX_METADATA_BYTES = 64 * 2**20
MAX_UNPACKED_BYTES = 16 * 2**30
MAX_EXPANSION = 100  # Weights barely compress, so an archive that grows more than this is no model.


@dataclass(frozen=True)
class Model:
    """An archive or a folder of styles.

    ``domain`` is None unless it has responses. An archive's ``styles`` are empty until it is
    unpacked; ``resources`` names the component folders that hold them.
    """

    path: Path
    styles: list[Path] = field(default_factory=list)
    domain: dict[str, Any] | None = None
    model_id: str | None = None
    resources: tuple[str, ...] = ()


@contextmanager
def open_model(path: str | Path) -> Iterator[Model]:
    """The model at ``path``, with its styles on disk until the block ends. Raises ModelError.

    In a folder of archives it is the newest readable one that has a domain or, if none has, the newest.
    """
    readable, errors = [], []
    for candidate in list_models(Path(path).expanduser()):
        try:
            readable.append(read_model(candidate))
        except ModelError as error:
            errors.append(error)
            continue
        if readable[-1].domain:
            break
    if not readable:
        raise errors[0]
    for skipped in errors:
        logger.warning("%s Using an older archive.", skipped)
    with unpack(readable[-1] if readable[-1].domain else readable[0]) as model:
        yield model


@contextmanager
def open_styles(path: str | Path) -> Iterator[Model]:
    """As ``open_model``, for a model that must have a style."""
    with open_model(path) as model:
        if not model.styles:
            raise ModelError(
                f"{model.path} has no style. Add rasa_s2stemp.S2STempComponent to config.yml and train."
            )
        yield model


def list_models(path: Path) -> list[Path]:
    """The models that ``path`` stands for, newest first. Raises ModelError if there are none."""
    try:
        if path.is_file():
            return [path]
        if not path.exists() and str(path) in BUILTIN:
            return [BUILTIN[str(path)]]
        if not path.exists():
            raise ModelError(f"There is no model at {path}. Run `rasa train` or `s2stemp train` first.")
        archives = [file for file in path.glob("*.tar.gz") if file.is_file()]
        if archives:
            return sorted(archives, key=lambda file: (file.stat().st_mtime_ns, file.name), reverse=True)
        if style_folders(path):
            return [path]
    except OSError as error:
        raise ModelError(f"Can't read {path}: {error.strerror}.") from None
    raise ModelError(f"{path} holds no Rasa archive and no style. Run `rasa train` or `s2stemp train` first.")


def style_folders(folder: Path) -> list[Path]:
    """The folder itself if it is a style, and otherwise the styles directly inside it."""
    if (folder / FILE_NAME).is_file():
        return [folder]
    manifests = sorted(folder.glob(f"*/{FILE_NAME}"))
    return [manifest.parent for manifest in manifests if not manifest.parent.name.startswith(".")]


def read_model(path: Path) -> Model:
    """Describe one entry of ``list_models``. An archive is checked to its last byte, but not unpacked."""
    if (path / EXPORTED).is_file():
        try:
            about = json.loads((path / EXPORTED).read_bytes())
            return Model(path, style_folders(path), about["domain"], about["model_id"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"Can't read {path / EXPORTED}: {error!r}. Export the model again.") from None
    if path.is_dir():
        return Model(path, styles=style_folders(path))
    metadata = None
    with _reading(path) as files:
        for name, content in files:
            if name.parts == ("metadata.json",):
                metadata = json.loads(content.read(MAX_METADATA_BYTES))
    if metadata is None:
        raise ModelError(f"{path.name} is not a Rasa 3 model: it has no metadata.json.")
    try:
        nodes = metadata["predict_schema"]["nodes"].values()
        resources = tuple(str(node["resource"]["name"]) for node in nodes if node["uses"] == COMPONENT_CLASS)
        domain = metadata["domain"] if (metadata["domain"] or {}).get("responses") else None
        return Model(path, domain=domain, model_id=str(metadata["model_id"]), resources=resources)
    except (AttributeError, KeyError, TypeError):
        raise ModelError(f"{path.name} is not a Rasa 3 model: its metadata.json has another shape.") from None


@contextmanager
def unpack(model: Model) -> Iterator[Model]:
    """The model with its styles on disk until the block ends."""
    if not model.resources:
        yield model
        return
    with TemporaryDirectory(prefix="s2stemp-") as temporary:
        root = Path(temporary)
        wanted = {("components", resource) for resource in model.resources}
        with _reading(model.path) as files:
            for name, content in files:
                if name.parts[:2] in wanted:
                    (root / name).parent.mkdir(parents=True, exist_ok=True)
                    with (root / name).open("wb") as target:
                        shutil.copyfileobj(content, target)
        components = sorted(root.glob("components/*"))
        yield replace(model, styles=[style for folder in components for style in style_folders(folder)])


class _BoundedGzip(gzip.GzipFile):
    """Refuses to fill memory with a huge tar header, which tarfile would read in one piece."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= MAX_METADATA_BYTES:
            raise ValueError("a header is too large")
        return super().read(size)


@contextmanager
def _reading(path: Path) -> Iterator[Iterator[tuple[PurePosixPath, IO[bytes]]]]:
    """An archive's files. Whatever goes wrong with them inside the block becomes a ModelError."""
    try:
        with _BoundedGzip(path) as stream:
            yield _files(stream, path.stat().st_size)
    except (EOFError, gzip.BadGzipFile, tarfile.TarError, zlib.error) as error:
        raise ModelError(f"{path.name} is corrupt, half-copied or not a Rasa archive: {error}.") from None
    except (OSError, RecursionError, ValueError) as error:
        raise ModelError(f"Can't unpack {path.name}: {error}.") from None


def _files(stream: _BoundedGzip, packed_size: int) -> Iterator[tuple[PurePosixPath, IO[bytes]]]:
    limit = min(MAX_UNPACKED_BYTES, 2 * MAX_METADATA_BYTES + MAX_EXPANSION * packed_size)
    declared = 0
    with tarfile.open(fileobj=stream, mode="r:") as tar:
        for count, member in enumerate(tar):
            name = PurePosixPath(member.name)
            declared += abs(member.size)
            if count >= MAX_MEMBERS or max(declared, stream.tell()) > limit:
                raise ValueError("it is too large when unpacked")
            if member.isdir():
                continue
            if not member.isfile() or name.is_absolute() or ".." in name.parts or "\\" in member.name:
                raise ValueError(f"{member.name[:100]!r} is not a plain file inside the archive")
            yield name, cast(IO[bytes], tar.extractfile(member))
        while stream.read(2**20):  # gzip verifies its checksum only at the very end.
            if stream.tell() > limit:
                raise ValueError("it is too large when unpacked")
