"""The playground's routes: a message, the response that a user would get, and what each style makes of it."""

import asyncio
import uuid
from dataclasses import asdict
from typing import Any

from msgspec import Struct, convert
from sanic import HTTPResponse, Request, Sanic

from rasa_s2stemp.nlg.pages import page
from rasa_s2stemp.nlg.protocol import NLGRequest, decode
from rasa_s2stemp.nlg.service import Service
from rasa_s2stemp.nlg.web import json_response, read_body
from rasa_s2stemp.reply.overrides import NO_OVERRIDES


class Try(Struct):
    message: str
    response: str = ""


def add_playground(app: Sanic, service: Service) -> None:
    one_at_a_time = asyncio.Lock()  # Rasa's requests need the cores more.

    @app.get("/")
    async def playground(request: Request) -> HTTPResponse:
        return page("rasa_s2stemp.nlg.pages", "playground")

    @app.get("/playground")
    async def responses(request: Request) -> HTTPResponse:
        known = service.catalog.serving.responses
        styled = {
            name for name in known if any("s2stemp" in str(each.get("metadata")) for each in known[name])
        }
        return json_response({"styled": sorted(styled), "others": sorted(known.keys() - styled)})

    @app.post("/playground", stream=True)
    async def answer(request: Request) -> HTTPResponse:
        asked = decode(await read_body(request), Try)
        # As Rasa would, it names its archive: the one whose responses and styles the page shows.
        events = [{"event": "user", "metadata": {"model_id": service.catalog.serving.model_id}}]
        tracker = {"sender_id": uuid.uuid4().hex, "latest_message": {"text": asked.message}, "events": events}
        as_rasa = convert({"response": asked.response, "tracker": tracker}, NLGRequest)
        async with one_at_a_time:
            sent = await service.respond(as_rasa) if asked.response else None
            styles = await asyncio.to_thread(_replies, service, asked.message)
        return json_response({"sent": sent or None, "styles": styles})


def _replies(service: Service, message: str) -> list[dict[str, Any]]:
    loaded, overrides = service.catalog.serving.styles, service.overrides.by_style or {}
    styles = map(loaded.responder.style, loaded.names) if loaded and loaded.responder else ()
    return [
        {
            "style": each.name,
            **asdict(each.reply(message, (), (), "", overrides.get(each.name, NO_OVERRIDES))),
        }
        for each in styles
    ]
