"""``s2stemp review``: a local web page for reading and correcting replies."""

import argparse
import gc
import logging
import os
import threading
from pathlib import Path

from rasa_s2stemp.authoring.project import Project
from rasa_s2stemp.cli.listening import TOKEN_VARIABLE, add_address_arguments, is_exposed, run_app
from rasa_s2stemp.corpus.conversations import Conversation, StoredEvent, read_conversations
from rasa_s2stemp.corpus.documents import read_documents
from rasa_s2stemp.errors import ConfigError, DataError, ModelError
from rasa_s2stemp.nlg.auth import check_token
from rasa_s2stemp.nlg.server import listen
from rasa_s2stemp.reply.overrides_file import DEFAULT_PATH
from rasa_s2stemp.reply.responder import Responder
from rasa_s2stemp.review.app import create_app
from rasa_s2stemp.review.marks import Marks
from rasa_s2stemp.review.review import Review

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
    add_address_arguments(parser, port=5057)


def run(args: argparse.Namespace) -> int:
    token = check_token(args.token)
    with listen(args.host, args.port) as listener:
        if is_exposed(listener, token):
            raise ConfigError(f"The page shows users' messages, so on {args.host} it needs {TOKEN_VARIABLE}.")
        conversations = [each for source in dict.fromkeys(args.sources) for each in _read(source)]
        review = Review(conversations, _load(args.model), args.overrides, Marks(MARKS), args.replay)
        gc.freeze()  # Otherwise each collection walks every event.
        stopped = threading.Event()
        try:
            threading.Thread(target=review.replay, args=[stopped.is_set]).start()
            run_app(create_app(review, token), listener, "Review at {url}/")
        finally:
            stopped.set()
    return 0


def _load(model: str | None) -> Responder:
    try:
        return Responder.load(model or "models")
    except ModelError as error:
        if model:
            raise
        logger.warning("%s\nUsing the built-in English styles. For Chinese, give --model builtin:zh.", error)
        return Responder.load("builtin")


def _read(source: str) -> list[Conversation]:
    path = Path(source)
    if os.path.isdir(source) or path.suffix.lower() in (".yml", ".yaml"):  # noqa: PTH112
        examples = Project({}, read_documents(path)).examples
        if not any(examples.values()):
            raise DataError(f"{path} has no NLU examples. To read conversations, name their files.")
        return [
            Conversation(name, [StoredEvent("user", text)]) for name in examples for text in examples[name]
        ]
    if source == "data":
        raise DataError(
            "There is no data folder here. Run this in a bot's folder, or name its conversations."
        )
    if not (conversations := read_conversations(source)):
        raise DataError(f"{'The database' if '://' in source else source} has no conversations yet.")
    return conversations
