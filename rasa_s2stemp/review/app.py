"""The review page's routes, and who may use them."""

import re

import msgspec
from msgspec.structs import asdict
from sanic import HTTPResponse, Request, Sanic

from rasa_s2stemp.nlg.pages import page
from rasa_s2stemp.nlg.protocol import decode
from rasa_s2stemp.nlg.web import guarded_app, json_response, read_body
from rasa_s2stemp.review.review import Edit, Query, Review

_THIS_MACHINE = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?", re.IGNORECASE)


def create_app(review: Review, token: str | None = None) -> Sanic:
    app = guarded_app("s2stemp-review", token, max_body_bytes=2**20)

    @app.on_request
    async def guard(request: Request) -> HTTPResponse | None:
        host, header = request.headers.get("host", ""), request.headers.get
        # Another site can point its own name at this machine, but then has neither our name nor the token.
        if not token and not _THIS_MACHINE.fullmatch(host):
            return json_response({"error": "Open this page as localhost, or set a token."}, 403)
        # Only our page can send JSON: a browser asks first for another site, and we never agree.
        same_host = header("origin", f"//{host}").endswith(f"//{host}")
        ours = header("sec-fetch-site", "same-origin" if same_host else "") == "same-origin"
        if request.method != "GET" and not (ours and header("content-type") == "application/json"):
            return json_response({"error": "Only the review page itself can make changes."}, 403)
        return None

    @app.get("/")
    async def index(request: Request) -> HTTPResponse:
        return page(__package__, "review")

    @app.get("/<name:status|facets|replies|wordings|corrections|figures|export>")
    async def view(request: Request, name: str) -> HTTPResponse:
        query = msgspec.convert(dict(request.query_args), Query, strict=False)
        return json_response(getattr(review, name)(query))

    @app.post("/edit", stream=True)
    async def edit(request: Request) -> HTTPResponse:
        return json_response({"undo": asdict(review.apply(decode(await read_body(request), Edit)))})

    return app
