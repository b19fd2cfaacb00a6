"""Private keys and providers' tokens, which Kingfisher's scanner knows by their shape.

Only its scanner is used. Its validation and revocation would use the network.
"""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from seeit.core.text import as_text
from seeit.secrets.key import Key
from seeit.secrets.plain_values import is_placeholder
from seeit.secrets.random_text import is_token, may_hold_a_token

if TYPE_CHECKING:
    from kingfisher_sdk import Finding, Scanner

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
    """The rules take half a second to load, so that waits until some text may hold a token."""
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
    """In a long run of Base64, such as an embedded picture, every short prefix turns up."""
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
    """Its lines, without indents, escapes and line numbers. There are none if it is mostly other text."""
    lines = list(filter(is_token, re.findall(_BODY_LINE, re.sub(r"\\+[rn]", " ", private_key))))
    return lines if 3 * sum(map(len, lines)) > len(private_key) - 100 else []


def _kind(words: list[str]) -> str:
    """`a GitHub token`, from the words of the rule `github-pat`."""
    first, *rest = map(str.lower, words)
    spelled = [_SPELLINGS.get(first, first.capitalize()), *(_SPELLINGS.get(word, word) for word in rest)]
    return f"{'an' if re.match('[AEIO]|npm|xAI|HTTP', spelled[0]) else 'a'} {' '.join(spelled)}"
