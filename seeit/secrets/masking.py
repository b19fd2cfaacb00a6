"""Taking keys out of seeit's own output. One may have been pasted into a pattern, a setting or a path."""

import re
from typing import TypeVar, cast

from seeit.secrets.guesses import guesses_in
from seeit.secrets.origins import Origin
from seeit.secrets.randomness import is_random, random_words
from seeit.secrets.tokens import may_hold_a_token, tokens_in
from seeit.secrets.values import is_placeholder

MASK = "(a key, not shown)"
T = TypeVar("T")
_SHORTEST_KEY = 20
_LONGEST_TITLE = 1000
# What stands before a secret of no known form. That part is in a group, and stays.
_INTRODUCED = "|".join(
    [
        r"(-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY-*).*",
        r"(://[^/:@\s]*:)\S+(?=@)",
        r"""((?:passw(?:or)?d|passphrase|secret|token|key)\w{0,30}["']?\s*=\s*|passw(?:or)?d["']?:\s*)"""
        r"""(?:"[^"]*"?|'[^']*'?|\S+)""",
    ]
)


def without_keys(text: str) -> str:
    if len(text) < _SHORTEST_KEY or not may_hold_a_token(text):
        return text
    guesses = (found for found in guesses_in(text, Origin()) if is_random(found.key.value))
    for value in [found.key.value for found in (*tokens_in(text), *guesses)]:
        if value not in text:
            # It is a private key, whose lines were joined.
            for piece in re.findall(r"[A-Za-z0-9+/=]{16,}", text):
                text = text.replace(piece, MASK) if piece in value or piece[1:] in value else text
        elif not is_placeholder(value):
            text = text.replace(value, MASK)
    return text


def redacted(value: T) -> T:
    """A record, without the keys in any of its strings."""
    if isinstance(value, str):
        return cast(T, without_keys(value))
    if isinstance(value, tuple):
        return cast(T, getattr(value, "_make", tuple)(map(redacted, value)))
    return value


def masked_title(title: str) -> str:
    """Masks each random-looking word in a chat's title, which often quotes a prompt with a key in it."""
    title = re.sub(
        f"(?is){_INTRODUCED}", lambda found: f"{found[found.lastindex or 0]}{MASK}", title[:_LONGEST_TITLE]
    )
    return re.sub(
        r"[\w+/-]{12,}", lambda word: MASK if random_words(word[0]) else word[0], without_keys(title)
    )
