"""s2stemp generate"""

import argparse
import json
import sys
from dataclasses import asdict

from rasa_s2stemp.models.moves import Segment
from rasa_s2stemp.reply.result import Reply, as_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_style_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument(
        "--explain", action="store_true", help="also show every candidate, and its score or guard"
    )
    parser.add_argument("message", nargs="?", metavar="MESSAGE", help="default: each line of standard input")


def add_style_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    parser.add_argument("--style", required=True, metavar="NAME")


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="models",
        metavar="PATH",
        help="a Rasa archive, a folder of them, a folder from `s2stemp train`, "
        "builtin or builtin:zh (default: models)",
    )


def run(args: argparse.Namespace) -> int:
    from rasa_s2stemp.reply.responder import Responder

    style = Responder.load(args.model).style(args.style)
    lines = (line.decode("utf-8-sig", "replace").rstrip("\r\n") for line in sys.stdin.buffer)
    for message in lines if args.message is None else [args.message]:
        reply = style.reply(message)
        if args.json:
            candidates = {"candidates": list(map(asdict, reply.candidates))} if args.explain else {}
            print(json.dumps(as_json(reply) | candidates, ensure_ascii=False), flush=True)
        elif args.explain:
            print(_explanation(reply), flush=True)
        else:
            # An empty line keeps the replies in step with the messages.
            print(reply.text or "", flush=True)
            if reply.text is None:
                print(f"(declined: {reply.reason})", file=sys.stderr)
    return 0


def bracketed(segments: tuple[Segment, ...]) -> str:
    return " ".join(f"[{segment.text}]{segment.state}" for segment in segments)


def _explanation(reply: Reply) -> str:
    lines = [reply.text or f"(declined: {reply.reason})"]
    if reply.kind:
        lines.append(f"  kind of message: {reply.kind}")
    for candidate in reply.candidates:
        verdict = candidate.dropped or f"{candidate.score:.3f}"
        filler = f": {candidate.filler}" if candidate.filler else ""
        text = bracketed(candidate.segments) or candidate.text
        lines.append(f"  {verdict:<16}{candidate.source:<11}{text}  ({candidate.move}{filler})")
    return "\n".join(lines)
