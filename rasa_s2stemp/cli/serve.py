"""``s2stemp serve``: answer Rasa's NLG requests."""

import argparse
import asyncio
import gc
import ipaddress
import logging
import os
import signal
import sys
import threading
import warnings
from contextlib import closing
from pathlib import Path

from rasa_s2stemp.nlg import DEFAULT_DEADLINE

TOKEN_VARIABLE = "S2STEMP_TOKEN"

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=Path,
        metavar="PATH",
        help="a Rasa archive, a folder of them, a folder from `s2stemp train`, builtin or builtin:zh "
        "(default: models, unless --domain is given)",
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


def run(args: argparse.Namespace) -> int:
    signal.signal(
        signal.SIGTERM, lambda *_: sys.exit(0)
    )  # Until it serves. An orderly exit leaves no litter.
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
    model = args.model or (None if args.domain else Path("models"))
    catalog = Catalog(model, responses, styling=not args.no_styling)

    with listen(args.host, args.port) as listener, closing(Service(catalog, deadline)) as service:
        catalog.load()
        catalog.watch()
        threading.Thread(target=_freeze_when, args=[catalog.ready], daemon=True).start()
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


def _freeze_when(ready: threading.Event) -> None:
    """A collection that walks torch's objects stalls every request for 0.3 s."""
    ready.wait()
    gc.freeze()


def _favour_the_event_loop() -> None:
    """Keep authored replies prompt while the model's thread is busy."""
    from sanic.server import try_use_uvloop

    try_use_uvloop()
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # Otherwise torch spins on every core.
    sys.setswitchinterval(0.0005)  # After each system call, the loop may wait this long for the GIL.
    # Queued requests reach the oldest generation, and would set off a 0.2 s collection every few seconds.
    gc.set_threshold(*gc.get_threshold()[:2], 1000)


def _configure_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", force=True)
    logging.getLogger("rasa_s2stemp").setLevel(logging.INFO)
    logging.getLogger("sanic").setLevel(logging.CRITICAL)  # Its messages quote URLs, and so tokens.
    warnings.simplefilter("ignore", DeprecationWarning)  # Importing Sanic turns them on for every library.
