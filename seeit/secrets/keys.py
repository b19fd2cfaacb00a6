"""Finding the keys in a text, and taking them out of seeit's own output.

Kingfisher's scanner knows private keys and providers' tokens by their shape. Only its scanner is used,
because its validation and revocation would use the network.
"""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, TypeVar, cast

from seeit.core.model import Secret
from seeit.core.names import is_settings, is_test_or_doc
from seeit.core.text import as_text
from seeit.core.tree import is_outside, split
from seeit.core.words import listed
from seeit.secrets.passwords import TextKind, name_before, passwords_in
from seeit.secrets.values import Key, is_placeholder, is_token, may_hold_a_token, random_words

if TYPE_CHECKING:
    from kingfisher_sdk import Finding, Scanner


MASK = "(a key, not shown)"
T = TypeVar("T")
_ALLOWED = r"(?:seeit|gitleaks|betterleaks): ?allow\b"
# A key is compared with this many others on its line. Past that, it may be listed twice.
_MOST_NEIGHBOURS = 1000
_SHORTEST_KEY = 20


def keys_in(path: str, text: str, *, is_secret_file: bool = False) -> list[Key]:
    """The keys in a text, in line order. A key with an allow-comment on its line is left out."""
    name = split(path)[1]
    tokens, passwords = list(tokens_in(text, name)), list[Key]()
    kind: TextKind = "secret file" if is_secret_file else "settings" if is_settings(path) else "other"
    # In tests and docs nearly all of the weaker signs are made up.
    if is_secret_file or not is_test_or_doc(name if is_outside(path) else path):
        passwords = list(passwords_in(text, kind))
    else:
        tokens = [each for each in tokens if each.is_certain]
    return merged(text, tokens, passwords)


def is_allowed(line: str) -> bool:
    return "allow" in line and re.search(_ALLOWED, line) is not None


def merged(text: str, tokens: Iterable[Key], passwords: Iterable[Key]) -> list[Key]:
    """Merges both searches. A key that both find gets the token's kind and the setting's name."""
    by_line: dict[int, list[Key]] = {}
    for key in (*tokens, *passwords):
        others = by_line.setdefault(key.line, [])
        recent = range(max(len(others) - _MOST_NEIGHBOURS, 0), len(others))
        same = next((index for index in recent if key.overlaps(others[index])), None)
        if same is None:
            others.append(key)
        elif not others[same].name:
            others[same] = others[same]._replace(name=key.name)
    lines = text.split("\n") if by_line else []
    allowed = {number for number, line in enumerate(lines, start=1) if is_allowed(line)}
    keys = (key for line in sorted(by_line) for key in by_line[line])
    return [
        key._replace(name=key.name or name_before(lines[key.line - 1]))
        for key in keys
        if allowed.isdisjoint([key.line, key.last_line])
    ]


def secret_for(keys: list[Key]) -> Secret | None:
    """Describes a file's keys without showing them."""
    if not keys:
        return None
    kinds = dict.fromkeys(key.kind for key in sorted(keys, key=lambda key: not key.is_certain))
    lines = dict.fromkeys((key.line, key.last_line) for key in keys)
    hashes = frozenset(hash(key.value) for key in keys)
    return Secret(
        "contents", listed(list(kinds), 2), tuple(lines), hashes, any(key.is_certain for key in keys)
    )


def without_keys(text: str) -> str:
    """Masks the keys in some output. One may have been pasted into a pattern, a setting or a path."""
    for key in list(tokens_in(text, with_ids=False)) if len(text) >= _SHORTEST_KEY else ():
        for piece in re.findall(r"[A-Za-z0-9+/=]{16,}", text) if key.value not in text else [key.value]:
            text = text.replace(piece, MASK) if piece in key.value or piece[1:] in key.value else text
    return text


def redacted(value: T) -> T:
    """A record, without the keys in any of its strings."""
    if isinstance(value, str):
        return cast(T, without_keys(value))
    if isinstance(value, tuple):
        return cast(T, getattr(value, "_make", tuple)(map(redacted, value)))
    return value


# These rules find names, public keys, or passwords, which `passwords.py` judges with less noise.
_LEFT_OUT = (
    r".*(?:-id|-pub(?:lic)?-(?:api-)?key|-client-sdk-key|-mobile-sdk-key|-browser-api-token)(?:\.\d)?"
    r"|posthog-project-api-key|mapbox-api-token|twilio-api-key|configcat-.*|algolia-api-key"
    r"|generic-credential-uri|mongodb-connection-string|curl-auth-user|hashicorp-tf-password|kubernetes-secret-yaml"
)
# Apps ship a Google API key on purpose, and the others are known only by the words around them.
_WEAK = r"gcp-api-key|jwt.*|curl-auth-header"
_AS_WRITTEN = "AD AI API AWS CI CircleCI DeepSeek DigitalOcean GitHub GitLab JWT OAuth OpenAI OpenRouter PyPI"
_SPELLINGS = {word.lower(): word for word in f"{_AS_WRITTEN} npm private SDK URL xAI".split()}
_SPELLINGS |= {"gcp": "Google", "pat": "token", "huggingface": "Hugging Face", "curl": "HTTP"}
_BODY_LINE = r"[A-Za-z0-9+/=]{16,}"


