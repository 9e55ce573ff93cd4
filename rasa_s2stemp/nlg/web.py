"""What the server and the review page have in common: the token, JSON, and errors that quote no request."""

import json
from collections.abc import Collection

from msgspec import ValidationError
from sanic import HTTPResponse, Request, Sanic
from sanic.exceptions import PayloadTooLarge, SanicException

from rasa_s2stemp.errors import S2STempError
from rasa_s2stemp.nlg.auth import is_authorised
from rasa_s2stemp.nlg.logs import log_failure


def guarded_app(
    name: str, token: str | None, max_body_bytes: int, public: Collection[str] = (), hint: str = ""
) -> Sanic:
    """Every route but the ``public`` ones needs the token. ``hint`` goes with a 404."""
    app = Sanic(name, env_prefix=None, configure_logging=False)
    app.config.update(ACCESS_LOG=False, AUTO_EXTEND=False, MOTD=False)
    app.ctx.max_body_bytes = max_body_bytes  # Sanic's own limit would cut a client off before its 413.
    messages = {  # Sanic's own quote the request.
        404: f"There is no such route. {hint}".strip(),
        405: "This route doesn't take that method.",
        408: "The request took too long to arrive.",
        413: f"The request is too large. The limit for a body is {max_body_bytes >> 20} MB.",
    }

    @app.on_request
    async def authenticate(request: Request) -> HTTPResponse | None:
        offered = request.args.get("token"), request.headers.get("authorization")
        if token is None or request.path in public or is_authorised(token, *offered):
            return None
        return json_response({"error": "The token is missing or wrong."}, 401)

    @app.exception(Exception)
    async def explain(request: Request, error: Exception) -> HTTPResponse:
        if isinstance(error, S2STempError | ValidationError):
            status, message = 400, str(error)
        elif isinstance(error, RecursionError):  # From parsing, or printing a slot that only just parsed.
            status, message = 400, "The body's JSON is nested too deeply."
        elif isinstance(error, SanicException) and (status := error.status_code) < 500:
            message = messages.get(status, "The request is not valid HTTP.")
        else:
            log_failure("A request", error)
            status, message = 500, "The server failed. Its log says where."
        return json_response({"error": message}, status)

    return app


async def read_body(request: Request) -> bytearray:
    """Of a route that streams, so that a body is kept only after its sender is authenticated."""
    body, limit = bytearray(), request.app.ctx.max_body_bytes
    if int(request.headers.get("content-length", 0)) > limit:
        raise PayloadTooLarge("")
    async for chunk in request.stream:  # type: ignore[union-attr]
        body += chunk
        if len(body) > limit:
            raise PayloadTooLarge("")
    return body


def json_response(content: object, status: int = 200) -> HTTPResponse:
    headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
    if status == 401:
        headers["WWW-Authenticate"] = 'Basic realm="s2stemp"'
    return HTTPResponse(json.dumps(content, default=str), status, headers, "application/json")
