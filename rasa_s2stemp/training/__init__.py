"""Training: stages.py has the order, each stage has a file, and they share one loop."""

import os
from importlib.util import find_spec

from rasa_s2stemp.errors import INSTALL_TRAIN, TrainingError

if find_spec("torch") is None:
    raise TrainingError(f"Training needs torch. {INSTALL_TRAIN}")

# By default torch's idle threads spin, and so starve the one that another program has pushed off its core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
