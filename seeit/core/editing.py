"""Adding to a JSON or TOML file, and leaving the rest of its text as it is.

An edit counts only if the text then parses to what was meant.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from seeit.core.files import UnreadableError
from seeit.core.model import SeeitError
from seeit.core.records import MalformedJsonError, items, load_toml, parse_object
from seeit.core.text import newline_of

Value = list[str] | str | bool
_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*+"|\S""")


def parse_toml(text: str) -> dict[str, Any] | None:
    """Parses TOML. None if it is not valid or is past a limit; `load_toml` would say why."""
    try:
        return load_toml("", text)
    except (UnreadableError, SeeitError):
        return None


def json_with(text: str, keys: Sequence[str], value: Value, *, lenient: bool = False) -> str | None:
    """Extends the list at `keys`, or sets any other value there. None if that cannot be done.

    With `lenient`, the text may have comments and trailing commas.
    """
    if text.strip() in ("", "{}"):
        return json.dumps(_nested(keys, value), indent=2, ensure_ascii=False) + "\n"
    attempts = [*_in_place(text, keys[-1], value), *_json_members(text, keys, value)]
    return _first_right(text, attempts, partial(parse_json, lenient=lenient), keys[:-1], {keys[-1]: value})


def json_without(text: str, keys: Sequence[str], item: str) -> str | None:
    """Takes a string out of the list at `keys`. None if that cannot be done."""
    meant = parse_json(text)
    if item not in items(meant, *keys):
        return text
    items(meant, *keys).remove(item)
    literal = re.escape(_literal(item))
    places = chain(re.finditer(rf"{literal}\s*,\s*", text), re.finditer(rf"(?:,\s*)?{literal}", text))
    attempts = (text[: place.start()] + text[place.end() :] for place in places)
    return next((attempt for attempt in attempts if parse_json(attempt) == meant), None)


def parse_json(text: str, *, lenient: bool = False) -> dict[str, Any] | None:
    """Parses a settings object. None if it is not valid."""
    try:
        return parse_object(text, lenient=lenient)
    except UnreadableError:
        return None


def why_not_edited(path: str, text: str, edit: Callable[[str], str | None]) -> str:
    """What is wrong with a settings file on which an `edit` has failed."""
    try:
        if path.endswith(".toml"):
            load_toml(path, text)
        elif edit(json.dumps(parse_object(text, lenient=True), indent=2)) is not None:
            parse_object(text)
            return "its layout is one that seeit cannot add to"
    except MalformedJsonError as error:
        has_extras = parse_json(text, lenient=True) is not None
        return f"it has a comment or a trailing comma near line {error.line}" if has_extras else str(error)
    except (UnreadableError, SeeitError) as error:
        return f"it is not valid TOML: {error}"
    return "one of its settings has the wrong type"


def additions(old: Any, new: Any) -> Any:
    """The part of some parsed settings that the old ones lack. It is empty if nothing was added."""
    if isinstance(old, list) and isinstance(new, list):
        return [item for item in new if item not in old]
    if isinstance(old, dict) and isinstance(new, dict):
        changed = {key: additions(old.get(key), value) for key, value in new.items() if old.get(key) != value}
        return {key: value for key, value in changed.items() if value not in ([], {})}
    return new


def toml_with(text: str, keys: Sequence[str], value: Value | Mapping[str, Value]) -> str | None:
    """The same as `json_with`, for TOML. All entries of a mapping go into the table at `keys`."""
    from seeit.core.toml_editing import edits_of

    table, entries = (keys, value) if isinstance(value, Mapping) else (keys[:-1], {keys[-1]: value})
    return _first_right(text, edits_of(text, table, entries), parse_toml, table, entries) if entries else text


def toml_key(*keys: str) -> str:
    return ".".join(key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _literal(key) for key in keys)


def _literal(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False)


def _nested(keys: Sequence[str], value: Value) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _first_right(
    text: str,
    attempts: Iterable[str],
    parse: Callable[[str], Any],
    table: Sequence[str],
    entries: Mapping[str, Value],
) -> str | None:
    meant = holder = parse(text)
    for key in table:
        holder = holder.setdefault(key, {}) if isinstance(holder, dict) else None
    if not isinstance(holder, dict):
        return None
    for key, value in entries.items():
        if isinstance(value, list):
            if not isinstance(old := holder.get(key, []), list):
                return None
            value = old + value
        holder[key] = value
    return next((attempt for attempt in chain([text], attempts) if parse(attempt) == meant), None)


def _after_key(text: str, key: str, opening: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf'"{re.escape(key)}"\s*:\s*({opening})', text)


def _in_place(text: str, key: str, value: Value) -> Iterator[str]:
    if isinstance(value, list):
        for found in _after_key(text, key, r"\["):
            yield _appended(text, found.end(), value)
    else:
        for found in _after_key(text, key, r'true|false|"[^"\n]*"'):
            yield text[: found.start(1)] + _literal(value) + text[found.end() :]


def _appended(text: str, start: int, strings: list[str]) -> str:
    """Appends to a list of strings. `start` is just inside its opening bracket."""
    last = None
    for token in _TOKEN.finditer(text, start):
        if token[0] == "]":
            break
        last = token
    else:
        return text
    close, newline, literals = token.start(), newline_of(text), list(map(_literal, strings))
    end = last.end() if last else start
    comma = "," if last else ""
    if last and "\n" in text[end:close]:
        line_end = len(text[: text.rfind("\n", end, close)].removesuffix("\r"))
        indent = _indent_at(text, last.start())
        lines = ",".join(newline + indent + each for each in literals)
        return text[:end] + comma + text[end:line_end] + lines + text[line_end:]
    if not last and "\n" in text.strip() and not text[start:close].strip():
        outer = _indent_at(text, start)
        lines = ",".join(newline + outer + _indent_unit(text) + each for each in literals)
        return text[:start] + lines + newline + outer + text[close:]
    return text[:end] + comma + (" " if last else "") + ", ".join(literals) + text[end:]


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _indent_unit(text: str) -> str:
    first = re.search(r"\n([ \t]+)\S", text)
    return first[1] if first else "  "


def _json_members(text: str, keys: Sequence[str], value: Value) -> Iterator[str]:
    """Texts with a new member. It goes first in its object, so that no other line has to change."""
    newline = newline_of(text)
    for depth in reversed(range(len(keys))):
        starts = (
            [each.end() for each in _after_key(text, keys[depth - 1], r"\{")]
            if depth
            else [text.find("{") + 1]
        )
        member = _nested(keys[depth:], value)
        for start in starts:
            outer, is_empty = _indent_at(text, start), text[start:].lstrip().startswith("}")
            if "\n" not in text.strip() or not (is_empty or text.startswith(("\n", "\r\n"), start)):
                yield text[:start] + _literal(member)[1:-1] + ("" if is_empty else ", ") + text[start:]
                continue
            lines = json.dumps(member, indent=_indent_unit(text), ensure_ascii=False).split("\n")[1:-1]
            added = "".join(newline + outer + line for line in lines)
            rest = newline + outer + text[start:].lstrip() if is_empty else f",{text[start:]}"
            yield text[:start] + added + rest
