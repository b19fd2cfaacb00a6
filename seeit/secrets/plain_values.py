"""Values that are no secret, whatever name they stand under."""

import re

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
    """Whether it is a reference, a placeholder, or a well-known value for development."""
    if len(value) < _SHORTEST or len(set(value)) < _FEWEST_KINDS_OF_CHARACTER:
        return True
    if is_placeholder(value) or re.search(_PLACEHOLDER_PASSWORD, value):
        return True
    return any(re.fullmatch(pattern, value) for pattern in (_REFERENCE, _MADE_OF_USUAL_WORDS))


def is_label(value: str, text: str) -> bool:
    """Whether it is a word for people, the name of something, or a user's name that is used again."""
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
