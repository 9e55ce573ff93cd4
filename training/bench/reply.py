"""One reply on one core, against a small language model; and the server's start-up. Exits with 1 on a miss.

    python -m training.bench.reply --model builtin --pairs DATA/real-news/test.tsv

The language model comes from the Hugging Face hub. The server's memory is read on Linux only.
"""

import re
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import torch

from rasa_s2stemp.corpus.files import read_pairs
from rasa_s2stemp.reply.responder import Responder
from rasa_s2stemp.reply.style import Style
from training.bench import timing

RIVAL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MIN_SPEED_UP = 40
MAX_TAIL = 3
_MESSAGES, _RIVAL_MESSAGES, _WARM_UP = 300, 20, 3
_RIVAL_TOKENS = 20
_TASKS = {"question": "follow-up question", "positive": "positive remark"}


def latencies(voice: Style, messages: Sequence[str]) -> list[float]:
    """Milliseconds for each message, from text to text, after a few to warm up."""
    return [1000 * timing.timed(partial(voice.reply, message)) for message in messages][_WARM_UP:]


def rival_latencies(task: str, examples: Sequence[tuple[str, str]], messages: Sequence[str]) -> list[float]:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(RIVAL)
    model = AutoModelForCausalLM.from_pretrained(RIVAL, dtype=torch.float32).eval()
    chat = [{"role": "system", "content": f"Reply to the user with one short {task}."}]
    for message, response in examples:
        chat += [{"role": "user", "content": message}, {"role": "assistant", "content": response}]

    def reply(message: str) -> str:
        turns = [*chat, {"role": "user", "content": message}]
        inputs = tokenizer.apply_chat_template(
            turns, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        output = model.generate(**inputs, max_new_tokens=_RIVAL_TOKENS, do_sample=False)
        return str(tokenizer.decode(output[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True))

    return [1000 * timing.timed(partial(reply, message)) for message in messages][_WARM_UP:]


def server_start(model: Path) -> str:
    """From starting the process until its styles have loaded."""
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    command = [sys.executable, "-m", "rasa_s2stemp", "serve", "--model", str(model), "--port", str(port)]
    started = time.monotonic()
    with subprocess.Popen(command) as server:
        try:
            while '"styles": ["' not in _get(port, "/health"):
                if server.poll() is not None:
                    sys.exit("The server did not start.")
                time.sleep(0.05)
            seconds, metrics = time.monotonic() - started, _get(port, "/metrics")
        finally:
            server.terminate()
    found = re.search(r"\nprocess_resident_memory_bytes (\S+)", metrics)
    return f"{seconds:.1f} s" + (f", {float(found[1]) / 2**20:.0f} MB" if found else "")


def _get(port: int, route: str) -> str:
    connection = HTTPConnection("127.0.0.1", port, timeout=600)
    try:
        connection.request("GET", route)
        return connection.getresponse().read().decode()
    except OSError:
        return ""
    finally:
        connection.close()


def main() -> int:
    parser = timing.parser(__doc__)
    parser.add_argument("--model", type=Path, required=True, help="builtin, or a model with an English style")
    parser.add_argument("--style", default="question", choices=_TASKS)
    parser.add_argument("--pairs", type=Path, required=True, help="messages; the last two go in the prompt")
    args = parser.parse_args()
    start_up, pairs = server_start(args.model), read_pairs(args.pairs)
    torch.set_num_threads(1)
    messages, responder = [message for message, _ in pairs[:-2]], Responder.load(args.model)
    ours = latencies(responder.style(args.style), messages[: _WARM_UP + _MESSAGES])
    theirs = rival_latencies(_TASKS[args.style], pairs[-2:], messages[: _WARM_UP + _RIVAL_MESSAGES])
    median, rival = statistics.median(ours), statistics.median(theirs)
    p99 = statistics.quantiles(ours, n=100, method="inclusive")[98]
    print(f"The server with the styles {', '.join(responder.styles)}: ready in {start_up}")
    print(f"One reply on one core\n  {RIVAL}, {len(theirs)} messages: median {rival:.0f} ms")
    print(f"  ours, {len(ours)} messages: median {median:.1f} ms, {rival / median:.1f}x; p99 {p99:.1f} ms")
    return timing.verdict(
        {
            f"{MIN_SPEED_UP} times faster": rival >= MIN_SPEED_UP * median,
            f"p99 under {MAX_TAIL} times the median": p99 < MAX_TAIL * median,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
