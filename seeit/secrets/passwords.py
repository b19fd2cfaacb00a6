"""Passwords, and keys of no known shape. They are known by the name that they stand under, or by a URL."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from seeit.core.names import words_of
from seeit.secrets.values import Key, is_label, is_plain, may_hold_a_token, random_words

# The less a text is like settings, the more random a value has to look.
TextKind = Literal["secret file", "settings", "output", "other"]
# A key, and where it stands in the text.
Placed = tuple[int, Key]

_TELLING = ("pass", "pwd", "secret", "token", "key", "auth", "salt", "credential")
# A value without quotes may run on over many names. So a longer one is known by its start.
_LONGEST_BARE = 4001
_VALUE = rf"""(?x: "(?P<double> (?:[^"\\\n]|\\.)++ )" | '(?P<single> [^'\n]++ )'
    | (?P<bare> [^\s"'=>] \S{{0,{_LONGEST_BARE - 1}}} ))"""
_REST_OF_A_SETTING = r"""(?x:
(?: word | wd | phrase | s | orization | [_-]?base )?+ (?: [_.-]?\d{1,3} )?+ (?P<link>
      ["']? :? [ ]? \{? \s++ "?value"?: [ ]           # Kubernetes and Terraform
    | ["']? \]? [ \t]*+ (?: => | := | = | :(?![:/]) ) [ \t]*+
    | ["'] , \s*+ (?=["'])                            # PHP's define(), and a list of arguments
    | ["'] [ ]value= | >                              # XML
))"""
_NO_CALL = r"(?![a-z_.]++\()"
_URL = r"""://(?P<user>[^/:@\s"']*+):(?P<password>[^/@\s"']++)@(?P<host>[\w.-]*)"""
_START_OF_A_SETTING = (
    r"""(?:export |const |let |- )?["'$]?(?P<name>[A-Za-z_][\w.-]*+)["']?[ \t]*+[=:][ \t]*+"""
)
# The forms of `.netrc`, of `.pgpass`, and of a file that holds one value.
_BARE_PASSWORD = r"(?m)(?:\bpassword[ \t]+|^(?:[^:\s]++:){4})(\S+)|\A\s*+([^\s=:]++=*+)\s*+\Z"

# These match a name's words, with spaces between them.
_PASSWORD_NAME = r"(?:.*(?:password|passwd|passphrase|secret)|(?:.* )?(?:pass|pwd))(?: \d+)?"
_KEY_NAME = r"(?:.*(?:token|key|key base|credentials?)|(?:.* )?(?:auth|authorization|salt))(?: \d+)?"
# Without one of these, a `key` is as often that of a map.
_KINDS_OF_KEY = "api|access|secret|priv|account|auth|sign|crypt|master|licen|app"
_PUBLIC_OR_LABEL = {
    *("public", "pub", "pubkey", "publishable", "anon", "site", "gpg", "host"),
    *("id", "ids", "cache", "idempotency", "page", "next", "existing", "arn", "lineage", "version"),
    *("hash", "sha", "md", "checksum", "integrity", "etag"),
}
_LOCAL_HOST = r"127\.0\.0\.1|0\.0\.0\.0|[\w-]*|host\.docker\.internal|(?:.*\.)?(?:example\.\w+|test|invalid)"
_SHORTEST_KEY = 16


def passwords_in(text: str, kind: TextKind) -> Iterator[Key]:
    # Of all letters, only this one is longer in lower case.
    lowered = text.replace("\u0130", "I").lower()
    hits = (hit for word in _TELLING if word in lowered for hit in _search_for(word).finditer(lowered))
    found = [_under_a_name(text, hit, kind) for hit in hits]
    found += (_in_a_url(text, hit, kind) for hit in re.finditer(_URL, text))
    found += _other_values(text) if kind == "secret file" else ()
    line, counted_to = 1, 0
    for start, key in sorted(filter(None, found), key=lambda each: each[0]):
        line, counted_to = line + text.count("\n", counted_to, start), start
        yield key._replace(line=line, last_line=line)


@cache
def _search_for(word: str) -> re.Pattern[str]:
    """The regex for one word. Each word has its own, as a regex is quick only if it starts with text."""
    return re.compile(f"{word}(?={_REST_OF_A_SETTING}{_NO_CALL}{_VALUE})")


def name_before(line: str) -> str:
    """The name of the setting that a line starts with. Other words may be private, and are never used."""
    setting = re.match(rf"\s*(?:\S{{0,200}}?\d[:\t\u2192])?[\s#/]*{_START_OF_A_SETTING}", line[:400])
    name = setting["name"] if setting else ""
    is_a_name = re.search(rf"^[A-Z][A-Z0-9]*_[A-Z0-9_]+$|(?i:{'|'.join(_TELLING)}|url|uri|conn)", name)
    return name if is_a_name and not random_words(name) else ""


def _under_a_name(text: str, hit: re.Match[str], kind: TextKind) -> Placed | None:
    """The password after a name such as `token`. `hit` is that name's match in the lower-case text."""
    before = text[max(hit.start() - 200, 0) : hit.start("link")].rpartition("\n")[2]
    name = re.split(r"[^\w.-]", before)[-1]
    before = before.removesuffix(name)
    value = _value_of(hit, text, name, before)
    # A variable of the environment and a connection string are settings in any text.
    is_in_a_string = hit["link"] == "=" and before.rstrip(" ").endswith(";")
    # Programs print variables as YAML too.
    link = "=" if kind == "output" and hit["link"].strip() == ":" else hit["link"]
    if kind in ("output", "other") and (is_in_a_string or _is_a_variable(name, link)):
        kind = "settings"
    what = _what_it_is(name, value, text, kind) if value else ""
    if not what or (before.endswith(("?", "&")) and what != "a password" and kind != "secret file"):
        return None
    start = hit.start(hit.lastgroup or 0)
    sign = _sign(value, name + text[hit.start("link") : start] + value)
    shown = (name_before(before) if is_in_a_string else "") or name.lstrip("-")
    return start, Key(value, what, 0, 0, "" if random_words(shown) else shown, False, (sign,))


def _is_a_variable(name: str, link: str) -> bool:
    return link == "=" and name.isupper() and "." not in name


def _value_of(hit: re.Match[str], text: str, name: str, before: str) -> str:
    """The value after a setting's name. Empty if code or prose follows the name."""
    (start, end), link = hit.span(hit.lastgroup or 0), hit["link"]
    value = text[start:end]
    if "," in link and not (name.startswith("--") or "define" in before.lower()):
        return ""
    if hit.lastgroup != "bare":
        return re.sub(r"^(?:Bearer|Basic|Token) ", "", value)
    if before.endswith("${"):
        # The default of a reference.
        return value.partition("}")[0].removeprefix("-")
    if link == ">":
        return value.partition("<")[0] if "</" in value else ""
    if link == "=" and before.rstrip(" ").endswith((";", "?", "&", '"', "'", "`")):
        return re.split("""[;&"'`<]""", value)[0]
    # It was cut. With no `=` or `:` in it, it is one long token, and not a run of settings.
    if len(value) == _LONGEST_BARE and re.fullmatch(r"[\w+/.-]+", value):
        return value
    ends_its_line = re.match(r"[ \t]*(?:$|[\r\n#])", text[end : end + 80]) and not value.endswith((",", ";"))
    return value if ends_its_line or _is_a_variable(name, link) else ""


def _what_it_is(name: str, value: str, text: str, kind: TextKind) -> str:
    """The kind of secret that a value is. Empty if it is no secret."""
    words = _words_of(name)
    if not _PUBLIC_OR_LABEL.isdisjoint(words) or is_plain(value) or (" " in value and kind != "secret file"):
        return ""
    has_digits_and_length = len(value) >= _SHORTEST_KEY and re.search(r"\d", value)
    is_random = bool(random_words(value) or (has_digits_and_length and may_hold_a_token(f"={value}")))
    if re.fullmatch(_PASSWORD_NAME, " ".join(words)):
        is_one = kind == "secret file" or is_random or (kind == "settings" and not is_label(value, text))
        return "" if not is_one else "a secret" if words[-1].endswith("secret") else "a password"
    if not re.fullmatch(_KEY_NAME, " ".join(words)):
        return ""
    is_qualified = words[-1] != "key" or name.isupper() or re.search(_KINDS_OF_KEY, name.lower())
    is_one = any((is_random, is_qualified)) if kind == "secret file" else all((is_random, is_qualified))
    return "" if not is_one else "a token" if words[-1].endswith("token") else "a key"


def _words_of(name: str) -> list[str]:
    return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", name)) or [""]


def _sign(value: str, with_context: str) -> str:
    """The text by which to find a key. A short value needs its context, as it may appear by chance."""
    is_telling = len(value) >= _SHORTEST_KEY or (len(value) >= 10 and not value.isalpha())
    return value if is_telling else with_context


def _in_a_url(text: str, hit: re.Match[str], kind: TextKind) -> Placed | None:
    user, password, host = hit.group("user", "password", "host")
    if is_plain(password) or password.rstrip("0123456789") == user:
        return None
    is_remote = not re.fullmatch(_LOCAL_HOST, host)
    is_strong = random_words(password) or (len(password) >= 10 and not is_label(password, ""))
    is_chosen = kind == "settings" or not password.isalpha()
    if not (kind == "secret file" or (is_strong and is_chosen) or (is_remote and is_chosen)):
        return None
    name = name_before(text[max(hit.start() - 300, 0) : hit.start()].rpartition("\n")[2])
    sign = _sign(password, f":{password}@")
    return hit.start(), Key(password, "a password in a URL", 0, 0, name, signs=(sign,))


def _other_values(text: str) -> Iterator[Placed]:
    """The further keys of a secret file: random values under any name, and bare passwords."""
    for hit in re.finditer(rf"(?m)^[ \t]*+{_START_OF_A_SETTING}{_VALUE}", text):
        name, value = hit["name"], hit[hit.lastgroup or 0]
        is_random = random_words(value) and not re.search(r"[@\s]|^pk_|^phc_", value)
        if is_random and _PUBLIC_OR_LABEL.isdisjoint(_words_of(name)) and not random_words(name):
            yield hit.end(), Key(value, "a secret", 0, 0, name, False, (value,))
    for hit in re.finditer(_BARE_PASSWORD, text):
        if not is_plain(value := hit[1] or hit[2]):
            sign = _sign(value, hit[0].strip())
            yield hit.end(hit.lastindex or 0), Key(value, "a password", 0, 0, signs=(sign,))
