"""Passwords, and keys of no known shape: find the pairs, judge each name, and judge each value."""

import re
from collections.abc import Iterator

from seeit.secrets.key import Found, Key
from seeit.secrets.origins import Origin
from seeit.secrets.pairs import Pair, Text, placed
from seeit.secrets.pairs.lexer import Strings
from seeit.secrets.pairs.named import every_setting, named_pairs
from seeit.secrets.pairs.placed import KUBERNETES
from seeit.secrets.pairs.tables import table_pairs
from seeit.secrets.randomness import JUDGED, UUID, is_random
from seeit.secrets.roles import Role, role_of
from seeit.secrets.values import ValueKind, from_base64, is_a_label, is_strong, kind_of_value

_KINDS = {"password": "a password", "token": "a token", "key": "a key", "vague": "a key"}
_NAMES_A_SECRET = ("password", "secret", "token", "key")
# The least length of a value under each kind of name.
_SHORTEST = {"password": 6, "secret": 6, "token": 16, "key": 16, "vague": 20}
_IN_A_TOKEN = r"[\w+/=.:~|!@#$%^&*-]+"
# Without quotes around them, these show that a value runs on into code or data.
_RUNS_ON = r"""(?x)
      ["'`] \s* [:,;)\]}] | [,:(\[=] \\* ["']                   # a string ends or starts: `a",` or `f("`
    | \(\) | \[\] | \{\} | \) [.{;] | \]\) | \.\w+\(            # brackets or a call: `a[]` or `.get(`
"""


def guesses_in(text: str, origin: Origin) -> Iterator[Found]:
    # The colon in a mask would make a name and a value of it, or a user and a password.
    text = re.sub(r"\[seeit:[\w.-]+\]", lambda mask: "*" * len(mask[0]), text)
    strings = Strings(origin.file_name, text)
    for pair in _pairs_in(text, origin):
        role = role_of(pair.name)
        shortest = 3 if origin.is_secret_file or pair.place == KUBERNETES else _SHORTEST.get(role, 0)
        if len(pair.value) < shortest or _is_part_of_something(pair, text, origin):
            continue
        kind = kind_of_value(pair.value)
        if kind in ("chosen", "words") and _repeats_a_name(pair, text):
            kind = "usual"
        is_stored = origin.is_secret_file or (pair.place == KUBERNETES and kind in ("random", "chosen"))
        if not (_is_secret(pair, role, kind, origin) or (is_stored and _may_be_secret(pair, role, kind))):
            continue
        # In a program a bare value counts only in a string or a comment. Samples are not worth lexing.
        if pair.is_bare and origin.is_code and (origin.has_samples or not strings.hold(pair.start)):
            continue
        yield Found(_key_of(pair, role, kind), pair.start, pair.end)


def _pairs_in(string: str, origin: Origin) -> Iterator[Pair]:
    """The pairs that may hold a secret. Where two overlap, the earlier one is the more exact."""
    text = Text(string)
    yield from placed.address_pairs(text)
    yield from named_pairs(text, is_code=origin.is_code)
    yield from placed.command_pairs(text)
    if not origin.is_only_data:
        yield from placed.call_pairs(text)
    yield from table_pairs(text, origin)
    if not origin.is_code and placed.is_kubernetes_secret(string):
        yield from placed.kubernetes_pairs(text)
    if origin.is_secret_file:
        yield from placed.password_file_pairs(text)
        yield from every_setting(string)


def _is_part_of_something(pair: Pair, text: str, origin: Origin) -> bool:
    """Whether what looks like a value is a piece of code, of data or of another name."""
    if not pair.is_bare:
        # What follows a closing quote starts like this.
        return re.match(r"[)\]}]+(?:[,;.)}]|\[\d\])", pair.value) is not None
    if re.search(r"(?:arn:aws\S*|checksum/[\w-]+: )$", text[max(pair.start - 100, 0) : pair.start]):
        return True
    if pair.is_loose:
        return re.fullmatch(_IN_A_TOKEN, pair.value) is None
    return not origin.is_secret_file and re.search(_RUNS_ON, pair.value[:JUDGED]) is not None


