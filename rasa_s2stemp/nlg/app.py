"""The HTTP routes."""

import json
import time
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sanic import HTTPResponse, Request, Sanic
from sanic.exceptions import PayloadTooLarge, SanicException

from rasa_s2stemp.nlg.auth import is_authorised
from rasa_s2stemp.nlg.logs import log_failure
from rasa_s2stemp.nlg.metrics import Metrics
from rasa_s2stemp.nlg.playground import add_playground
from rasa_s2stemp.nlg.protocol import NLGRequest, RequestError, decode
from rasa_s2stemp.nlg.service import Service

MAX_BODY_BYTES = 64 * 2**20
LOADING = "The styles are still loading. Until then, responses go out as authored."
ROUTES = ("/", "/nlg", "/health", "/ready", "/metrics", "/playground")

# Sanic's own messages quote the request.
_HTTP_ERRORS = {
    404: "There is no such route. Rasa's url must end in /nlg.",
    405: "This route doesn't take that method.",
    408: "The request took too long to arrive.",
    413: f"The request is too large. The limit for a body is {MAX_BODY_BYTES >> 20} MB.",
}


def create_app(service: Service, token: str | None = None) -> Sanic:
    app = Sanic("s2stemp", env_prefix=None, configure_logging=False)
    # Idle connections outlast a balancer's, so that it never reuses one that we are closing.
    app.config.update(ACCESS_LOG=False, AUTO_EXTEND=False, KEEP_ALIVE_TIMEOUT=120, MOTD=False)
    metrics = Metrics(lambda: bool(_health(service)["problems"]))

    @app.on_request
    async def authenticate(request: Request) -> HTTPResponse | None:
        if token is None or request.path in ("/health", "/ready"):
            return None
        if is_authorised(token, request.args.get("token"), request.headers.get("authorization")):
            return None
        challenge = {"WWW-Authenticate": 'Basic realm="s2stemp"'}
        return _json({"error": "The token is missing or wrong."}, 401, challenge)

    @app.on_response
    async def count(request: Request, response: HTTPResponse) -> None:
        metrics.requests.labels(request.path if request.path in ROUTES else "other", response.status).inc()

    @app.exception(Exception)
    async def explain(request: Request, error: Exception) -> HTTPResponse:
        if isinstance(error, RequestError):
            return _json({"error": str(error)}, 400)
        if isinstance(error, RecursionError):  # From parsing, or from printing a slot that only just parsed.
            return _json({"error": "The body's JSON is nested too deeply."}, 400)
        if isinstance(error, SanicException) and error.status_code < 500:
            message = _HTTP_ERRORS.get(error.status_code, "The request is not valid HTTP.")
            return _json({"error": message}, error.status_code)
        log_failure("A request", error)
        return _json({"error": "The server failed. Its log says where."}, 500)

    # This route streams so that a body is kept only after its sender is authenticated.
    @app.post("/nlg", stream=True)
    async def nlg(request: Request) -> HTTPResponse:
        body = await _body(request)
        started = time.monotonic()
        reply = await service.respond(decode(body, NLGRequest))
        metrics.count_reply(reply, time.monotonic() - started)
        return _json(reply or {})

    @app.route("/health", methods=["GET", "HEAD"], ignore_body=True)
    async def health(request: Request) -> HTTPResponse:
        return _json(_health(service))

    @app.route("/ready", methods=["GET", "HEAD"], ignore_body=True)
    async def ready(request: Request) -> HTTPResponse:
        is_ready = service.catalog.ready.is_set() and bool(service.catalog.serving.responses)
        return _json({"ready": is_ready}, 200 if is_ready else 503)

    @app.get("/metrics")
    async def prometheus(request: Request) -> HTTPResponse:
        return HTTPResponse(generate_latest(metrics.registry), content_type=CONTENT_TYPE_LATEST)

    add_playground(app, service, _body)
    return app


def _health(service: Service) -> dict[str, Any]:
    release, problems = service.catalog.serving, service.problems()
    if not service.catalog.ready.is_set():
        problems.append(LOADING)
    if not release.responses:
        problems.append("There are no responses to send. Give --domain, or a Rasa archive as --model.")
    return {
        "status": "degraded" if problems else "ok",
        "model": release.model.path.absolute().name if release.model else None,
        "model_id": release.model_id,
        "styles": release.styles.names if release.styles else (),
        "styling": service.catalog.styling,
        "shadow": service.shadow,
        "problems": problems,
    }


async def _body(request: Request) -> bytearray:
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise PayloadTooLarge("")
    body = bytearray()
    async for chunk in request.stream:  # type: ignore[union-attr]
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise PayloadTooLarge("")
    return body


def _json(content: object, status: int = 200, headers: dict[str, str] | None = None) -> HTTPResponse:
    headers = {"X-Content-Type-Options": "nosniff", **(headers or {})}
    return HTTPResponse(json.dumps(content, default=str), status, headers, "application/json")
