"""A chat's title, without the keys and passwords that it may hold. It is often the start of a prompt."""

import re

from seeit.secrets.keys import MASK, without_keys
from seeit.secrets.random_text import random_words

_LONGEST = 1000
# What stands before a secret of no known form. That part is in a group, and stays.
_INTRODUCED = "|".join(
    [
        r"(-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY-*).*",
        r"(://[^/:@\s]*:)\S+(?=@)",
        r"""((?:passw(?:or)?d|passphrase|secret|token|key)\w{0,30}["']?\s*=\s*|passw(?:or)?d["']?:\s*)"""
        r"""(?:"[^"]*"?|'[^']*'?|\S+)""",
    ]
)


def masked_title(title: str) -> str:
    """A random-looking word is masked too: it may be a key of an unknown form, or one that is cut short."""
    title = re.sub(
        f"(?is){_INTRODUCED}", lambda found: f"{found[found.lastindex or 0]}{MASK}", title[:_LONGEST]
    )
    return re.sub(
        r"[\w+/-]{12,}", lambda word: MASK if random_words(word[0]) else word[0], without_keys(title)
    )
