"""Installs the package alone into a clean environment, and serves an export there with no model hub.

    python -m training.benchmarks.install --model builtin [--python python3.13]

Exits with 1 if no reply is styled, or if the environment and the export together are too large.
"""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from training.benchmarks import timing
from training.benchmarks.server import ask, make_domain, make_request, server

ROOT = Path(__file__).parents[2]
MAX_MEGABYTES = 300
# For serving an English export. docs/server.md has the same.
UNNEEDED = "fsspec hf-xet huggingface-hub jieba joblib nltk pyyaml rapidfuzz regex setuptools pip".split()
C_LIBRARY = "libonnxruntime.so*"  # The Python module has its own copy.


def megabytes(folder: Path) -> float:
    return sum(file.lstat().st_size for file in folder.rglob("*")) / 10**6


def main() -> int:
    parser = timing.parser(__doc__)
    parser.add_argument("--model", required=True, help="a model with an English question style")
    parser.add_argument("--python", default=sys.executable)
    args = parser.parse_args()
    with TemporaryDirectory() as temporary:
        environment, exported, domain = (Path(temporary, name) for name in ("venv", "exported", "domain.yml"))
        python = environment / "bin/python"
        subprocess.run([args.python, "-m", "venv", environment], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-compile", ROOT], check=True)
        subprocess.run(
            [python, "-I", "-m", "rasa_s2stemp", "export", "--model", args.model, "--out", exported],
            check=True,
        )
        whole = megabytes(environment)
        subprocess.run([python, "-m", "pip", "uninstall", "--quiet", "--yes", *UNNEEDED], check=True)
        for file in environment.rglob(C_LIBRARY):
            file.unlink()
        sizes = [megabytes(environment), megabytes(exported)]
        domain.write_text(json.dumps(make_domain("question")))
        os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HOME": str(Path(temporary, "empty"))}
        serve = (
            "-I",
            "-m",
            "rasa_s2stemp",
            "serve",
            "--model",
            exported,
            "--domain",
            domain,
            "--deadline",
            20,
            "--port",
        )
        with server(*serve, python=python) as port:
            outcome = asyncio.run(ask(port, make_request("utter_styled", "I got the job", "first")))
    print(
        "The environment has {:.0f} MB, or {:.0f} when trimmed. The export has {:.0f}.".format(whole, *sizes)
    )
    return timing.verdict(
        {"a styled reply": outcome == "styled", f"at most {MAX_MEGABYTES} MB": sum(sizes) <= MAX_MEGABYTES}
    )


if __name__ == "__main__":
    sys.exit(main())
