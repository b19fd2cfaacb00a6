"""The one place where TOML is parsed."""

import re
from typing import Any

from seeit.model import SeeitError
from seeit.workspace import limits
from seeit.workspace.files import UnreadableError

_STRING_OR_COMMENT = (
    r'(?s)"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#[^\n]*+"""
)


def load_toml(file: str, text: str) -> dict[str, Any]:
    """Raises `UnreadableError` if it is not valid, and `SeeitError` if it may be but is past a limit."""
    # Assistants read TOML 1.1, which the standard library does not.
    import tomli

    try:
        size = len(text.encode())
    except UnicodeError:
        raise UnreadableError("it is not saved as UTF-8") from None
    if size > limits.TOML_BYTES:
        raise SeeitError(f"{file} is over the limit of {limits.TOML_BYTES >> 20} MB for a TOML file")
    if _has_a_deep_key(text):
        raise SeeitError(f"{file} has a dotted key that is over the limit of {limits.TOML_KEY_PARTS} parts")
    try:
        return tomli.loads(text)
    except (ValueError, RecursionError) as error:
        # The parser's own message may quote the file.
        place = re.search(r"\(at (line \d+, column \d+)\)$", str(error))
        raise UnreadableError(f"the mistake is at {place[1] if place else 'its end'}") from None


def _has_a_deep_key(text: str) -> bool:
    """The parser's time and memory grow with the square of a key's parts."""
    if all(line.count(".") < limits.TOML_KEY_PARTS for line in text.split("\n")):
        return False
    pieces = re.split(r"[\n,=]", re.sub(_STRING_OR_COMMENT, "", text))
    return any(piece.count(".") >= limits.TOML_KEY_PARTS for piece in pieces)
