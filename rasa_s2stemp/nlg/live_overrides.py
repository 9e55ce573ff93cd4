"""The overrides file, followed while it is edited."""

from pathlib import Path

from rasa_s2stemp.errors import DataError, did_you_mean
from rasa_s2stemp.nlg.catalog import Catalog
from rasa_s2stemp.nlg.logs import logger, warn_once
from rasa_s2stemp.nlg.poller import Poller
from rasa_s2stemp.reply.overrides import Overrides
from rasa_s2stemp.reply.overrides_file import DEFAULT_PATH, read_overrides

POLL_SECONDS = 1.0


class LiveOverrides:
    """``by_style`` is the last good version, if there was one. Only the default file may be absent."""

    def __init__(self, path: Path | None, catalog: Catalog) -> None:
        self._path, self._optional = (path or DEFAULT_PATH).expanduser().absolute(), path is None
        self._catalog = catalog
        self.by_style: dict[str, Overrides] | None = None
        self.problem: str | None = None
        self._version: object = None
        self._refresh()
        self.poller = Poller("Reading the overrides", self._refresh, POLL_SECONDS)
        self.poller.start()

    def _refresh(self) -> None:
        version: object
        try:
            version = (stat := self._path.stat()).st_mtime_ns, stat.st_ctime_ns, stat.st_size
        except OSError as error:
            version = type(error)
        styles = self._catalog.serving.styles
        if (version, styles) == self._version:
            return
        self._version = version, styles
        try:
            self.by_style, self.problem = read_overrides(self._path, self._optional), None
        except DataError as error:
            meanwhile = "Nothing is added" if self.by_style is None else "The last good overrides apply"
            logger.warning("%s until this is mended: %s", meanwhile, error)
            # /health needs no token, and the error may quote a pinned message.
            self.problem = f"{meanwhile} until {self._path.name} is mended. The log says how."
        if styles and styles.responder:
            for name, overrides in (self.by_style or {}).items():
                if name not in styles.names:
                    warn_once(f"{self._path}: there is no style {name!r}. {did_you_mean(name, styles.names)}")
                elif moves := {wording.move for wording in styles.responder.style(name).wordings()}:
                    for move in overrides.banned_moves - moves:
                        warn_once(f"{self._path}: {name!r} has no move {move!r}. {did_you_mean(move, moves)}")
