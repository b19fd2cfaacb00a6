"""Taking keys out of seeit's own output. One may have been pasted into a pattern, a setting or a path."""

import re
from typing import TypeVar, cast

from seeit.secrets.randomness import is_random, may_hold_a_token, random_words

MASK = "(a key, not shown)"
T = TypeVar("T")
_SHORTEST_KEY = 20
_LONGEST_TITLE = 1000
# What stands before a secret of no known form. That part is in a group, and stays.
_INTRODUCED = r"""(?isx)
      ( -----BEGIN [ ] [A-Z0-9 ]{0,20} PRIVATE [ ] KEY -* ) .*
    | ( :// [^/:@\s]* : ) \S+ (?=@)                                                    # https://me:...@
    | ( (?: passw(?:or)?d | passphrase | secret | token | key ) \w{0,30} ["']? \s*=\s*  # api_key = ...
      | passw(?:or)?d ["']? : \s* )                                                    # password: ...
      (?: "[^"]*"? | '[^']*'? | \S+ )"""


def without_keys(text: str) -> str:
    if len(text) < _SHORTEST_KEY or not may_hold_a_token(text):
        return text
    # These are slow to load, and hardly any output has a random word.
    from seeit.secrets.guesses import guesses_in
    from seeit.secrets.origins import Origin
    from seeit.secrets.tokens import tokens_in
    from seeit.secrets.values import is_placeholder

    guesses = (found for found in guesses_in(text, Origin()) if is_random(found.key.value))
    for value in [found.key.value for found in (*tokens_in(text, Origin()), *guesses)]:
        if value not in text:
            # It is a private key, whose lines were joined.
            for piece in re.findall(r"[A-Za-z0-9+/=]{16,}", text):
                # A piece may start with the `n` of an escaped line break.
                if piece[1:] in value:
                    text = text.replace(piece, MASK)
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
    title = re.sub(_INTRODUCED, lambda secret: secret[secret.lastindex or 0] + MASK, title[:_LONGEST_TITLE])
    title = without_keys(title)
    return re.sub(r"[\w+/-]{12,}", lambda word: MASK if random_words(word[0]) else word[0], title)
