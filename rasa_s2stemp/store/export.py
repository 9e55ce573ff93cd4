"""A model as a folder that serves with no network and no torch."""

import json
from collections.abc import Iterator
from pathlib import Path

from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.models.encoder import HASHED, READER
from rasa_s2stemp.models.reader import export_reader
from rasa_s2stemp.store.archive import EXPORTED, Model
from rasa_s2stemp.store.bundle import find_reader
from rasa_s2stemp.store.folders import READER_FOLDER, replacing
from rasa_s2stemp.store.manifest import read_manifest
from rasa_s2stemp.store.style import read_sorted_table, store_style


def export(model: Model, out: Path) -> None:
    """Whole or not at all. ``out`` is new, empty or an earlier export. Raises ModelError."""
    _check_free(out)
    manifests = {folder: read_manifest(folder) for folder in model.styles}
    for folder, manifest in manifests.items():
        if (training := manifest.training) and training.preset == "paper":
            raise ModelError(f"The style {manifest.name!r} has the paper preset, which needs torch to serve.")
        if (
            training
            and training.encoder not in (READER, HASHED)
            and len(read_sorted_table(folder, manifest)[1].replies)
        ):
            raise ModelError(
                f"The style {manifest.name!r} matches its pairs with {training.encoder!r}, which needs torch "
                "to serve. Train it again with no 'encoder'."
            )
    with replacing(out) as fresh:
        for folder, manifest in manifests.items():
            copy, language = store_style(manifest, fresh, folder), manifest.language
            if not find_reader(copy, language):
                export_reader(
                    language, find_reader(folder, language), copy / READER_FOLDER.format(language=language)
                )
        about = {
            "domain": model.domain and {"responses": model.domain["responses"]},
            "model_id": model.model_id,
            "files": [EXPORTED, *_entries(fresh)],
        }
        (fresh / EXPORTED).write_text(json.dumps(about), encoding="utf-8")


def _check_free(out: Path) -> None:
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        ours = json.loads((out / EXPORTED).read_bytes())["files"] if (out / EXPORTED).exists() else []
        other = next((entry for entry in _entries(out) if entry not in ours), None) if out.exists() else None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"Can't export to {out}: {getattr(error, 'strerror', error)}.") from None
    if other:
        raise ModelError(f"{out} holds {other!r}, which exporting would delete. Choose another folder.")


def _entries(folder: Path, above: str = "") -> Iterator[str]:
    """All that is under it, one at a time, as a user may name a huge folder."""
    for path in sorted(folder.iterdir()):
        if path.name != ".DS_Store":
            yield above + path.name
            yield from _entries(path, f"{above}{path.name}/") if path.is_dir() else ()
