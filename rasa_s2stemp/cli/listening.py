"""What ``serve`` and ``review`` share: an address, a token, and running until a signal comes."""

import argparse
import asyncio
import ipaddress
import logging
import os
import signal
import socket

from sanic import Sanic

from rasa_s2stemp.nlg.server import serve

TOKEN_VARIABLE = "S2STEMP_TOKEN"


def add_address_arguments(parser: argparse.ArgumentParser, port: int) -> None:
    add, token = parser.add_argument, os.environ.get(TOKEN_VARIABLE)
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=port, help="the port to listen on (default: %(default)s)")
    add("--token", default=token, help=f"the secret that requests must carry (default: ${TOKEN_VARIABLE})")


def is_exposed(listener: socket.socket, token: str | None) -> bool:
    return token is None and not ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def run_app(app: Sanic, listener: socket.socket, greeting: str) -> None:
    """Until SIGINT or SIGTERM. ``greeting`` is logged first, with the address in place of ``{url}``."""
    logging.getLogger("sanic").setLevel(logging.CRITICAL)  # Its messages quote URLs, and so tokens.
    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    async def run() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        logging.getLogger(__name__).info(greeting.format(url=url))
        await serve(app, listener, stop)

    asyncio.run(run())
