"""Following the models at a path: which one answers a request, and which stay in memory."""

import asyncio
import gc
import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from rasa_s2stemp.errors import ModelError, S2STempError
from rasa_s2stemp.nlg.bot import Bot, Styles, load_styles
from rasa_s2stemp.nlg.logs import log_failure, logger, warn_once
from rasa_s2stemp.nlg.options import review
from rasa_s2stemp.nlg.running import OVERLAP_SECONDS, Running
from rasa_s2stemp.nlg.turn import Stamp
from rasa_s2stemp.store.archive import list_models, read_model, style_folders
from rasa_s2stemp.store.domain import Responses, responses_of
from rasa_s2stemp.store.manifest import FILE_NAME

POLL_SECONDS = 2.0
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 5.0, 300.0

Version = tuple[Path, tuple[tuple[int, int], ...]]


class Catalog:
    """The bots at ``path``, kept up to date by a background thread.

    Only that thread reads files and loads styles. It publishes by replacing whole attributes, so
    requests need no lock, and one that holds a bot can finish with it after a swap.

    ``responses`` override those of every archive. With ``styling`` off no style is loaded.
    """

    def __init__(self, path: Path | None, responses: Responses | None = None, styling: bool = True) -> None:
        self.styling = styling
        self.newest = Bot(None, responses or {}, Styles())
        self._path = path
        self._responses = responses
        self._found: dict[Version, Bot | str] = {}  # Newest first. A string says why it is unusable.
        self._by_id: dict[str, Bot] = {}
        self._loaded: list[Bot] = []
        self._path_problem: str | None = None
        self._running = Running()
        self.ready = threading.Event()  # Set once the first model's styles have loaded, or failed to.
        self._absent_ids: deque[str] = deque(maxlen=16)
        self._scanned_at = 0.0
        self._closed = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="s2stemp-models", daemon=True)

    def load(self) -> None:
        """Read the newest model's responses, and leave its styles to ``watch``. Raises ModelError."""
        if self._path is None:
            self._review(self.newest)
            self.ready.set()
            return
        bot = next(self._scan(self._path), None)
        if bot is None:
            raise ModelError(self.problems()[0])
        self.newest = bot

    def watch(self) -> None:
        if self._path is not None:
            self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._wake.set()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join(timeout=10)

    @property
    def serving(self) -> Bot:
        """The bot that Rasa last said it runs, or else the newest."""
        return self._by_id.get(self._running.latest or "", self.newest)

    async def find(self, stamp: Stamp | None, claimed: str | None, deadline: float) -> Bot:
        """The bot that Rasa runs, or else the newest. A new one is looked for until the deadline."""
        model_id = self._running.choose(stamp, claimed)
        if not model_id or not self._by_id:
            return self.newest
        if model_id not in self._by_id and model_id not in self._absent_ids:
            asked_at = time.monotonic()
            await self._wait(lambda: model_id in self._by_id or self._scanned_at > asked_at, deadline)
            if model_id not in self._by_id and self._scanned_at > asked_at:
                self._absent_ids.append(model_id)
        if bot := self._by_id.get(model_id):
            bot.named_at = time.monotonic()
        return bot or self.newest

    async def styles_of(self, bot: Bot, deadline: float) -> Styles | None:
        """A bot's styles, or None if they are still loading at the deadline."""
        if bot.styles is None:
            await self._wait(lambda: bot.styles is not None, deadline)
        return bot.styles

    def problems(self) -> list[str]:
        """What keeps requests from being answered by the right model, in full."""
        problems = [self._path_problem]
        for entry in self._found.values():
            if entry is self.newest:
                break
            problems.append(entry if isinstance(entry, str) else entry.damage)
        if (running := self._running.latest) in self._absent_ids and running not in self._by_id:
            problems.append(f"Rasa runs model {running!r}, which is not among the archives here.")
        if styles := self.serving.styles:
            problems.extend(map(str, styles.errors.values()))
        return list(dict.fromkeys(filter(None, problems)))

    async def _wait(self, done: Callable[[], bool], deadline: float) -> None:
        self._wake.set()
        while not done() and time.monotonic() < deadline:
            await asyncio.sleep(0.01)

    def _watch(self) -> None:
        while self._path and not self._closed:
            self._wake.clear()
            try:
                self._refresh(self._path)
            except Exception as error:
                log_failure("Looking for new models", error)
            self.ready.set()
            self._wake.wait(POLL_SECONDS)

    def _refresh(self, path: Path) -> None:
        started = time.monotonic()
        bots = list(self._scan(path))
        # Rasa may go on running an archive that was deleted or overwritten.
        self._by_id = _by_id([*bots, *self._loaded, self.serving])
        self._scanned_at = started
        named = self._named()
        for bot in named:
            self._load(bot)
        for bot in bots:
            if not bot.damage or bot is self.newest or bot.retry_at <= started:
                self._load(bot)
            if bot.styles and not bot.damage:
                self.newest = bot
                break
        self._unload_all_but([self.newest, *named, *self._named()])
        for problem in self.problems():
            warn_once(problem)

    def _scan(self, path: Path) -> Iterator[Bot]:
        """The usable bots, newest first. Each version of a file is read once."""
        try:
            versions = [_version(model) for model in list_models(path)]
        except (ModelError, OSError) as error:
            self._path_problem = str(error)
            return
        self._path_problem = None
        for version in versions:
            if self._closed:
                return
            entry = self._found.get(version) or self._read(version[0])
            if version not in self._found:
                self._keep(versions, {**self._found, version: entry})
            if isinstance(entry, Bot):
                yield entry
        self._keep(versions, self._found)

    def _keep(self, versions: list[Version], found: dict[Version, Bot | str]) -> None:
        self._found = {version: found[version] for version in versions if version in found}
        self._by_id = _by_id([*self._by_id.values(), *(e for e in found.values() if isinstance(e, Bot))])

    def _read(self, path: Path) -> Bot | str:
        try:
            model = read_model(path)
            responses = {**responses_of(model.domain, path.name), **(self._responses or {})}
        except S2STempError as error:
            return str(error)
        if model.model_id and not responses and self._responses is None:
            return f"{path.name} has no responses. It may come from `rasa train nlu`."
        return Bot(model, responses)

    def _named(self) -> list[Bot]:
        """The archive that Rasa named last and, while replicas of Rasa differ, the one before."""
        named = sorted(self._by_id.values(), key=lambda bot: bot.named_at or 0, reverse=True)
        since = [0, time.monotonic() - OVERLAP_SECONDS]
        return [
            bot for bot, limit in zip(named, since, strict=False) if bot.named_at and bot.named_at > limit
        ]

    def _load(self, bot: Bot) -> None:
        # An archive that was deleted or overwritten can't be read again.
        due = bot.retry_at <= time.monotonic() and bot in self._found.values()
        if bot.model and not self._closed and (bot.styles is None or due):
            styles = load_styles(bot.model) if self.styling else Styles()
            # The cause of a failure may go: the hub may come back, or the disk be cleared.
            pause = min(FIRST_RETRY_SECONDS * 2 ** min(bot.failures, 10), LAST_RETRY_SECONDS)
            bot.retry_at = time.monotonic() + pause if styles.errors else math.inf
            bot.failures += bool(styles.errors)
            if bot.styles and not set(bot.styles.names) <= set(styles.names):
                return  # Trying again must not cost a style that works.
            bot.styles, bot.damage = styles, styles.damage
            self._loaded = [*(other for other in self._loaded if other is not bot), bot]
            if styles.names or not styles.errors:
                logger.info("Loaded %s. Styles: %s.", bot.model.path.name, ", ".join(styles.names) or "none")
            if not bot.damage:
                self._review(bot)

    def _review(self, bot: Bot) -> None:
        styles = bot.styles.names if self.styling and bot.styles and not bot.styles.errors else None
        for warning in review(bot.responses, styles):
            warn_once(warning)

    def _unload_all_but(self, keep: list[Bot]) -> None:
        if unused := [bot for bot in self._loaded if bot not in keep]:
            self._loaded = [bot for bot in self._loaded if bot in keep]
            orphaned = _encoders(unused) - _encoders(self._loaded)
            for bot in unused:
                bot.styles = None
            if orphaned:
                _collect_garbage()


def _encoders(bots: list[Bot]) -> set[int]:
    return {encoder for bot in bots if bot.styles for encoder in bot.styles.encoders}


def _collect_garbage() -> None:
    """Stalls every request for half a second. Of a style, only its encoder has reference cycles and needs it.

    The server has frozen the first one out of collections.
    """
    frozen = gc.get_freeze_count()
    gc.unfreeze()
    gc.collect()
    if frozen:
        gc.freeze()


def _version(model: Path) -> Version:
    files = [folder / FILE_NAME for folder in style_folders(model)] if model.is_dir() else [model]
    return model, tuple((stat.st_mtime_ns, stat.st_size) for stat in map(Path.stat, files))


def _by_id(bots: list[Bot]) -> dict[str, Bot]:
    """Of two copies of one archive, the earlier in the list."""
    return {bot.model.model_id: bot for bot in reversed(bots) if bot.model and bot.model.model_id}
