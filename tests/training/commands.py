"""`s2stemp train` as users start it."""

import json
import os
import socket
import subprocess
import sys


def train_arguments(folder, settings):
    """The arguments that train the style `question` into ``folder``/out."""
    (folder / "style.yml").write_text(json.dumps({"device": "cpu"} | settings, default=str))
    return ["train", "--style", "question", "--config", f"{folder}/style.yml", "--out", f"{folder}/out"]


def torchrun(*arguments):
    """Run two processes that meet on loopback, and return what they printed."""
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    command = [*launcher, "--master-addr", "127.0.0.1", "--master-port", str(port), *arguments]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    with subprocess.Popen(
        command, env=os.environ | loopback, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            output, _ = process.communicate(timeout=300)
        finally:
            process.terminate()  # which it passes on, unlike a kill
    assert process.returncode == 0, output
    return output
