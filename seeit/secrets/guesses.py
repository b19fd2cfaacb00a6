"""Passwords, and keys of no known shape: find the pairs, judge each name, and judge each value."""

import re
from collections.abc import Iterator

from seeit.secrets.key import Found, Key
from seeit.secrets.origins import Origin
from seeit.secrets.pairs import pairs_in
from seeit.secrets.pairs.lexer import Strings
from seeit.secrets.pairs.record import Pair
from seeit.secrets.randomness import UUID, is_random
from seeit.secrets.roles import Role, role_of
from seeit.secrets.values import ValueKind, is_strong, kind_of_value

_KINDS = {"password": "a password", "token": "a token", "key": "a key", "vague": "a key"}
_SHORTEST_KEY = 16
_NAMES_A_SECRET = ("password", "secret", "token", "key")


def guesses_in(text: str, origin: Origin) -> Iterator[Found]:
    strings = Strings(origin.file_name, text)
    for pair in pairs_in(text, origin):
        role, kind = role_of(pair.name), kind_of_value(pair.value)
        is_secret = _is_secret(pair, role, kind)
        is_stored = origin.is_secret_file or pair.place == "a Kubernetes Secret"
        if not (is_secret or (is_stored and _may_be_secret(pair, role, kind))):
            continue
        if pair.is_bare and origin.is_code and not strings.hold(pair.start):
            continue
        is_weak = kind not in ("random", "chosen", "identifier")
        if not (is_weak and not origin.is_secret_file):
            yield Found(_key_of(pair, role, is_weak), pair.start, pair.end)


def _is_secret(pair: Pair, role: Role, kind: ValueKind) -> bool:
    """Whether a pair is a secret in any text. A vaguer name or a looser tie needs a more telling value."""
    if kind == "chosen":
        return role in ("password", "secret") and (not pair.is_loose or is_strong(pair.value))
    if kind != "random" or role in ("harmless", "unknown"):
        return False
    if role in ("password", "secret") and not pair.is_loose:
        return True
    # A UUID is mostly the id of a request or a row.
    if re.search(UUID, pair.value) and (pair.is_loose or role == "vague" or pair.name.lower() == "token"):
        return False
    return len(pair.value) >= _SHORTEST_KEY or role == "password"


def _may_be_secret(pair: Pair, role: Role, kind: ValueKind) -> bool:
    """Whether a value in a secret file is anything but plainly harmless."""
    if pair.is_loose or is_random(pair.name) or len(pair.value) < 3:
        return False
    if kind == "identifier":
        return _is_an_address_with_a_key(pair)
    if role in _NAMES_A_SECRET:
        return kind in ("random", "chosen", "words", "usual") or (kind == "number" and role != "token")
    if role == "harmless":
        return False
    is_a_word = kind == "words" and pair.value.isalpha() and len(pair.value) >= 8
    return kind in ("random", "chosen") or (is_a_word and pair.name.isupper())


def _is_an_address_with_a_key(pair: Pair) -> bool:
    """Whether a URL has a random part after its host, as that of a webhook has."""
    address = re.fullmatch(r"https?://[^/]+/(.+)", pair.value)
    is_public = "PUBLIC" in pair.name.upper()
    return (
        address is not None and not is_public and any(map(is_random, re.findall(r"[\w-]{20,}", address[1])))
    )


def _key_of(pair: Pair, role: Role, is_weak: bool) -> Key:
    kind = _KINDS.get(role, "a secret")
    is_named = pair.place in ("", "a Kubernetes Secret") and not is_random(pair.name)
    # A short or plain value may be in another text by chance, so it is known only with its context.
    is_telling = len(pair.value) >= _SHORTEST_KEY or (len(pair.value) >= 10 and not pair.value.isalpha())
    return Key(
        value=pair.value,
        kind=f"{kind} in {pair.place}" if pair.place in ("a URL", "a command") else kind,
        name=pair.name.lstrip("-.") if is_named else "",
        signs=(pair.value if is_telling and not is_weak else pair.context or pair.value,),
        is_weak=is_weak,
    )
