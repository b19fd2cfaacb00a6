"""JSON as settings files hold it: strict, or with comments and trailing commas."""

import json
import re
from typing import Any

from seeit.workspace.files import UnreadableError

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'


class MalformedJsonError(UnreadableError):
    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(f"{cause} on line {line}")
        self.cause = cause
        self.line = line


def parse_object(text: str, *, lenient: bool = False) -> dict[str, Any]:
    """A settings object. An empty file holds no settings."""
    if lenient:
        text = _without_extras(text)
    if not text.strip():
        return {}
    try:
        value = json.loads(text, parse_constant=_refuse)
    except json.JSONDecodeError as error:
        raise MalformedJsonError("it is not valid JSON", error.lineno) from None
    except (RecursionError, ValueError):
        raise MalformedJsonError("it is too deeply nested, or holds a bad number") from None
    if not isinstance(value, dict):
        raise MalformedJsonError("it holds something other than a JSON object")
    return value


def _refuse(constant: str) -> None:
    raise ValueError(constant)


def _without_extras(text: str) -> str:
    """Blank out comments, then trailing commas, and leave strings and line numbers as they are."""

    def blank(match: re.Match[str]) -> str:
        return match[0] if match[0].startswith('"') else " " + "\n" * match[0].count("\n")

    text = re.sub(rf"{_STRING}|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)", blank, text)
    return re.sub(rf"{_STRING}|,(?=\s*+[\]}}])", blank, text)


def numbered_strings(text: str, key: str, values: object) -> list[tuple[int, str]]:
    """The strings of the array under `key`, each with the line that holds it."""
    strings = [value for value in values if isinstance(value, str)] if isinstance(values, list) else []
    position = max(text.rfind(f'"{key}"'), 0)
    line = text.count("\n", 0, position) + 1
    numbered = []
    for string in strings:
        found = text.find(json.dumps(string, ensure_ascii=False), position)
        if found >= 0:
            line += text.count("\n", position, found)
            position = found + 1
        # A lone surrogate escape is valid JSON but names no file.
        numbered.append((line, string.encode("utf-8", "replace").decode()))
    return numbered
