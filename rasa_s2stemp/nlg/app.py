"""The HTTP routes."""

import time
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sanic import HTTPResponse, Request, Sanic

from rasa_s2stemp.nlg.metrics import Metrics
from rasa_s2stemp.nlg.playground import add_playground
from rasa_s2stemp.nlg.protocol import NLGRequest, decode
from rasa_s2stemp.nlg.service import Service
from rasa_s2stemp.nlg.web import guarded_app, json_response, read_body

MAX_BODY_BYTES = 64 * 2**20
LOADING = "The styles are still loading. Until then, responses go out as authored."
ROUTES = ("/", "/nlg", "/health", "/ready", "/metrics", "/playground")


def create_app(service: Service, token: str | None = None) -> Sanic:
    app = guarded_app("s2stemp", token, MAX_BODY_BYTES, ("/health", "/ready"), "Rasa's url must end in /nlg.")
    app.config.KEEP_ALIVE_TIMEOUT = 120  # Beyond a balancer's, so that it reuses no closing connection.
    # Sanic keeps each closed connection in memory for half of the first, and for the second.
    app.config.update(REQUEST_TIMEOUT=5, GRACEFUL_SHUTDOWN_TIMEOUT=2.5)
    metrics = Metrics(lambda: bool(_health(service)["problems"]))

    @app.on_response
    async def count(request: Request, response: HTTPResponse) -> None:
        metrics.requests.labels(request.path if request.path in ROUTES else "other", response.status).inc()

    @app.post("/nlg", stream=True)
    async def nlg(request: Request) -> HTTPResponse:
        body = await read_body(request)
        started = time.monotonic()
        reply = await service.respond(decode(body, NLGRequest))
        metrics.count_reply(reply, time.monotonic() - started)
        return json_response(reply or {})

    @app.route("/health", methods=["GET", "HEAD"], ignore_body=True)
    async def health(request: Request) -> HTTPResponse:
        return json_response(_health(service))

    @app.route("/ready", methods=["GET", "HEAD"], ignore_body=True)
    async def ready(request: Request) -> HTTPResponse:
        is_ready = service.catalog.ready.is_set() and bool(service.catalog.serving.responses)
        return json_response({"ready": is_ready}, 200 if is_ready else 503)

    @app.get("/metrics")
    async def prometheus(request: Request) -> HTTPResponse:
        return HTTPResponse(generate_latest(metrics.registry), content_type=CONTENT_TYPE_LATEST)

    add_playground(app, service)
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
