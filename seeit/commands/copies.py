"""The stray copies that a file manager, a sync service or a merge leaves beside a file."""

import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from seeit.core.names import extension_of

# A number may also be a part of the name, as in `Chapter 2.md`.
_NUMBER = r" \d{1,2}| ?\(\d{1,2}\)"
_WORDS = (
    r" copy(?: \d+)?| - Copy(?: \(\d+\))?| \((?:another |\d+\w\w )?[Cc]opy(?: \d+)?\)"
    r"| \([^()/]*conflicted copy[^()/]*\)|\.sync-conflict-[\dA-Z-]+"
)
_MARK = re.compile(rf"(?:(?P<number>{_NUMBER})|{_WORDS})(?=[./]|$)|(?:\.orig|\.bak|~)$")
# Code cannot import a name with a space, so nobody numbers these on purpose.
_CODE = (
    "py pyi js jsx mjs cjs ts tsx vue svelte go rs java kt swift c h cc cpp hpp cs rb php dart css scss sh"
)


class Copy(NamedTuple):
    """`ending` is the end of its name, if every name that ends so is a copy."""

    original: str
    ending: str


def as_a_copy(path: str, paths: Container[str], start_of: Callable[[str], bytes]) -> Copy | None:
    """What a file is a copy of. It counts only while the original is among `paths`."""
    for original, mark in _originals(path):
        if original not in paths:
            continue
        rest = path[mark.start() :]
        is_in_the_name = "/" not in rest
        if is_in_the_name and extension_of(original) in _CODE.split():
            return Copy(original, ending=rest if len(mark[0]) <= len(" - Copy") else "")
        if not mark["number"] or _are_alike(start_of(path), start_of(original)):
            return Copy(original, ending="")
    return None


def _originals(path: str) -> Iterator[tuple[str, re.Match[str]]]:
    return ((path[: mark.start()] + path[mark.end() :], mark) for mark in _MARK.finditer(path))


def _are_alike(one: bytes, other: bytes) -> bool:
    """Whether most lines of one text are in another."""
    lines = set(one.splitlines()) - {b""}
    return one == other or 2 * len(lines.intersection(other.splitlines())) > len(lines)
