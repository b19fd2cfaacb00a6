"""Adding to a JSON or TOML file, and leaving the rest of its text as it is.

Each likely place is tried, and an edit counts only if the text then parses to what was meant.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

from seeit.parsers.records import parse_record
from seeit.workspace.text import append_line, newline_of

Value = list[str] | str | bool
_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#[^\n]*+|\S""")
_WIDEST_LINE = 100


def parse_toml(text: str) -> dict[str, Any] | None:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def json_with(text: str, keys: Sequence[str], value: Value) -> str | None:
    """A list is added to the one under `keys`; any other value is set. None if that cannot be done."""
    if text.strip() in ("", "{}"):
        return json.dumps(_nested(keys, value), indent=2, ensure_ascii=False) + "\n"
    attempts = [*_in_place(text, keys[-1], value), *_json_members(text, keys, value)]
    return _first_right(text, attempts, parse_record, keys, value)


def toml_with(text: str, keys: Sequence[str], value: Value) -> str | None:
    """As `json_with`."""
    attempts = [*_in_place(text, keys[-1], value), *_toml_lines(text, keys, value)]
    return _first_right(text, attempts, parse_toml, keys, value)


def toml_key(*keys: str) -> str:
    return ".".join(key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _literal(key) for key in keys)


def _literal(value: Value) -> str:
    return json.dumps(value, ensure_ascii=False)


def _nested(keys: Sequence[str], value: Value) -> Any:
    return {keys[0]: _nested(keys[1:], value)} if keys else value


def _first_right(
    text: str, attempts: Iterable[str], parse: Callable[[str], Any], keys: Sequence[str], value: Value
) -> str | None:
    meant = holder = parse(text)
    for key in keys[:-1]:
        holder = holder.setdefault(key, {}) if isinstance(holder, dict) else None
    if not isinstance(holder, dict):
        return None
    if isinstance(value, list):
        if not isinstance(old := holder.get(keys[-1], []), list):
            return None
        value = old + value
    holder[keys[-1]] = value
    return next((attempt for attempt in (text, *attempts) if parse(attempt) == meant), None)


def _after_key(text: str, key: str, opening: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"""(?<![\w-])["']?{re.escape(key)}["']?\s*[:=]\s*({opening})""", text)


def _in_place(text: str, key: str, value: Value) -> Iterator[str]:
    if isinstance(value, list):
        for found in _after_key(text, key, r"\["):
            yield _appended(text, found.end(), value)
    else:
        for found in _after_key(text, key, r"""true|false|"[^"\n]*"|'[^'\n]*'"""):
            yield text[: found.start(1)] + _literal(value) + text[found.end() :]


def _appended(text: str, start: int, items: list[str]) -> str:
    """`start` is just inside a list of strings."""
    last = None
    for token in _TOKEN.finditer(text, start):
        if token[0] == "]":
            break
        if token[0][0] != "#":
            last = token
    else:
        return text
    close, newline, literals = token.start(), newline_of(text), list(map(_literal, items))
    end = last.end() if last else start
    has_comma = last is not None and last[0] == ","
    comma = "," if last and not has_comma else ""
    if last and "\n" in text[end:close]:
        # A comment after the last item stays beside it.
        line_end = len(text[: text.rfind("\n", end, close)].removesuffix("\r"))
        indent = _indent_at(text, last.start())
        lines = ",".join(newline + indent + each for each in literals) + ("," if has_comma else "")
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
    """A new member goes first in its object, where no other line has to change."""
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


def _toml_lines(text: str, keys: Sequence[str], value: Value) -> Iterator[str]:
    newline = newline_of(text)

    def setting(depth: int) -> str:
        line = f"{toml_key(*keys[depth:])} = {_literal(value)}"
        if isinstance(value, list) and len(line) > _WIDEST_LINE:
            items = "".join(f"    {_literal(each)},{newline}" for each in value)
            return f"{toml_key(*keys[depth:])} = [{newline}{items}]"
        return line

    last = len(keys) - 1
    headers = list(re.finditer(r"(?m)^[ \t]*\[[^\n]*\n", text))
    # After the table's last line, so that entries keep the order in which they were added.
    for header, following in zip(headers, [*(each.start() for each in headers[1:]), len(text)], strict=False):
        if last and keys[last - 1] in header[0]:
            body = re.sub(r"(?:\n[ \t]*(?:#[^\n]*|\r)?)*\Z", "", text[:following]).removesuffix("\r")
            yield body + newline + setting(last) + text[len(body) :]
    if last:
        yield reduce(
            append_line, [*([""] if text.strip() else []), f"[{toml_key(*keys[:last])}]", setting(last)], text
        )
    # Dotted keys, and inline tables.
    for depth in range(last + 1):
        for start in [each.end() for each in headers] if depth else [0]:
            yield text[:start] + setting(depth) + newline + text[start:]
        for found in _after_key(text, keys[depth - 1], r"\{") if depth else ():
            comma = "" if text[found.end() :].lstrip().startswith("}") else ","
            yield f"{text[: found.end()]} {setting(depth)}{comma}{text[found.end() :]}"
