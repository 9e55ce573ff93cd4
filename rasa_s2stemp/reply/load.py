"""From a stored style to one that can reply."""

from pathlib import Path
from typing import TYPE_CHECKING

from rasa_s2stemp.errors import INSTALL_TRAIN, EncoderError
from rasa_s2stemp.models.encoder import READER, Encoder, load_encoder
from rasa_s2stemp.models.reader import Reader
from rasa_s2stemp.reply.choose import OwnMoves, Repertoire
from rasa_s2stemp.reply.reasons import Source
from rasa_s2stemp.reply.screen import shared_screen
from rasa_s2stemp.reply.style import Style
from rasa_s2stemp.reply.word import allowed, builtin_wordings
from rasa_s2stemp.store.bundle import find_reader
from rasa_s2stemp.store.folders import ENCODER
from rasa_s2stemp.store.manifest import Manifest, Training, read_manifest
from rasa_s2stemp.store.style import read_sorted_table
from rasa_s2stemp.store.table import Table, Vectors

if TYPE_CHECKING:
    from rasa_s2stemp.reply.paper import PaperDecoder

# Answering these once fills the dictionaries that load on first use.
_WARM_UP = {"en": "I had a good meeting.", "zh": "我开了一个很好的会。"}


def load_style(folder: Path) -> Style:
    """The folder may be deleted afterwards. Raises ModelError."""
    manifest = read_manifest(folder)
    screen = shared_screen(manifest.language, find_reader(folder, manifest.language))
    table, sources = Table((), []), manifest.reply.sources
    repertoires: list[Repertoire | PaperDecoder] = []
    if training := manifest.training:
        table, vectors = read_sorted_table(folder, manifest)
        if training.preset != "paper":
            own = (
                _own_moves(folder, manifest, table, vectors, screen.reader)
                if Source.CORPUS in sources
                else None
            )
            repertoires.append(Repertoire(screen.reader, allowed(table.wordings, sources), own))
        elif set(sources) != {Source.BUILTIN}:
            repertoires.append(_paper_decoder(folder, manifest, table, screen.reader))
    if Source.BUILTIN in sources:
        repertoires.append(Repertoire(screen.reader, builtin_wordings(manifest.check, manifest.language)))
    style = Style(manifest, screen, table, repertoires)
    style.reply(_WARM_UP[manifest.language])
    return style


def _own_moves(folder: Path, manifest: Manifest, table: Table, vectors: Vectors, reader: Reader) -> OwnMoves:
    try:
        encoder = _encoder(folder, manifest.training) if manifest.training and len(vectors.replies) else None
    except EncoderError as error:
        raise EncoderError(f"The style {manifest.name!r} can't match its pairs. {error}") from error
    if encoder and encoder.encode(["a"]).shape[1] != vectors.messages.shape[1]:
        raise EncoderError(
            f"The style {manifest.name!r} was trained with another model of its encoder's name."
        )
    return OwnMoves(reader, table.sentences, vectors, encoder)


def _encoder(folder: Path, training: Training) -> Encoder | None:
    if (folder / ENCODER).is_dir():
        return load_encoder(str(folder / ENCODER))
    return None if training.encoder == READER else load_encoder(training.encoder, training.revision)


def _paper_decoder(folder: Path, manifest: Manifest, table: Table, reader: Reader) -> "PaperDecoder":
    try:
        from rasa_s2stemp.reply.paper import PaperDecoder
    except ImportError as error:
        raise EncoderError(
            f"The style {manifest.name!r} has the paper preset, which needs torch. {INSTALL_TRAIN}"
        ) from error
    return PaperDecoder(folder, manifest, table, reader)
