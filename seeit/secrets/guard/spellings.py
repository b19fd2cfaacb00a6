"""A key as other programs write it. JSON, URLs, shells and HTML each escape its symbols in their own way."""

import re
from collections.abc import Iterator

from seeit.core.text import as_bytes
from seeit.secrets.guard.masks import Hidden

# The key's own file may have escaped them too.
_SYMBOLS = r"((?:%[0-9A-F]{2}|\\u[0-9a-fA-F]{4}|[^A-Za-z0-9])+)"
# `\ud83d\ude00` is one character in JSON.
_LONGEST_ESCAPE = 12
# With fewer letters and digits, other text could match by chance.
_FEWEST_LETTERS = 8


def anchor_of(key: Hidden) -> str:
    """The longest part of a key that no program escapes."""
    return max(re.split(_SYMBOLS, key.value)[::2], key=len)


def spellings_in(text: str, key: Hidden) -> Iterator[Hidden]:
    """The forms in which a text has a key: as it is, or with its letters and digits in the same order."""
    plain = text.count(key.sign)
    if plain:
        yield key
    first, *rest = re.split(_SYMBOLS, key.value)
    letters = sum(map(len, [first, *rest[1::2]]))
    if not rest or key.before or letters < _FEWEST_LETTERS or text.count(anchor_of(key)) == plain:
        return
    # A symbol at either end stays in sight, since nothing shows where its escape ends.
    pairs = zip(rest[::2], rest[1::2], strict=True)
    gaps = [(f".{{1,{_LONGEST_ESCAPE * len(symbols)}}}?", run) for symbols, run in pairs if run]
    regex = first + "".join(gap + run for gap, run in gaps)
    found = re.findall(regex if first else regex.removeprefix(gaps[0][0]), text)
    yield from (key._replace(value=value) for value in dict.fromkeys(found) if value != key.value)


def in_utf_16(key: Hidden) -> Hidden:
    """A key as `cat` prints it from a file that PowerShell has saved."""
    before, after = "".join(f"{letter}\0" for letter in key.before), "\0".join(["", *key.after])
    return key._replace(before=before, value="\0".join(key.value), after=after)


def in_a_stream(key: Hidden) -> Hidden:
    """A key with one character for each of its bytes."""
    before, value = (as_bytes(part).decode("latin-1") for part in (key.before, key.value))
    return key._replace(before=before, value=value)
