"""Whether a machine made some text. Names and words have few surprising neighbours, and keys have many."""

import re
from functools import cache, lru_cache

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
# For a value of which something else already suggests that it is a key.
LOW_SHARE = 0.15
# The start of a long value is enough to judge it by.
JUDGED = 400
_NUMBER_OR_HEX = rf"{UUID}|[0-9a-f]{{16}}|[0-9A-F]{{16}}"


@cache
def _surprise() -> re.Pattern[str]:
    rare_pair = "|".join(f"{letter}[^{usual}]" for letter, usual in _FOLLOWERS.items())
    return re.compile(
        rf"""(?ax) [A-Za-z](?=\d) | \d(?=[A-Za-z])
        | [a-z](?=[A-Z]) (?! [A-Z](?:[aeiouy]|[a-z][aeiouy]|[nfrsdt](?![a-z])|[a-z]{{3}}|[A-Z]{{2}}) )
        | (?= [A-Za-z][a-z] | [A-Z]{{2}}(?![a-z]) ) (?=(?i:{rare_pair})) .
        | [A-Z](?=[A-Z][a-z](?![a-z]))
        | [!-,;-@\[-^`{{-~]"""
    )


@lru_cache(maxsize=2**14)
def is_random(value: str, least_share: float = _LEAST_SHARE) -> bool:
    """Whether a value, or a long part of it, was made by chance. Symbols count as random."""
    value = value[:JUDGED]
    if len(value) < _SHORTEST:
        return False
    if re.search(_NUMBER_OR_HEX, value):
        return True
    for part in {value, *re.findall(r"[A-Za-z0-9]{16,}", value)}:
        surprises = len(_surprise().findall(part))
        if surprises >= max(_FEWEST_SURPRISES, least_share * len(part)):
            return True
    return False


def share_of_words(value: str) -> float:
    """How much of a value is words of four letters or more that a person could have written."""
    runs = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}", value[:JUDGED])
    words = [run for run in runs if len(run) >= 4 and 8 * len(_surprise().findall(run)) <= len(run)]
    return sum(map(len, words)) / len(value[:JUDGED])


def random_words(line: str) -> list[str]:
    """The runs of letters and digits in a line that look random, and its UUIDs."""
    words = re.findall(rf"[A-Za-z0-9]{{{_SHORTEST},}}", line)
    return [word for word in words if is_random(word) and not word.isdigit()] + re.findall(UUID, line)
