"""Whether a file holds a key: only the forms that are all but certain. The key itself never leaves here."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TypeVar, cast

from seeit.core.files import BINARY_PROBE_BYTES
from seeit.core.model import Secret
from seeit.core.text import decode
from seeit.core.words import listed

_KEY_HEADER = r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY"
# A parser or a manual has the header too, so the key's first characters must follow.
_PRIVATE_KEY = (
    rf"{_KEY_HEADER}(?: BLOCK)?-----"
    r"(?:[\s\"'`+,#>]|\\{1,2}[rn]|[A-Za-z-]{4,12}: [^\n\\]{0,80}){0,60}+[A-Za-z0-9+/]{16}[A-Za-z0-9+/=]*"
)
# Each starts with plain text, which makes it quick to find, and is PCRE as well.
_KEYS = {
    _PRIVATE_KEY: "a private key",
    r"PuTTY-User-Key-File-\d: ssh-": "a private key",
    r"AGE-SECRET-KEY-1[A-Z0-9]{58}": "a private key",
    r"client-key-data: *[A-Za-z0-9+/]{20,}": "a Kubernetes client key",
    r"A[KS]IA[A-Z0-9]{16}\b": "an AWS access key",
    r"AIza[\w-]{35}": "a Google API key",
    r"GOCSPX-[\w-]{28}": "a Google client secret",
    r"gh[pousr]_[A-Za-z0-9]{36,}": "a GitHub token",
    r"github_pat_\w{60,}": "a GitHub token",
    r"glpat-[\w-]{20,}": "a GitLab token",
    r"npm_[A-Za-z0-9]{36}\b": "an npm token",
    r"pypi-AgE[\w-]{50,}": "a PyPI token",
    r"hf_[A-Za-z]{34}\b": "a Hugging Face token",
    r"dop_v1_[a-f0-9]{64}": "a DigitalOcean token",
    r"sk-(?:ant-[a-z]{3,5}\d\d|proj|svcacct|admin|or-v1)-[\w-]{32,}": "a model provider's API key",
    r"sk-[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20}": "a model provider's API key",
    r"sk_live_[A-Za-z0-9]{20,}": "a Stripe key",
    r"rk_live_[A-Za-z0-9]{20,}": "a Stripe key",
    r"xox[abpr]-\d{8,}-[A-Za-z0-9-]{16,}": "a Slack token",
    r"SG\.[\w-]{22}\.[\w-]{43}": "a SendGrid key",
}
_STARTS = {pattern: re.split(r"[^\w-]", pattern)[0] for pattern in _KEYS}
_VALUE = r"[^\s\"'$<{%]"
_SECRET_WORD = r"(?i:token|secret|passw|api[_-]?key|access[_-]?key|authorization)"
# In files of these names, a setting's name is sign enough.
_SETTINGS = {
    r"\.(?:npmrc|yarnrc)(?:\.yml)?": (
        rf"(?m)^[^#;\n]{{0,200}}?(?:_authToken|_auth|_password|npmAuthToken)\"? *[=:] *[\"']?{_VALUE}{{8,}}",
        "a registry's token",
    ),
    r".*mcp.*\.json|.*desktop_config\.json": (
        rf'(?:{_SECRET_WORD}[\w-]{{0,30}}(?<!_FILE)(?<!_PATH)(?<!_URL)(?:"\s*[:,]\s*"|=|: )'
        r"(?:Bearer |Basic )?"
        rf"(?=[A-Za-z_-]{{0,80}}\d)(?![./~]|http){_VALUE}{{16,}})|://\w+:{_VALUE}{{8,80}}@",
        "an MCP server's token",
    ),
}
# Apps ship a Google API key on purpose, and a setting's name proves little.
_WEAK_SIGNS = {"a Google API key", *(what for _, what in _SETTINGS.values())}
_PLACEHOLDER = r"(?i)example|placeholder|redacted|your|x{8}|0{12}|\*{4}"
_END_OF_KEY = r"-----END [A-Z0-9 ]{0,20}PRIVATE KEY"
_MOST_KEYS = 1000
_SHORTEST_KEY = 20
MASK = "(a key, not shown)"
T = TypeVar("T")

TELLING_FRAGMENTS = ("npmrc", "yarnrc", "mcp", "desktop_config")


def signs_of_keys() -> list[str]:
    """PCREs for a search of many files. A file with no match, and no telling name, holds no key.

    Each pattern costs a pass over the text, and PCRE is quick only while a pattern starts with one fixed
    character. So those that share a rare character are joined, to start there. A NUL may be UTF-16.
    """
    single, joined = [_KEY_HEADER, *list(_KEYS)[1:], r"\x00"], []
    for character in "-vhI":
        halves = {each: re.fullmatch(rf"((?:\w|\[\w+\])*{character})(.*)", each) for each in single}
        around = "|".join(f"(?<={each[1]}){each[2]}" for each in halves.values() if each)
        joined.append(f"{character}(?:{around})")
        single = [each for each in single if not halves[each]]
    return joined + single


def key_in(name: str, data: bytes) -> Secret | None:
    """What kinds of key a file holds, and on which lines."""
    text = decode(data)
    if "\0" in text[:BINARY_PROBE_BYTES]:
        return None
    found = sorted(_keys_in(name.lower(), text))[:_MOST_KEYS]
    if not found:
        return None
    lines, line, position = [], 1, 0
    for start, end, _ in found:
        line += text.count("\n", position, start)
        lines.append((line, line + text.count("\n", start, end)))
        position = start
    kinds = dict.fromkeys(what for *_, what in found)
    # Other indents, quotes or line ends make no new key.
    keys = frozenset(hash(_compiled(r"\W").sub("", text[start:end])) for start, end, _ in found)
    is_certain = not _WEAK_SIGNS.issuperset(kinds)
    return Secret("contents", listed(list(kinds), 2), tuple(dict.fromkeys(lines)), keys, is_certain)


def without_keys(text: str) -> str:
    """A key may have been pasted into a pattern, a setting's name or a chat's path, and those are shown."""
    for start, end, _ in sorted(_keys_in("", text), reverse=True) if len(text) >= _SHORTEST_KEY else ():
        text = f"{text[:start]}{MASK}{text[end:]}"
    return text


def redacted(value: T) -> T:
    """A record, without the keys in any of its strings."""
    if isinstance(value, str):
        return cast(T, without_keys(value))
    if isinstance(value, tuple):
        return cast(T, getattr(value, "_make", tuple)(map(redacted, value)))
    return value


def _keys_in(name: str, text: str) -> Iterator[tuple[int, int, str]]:
    settings = [setting for names, setting in _SETTINGS.items() if name and _compiled(names).fullmatch(name)]
    # Compiling a pattern takes longer than searching most files for its start.
    keys = [(pattern, what) for pattern, what in _KEYS.items() if _STARTS[pattern] in text]
    for pattern, what in (*keys, *settings):
        for match in _compiled(pattern).finditer(text):
            start, end = match.span()
            if _compiled(_PLACEHOLDER).search(_value_in(match[0])):
                continue
            if pattern == _PRIVATE_KEY:
                ending = _compiled(_END_OF_KEY).search(text, end, end + 16_000)
                yield start, ending.end() if ending else end, what
            # In the middle of a word, such as encoded data, the prefix is chance.
            elif (
                pattern not in _KEYS
                or not text[start - 1 : start].isalnum()
                or text[start - 2 : start] == "\\n"
            ):
                yield start, end, what


def _value_in(found: str) -> str:
    """A setting's name may hold a placeholder's word, as `registry.example.org` does."""
    return _compiled(r"[=:\s]").split(found.rstrip("="))[-1]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)
