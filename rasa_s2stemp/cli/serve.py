"""``s2stemp serve``: answer Rasa's NLG requests."""

import argparse
import asyncio
import ipaddress
import logging
import os
import signal
import sys
import warnings
from contextlib import closing
from pathlib import Path

from rasa_s2stemp.nlg import DEFAULT_DEADLINE

TOKEN_VARIABLE = "S2STEMP_TOKEN"
MODEL_VARIABLE = "S2STEMP_MODEL"

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="PATH|URL",
        help="a Rasa archive, a folder of them or of styles, builtin, builtin:zh, a model server or a bucket "
        f"(default: ${MODEL_VARIABLE}, or else models unless --domain is given)",
    )
    parser.add_argument(
        "--domain", type=Path, metavar="PATH", help="a domain file or folder; overrides the model's responses"
    )
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=5056, help="the port to listen on (default: %(default)s)")
    parser.add_argument("--token", help=f"the secret that requests must carry (default: ${TOKEN_VARIABLE})")
    parser.add_argument(
        "--deadline",
        type=float,
        default=DEFAULT_DEADLINE,
        metavar="SECONDS",
        help="how long styling may take before the authored text is sent (default: %(default)s)",
    )
    parser.add_argument(
        "--no-styling", action="store_true", help="load no style, and send every response as authored"
    )
    parser.add_argument("--shadow", action="store_true", help="record each sentence instead of adding it")
    parser.add_argument(
        "--overrides", type=Path, metavar="FILE", help="bans and pins (default: styles/overrides.yml)"
    )


def run(args: argparse.Namespace) -> int:
    signal.signal(
        signal.SIGTERM, lambda *_: sys.exit(0)
    )  # Until it serves: an orderly exit leaves no litter.
    from rasa_s2stemp.nlg.app import create_app
    from rasa_s2stemp.nlg.auth import check_token
    from rasa_s2stemp.nlg.catalog import Catalog
    from rasa_s2stemp.nlg.server import listen, serve
    from rasa_s2stemp.nlg.service import Service, check_deadline
    from rasa_s2stemp.store.domain import read_responses

    _configure_logging()
    _favour_the_event_loop()
    token = check_token(os.environ.get(TOKEN_VARIABLE) if args.token is None else args.token)
    deadline = check_deadline(args.deadline)
    responses = read_responses(args.domain) if args.domain else None
    model = args.model or os.environ.get(MODEL_VARIABLE) or (None if args.domain else "models")
    service = Service(Catalog(model, responses, not args.no_styling), deadline, args.shadow, args.overrides)

    with closing(service), listen(args.host, args.port) as listener:
        service.catalog.load()
        service.catalog.watch()
        host, port = listener.getsockname()[:2]
        if token is None and not ipaddress.ip_address(host).is_loopback:
            logger.warning("Anyone who can reach this port can use the server. Set %s.", TOKEN_VARIABLE)

        async def serve_until_signalled() -> None:
            stop, loop = asyncio.Event(), asyncio.get_running_loop()
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
            url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
            logger.info("Answering Rasa at %s/nlg. The playground is at %s/", url, url)
            await serve(create_app(service, token), listener, stop)

        asyncio.run(serve_until_signalled())
    return 0


def _favour_the_event_loop() -> None:
    """Keep authored replies prompt while the model's threads are busy."""
    from sanic.server import try_use_uvloop

    try_use_uvloop()
    sys.setswitchinterval(0.0005)  # After each system call, the loop may wait this long for the GIL.


def _configure_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", force=True)
    logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)
    logging.getLogger("sanic").setLevel(logging.CRITICAL)  # Its messages quote URLs, and so tokens.
    warnings.simplefilter("ignore", DeprecationWarning)  # Importing Sanic turns them on for every library.
