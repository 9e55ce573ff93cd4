"""Listening on a port, and stopping without cutting a request short."""

import asyncio
import os
import socket
import time
from typing import Any

from sanic import Sanic

from rasa_s2stemp.errors import ConfigError

BACKLOG = 1024
DRAIN_SECONDS = 15.0
ARRIVAL_SECONDS = 0.25  # For a client that has just connected to send its first byte.


def listen(host: str, port: int) -> socket.socket:
    """Claim the port. Connections wait in its backlog until ``serve`` starts. Raises ConfigError."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not 0 <= port <= 65535:
        raise ConfigError(f"The port is a number from 0 to 65535, not {port}.")
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None) or 0
        cause = os.strerror(code) if code > 0 else "Unknown host"
        raise ConfigError(f"Can't listen on {host} port {port}: {cause}. Change --host or --port.") from None


async def serve(app: Sanic, listener: socket.socket, stop: asyncio.Event) -> None:
    """Serve in this process until ``stop`` is set, then finish the requests that have begun."""
    server: Any = await app.create_server(
        sock=listener,
        backlog=BACKLOG,
        return_asyncio_server=True,
        asyncio_server_kwargs={"start_serving": False},
    )
    await server.startup()
    await server.start_serving()
    await stop.wait()
    server.server.close()
    give_up = time.monotonic() + DRAIN_SECONDS
    await asyncio.sleep(ARRIVAL_SECONDS if server.connections else 0)
    while server.connections and time.monotonic() < give_up:
        for connection in list(server.connections):
            connection.close_if_idle()
        await asyncio.sleep(0.02)
    for connection in list(server.connections):
        connection.abort()
