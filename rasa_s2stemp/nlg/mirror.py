"""A local copy of the archives on a model server or in a bucket."""

import base64
import os
import re
import threading
import time
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.error import HTTPError
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import Request, urlopen

from rasa_s2stemp.errors import ConfigError, ModelError
from rasa_s2stemp.nlg.poller import Poller

PULL_SECONDS = 10.0
SILENCE_SECONDS = 10
NEWEST_KEPT = 3  # Of a bucket's archives: Rasa may be a release or two behind.


class Mirror:
    """Keeps ``folder`` up to date. A failure sets ``problem``, and leaves the folder as it was.

    The URL may hold a secret, so no message quotes it, or the text of a client's error.
    """

    def __init__(self, url: str) -> None:
        scheme = url.partition("://")[0].lower()
        if scheme not in ("http", "https", "s3", "gs", "az"):
            raise ConfigError("A model's URL must start with http://, https://, s3://, gs:// or az://.")
        self._url, self._fetch = url, self._from_server if "http" in scheme else self._from_bucket
        self._temporary = TemporaryDirectory(prefix="s2stemp-", ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        self.problem: str | None = None
        self._etags: dict[str, str | None] = {}
        self._pulled = threading.Event()
        self.poller = Poller("Fetching models", self._pull, PULL_SECONDS)

    def start(self) -> None:
        """Returns after the first attempt, as Rasa does."""
        self.poller.start()
        self._pulled.wait()

    def close(self) -> None:
        self.poller.close()
        self._temporary.cleanup()

    def _pull(self) -> None:
        try:
            self._fetch()
            self.problem = None
        except Exception as error:
            self.problem = f"Can't fetch the model from its URL: {_cause(error)}."
        self._pulled.set()

    def _from_server(self) -> None:
        url, name = urlsplit(self._url), "model.tar.gz"
        login, _, host = url.netloc.rpartition("@")
        held = self._etags.get(name)
        request = Request(url._replace(netloc=host).geturl(), headers={"If-None-Match": held} if held else {})
        if login:
            secret = base64.b64encode(unquote_to_bytes(login)).decode()
            request.add_unredirected_header("Authorization", f"Basic {secret}")
        try:
            answer = urlopen(request, timeout=SILENCE_SECONDS)
        except HTTPError as error:
            answer = error
        with closing(answer):
            if held and answer.status in (204, 304):
                return
            if answer.status != 200:
                raise ModelError(f"the model server answered {answer.status}")
            if not (etag := answer.headers["ETag"]):
                raise ModelError("the model server sent no ETag")
            if etag != held:
                chunks = iter(lambda: answer.read(2**20), b"")
                self._save(name, etag, chunks, answer.length, time.time())

    def _from_bucket(self) -> None:
        try:
            from obstore.store import from_url
        except ImportError:
            raise ModelError("a bucket needs `pip install 'rasa-s2stemp[remote]'`") from None
        url, _, name = self._url.rpartition("/") if self._url.endswith(".tar.gz") else (self._url, "", "")
        options: Any = {"allow_http": True, "read_timeout": f"{SILENCE_SECONDS}s", "timeout": "1h"}
        store = from_url(url, client_options=options, retry_config={"max_retries": 0})
        files = [store.head(name)] if name else store.list_with_delimiter()["objects"]
        archives = [file for file in files if file["path"].endswith(".tar.gz")]
        if not archives:
            raise ModelError("there is no .tar.gz file directly under it")
        archives.sort(key=lambda file: (file["last_modified"], file["path"]), reverse=True)
        kept = {Path(file["path"]).name: file for file in archives[:NEWEST_KEPT]}
        for name, file in kept.items():
            if self._etags.get(name, "") != file["e_tag"]:
                self._save(
                    name, file["e_tag"], store.get(name), file["size"], file["last_modified"].timestamp()
                )
        for name in self._etags.keys() - kept.keys():
            del self._etags[name]
            (self.folder / name).unlink()

    def _save(
        self, name: str, etag: str | None, chunks: Iterable[bytes], size: int | None, made: float
    ) -> None:
        partial = self.folder / "partial"
        with partial.open("wb") as file:
            file.writelines(chunks)
        if size not in (None, partial.stat().st_size):
            raise ModelError("the download was cut short")
        os.utime(partial, (made, made))
        partial.replace(self.folder / name)
        self._etags[name] = etag


def _cause(error: Exception) -> str:
    if isinstance(error, ModelError):
        return str(error)
    if status := re.search(r"status code: (\d{3})", str(error)):
        return f"the store answered {status[1]}"
    known = re.search(
        r"(?i)connection re(fused|set)|timed ?out|certificate|dns error|service not known", str(error)
    )
    return known[0].lower() if known else f"{type(error).__name__}. Check the address and the credentials"
