"""Changing TOML with tomlkit, which keeps its comments and layout. Import it only to make an edit."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

_WIDEST_LINE = 100
_DOTTED_KEY = r"""(?m)^[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\."""
_MOST_DOTTED_KEYS = 2000


def edits_of(text: str, keys: Sequence[str], entries: Mapping[str, Any]) -> Iterator[str]:
    """Candidate texts with the entries added to the table at `keys`. The caller must check each one."""
    # tomlkit ends each new line with a line feed alone.
    has_only_crlf = "\r\n" in text and text.count("\r\n") == text.count("\n")
    newline = "\r\n" if has_only_crlf else "\n"
    if text:
        text = text.replace(newline, "\n").removesuffix("\n") + "\n"
    edits = [_with_a_new_table, _changed_in_place] if keys else [_changed_in_place]
    for edit in edits:
        with suppress(TOMLKitError, ValueError, RecursionError):
            yield edit(text, keys, entries).replace("\n", newline)


def removals_of(text: str, keys: Sequence[str]) -> Iterator[str]:
    """Candidate texts without the value at `keys`. The caller must check each one."""
    name, header = re.escape(keys[-1]), re.escape(f"[{tomlkit.key(keys[:-1]).as_string()}]")
    line = rf"[ \t]*(?:[\w-]+\.)*{name} = [^\r\n]*(?:\r?\n|\Z)"
    inline = rf''',\s*{name} = "[^"\n]*"'''
    # A table goes with its last value, and so does the blank line that was put before it.
    for regex in (rf"(?m)(?:^\r?\n)?^{header}\r?\n{line}(?=\s*(?:\[|\Z))", rf"(?m)^{line}", inline):
        yield from (text[: place.start()] + text[place.end() :] for place in re.finditer(regex, text))
    with suppress(TOMLKitError):
        table: Any = (document := tomlkit.parse(text))
        for key in keys[:-1]:
            table = table[key]
        del table[keys[-1]]
        yield document.as_string()


def _with_a_new_table(text: str, keys: Sequence[str], entries: Mapping[str, Any]) -> str:
    """Adds a table at the end, so that no other line has to move."""
    table = "\n".join([f"[{tomlkit.key(keys).as_string()}]", *_lines(entries), ""])
    return f"{text}\n{table}" if text else table


def _changed_in_place(text: str, keys: Sequence[str], entries: Mapping[str, Any]) -> str:
    if len(re.findall(_DOTTED_KEY, text)) > _MOST_DOTTED_KEYS:
        raise ValueError("tomlkit's time grows with the square of their number")
    document = tomlkit.parse(text)
    if document.as_string() != text:
        raise ValueError("tomlkit would gather the scattered parts of an array of tables")
    table: Any = document
    depth = 0
    while depth < len(keys) and keys[depth] in table:
        table = table[keys[depth]]
        depth += 1
    new = {}
    for key, value in entries.items():
        if depth < len(keys) or key not in table:
            new[key] = value
        elif isinstance(value, list):
            table[key].extend(value)
        else:
            table[key] = value
    if not new:
        return document.as_string()
    # tomlkit goes through a whole table for each key that it adds. So it places two marks, and the
    # entries take their place, with whatever it put between the two.
    first, second = (f"k{os.urandom(8).hex()}" for _ in range(2))
    marks: dict[str, Any] = {first: 0, second: 0}
    for key in reversed(keys[depth:]):
        marks = {key: marks}
    table.update(marks)
    before, between, after = re.split(f"(?:{first}|{second}) = 0", document.as_string())
    return _joined(before, between.join(_lines(new)), after)


def _joined(before: str, added: str, after: str) -> str:
    """Inserts text above a table's last comments, because those are about the next table."""
    *above, start = before.split("\n")
    filled = [number for number, line in enumerate(above, 1) if line.strip()[:1] not in ("", "#")]
    if not filled or filled[-1] == len(above) or not after.lstrip().startswith("["):
        return before + added + after
    return "\n".join([*above[: filled[-1]], start + added, *above[filled[-1] :], after.lstrip("\n")])


def _lines(entries: Mapping[str, Any]) -> Iterator[str]:
    for key, value in entries.items():
        name, item = tomlkit.key(key).as_string(), tomlkit.item(value)
        if isinstance(item, Array):
            item.multiline(len(f"{name} = {item.as_string()}") > _WIDEST_LINE)
        yield f"{name} = {item.as_string()}"
