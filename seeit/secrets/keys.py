"""The keys in a file, and taking them out of seeit's own output."""

import re
from collections.abc import Iterable
from typing import TypeVar, cast

from seeit.core.model import Secret
from seeit.core.names import is_settings, is_test_or_doc
from seeit.core.tree import is_outside, split
from seeit.core.words import listed
from seeit.secrets.key import Key
from seeit.secrets.passwords import TextKind, name_before, passwords_in
from seeit.secrets.tokens import tokens_in

MASK = "(a key, not shown)"
T = TypeVar("T")
_ALLOWED = r"(?:seeit|gitleaks|betterleaks): ?allow\b"
_MOST_PLACES = 1000
_SHORTEST_KEY = 20


def keys_in(path: str, text: str, *, is_secret_file: bool = False) -> list[Key]:
    """In the order of their lines, without those that have an allow-comment on their line."""
    name = split(path)[1]
    tokens, passwords = list(tokens_in(text, name)), list[Key]()
    kind: TextKind = "secret file" if is_secret_file else "settings" if is_settings(path) else "other"
    # In tests and docs nearly all of the weaker signs are made up.
    if is_secret_file or not is_test_or_doc(name if is_outside(path) else path):
        passwords = list(passwords_in(text, kind))
    else:
        tokens = [each for each in tokens if each.is_certain]
    return merged(text, tokens, passwords)


def is_allowed(line: str) -> bool:
    return "allow" in line and re.search(_ALLOWED, line) is not None


def merged(text: str, tokens: Iterable[Key], passwords: Iterable[Key]) -> list[Key]:
    """Each key of a text once.

    One that both searches find has the kind of its shape, and its setting's name.
    """
    by_line: dict[int, list[Key]] = {}
    for key in (*tokens, *passwords):
        others = by_line.setdefault(key.line, [])
        recent = range(max(len(others) - _MOST_PLACES, 0), len(others))
        same = next((index for index in recent if key.overlaps(others[index])), None)
        if same is None:
            others.append(key)
        elif not others[same].name:
            others[same] = others[same]._replace(name=key.name)
    lines = text.split("\n") if by_line else []
    allowed = {number for number, line in enumerate(lines, start=1) if is_allowed(line)}
    keys = (key for line in sorted(by_line) for key in by_line[line])
    return [
        key._replace(name=key.name or name_before(lines[key.line - 1]))
        for key in keys
        if allowed.isdisjoint([key.line, key.last_line])
    ]


def secret_for(keys: list[Key]) -> Secret | None:
    """What can be told of a file's keys without showing them."""
    if not keys:
        return None
    kinds = dict.fromkeys(key.kind for key in sorted(keys, key=lambda key: not key.is_certain))
    lines = dict.fromkeys((key.line, key.last_line) for key in keys[:_MOST_PLACES])
    hashes = frozenset(hash(key.value) for key in keys)
    return Secret(
        "contents", listed(list(kinds), 2), tuple(lines), hashes, any(key.is_certain for key in keys)
    )


def without_keys(text: str) -> str:
    """A key may have been pasted into a pattern, a setting's name or a chat's path, and those are shown."""
    for key in list(tokens_in(text, with_ids=False)) if len(text) >= _SHORTEST_KEY else ():
        for piece in re.findall(r"[A-Za-z0-9+/=]{16,}", text) if key.value not in text else [key.value]:
            text = text.replace(piece, MASK) if piece in key.value or piece[1:] in key.value else text
    return text


def redacted(value: T) -> T:
    """A record, without the keys in any of its strings."""
    if isinstance(value, str):
        return cast(T, without_keys(value))
    if isinstance(value, tuple):
        return cast(T, getattr(value, "_make", tuple)(map(redacted, value)))
    return value
