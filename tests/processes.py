"""The command in a process of its own, on a machine that may lack some packages."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
S2STEMP = (sys.executable, "-m", "rasa_s2stemp")
HEAVY = ("torch", "transformers", "sentence_transformers", "rasa")
LIST_IMPORTS = {"PYTHONPROFILEIMPORTTIME": "1"}
_HIDE = """
from importlib.machinery import PathFinder

find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in {!r} else find(name, *rest)
"""


def without(folder, packages=HEAVY):
    """The environment of a Python in which these are not installed."""
    (folder / "site").mkdir(exist_ok=True)
    (folder / "site/sitecustomize.py").write_text(_HIDE.format(packages))
    return {"PYTHONPATH": f"{folder / 'site'}{os.pathsep}{ROOT}"}


def imported(log):
    """The packages that a process with ``LIST_IMPORTS`` names in its log."""
    return set(re.findall(r"\| +(\w+)$", log, re.MULTILINE))


def run(*arguments, **environment):
    command = [*S2STEMP, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=300)
