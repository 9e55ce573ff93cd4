"""Text that looks like personal data. Names are beyond these patterns."""

import re

_PATTERNS = {
    "email address": r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{2,63}){1,4}",
    "IBAN": r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){3,7}(?: ?[A-Z0-9]{1,3})?\b",
    "IP address": r"(?<![\d.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)",
    "ID number": r"(?<!\d)(?:\d{3}-\d\d-\d{4}|\d{17}[\dXx])(?!\d)",
    "card number": r"(?<!\d)\d{4}(?:[ -]?\d){9,15}(?!\d)",
    # Not a date, a range of years or an amount.
    "phone or account number": r"(?<![\d$€£¥.,-])(?!\d{4}[.-]\d\d?[.-]\d\d?\b|\d\d?[.-]\d\d?[.-]\d{4}\b"
    r"|(?:19|20)\d\d-(?:19|20)\d\d\b)\+?\(?\d(?:(?:[ .-]|\) ?| \()?\d){6,14}(?!\d)",
    "street address": r"\b\d{1,5} (?:[A-Z][a-z]{1,20} ){1,3}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard)\b"
    r"|[\u4e00-\u9fff]{2,6}[路街巷]\d{1,5}号",
}
_KINDS = list(_PATTERNS)
_PERSONAL = re.compile("|".join(f"({pattern})" for pattern in _PATTERNS.values()), re.ASCII)
_HINT = re.compile(r"[\d@]")
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def has_personal_data(text: str) -> bool:
    return masked(text) != text


def masked(text: str) -> str:
    """The text with the kind of each piece of personal data in its place: "Call <phone ...>"."""
    plain = text if text.isascii() else text.translate(_HALF_WIDTH)
    if not _HINT.search(plain):
        return text
    plain, found = _PERSONAL.subn(lambda match: f"<{_KINDS[(match.lastindex or 1) - 1]}>", plain)
    return plain if found else text