def _repeats_a_name(pair: Pair, text: str) -> bool:
    """Whether a password is the name of its user or database, as it is in a set-up for development."""
    stem = pair.value.rstrip("0123456789")
    around = text[max(pair.start - 500, 0) : pair.start + 500]
    if not stem.isalpha() or around.count(stem) < 2:
        return False
    return stem in re.findall(r"""(?i)(?:user|name|db|database)["']?\s*[=:]\s*["']?([a-z]+)\d*\b""", around)


def _is_secret(pair: Pair, role: Role, kind: ValueKind, origin: Origin) -> bool:
    """Whether a pair is a secret in any text. A vaguer name or a looser tie needs a more telling value."""
    if kind == "random" and role in _SHORTEST:
        # A UUID is mostly the id of a request or a row.
        is_vague = pair.is_loose or role == "vague" or pair.name.lower() == "token"
        return not (is_vague and re.search(UUID, pair.value))
    if kind == "chosen" and role in ("password", "secret"):
        # Under `secret`, words alone are the name of one.
        is_a_name = role == "secret" and re.fullmatch(r"[a-z-]+", pair.value)
        return is_strong(pair.value) if pair.is_loose else not is_a_name
    if kind == "words" and role == "password" and not (pair.is_loose or is_a_label(pair.value)):
        # Words count in a URL, or in settings if they are too many to be a caption.
        if pair.place == "a URL":
            return len(pair.value) >= 8
        is_a_run = re.fullmatch(r"[a-z]{12,}|(?=.{12})[A-Za-z]+(?:[_-][A-Za-z]+)+", pair.value)
        return not origin.is_code and is_a_run is not None and not pair.value.isupper()
    return False


def _may_be_secret(pair: Pair, role: Role, kind: ValueKind) -> bool:
    """Whether a value in a secret file is anything but plainly harmless."""
    if pair.is_loose or is_random(pair.name):
        return False
    if kind == "identifier" and role in _NAMES_A_SECRET and "\\u" in pair.value:
        # JSON writes an accent or an `&` in this way.
        return is_strong(re.sub(r"\\u....", "", pair.value))
    if kind == "identifier":
        # A URL may have a random part after its host, as that of a webhook has.
        address = re.fullmatch(r"https?://[^/]+/(.+)", pair.value)
        parts = re.findall(r"[\w-]{20,}", address[1]) if address else []
        return "PUBLIC" not in pair.name.upper() and any(map(is_random, parts))
    if kind == "expression":
        return role != "public" and is_strong(pair.value)
    if role in _NAMES_A_SECRET:
        return kind in ("random", "chosen", "words", "usual") or (kind == "number" and role != "token")
    if role in ("public", "setting"):
        return role == "setting" and kind == "random"
    is_a_word = kind == "words" and pair.value.isalpha() and len(pair.value) >= 8
    return kind in ("random", "chosen") or (is_a_word and pair.name.isupper())


def _key_of(pair: Pair, role: Role, kind: ValueKind) -> Key:
    what = _KINDS.get(role, "a secret")
    is_weak = kind in ("usual", "number") or (kind == "words" and role not in _NAMES_A_SECRET)
    # A short or plain value may be in another text by chance, so it is known only with its context.
    is_telling = len(pair.value) >= 16 or (len(pair.value) >= 10 and not pair.value.isalpha())
    sign = pair.value if is_telling and not is_weak else pair.context or pair.value
    # A Kubernetes Secret is mostly read through `base64 -d`.
    decoded = from_base64(pair.value)
    is_in_a_sentence = pair.is_loose and pair.is_bare
    is_an_id = role == "password" and re.fullmatch(UUID, pair.value)
    return Key(
        value=pair.value,
        kind=f"{what} in {pair.place}" if pair.place in ("a URL", "a command") else what,
        name=pair.name.lstrip("-.") if pair.place in ("", KUBERNETES) else "",
        signs=(sign, decoded) if len(decoded) >= 10 and not is_weak else (sign,),
        is_weak=is_weak,
        confidence="doubtful" if is_in_a_sentence or is_an_id else "guess",
    )
