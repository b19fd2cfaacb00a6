"""Whether a word looks made by a machine. Every key has such a word, and ordinary source has few."""

import re
import string
from functools import lru_cache

_LETTERS_AND_DIGITS = (string.ascii_letters + string.digits).encode()
_ONLY_WORDS, _ONLY_TOKENS = (
    bytes(byte if byte in kept else ord(" ") for byte in range(256))
    for kept in (_LETTERS_AND_DIGITS + bytes(range(128, 256)), _LETTERS_AND_DIGITS + b"-_")
)
_SHORTEST_TOKEN = 16
UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_NEXT_TO_A_DIGIT = r"[A-Za-z](?=\d)|\d(?=[A-Za-z])"
_CHANGE_OF_KIND = rf"{_NEXT_TO_A_DIGIT}|[a-z](?=[A-Z](?![a-z]{{2}}))"
# What a name such as `findUserByIdOrFail` has little of.
_ODDITY = (
    rf"{_NEXT_TO_A_DIGIT}|[a-z](?=[A-Z](?![a-z]{{2}}|[aeiouy]|[nfrsdt](?![a-z])))"
    r"|[A-Z](?=[bcfgjkmqvwxz][^aeiouylrt])|[qj](?=[^aeiou_s-])|[zv](?=[bcdfghjkmnpqw])|[A-Z](?=[A-Z][a-z][^a-z])"
)
_ID_AS_A_VALUE = rf"""[=:>,][\s"'`]{{0,8}}(?:[A-Za-z]{{1,10}}[ -])?(?:{UUID}|[0-9a-f]{{16}})"""
_ONE_CASE = r"[A-Z0-9]{20}|[a-z0-9]{24}|[0-9a-f]{16}"


def words_in(text: str) -> list[bytes]:
    """Its runs of letters and digits. This is several times quicker than a regex."""
    return text.encode("utf-8", "replace").translate(_ONLY_WORDS).split()


def random_words(line: str) -> list[str]:
    """Words that no one would make up twice: letters and digits that keep alternating."""
    words = re.findall(r"[A-Za-z0-9]{12,}", line)
    return [word for word in words if len(re.findall(_CHANGE_OF_KIND, word)) >= 3] + re.findall(UUID, line)


def may_hold_a_token(text: str, *, with_ids: bool = True) -> bool:
    """If it is true of some text, it is true of any text around that.

    Most UUIDs and hashes are ids, so one counts only as the value of a setting.
    """
    words = set(text.encode("utf-8", "replace").translate(_ONLY_TOKENS).split())
    tokens = [word for each in words if len(each) >= _SHORTEST_TOKEN and is_token(word := each.decode())]
    if any(is_token(re.sub(rf"{UUID}|^[0-9a-f]+$", "", word)) for word in tokens):
        return True
    return bool(with_ids and tokens and re.search(_ID_AS_A_VALUE, text))


@lru_cache(maxsize=2**14)
def is_token(word: str) -> bool:
    return len(re.findall(_ODDITY, word)) >= 3 or re.search(_ONE_CASE, word) is not None
