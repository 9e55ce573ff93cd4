"""Finding and parsing the files of a Rasa project, without Rasa."""

import os
import warnings
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import SafeConstructor

from rasa_s2stemp.config import ComponentConfig, parse_component
from rasa_s2stemp.corpus.files import visible_files
from rasa_s2stemp.corpus.records import YAML_SUFFIXES, yaml_error
from rasa_s2stemp.errors import ConfigError, DataError

CONFIG = Path("config.yml")
ENDPOINTS = Path("endpoints.yml")
DATA = Path("data")
STYLES = Path("styles")

Document = dict[str, Any]


def read_exactly(file: Path) -> str:
    """The file's text with its own line endings and byte-order mark. Rasa reads UTF-8 only."""
    try:
        data = file.read_bytes()
        return data.decode("utf-8")
    except OSError as error:
        raise DataError(f"Can't read {file}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DataError(f"{file}, line {line}: not UTF-8, so Rasa can't read it. Save it as UTF-8.") from None


class _Unexpanded(SafeConstructor):
    """Importing Rasa makes SafeConstructor expand ``${NAME}``, for the whole process."""


_Unexpanded.add_constructor("!env_var", SafeConstructor.construct_yaml_str)


def parse_yaml(text: str, file: Path) -> Any:
    """Environment variables stay as written: the secrets in endpoints.yml needn't be set."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Unexpanded
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about reused anchors and the like, which Rasa accepts
            return yaml.load(text)
    except (RecursionError, TypeError, ValueError, YAMLError) as error:
        raise yaml_error(error, file) from None


def read_document(file: Path) -> Document:
    document = parse_yaml(read_exactly(file), file)
    if not isinstance(document, dict | None):
        raise DataError(f"{file} must hold keys and values.")
    return document or {}


def read_documents(path: Path) -> dict[Path, Document]:
    """A YAML file, or those under a folder. As in Rasa, one that holds something else is passed over."""
    if not path.is_dir():
        return {path: read_document(path)}
    files = (file for file in visible_files(path) if file.suffix in YAML_SUFFIXES)
    parsed = {file: parse_yaml(read_exactly(file), file) for file in files}
    return {file: document for file, document in parsed.items() if isinstance(document, dict)}


def read_config() -> Document:
    if not CONFIG.exists():
        raise ConfigError(f"There is no {CONFIG} here. Run this in the folder of a Rasa project.")
    return read_document(CONFIG)


def find_domain(folder: Path) -> Path | None:
    return next(
        filter(Path.exists, (folder / name for name in ("domain.yml", "domain.yaml", "domain"))), None
    )


def require_domain(given: Path | None) -> Path:
    if (domain := given or find_domain(Path())) is None:
        raise DataError("There is no domain.yml or domain/ here. Say where the domain is with --domain.")
    return domain


def mappings(value: object) -> list[dict[str, Any]]:
    """The mappings in a list. Finding fault with anything else is left to Rasa."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def component_of(config: Document) -> Document | None:
    """The plugin's entry in the pipeline."""
    steps = mappings(config.get("pipeline"))
    return next((step for step in steps if str(step.get("name")).endswith("S2STempComponent")), None)


def settings_of(config: Document) -> ComponentConfig:
    """The plugin's settings, with no styles if the pipeline lacks it. Raises ConfigError."""
    if (component := component_of(config)) is None:
        return ComponentConfig(styles=(), suggest=())
    try:
        return parse_component({key: _expanded(v) for key, v in component.items() if key != "name"})
    except ConfigError as error:
        raise ConfigError(f"{CONFIG}: {error}") from None


def style_names(settings: ComponentConfig) -> list[str]:
    return [style.name for styles in (settings.styles, settings.ready, settings.builtin) for style in styles]


def _expanded(value: Any, depth: int = 2) -> Any:
    if isinstance(value, dict) and depth:
        return {key: _expanded(item, depth - 1) for key, item in value.items()}
    return os.path.expandvars(value) if isinstance(value, str) and "${" in value else value


def is_our_nlg(nlg: object) -> bool:
    """Whether the ``nlg`` of endpoints.yml names the plugin's class, or its server's name or default port."""
    address = f"{nlg.get('type')} {nlg.get('url')}" if isinstance(nlg, dict) else ""
    return "s2stemp" in address.lower() or ":5056/nlg" in address
