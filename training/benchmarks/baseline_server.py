"""The plainest NLG server, which server.py measures ours against.

For each request it rebuilds Rasa's tracker and calls Rasa's renderer.

    python training/baseline_server.py DOMAIN PORT
"""

import sys

from rasa.core.nlg import TemplatedNaturalLanguageGenerator
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from sanic import HTTPResponse, Request, Sanic, response


def main(domain_file: str, port: str) -> None:
    domain = Domain.load(domain_file)
    renderer = TemplatedNaturalLanguageGenerator(domain.responses)
    app = Sanic("baseline", configure_logging=False)

    @app.post("/nlg")
    async def nlg(request: Request) -> HTTPResponse:
        call = request.json
        state = call["tracker"]
        tracker = DialogueStateTracker.from_dict(state["sender_id"], state["events"], domain.slots)
        reply = await renderer.generate(
            call["response"], tracker, call["channel"]["name"], **call["arguments"]
        )
        return response.json(reply)

    app.run(host="127.0.0.1", port=int(port), access_log=False, motd=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
