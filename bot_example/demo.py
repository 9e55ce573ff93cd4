"""Train the meetings bot, start its three servers, and chat with it. `make demo` runs this.

With no terminal, it plays the bot's demo.txt against an empty, temporary calendar.
"""

import argparse
import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

BOT = Path(__file__).resolve().parent
BOTS = {"en": BOT, "zh": BOT / "zh"}
START_SECONDS = 300
ENVIRONMENT = {
    **os.environ,
    "RASA_TELEMETRY_ENABLED": "false",
    "SANIC_HOST": "127.0.0.1",  # the action server's
    "PYTHONWARNINGS": "ignore",
    "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "NO_PROXY": ",".join(filter(None, ["127.0.0.1", os.environ.get("NO_PROXY")])),
}
# Importing Sanic turns on every library's deprecation warnings, whatever PYTHONWARNINGS says, and Rasa turns
# on those that Matplotlib gives when it is imported.
QUIET_RASA = (
    "import sanic, warnings; warnings.simplefilter('ignore', DeprecationWarning); "
    "import matplotlib; from rasa.__main__ import main; main()"
)
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextmanager
def running(
    *arguments: str, bot: Path = BOT, log: Path | None = None, calendar: Path | None = None
) -> Iterator["subprocess.Popen[bytes]"]:
    """Run Python in the bot's folder. It and its children end with the block."""
    with ExitStack() as stack:
        output = stack.enter_context(log.open("wb")) if log else None
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=bot,
            env=ENVIRONMENT | ({"MEETINGS_CALENDAR": str(calendar)} if calendar else {}),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)  # none of them holds anything worth saving
            process.wait()


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


def wait_for(url: str, process: "subprocess.Popen[bytes]", log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), HTTP.open(url, timeout=5) as response:
            if b"still loading" not in response.read():  # The NLG server answers before its styles are ready.
                return
        time.sleep(0.5)
    sys.exit(f"A server didn't start. The end of {log}:\n{log.read_text(errors='replace')[-2000:]}")


def train(bot: Path) -> None:
    print("Training. The first time takes a few minutes.", flush=True)
    with running("-c", QUIET_RASA, "train", "--fixed-model-name", "demo", bot=bot) as process:
        if process.wait():
            sys.exit("Training failed.")


def start_servers(stack: ExitStack, bot: Path, calendar: Path | None = None) -> str:
    """Start the servers on free ports, so that a bot on the usual ones is left alone. Returns Rasa's URL."""
    print("Starting the NLG server, the action server and Rasa.", flush=True)
    ports = dict(zip(("nlg", "actions", "rasa"), map(str, free_ports(3)), strict=True))
    urls = {name: f"http://127.0.0.1:{port}" for name, port in ports.items()}
    logs = bot / "logs"
    logs.mkdir(exist_ok=True)
    endpoints, model = logs / "endpoints.yml", "models/demo.tar.gz"
    endpoints.write_text(
        yaml.safe_dump(
            {"nlg": {"url": f"{urls['nlg']}/nlg"}, "action_endpoint": {"url": f"{urls['actions']}/webhook"}}
        )
    )
    commands = {
        "nlg": ("rasa_s2stemp", "serve", "--model", model),
        "actions": ("rasa_sdk", "--actions", "actions"),
        "rasa": ("rasa", "run", "--model", model, "--endpoints", str(endpoints), "-i", "127.0.0.1"),
    }
    processes = {
        name: stack.enter_context(
            running(
                "-m", *command, "--port", ports[name], bot=bot, log=logs / f"{name}.log", calendar=calendar
            )
        )
        for name, command in commands.items()
    }
    for name, process in processes.items():
        wait_for(urls[name] + ("/" if name == "rasa" else "/health"), process, logs / f"{name}.log")
    print(f"The playground is at {urls['nlg']}/", flush=True)
    return urls["rasa"]


def send(rasa: str, message: str, sender: str = "demo") -> list[str]:
    body = json.dumps({"sender": sender, "message": message}).encode()
    request = urllib.request.Request(
        f"{rasa}/webhooks/rest/webhook", body, {"Content-Type": "application/json"}
    )
    with HTTP.open(request, timeout=60) as response:
        return [reply["text"] for reply in json.load(response)]


def show(replies: list[str]) -> None:
    for reply in replies:
        print("bot> " + reply.replace("\n", "\n     "), flush=True)


def play(rasa: str, bot: Path) -> None:
    for message in (bot / "demo.txt").read_text(encoding="utf-8").splitlines():
        print(f"you> {message}")
        if not (replies := send(rasa, message)):
            sys.exit(f"The bot didn't answer. See the logs in {bot / 'logs'}.")
        show(replies)


def chat(rasa: str, bot: Path) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` line editing and history)
    print("Book a meeting, or tell the bot about your day. Ctrl-D or /stop ends the chat.")
    try:
        while (message := input("you> ").strip()) != "/stop":
            if message:
                show(send(rasa, message) or [f"(No reply. The logs are in {bot / 'logs'}.)"])
    except EOFError:
        print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", nargs="?", choices=BOTS, default="en")
    parser.add_argument("--serve", action="store_true", help="print the REST address and wait, with no chat")
    parser.add_argument("--no-train", action="store_true", help="use the model of the last run")
    options = parser.parse_args()
    bot = BOTS[options.language]
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, lambda number, _: sys.exit(128 + number))
    if not options.no_train:
        train(bot)
    with ExitStack() as stack:
        try:
            if options.serve:
                print(f"POST to {start_servers(stack, bot)}/webhooks/rest/webhook. Ctrl-C stops.", flush=True)
                threading.Event().wait()
            elif sys.stdin.isatty():
                chat(start_servers(stack, bot), bot)
            else:
                calendar = Path(stack.enter_context(TemporaryDirectory()), "calendar.db")
                play(start_servers(stack, bot, calendar), bot)
        except OSError as error:
            sys.exit(f"{error}. See the logs in {bot / 'logs'}.")


if __name__ == "__main__":
    main()
