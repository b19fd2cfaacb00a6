"""What a key's value looks like: made by a machine, and not a placeholder or a reference."""

import re
from functools import lru_cache
from typing import NamedTuple


class Key(NamedTuple):
    """A key that was found. Its `value` is never printed or stored, and a traceback cannot show it."""

    value: str
    # As it follows "holds": `a GitHub token`.
    kind: str
    line: int
    last_line: int
    # The variable or setting. It is empty if there is none.
    name: str = ""
    # It has the shape of a private key or a provider's token, and is not known by its name alone.
    is_certain: bool = False
    # Text that shows another text to hold this key. A short password is no proof without its name.
    signs: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Key({self.kind}, line {self.line})"

    def overlaps(self, other: "Key") -> bool:
        """Whether two finds are the same key, of which one search saw more than the other."""
        return self.value in other.value or any(sign in self.value for sign in (other.value, *other.signs))


_SHORTEST = 6
_FEWEST_KINDS_OF_CHARACTER = 4
_PLACEHOLDER = r"(?i)example|placeholder|redacted|your|x{8}|0{12}|\*{4}|abcdefg|1234567|abc123"
_PLACEHOLDER_PASSWORD = r"(?i)change.?(?:me|th|it)|replace|dummy|fake|insecure|xxxx|abcdef|123456|deadbeef"
_REFERENCE = r"""(?x)
      [$%<{\[(@#`] .* [>}\])%@`,]                          # ${NAME}, <name>, %NAME%
    | [$*&!\#|~`] \w*                                      # $NAME, and YAML's anchors and tags
    | .* (?: \$[{(] | \$[A-Z_]{3} | \{\{ | <% | %[(sv] | \.\.\. ) .*
    | \w+:// .* | [.~]{0,2} / [a-z./_-] .*                  # a URL or a path
    | [A-Za-z_.]+ [(\[<] .*                                # a call
    | [A-Z0-9]+ (?: _[A-Z0-9]+ )+                          # another variable's name
    | [\^~<>=v]* \d+ (?: \.[\dx*]+ )+ .* | [a-z]+: [a-z*^~] .*  # a version, or an address such as vault:app
    | (?: ENC\[ | sha\d+[-:] | \$2[aby]\$ | Ag[A-D].{300} | pk_ | phc_ ) .*  # encrypted, hashed or public
"""
_USUAL_WORDS = (
    "password passwd pass secret token key api access auth app admin root user guest test testing demo dev "
    "development local default sample my the a some super very strong secure top not so none null true false "
    "empty required optional string foo bar baz abc qwerty postgres postgresql pg mysql mariadb mongo redis "
    "minio rabbit rabbitmq elastic clickhouse docker android db database jwt client here todo"
)
_MADE_OF_USUAL_WORDS = rf"(?i)(?:{'|'.join(sorted(_USUAL_WORDS.split(), key=len, reverse=True))}|[\W\d_])*+"


def is_placeholder(value: str) -> bool:
    return re.search(_PLACEHOLDER, value) is not None


def is_plain(value: str) -> bool:
    """Whether a value is a reference, a placeholder, or a well-known value for development."""
    if len(value) < _SHORTEST or len(set(value)) < _FEWEST_KINDS_OF_CHARACTER:
        return True
    if is_placeholder(value) or re.search(_PLACEHOLDER_PASSWORD, value):
        return True
    return any(re.fullmatch(pattern, value) for pattern in (_REFERENCE, _MADE_OF_USUAL_WORDS))


def is_label(value: str, text: str) -> bool:
    """Whether a value is a word for people, the name of something, or a user name that is used again."""
    is_a_name = re.fullmatch(r"[A-Za-z]+(?:[-_.:/][A-Za-z0-9]+)+", value)
    if is_a_name and re.search(r"(?i)pass|secret|key|token|tls|cert|cred|dev|local|test|only|[./]", value):
        return True
    if not value.isascii() or re.fullmatch(r"[a-z]{1,11}|[a-z]*(?:[A-Z][a-z]+)+|[A-Z]+", value):
        return True
    stem = re.escape(value.rstrip("0123456789") or value) + r"\d*"
    return (
        re.search(rf"""(?i)(?:user|name|db|database)["']?\s*[=:]\s*["']?{stem}\b""", text[:100_000])
        is not None
    )


_LETTERS_AND_DIGITS = bytes(byte for byte in range(128) if chr(byte).isalnum())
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
    """The runs of letters and digits in a text. This is several times quicker than a regex."""
    return text.encode("utf-8", "replace").translate(_ONLY_WORDS).split()


def random_words(line: str) -> list[str]:
    """The words of a line that look random, because their letters and digits keep alternating."""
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