def tokens_in(text: str, file_name: str = "", *, with_ids: bool = True) -> Iterator[Key]:
    """The private keys and tokens in a text. The rules are slow to load, so they wait for likely text."""
    is_loaded = _scanner.cache_info().currsize
    if not ((is_loaded and with_ids) or may_hold_a_token(text, with_ids=with_ids)):
        return
    from kingfisher_sdk import ScanInput

    data = text.encode("utf-8", "replace")
    # Some rules apply only to files of a certain kind.
    source = ScanInput(file_name.encode("ascii", "replace").decode() or "text", data)
    findings = (each for each in _scanner().scan_input(source) if each.visible and not _is_chance(each, data))
    # Where two rules find one key, the first of these has the better name for it.
    yield from filter(None, map(_key_of, sorted(findings, key=lambda each: each.rule_id)))


def _is_chance(finding: "Finding", data: bytes) -> bool:
    """Whether a hit is inside a long run of Base64, such as a picture, where any prefix can turn up."""
    start, end = finding.location["start_offset"], finding.location["end_offset"]
    # The answer must not depend on whether the rules happened to be loaded.
    if not may_hold_a_token(as_text(data[max(start - 30, 0) : end])):
        return True
    return start > 100 and re.fullmatch(rb"[\w+/-]+", data[start - 100 : start]) is not None


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    # Base64 is left alone: a value that is found only in decoded text cannot be looked for in a chat.
    return Scanner(Rules([os.path.join(os.path.dirname(__file__), "extra_rules.yml")]), base64=False)


def _key_of(finding: "Finding") -> Key | None:
    rule, value = finding.rule_id.partition(".")[2], finding.secret
    if re.fullmatch(_LEFT_OUT, rule):
        return None
    signs: tuple[str, ...] = (value,)
    if "PRIVATE KEY" in value:
        rule, lines = "private-key", _body_of(value)
        # The first line is much the same in all keys.
        value, signs = "".join(lines), tuple([line for line in lines[1:] if len(line) > 40] or lines)
    if not value or is_placeholder(value):
        return None
    kind = _kind(finding.rule_name.split() if "/" in rule else rule.partition(".")[0].split("-"))
    place = finding.location
    return Key(value, kind, place["line"], place["end_line"], "", not re.fullmatch(_WEAK, rule), signs)


def _body_of(private_key: str) -> list[str]:
    """A private key's lines, without indents, escapes and numbers. Empty if it is mostly other text."""
    lines = list(filter(is_token, re.findall(_BODY_LINE, re.sub(r"\\+[rn]", " ", private_key))))
    return lines if 3 * sum(map(len, lines)) > len(private_key) - 100 else []


def _kind(words: list[str]) -> str:
    """Names a kind of key from its rule, such as `a GitHub token` from `github-pat`."""
    first, *rest = map(str.lower, words)
    spelled = [_SPELLINGS.get(first, first.capitalize()), *(_SPELLINGS.get(word, word) for word in rest)]
    return f"{'an' if re.match('[AEIO]|npm|xAI|HTTP', spelled[0]) else 'a'} {' '.join(spelled)}"


_LONGEST_TITLE = 1000
# What stands before a secret of no known form. That part is in a group, and stays.
_INTRODUCED = "|".join(
    [
        r"(-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY-*).*",
        r"(://[^/:@\s]*:)\S+(?=@)",
        r"""((?:passw(?:or)?d|passphrase|secret|token|key)\w{0,30}["']?\s*=\s*|passw(?:or)?d["']?:\s*)"""
        r"""(?:"[^"]*"?|'[^']*'?|\S+)""",
    ]
)


def masked_title(title: str) -> str:
    """Masks each random-looking word in a chat's title, which often quotes a prompt with a key in it."""
    title = re.sub(
        f"(?is){_INTRODUCED}", lambda found: f"{found[found.lastindex or 0]}{MASK}", title[:_LONGEST_TITLE]
    )
    return re.sub(
        r"[\w+/-]{12,}", lambda word: MASK if random_words(word[0]) else word[0], without_keys(title)
    )
