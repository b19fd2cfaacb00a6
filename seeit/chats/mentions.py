"""`@` mentions in a prompt."""

import re
from collections.abc import Collection

_CLOSERS = {")": "(", "]": "[", "}": "{"}
# An `@` inside a word is an address, as in me@example.org.
_MENTION = r"""(?<![\w@.+/\\-])@(?:"([^"\n]+)"|((?:\\ |[^\s,;`"])+))"""


def mentions_in(prompt: str, reserved: Collection[str] = ()) -> list[str]:
    """Each mentioned path or name, once, but for the `reserved` words. A folder keeps its final `/`."""
    found = (quoted or _bare(plain) for quoted, plain in re.findall(_MENTION, prompt))
    return list(dict.fromkeys(name for name in found if name and name.lower() not in reserved))


def without_mentions(prompt: str) -> str:
    return re.sub(_MENTION, " ", prompt)


def _bare(word: str) -> str:
    """Drop the sentence's punctuation, but not a path's own, as in `app/(auth)` or `[id]`."""
    end = len(word)
    surplus = {closer: word.count(closer) - word.count(opener) for closer, opener in _CLOSERS.items()}
    while end and (word[end - 1] in ".:!?'>*\u2019\u201d" or surplus.get(word[end - 1], 0) > 0):
        end -= 1
        if word[end] in surplus:
            surplus[word[end]] -= 1
    return word[:end].removesuffix("'s").replace("\\ ", " ")
