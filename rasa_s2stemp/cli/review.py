"""``s2stemp review``: a local web page for reading and correcting replies."""

import argparse
import asyncio
import gc
import ipaddress
import logging
import os
import signal
import threading
from pathlib import Path

from rasa_s2stemp.cli.serve import TOKEN_VARIABLE
from rasa_s2stemp.corpus.conversations import Conversation, Event, read_conversations
from rasa_s2stemp.errors import ConfigError, DataError, ModelError
from rasa_s2stemp.reply.overrides_file import DEFAULT_PATH

MARKS = Path(".rasa/s2stemp-review/marks.db")

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    sources = (
        "tracker JSON, a broker's JSON Lines, a tracker store's file or URL, or NLU data (default: data)"
    )
    add("sources", nargs="*", default=["data"], metavar="SOURCE", help=sources)
    add("--model", metavar="PATH", help="as for serve (default: models or, if that has no style, builtin)")
    add("--replay", action="store_true", help="show what the model would say, and not what was recorded")
    add("--overrides", type=Path, default=DEFAULT_PATH, metavar="FILE", help="(default: %(default)s)")
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=5057, help="the port to listen on (default: %(default)s)")
    add("--token", help=f"the secret that requests must carry (default: ${TOKEN_VARIABLE})")


def run(args: argparse.Namespace) -> int:
    from rasa_s2stemp.nlg.auth import check_token
    from rasa_s2stemp.nlg.server import listen, serve
    from rasa_s2stemp.reply.responder import Responder
    from rasa_s2stemp.review.app import create_app
    from rasa_s2stemp.review.marks import Marks
    from rasa_s2stemp.review.review import Review

    logging.getLogger("sanic").setLevel(logging.CRITICAL)  # Its messages quote URLs, and so tokens.
    token = check_token(os.environ.get(TOKEN_VARIABLE) if args.token is None else args.token)
    with listen(args.host, args.port) as listener:
        host, port = listener.getsockname()[:2]
        if token is None and not ipaddress.ip_address(host).is_loopback:
            raise ConfigError(f"The page shows users' messages, so on {host} it needs {TOKEN_VARIABLE}.")
        conversations = [each for source in dict.fromkeys(args.sources) for each in _read(source)]
        try:
            responder = Responder.load(args.model or "models")
        except ModelError as error:
            if args.model:
                raise
            logger.warning(
                "%s\nUsing the built-in English styles. For Chinese, give --model builtin:zh.", error
            )
            responder = Responder.load("builtin")
        review = Review(conversations, responder, args.overrides, Marks(MARKS), args.replay)
        gc.freeze()  # Otherwise each collection walks every event.

        async def serve_until_signalled() -> None:
            stop, loop = asyncio.Event(), asyncio.get_running_loop()
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
            logger.info("Review at http://%s:%d/", f"[{host}]" if ":" in host else host, port)
            threading.Thread(target=review.replay, args=[stop.is_set]).start()
            try:
                await serve(create_app(review, token), listener, stop)
            finally:
                stop.set()

        asyncio.run(serve_until_signalled())
    return 0


def _read(source: str) -> list[Conversation]:
    from rasa_s2stemp.authoring.project import Project
    from rasa_s2stemp.corpus.documents import read_documents

    path = Path(source)
    if os.path.isdir(source) or path.suffix.lower() in (".yml", ".yaml"):  # noqa: PTH112
        examples = Project({}, read_documents(path)).examples
        if not any(examples.values()):
            raise DataError(f"{path} has no NLU examples. To read conversations, name their files.")
        said = Event("user", 0, "", "", False, False, {})
        return [
            Conversation(name, [said._replace(text=text)]) for name in examples for text in examples[name]
        ]
    if source == "data":
        raise DataError(
            "There is no data folder here. Run this in a bot's folder, or name its conversations."
        )
    if not (conversations := read_conversations(source)):
        raise DataError(f"{'The database' if '://' in source else source} has no conversations yet.")
    return conversations
