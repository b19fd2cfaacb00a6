"""Whether a machine made some text. Names and words have few surprising neighbours, and keys have many."""

import re
from collections.abc import Iterable
from functools import lru_cache

UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"

# The letters that often follow each letter, counted in the names and comments of Python's standard library.
_FOLLOWERS = {
    "a": "bcdefgiklmnprstuvwxy",
    "b": "abcdeijlmnoprstuy",
    "c": "acdefhiklmnoprstuvy",
    "d": "abcdefgilmnoprstuvy",
    "e": "abcdefghiklmnopqrstuvwxy",
    "f": "acdefilmnoprstuy",
    "g": "acdeghilmnoprstu",
    "h": "adeilmnorstuy",
    "i": "abcdefgklmnoprstvxz",
    "j": "aeosu",
    "k": "adegilnosw",
    "l": "abcdefiklmnoprstuvy",
    "m": "abcdeiklmopstuy",
    "n": "abcdefghiklmnoprstuvwy",
    "o": "abcdefgiklmnoprstuvwx",
    "p": "acdefhiklmnoprstuwy",
    "q": "lu",
    "r": "abcdefgiklmnoprstuvwy",
    "s": "abcdefghiklmnopqrstuvwy",
    "t": "abcdefhiklmnoprstuvwxyz",
    "u": "abcdefgilmnoprst",
    "v": "aeior",
    "w": "acdehilnorst",
    "x": "acdefilpst",
    "y": "bcdeilmnopst",
    "z": "aeio",
}
_SHORTEST = 12
_FEWEST_SURPRISES = 4
# Of neighbouring characters, 40 to 80% surprise in a key, and under 15% in most names.
_LEAST_SHARE = 0.25
# This share is enough if something else already suggests that a value is a key.
LOW_SHARE = 0.15
# The start of a long value is enough to judge it by.
JUDGED = 400
_NUMBER_OR_HEX = rf"{UUID}|[0-9a-f]{{16}}|[0-9A-F]{{16}}"
# Each match is a surprise, unless its group holds a letter with one of its usual followers.
_SURPRISE = r"""(?ax)
      [A-Za-z](?=\d) | \d(?=[A-Za-z])                       # a letter beside a digit
    | [a-z](?=[A-Z])                                        # `aQx`: a capital that starts no word
      (?! . (?: [aeiouy] | [a-z][aeiouy] | [nfrsdt](?![a-z]) | [a-z]{3} | [A-Z]{2} ) )
    | [A-Z](?=[A-Z][a-z](?![a-z]))                          # `QRs`: a lone small letter after capitals
    | [!-,;-@\[-^`{-~]                                      # a symbol, other than those that join words
    | (?= ( [A-Za-z][a-z] | [A-Z]{2}(?![a-z]) ) ) .         # two letters of one word
"""
_USUAL_PAIRS = {letter + follower for letter, usual in _FOLLOWERS.items() for follower in usual}

_SHORTEST_TOKEN = 16
# This table turns each byte that cannot be in a token into a space.
_ONLY_TOKENS = bytes(byte if bytes([byte]).isalnum() or byte in b"-_" else ord(" ") for byte in range(256))
# A hash, or a UUID that may be part of a name. Some providers put `sk-` before a UUID.
_AN_ID = rf"[0-9a-f]+|(?!sk-)[A-Za-z_-]*[\dT-]*{UUID}[a-z_-]*"


def _surprises(text: str) -> int:
    return sum(pair.lower() not in _USUAL_PAIRS for pair in re.findall(_SURPRISE, text))


@lru_cache(maxsize=2**14)
def is_random(value: str, least_share: float = _LEAST_SHARE) -> bool:
    """Whether a value, or a long part of it, was made by chance. Symbols count as random."""
    value = value[:JUDGED]
    if len(value) < _SHORTEST:
        return False
    if re.search(_NUMBER_OR_HEX, value):
        return True
    parts = {value, *re.findall(r"[A-Za-z0-9]{16,}", value)}
    return any(_surprises(part) >= max(_FEWEST_SURPRISES, least_share * len(part)) for part in parts)


def may_hold_a_token(text: str) -> bool:
    """Whether a text has a long random word that is more than a UUID or a hash."""
    return may_be_a_token(runs_in(text))


def runs_in(text: str) -> set[bytes]:
    """The runs of those characters that a token can have."""
    return set(text.encode("utf-8", "replace").translate(_ONLY_TOKENS).split())


def may_be_a_token(runs: Iterable[bytes]) -> bool:
    words = (run.decode() for run in runs if len(run) >= _SHORTEST_TOKEN)
    return any(is_random(word, LOW_SHARE) and not re.fullmatch(_AN_ID, word) for word in words)


def share_of_words(value: str) -> float:
    """How much of a value is words of four letters or more that a person could have written."""
    runs = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}", value[:JUDGED])
    words = [run for run in runs if len(run) >= 4 and 8 * _surprises(run) <= len(run)]
    return sum(map(len, words)) / len(value[:JUDGED])


def random_words(line: str) -> list[str]:
    """The runs of letters and digits in a line that look random, and its UUIDs."""
    words = re.findall(rf"[A-Za-z0-9]{{{_SHORTEST},}}", line)
    return [word for word in words if is_random(word) and not word.isdigit()] + re.findall(UUID, line)
