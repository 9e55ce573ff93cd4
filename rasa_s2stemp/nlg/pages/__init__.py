"""The look and the code that the playground and the review page share."""

import base64
import hashlib
import json
from importlib.resources import files

from sanic import HTTPResponse

from rasa_s2stemp.reply.reasons import Guard, Reason, Source


def page(package: str, name: str) -> HTTPResponse:
    """A package's NAME.html and NAME.js as one document, so that a ``?token=`` opens all of it."""
    shared, own = files(__package__), files(package)
    meanings = {each.value: each.meaning for kind in (Reason, Guard, Source) for each in kind}
    script = f"'use strict';\nconst MEANINGS = {json.dumps(meanings)};\n"
    script += (shared / "shared.js").read_text("utf-8") + (own / f"{name}.js").read_text("utf-8")
    style, html = (shared / "shared.css").read_text("utf-8"), (own / f"{name}.html").read_text("utf-8")
    html = html.replace("</head>", f"<style>{style}</style></head>").replace(
        "</body>", f"<script>{script}</script></body>"
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    headers = {"Content-Security-Policy": policy, "Referrer-Policy": "no-referrer"}
    return HTTPResponse(html, headers=headers, content_type="text/html; charset=utf-8")
