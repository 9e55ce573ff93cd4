"""Which release answers a request, and which stay in memory."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from rasa_s2stemp.errors import ModelError
from rasa_s2stemp.nlg.logs import warn_once
from rasa_s2stemp.nlg.mirror import Mirror
from rasa_s2stemp.nlg.poller import Poller
from rasa_s2stemp.nlg.release import Release, Styles
from rasa_s2stemp.nlg.running import OVERLAP_SECONDS, Running
from rasa_s2stemp.nlg.shelf import Shelf
from rasa_s2stemp.nlg.turn import Stamp
from rasa_s2stemp.store.domain import Responses

POLL_SECONDS = 2.0


class Catalog:
    """The releases at ``model``, a path or a URL, kept up to date by a background thread.

    Only that thread reads files and loads styles. It publishes by replacing whole attributes, so
    requests need no lock, and one that holds a release can finish with it after a swap.

    ``responses`` override those of every archive. With ``styling`` off no style is loaded.
    """

    def __init__(self, model: str | Path | None, responses: Responses | None, styling: bool = True) -> None:
        self.styling = styling
        self.newest = Release(None, responses or {}, Styles())
        self.ready = threading.Event()  # Set once the first model's styles have loaded, or failed to.
        self._mirror = Mirror(str(model)) if "://" in str(model) else None
        model = self._mirror.folder if self._mirror else model
        self._shelf = Shelf(Path(model).expanduser(), responses) if model else None
        self._by_id: dict[str, Release] = {}
        self._loaded: set[Release] = set()
        self._running = Running()
        self._absent_ids: deque[str] = deque(maxlen=16)
        self._scanned_at = 0.0
        self._poller = Poller("Looking for new models", self._refresh, POLL_SECONDS)

    def load(self) -> None:
        """Read the newest model's responses, and leave its styles to ``watch``. Raises ModelError."""
        if self._mirror:
            self._mirror.start()
        if self._shelf is None:
            self.newest.load(self.styling)
            self.ready.set()
        elif release := next(self._shelf.scan(), None):
            self.newest, self._by_id = release, _by_id([release])
        else:
            raise ModelError(self.problems()[0])

    def watch(self) -> None:
        if self._shelf:
            self._poller.start()

    def close(self) -> None:
        self._poller.close()
        if self._mirror:
            self._mirror.close()

    @property
    def serving(self) -> Release:
        """The release that Rasa last said it runs, or else the newest."""
        return self._by_id.get(self._running.latest or "", self.newest)

    async def find(self, stamp: Stamp | None, claimed: str | None, deadline: float) -> Release:
        """The release that Rasa runs, or else the newest. A new one is looked for until the deadline."""
        model_id = self._running.choose(stamp, claimed)
        if not model_id or not self._by_id:
            return self.newest
        if model_id not in self._by_id and model_id not in self._absent_ids:
            asked_at = time.monotonic()
            if self._mirror:
                self._mirror.poller.woken.set()
            await self._wait(lambda: model_id in self._by_id or self._scanned_at > asked_at, deadline)
            if model_id not in self._by_id and self._scanned_at > asked_at:
                self._absent_ids.append(model_id)
        if release := self._by_id.get(model_id):
            release.named_at = time.monotonic()
        return release or self.newest

    async def styles_of(self, release: Release, deadline: float) -> Styles | None:
        """A release's styles, or None if they are still loading at the deadline."""
        if release.styles is None:
            await self._wait(lambda: release.styles is not None, deadline)
        return release.styles

    def problems(self) -> list[str]:
        """What keeps requests from being answered by the right model, in full."""
        if self._shelf is None:
            return []
        problems = [self._mirror.problem if self._mirror else self._shelf.problem]
        for entry in self._shelf.found.values():
            if entry is self.newest:
                break
            problems.append(entry if isinstance(entry, str) else entry.damage)
        if (running := self._running.latest) in self._absent_ids and running not in self._by_id:
            problems.append(f"Rasa runs model {running!r}, which is not among the archives here.")
        if styles := self.serving.styles:
            problems.extend(map(str, styles.errors.values()))
        return list(dict.fromkeys(filter(None, problems)))

    async def _wait(self, done: Callable[[], bool], deadline: float) -> None:
        self._poller.woken.set()
        while not done() and time.monotonic() < deadline:
            await asyncio.sleep(0.01)

    def _refresh(self) -> None:
        started, releases = time.monotonic(), []
        for release in self._shelf.scan() if self._shelf else ():
            if self._poller.closed:
                return
            releases.append(release)
            self._by_id = _by_id([*self._by_id.values(), release])
        # Rasa may go on running an archive that was deleted or overwritten.
        self._by_id = _by_id([*releases, *self._loaded, self.serving])
        self._scanned_at = started
        for release in (named := self._named()):
            self._load(release, release in releases)
        for release in releases:
            if not release.damage or release is self.newest or release.retry_at <= started:
                self._load(release, on_disk=True)
            if release.styles and not release.damage:
                self.newest = release
                break
        for release in self._loaded - {self.newest, *named, *self._named()}:
            self._loaded.remove(release)
            release.styles = None
        self.ready.set()
        for problem in self.problems():
            warn_once(problem)

    def _named(self) -> list[Release]:
        """The archive that Rasa named last and, while replicas of Rasa differ, the one before."""
        named = sorted(self._by_id.values(), key=lambda release: -release.named_at)
        limits = [0, max(0, time.monotonic() - OVERLAP_SECONDS)]
        return [release for release, limit in zip(named, limits, strict=False) if release.named_at > limit]

    def _load(self, release: Release, on_disk: bool) -> None:
        due = on_disk and release.retry_at <= time.monotonic()
        if not self._poller.closed and (release.styles is None or due):
            release.load(self.styling)
            self._loaded.add(release)


def _by_id(releases: list[Release]) -> dict[str, Release]:
    """Of two copies of one archive, the earlier in the list."""
    return {release.model_id: release for release in reversed(releases) if release.model_id}
