"""Passwords, and keys of no known shape: find the pairs, judge each name, and judge each value."""

import re
from collections.abc import Iterator

from seeit.secrets.key import Found, Key
from seeit.secrets.origins import Origin
from seeit.secrets.pairs import pairs_in
from seeit.secrets.pairs.lexer import Strings
from seeit.secrets.pairs.record import Pair
from seeit.secrets.pairs.stores import KUBERNETES
from seeit.secrets.randomness import JUDGED, UUID, is_random
from seeit.secrets.roles import Role, role_of
from seeit.secrets.values import ValueKind, is_a_label, is_strong, kind_of_value

_KINDS = {"password": "a password", "token": "a token", "key": "a key", "vague": "a key"}
_SHORTEST_KEY = 16
_SHORTEST_VAGUE_KEY = 20
_NAMES_A_SECRET = ("password", "secret", "token", "key")
_IN_A_TOKEN = r"[\w+/=.:~|!@#$%^&*-]+"
# Without quotes around them, these show that a value runs on into code or data.
_RUNS_ON = r"""["'`]\s*[:,;)\]}]|[,:(\[=]\\*["']|\(\)|\[\]|\{\}|\)[.{;]|\]\)|\.\w+\("""


def guesses_in(text: str, origin: Origin) -> Iterator[Found]:
    strings = Strings(origin.file_name, text)
    for pair in pairs_in(text, origin):
        if len(pair.value) < 3 or _is_part_of_something(pair, text, origin):
            continue
        role, kind = role_of(pair.name), kind_of_value(pair.value)
        if kind == "chosen" and _repeats_a_name(pair, text):
            kind = "usual"
        is_a_plain_word = kind == "words" and (role not in _NAMES_A_SECRET or is_a_label(pair.value))
        is_weak = is_a_plain_word or kind in ("usual", "number")
        is_stored = origin.is_secret_file or (pair.place == KUBERNETES and not is_weak)
        if not (_is_secret(pair, role, kind) or (is_stored and _may_be_secret(pair, role, kind))):
            continue
        # Among samples, a find is not worth the lexer's time.
        if not (pair.is_bare and origin.is_code) or (not origin.has_samples and strings.hold(pair.start)):
            yield Found(_key_of(pair, role, is_weak), pair.start, pair.end)


def _is_part_of_something(pair: Pair, text: str, origin: Origin) -> bool:
    if pair.is_bare and re.search(
        r"(?:arn:[\w:-]*|checksum/[\w-]+: )$", text[max(pair.start - 100, 0) : pair.start]
    ):
        return True
    if pair.is_loose and pair.is_bare:
        return re.fullmatch(_IN_A_TOKEN, pair.value) is None
    # What follows a closing quote starts like this.
    if not pair.is_bare:
        return re.match(r"[)\]}]+[,;.)}]", pair.value) is not None
    return not origin.is_secret_file and re.search(_RUNS_ON, pair.value[:JUDGED]) is not None


def _repeats_a_name(pair: Pair, text: str) -> bool:
    """Whether a password is the name of its user or database, as it is in a set-up for development."""
    around = text[max(pair.start - 500, 0) : pair.start + 500]
    names = re.findall(r"""(?i)(?:user|name|db|database)["']?\s*[=:]\s*["']?([a-z]+)\d*\b""", around)
    return pair.value.rstrip("0123456789") in names


def _is_secret(pair: Pair, role: Role, kind: ValueKind) -> bool:
    """Whether a pair is a secret in any text. A vaguer name or a looser tie needs a more telling value."""
    if kind == "chosen" and role in ("password", "secret"):
        # Under `secret`, words alone are the name of one.
        is_a_name = role == "secret" and re.fullmatch(r"[a-z-]+", pair.value)
        return is_strong(pair.value) if pair.is_loose else not is_a_name
    if kind != "random" or role in ("harmless", "unknown"):
        return False
    if role in ("password", "secret") and not pair.is_loose:
        return True
    # A UUID is mostly the id of a request or a row.
    if re.search(UUID, pair.value) and (pair.is_loose or role == "vague" or pair.name.lower() == "token"):
        return False
    return role == "password" or len(pair.value) >= (
        _SHORTEST_VAGUE_KEY if role == "vague" else _SHORTEST_KEY
    )


def _may_be_secret(pair: Pair, role: Role, kind: ValueKind) -> bool:
    """Whether a value in a secret file is anything but plainly harmless."""
    if pair.is_loose or is_random(pair.name):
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
    is_named = pair.place in ("", KUBERNETES) and not is_random(pair.name)
    # A short or plain value may be in another text by chance, so it is known only with its context.
    is_telling = len(pair.value) >= _SHORTEST_KEY or (len(pair.value) >= 10 and not pair.value.isalpha())
    return Key(
        value=pair.value,
        kind=f"{kind} in {pair.place}" if pair.place in ("a URL", "a command") else kind,
        name=pair.name.lstrip("-.") if is_named else "",
        signs=(pair.value if is_telling and not is_weak else pair.context or pair.value,),
        is_weak=is_weak,
    )
