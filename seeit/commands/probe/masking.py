"""The copies in a twin: they keep what decides access or loading, and none of the user's own text."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from seeit.assistants.program import Json
from seeit.core.front_matter import parse_front_matter
from seeit.core.text import as_bytes
from seeit.secrets.keys import keys_in, without_keys

# The other keys of front matter can name hooks, tools and servers.
_DECIDING_KEYS = ("name", "paths", "globs", "alwaysApply", "disable-model-invocation")


def masked_prose(text: str, keeps_import: Callable[[str], str]) -> str:
    """The same size and the same Markdown, with an `x` for each letter.

    `keeps_import` may restore an import.
    """

    def masked(found: re.Match[str]) -> str:
        kept = keeps_import(found[1]) if found[1] and without_keys(found[1]) == found[1] else ""
        return (
            f"@{kept}" if kept else re.sub(r"[^\W_]", lambda letter: "x" * len(as_bytes(letter[0])), found[0])
        )

    return re.sub(r"(?<!\S)@((?:\\ |\S)+)|[^\s]+", masked, text)


def masked_instructions(text: str, keeps_import: Callable[[str], str], markers: tuple[str, str]) -> str:
    """The `markers` go at the start of its description and of its body."""
    front = parse_front_matter(text)
    body = f"{markers[1]}\n{masked_prose(front.body if front else text, keeps_import)}"
    if front is None:
        return body
    lines = text.splitlines()[: front.body_line - 2]
    starts = sorted((value.line, key) for key, value in front.values.items())
    kept = ["---"]
    for (start, key), (end, _) in pairwise([*starts, (len(lines) + 1, "")]):
        if key in _DECIDING_KEYS:
            kept += map(without_keys, lines[start - 1 : end - 1])
        elif key == "description" and (size := len(as_bytes(front.text(key)))):
            kept.append(f"description: {markers[0]:x<{size}}")
    return "\n".join([*kept, "---", body])


def masked_ignore_file(text: str) -> str:
    return without_keys(re.sub(r"(?m)^#[^\r\n]*", "#", text))


def known_settings(
    values: Json, keys: Sequence[str], moved: Callable[[str], str], start: str = ""
) -> tuple[Json, list[str]]:
    """The settings under some dotted `keys`, with their paths `moved`; and the keys that were left out."""
    kept, left_out = {}, []
    for key, value in values.items():
        if start + key in keys:
            kept[key] = _harmless(value, moved)
        elif isinstance(value, dict) and any(each.startswith(f"{start}{key}.") for each in keys):
            kept[key], others = known_settings(value, keys, moved, f"{start}{key}.")
            left_out += others
        else:
            left_out.append(start + key)
    return kept, left_out


def _harmless(value: Any, moved: Callable[[str], str]) -> Any:
    """A deny rule may quote a command, with its password."""
    if isinstance(value, dict):
        return {moved(key): _harmless(each, moved) for key, each in value.items()}
    if isinstance(value, list):
        return [
            _harmless(each, moved) for each in value if not (isinstance(each, str) and keys_in("rule", each))
        ]
    return moved(without_keys(value)) if isinstance(value, str) else value
