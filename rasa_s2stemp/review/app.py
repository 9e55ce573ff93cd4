"""The review page's routes, and who may use them."""

import json
import re

import msgspec
from sanic import HTTPResponse, Request, Sanic

from rasa_s2stemp.errors import S2STempError
from rasa_s2stemp.nlg.auth import is_authorised
from rasa_s2stemp.nlg.logs import log_failure
from rasa_s2stemp.nlg.pages import page
from rasa_s2stemp.nlg.protocol import decode
from rasa_s2stemp.review.review import Edit, Query, Review

_THIS_MACHINE = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?", re.IGNORECASE)


def create_app(review: Review, token: str | None = None) -> Sanic:
    app = Sanic("s2stemp-review", env_prefix=None, configure_logging=False)
    app.config.update(ACCESS_LOG=False, AUTO_EXTEND=False, MOTD=False, REQUEST_MAX_SIZE=2**20)

    @app.on_request
    async def guard(request: Request) -> HTTPResponse | None:
        host, header = request.headers.get("host", ""), request.headers.get
        if token and not is_authorised(token, request.args.get("token"), header("authorization")):
            return _json({"error": "The token is missing or wrong."}, 401)
        # Another site can point its own name at this machine, but then has neither our name nor the token.
        if not token and not _THIS_MACHINE.fullmatch(host):
            return _json({"error": "Open this page as localhost, or set a token."}, 403)
        # Only our page can send JSON: a browser asks first for another site, and we never agree.
        same_host = header("origin", f"//{host}").endswith(f"//{host}")
        ours = header("sec-fetch-site", "same-origin" if same_host else "") == "same-origin"
        if request.method != "GET" and not (ours and header("content-type") == "application/json"):
            return _json({"error": "Only the review page itself can make changes."}, 403)
        return None

    @app.exception(Exception)
    async def explain(request: Request, error: Exception) -> HTTPResponse:
        if isinstance(error, S2STempError | msgspec.ValidationError):
            return _json({"error": str(error)}, 400)
        if (status := getattr(error, "status_code", 500)) < 500:
            return _json({"error": "There is no such route, or the request is too large."}, status)
        log_failure("A request", error)
        return _json({"error": "The server failed. Its log says where."}, 500)

    @app.get("/")
    async def index(request: Request) -> HTTPResponse:
        return page(__package__, "review")

    @app.get("/<name:status|facets|replies|wordings|corrections|figures|export>")
    async def view(request: Request, name: str) -> HTTPResponse:
        return _json(getattr(review, name)(msgspec.convert(dict(request.query_args), Query, strict=False)))

    @app.post("/edit")
    async def edit(request: Request) -> HTTPResponse:
        return _json({"undo": msgspec.structs.asdict(review.apply(decode(request.body, Edit)))})

    return app


def _json(content: object, status: int = 200) -> HTTPResponse:
    headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
    if status == 401:
        headers["WWW-Authenticate"] = 'Basic realm="s2stemp"'
    return HTTPResponse(json.dumps(content, default=str), status, headers, "application/json")
