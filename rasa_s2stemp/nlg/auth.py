"""One secret, accepted in each of the three forms in which Rasa can send it."""

import base64
import hashlib
import hmac
from contextlib import suppress

from rasa_s2stemp.errors import ConfigError


def check_token(token: str | None) -> str | None:
    """Refuses an empty token too: it is usually an unset variable, and must not open the server."""
    if token is not None and not (token and token.isascii() and token.isprintable() and " " not in token):
        raise ConfigError("The token must be one or more printable ASCII characters, without spaces.")
    return token


def is_authorised(token: str, query_token: str | None, authorization: str | None) -> bool:
    """Whether the token came as ``?token=``, as a bearer token, or as the password of basic auth."""
    offered = [query_token or ""]
    scheme, _, credentials = (authorization or "").partition(" ")
    if scheme.lower() == "bearer":
        offered.append(credentials.strip())
    elif scheme.lower() == "basic":
        with suppress(ValueError):
            offered.append(base64.b64decode(credentials).decode("latin-1").partition(":")[2])
    return any(hmac.compare_digest(_digest(secret), _digest(token)) for secret in offered)


def _digest(secret: str) -> bytes:
    """Digests are all of one length, so comparing them doesn't give away the token's."""
    return hashlib.sha256(secret.encode(errors="backslashreplace")).digest()
