"""Logging that neither floods nor quotes users."""

import logging
import traceback
from functools import lru_cache

logger = logging.getLogger("rasa_s2stemp.nlg")


@lru_cache(maxsize=1024)
def warn_once(message: str) -> None:
    logger.warning("%s", message)


def log_failure(what: str, error: BaseException) -> None:
    """Log where an error arose, once, but not its message, which may hold a user's words."""
    frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
    warn_once(f"{what} failed with {type(error).__name__}:\n{frames}")
