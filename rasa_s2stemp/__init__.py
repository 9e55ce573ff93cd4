"""Follow-up questions and positive remarks for Rasa assistants.

The names in ``__all__`` are the Python interface; every submodule is internal. They load on first
use, so importing the package loads neither torch nor Rasa.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rasa_s2stemp.errors import S2STempError
    from rasa_s2stemp.plugin.component import S2STempComponent
    from rasa_s2stemp.plugin.nlg import S2STempNLG
    from rasa_s2stemp.reply.responder import Responder
    from rasa_s2stemp.reply.result import Reply

__version__ = "0.2.0"
__all__ = ["Reply", "Responder", "S2STempComponent", "S2STempError", "S2STempNLG"]

_HOMES = {
    "Reply": "reply.result",
    "Responder": "reply.responder",
    "S2STempComponent": "plugin.component",
    "S2STempError": "errors",
    "S2STempNLG": "plugin.nlg",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
