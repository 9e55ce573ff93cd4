"""``s2stemp serve``: answer Rasa's NLG requests."""

import argparse
import gc
import logging
import os
import signal
import sys
import warnings
from contextlib import closing
from pathlib import Path

from sanic.server import try_use_uvloop

from rasa_s2stemp.cli.listening import TOKEN_VARIABLE, add_address_arguments, is_exposed, run_app
from rasa_s2stemp.nlg.app import create_app
from rasa_s2stemp.nlg.auth import check_token
from rasa_s2stemp.nlg.catalog import Catalog
from rasa_s2stemp.nlg.server import listen
from rasa_s2stemp.nlg.service import DEFAULT_DEADLINE, Service, check_deadline
from rasa_s2stemp.store.domain import read_responses

MODEL_VARIABLE = "S2STEMP_MODEL"

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--model",
        metavar="PATH|URL",
        help="a Rasa archive, a folder of them or of styles, builtin, builtin:zh, a model server or a bucket "
        f"(default: ${MODEL_VARIABLE}, or else models unless --domain is given)",
    )
    add("--domain", type=Path, metavar="PATH", help="a file or folder; overrides the model's responses")
    add_address_arguments(parser, port=5056)
    add(
        "--deadline",
        type=float,
        default=DEFAULT_DEADLINE,
        metavar="SECONDS",
        help="how long styling may take before the authored text is sent (default: %(default)s)",
    )
    add("--no-styling", action="store_true", help="load no style, and send every response as authored")
    add("--shadow", action="store_true", help="record each sentence instead of adding it")
    add("--overrides", type=Path, metavar="FILE", help="bans and pins (default: styles/overrides.yml)")


def run(args: argparse.Namespace) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # An orderly exit leaves no litter.
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", force=True)
    warnings.simplefilter("ignore", DeprecationWarning)  # Importing Sanic turns them on for every library.
    _favour_the_event_loop()
    token, deadline = check_token(args.token), check_deadline(args.deadline)
    responses = read_responses(args.domain) if args.domain else None
    model = args.model or os.environ.get(MODEL_VARIABLE) or (None if args.domain else "models")
    service = Service(Catalog(model, responses, not args.no_styling), deadline, args.shadow, args.overrides)

    with closing(service), listen(args.host, args.port) as listener:
        service.catalog.load()
        service.catalog.watch()
        if is_exposed(listener, token):
            logger.warning("Anyone who can reach this port can use the server. Set %s.", TOKEN_VARIABLE)
        greeting = "Answering Rasa at {url}/nlg. The playground is at {url}/"
        run_app(create_app(service, token), listener, greeting)
    return 0


def _favour_the_event_loop() -> None:
    """Keep authored replies prompt while the model's threads are busy."""
    try_use_uvloop()
    sys.setswitchinterval(0.0005)  # After each system call, the loop may wait this long for the GIL.
    # Queued requests reach the oldest generation, and would set off a long collection every few seconds.
    gc.set_threshold(*gc.get_threshold()[:2], 1000)
