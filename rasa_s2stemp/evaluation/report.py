"""A style's results as text, as JSON and as one self-contained HTML page."""

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, select_autoescape

from rasa_s2stemp.errors import DataError
from rasa_s2stemp.store.folders import folder_name


def write_reports(results: dict[str, Any], folder: Path) -> str:
    """Returns the text."""
    loader, stem = PackageLoader(__package__, "."), folder / f"s2stemp-{folder_name(results['style'])}"
    template = Environment(loader=loader, autoescape=select_autoescape(), trim_blocks=True).get_template
    text = template("data/report.txt").render(results).strip()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        Path(f"{stem}.json").write_text(json.dumps(results, indent=1, ensure_ascii=False), "utf-8")
        Path(f"{stem}.html").write_text(template("report.html").render(results, text=text), "utf-8")
    except OSError as error:
        raise DataError(f"Can't write the reports to {folder}: {error.strerror}.") from None
    return f"{text}\nWrote {stem}.json and {stem}.html.\n"
