"""YAML files, read as Rasa reads them but without Rasa."""

import logging
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import SafeConstructor

from rasa_s2stemp.errors import DataError

logger = logging.getLogger(__name__)

SUFFIXES = (".yml", ".yaml")
Document = dict[str, Any]


class _Constructor(SafeConstructor):
    """Expands the environment variables in unquoted text."""

    need_variables = False

    def construct_scalar(self, node: Any) -> Any:
        text = super().construct_scalar(node)
        if not node.style and re.search(r"\$\{.*\}", text):
            text = os.path.expandvars(text)
            if self.need_variables and (unset := re.search(r"(?<!\S)\$\{.*?\}", text)):
                raise ValueError(f"the environment variable {unset[0]} is not set")
        return text


_Constructor.add_constructor("!env_var", _Constructor.construct_scalar)  # a tag that importing Rasa brings


@contextmanager
def parser(file: Path) -> Iterator[YAML]:
    """Its errors become a DataError of one line."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about reused anchors and the like, which Rasa accepts
            yield yaml
    except (RecursionError, TypeError, ValueError, YAMLError) as error:
        place = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        problem = " ".join(str(getattr(error, "problem", None) or error).split())[:200]
        raise DataError(f"{file}{place}: not valid YAML ({problem}).") from None


def parse_yaml(text: str, file: Path, need_variables: bool = False) -> Any:
    with parser(file) as yaml:
        yaml.constructor.need_variables = need_variables
        if text.isascii():  # Rasa reads \uXXXX in an ASCII file as that character, however it is quoted.
            text = (
                text.encode().decode("raw_unicode_escape").encode("utf-16", "surrogatepass").decode("utf-16")
            )
        return yaml.load(text)


def read_exactly(file: Path) -> str:
    """With its own line endings and byte-order mark."""
    try:
        return file.read_bytes().decode()
    except OSError as error:
        raise DataError(f"Can't read {file}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DataError(f"{file}, line {line}: not UTF-8. Save it as UTF-8.") from None


def read_documents(path: Path, serving: bool = False) -> dict[Path, Document]:
    """A file, or those under a folder that hold keys and values, in the file system's order.

    ``serving`` does as a running Rasa: it needs the environment variables, and skips a folder's broken files.
    """
    walk = os.walk(path, followlinks=True)
    files = [Path(parent, name) for parent, _, names in walk for name in names if name.endswith(SUFFIXES)]
    documents = {}
    for file in files if path.is_dir() else [path]:
        try:
            document = parse_yaml(read_exactly(file), file, serving)
        except DataError as error:
            if file == path or not (serving or file.name.startswith(".")):
                raise
            logger.warning("%s Skipping the file.", error)
            continue
        if isinstance(document, dict | None):
            documents[file] = document or {}
        elif file == path:
            raise DataError(f"{file} must hold keys and values.")
    return documents
