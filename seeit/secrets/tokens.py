"""Private keys and providers' tokens, which Kingfisher's scanner knows by their shape.

Only its scanner is used, because its validation and revocation would use the network.
"""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from seeit.secrets.key import Found, Key
from seeit.secrets.origins import Origin
from seeit.secrets.randomness import is_random, may_hold_a_token

if TYPE_CHECKING:
    from kingfisher_sdk import Finding, Scanner

PRIVATE_KEY = "a private key"
# These rules find names, public keys, or passwords, which `guesses.py` judges with less noise.
_LEFT_OUT = r"""(?x)
      (?!aws-access-key-id$) .* (?: -id | -pub(?:lic)?-(?:api-)?key                # okta-client-id
        | -client-sdk-key | -mobile-sdk-key | -browser-api-token ) (?: \.\d )?
    | posthog-project-api-key | mapbox-api-token | twilio-api-key | configcat-.* | algolia-api-key
    | generic-.* | mongodb-connection-string | curl-auth-.* | aws-access-token"""
_AS_WRITTEN = "AD AI API AWS CI CircleCI DeepSeek DigitalOcean GitHub GitLab JWT OAuth OpenAI OpenRouter PyPI"
_SPELLINGS = {word.lower(): word for word in f"{_AS_WRITTEN} npm private SDK URL xAI".split()}
_SPELLINGS |= {"gcp": "Google", "pat": "token", "huggingface": "Hugging Face"}
_BODY_LINE = r"[A-Za-z0-9+/=]{16,}"
# That is 32 bytes in Base64, the least for any kind of private key.
_SHORTEST_BODY = 43
_AWS_SECRET = r"(?<![\w/+])[A-Za-z0-9/+]{40}(?![\w/+=])"
_NEAR = 400


def tokens_in(text: str, origin: Origin) -> Iterator[Found]:
    """The private keys and tokens in a text. The rules are slow to load, so they wait for likely text."""
    if not (_scanner.cache_info().currsize or may_hold_a_token(text)):
        return
    for finding, start, end in _findings_in(text):
        if _is_chance(text, start, end) or not (key := _key_of(finding)):
            continue
        yield Found(key, start, end)
        if key.kind == "an AWS access key id":
            # Its secret has no shape of its own, but stands near it.
            for hit in re.compile(_AWS_SECRET).finditer(text, max(start - _NEAR, 0), end + _NEAR):
                if is_random(hit[0]) and not re.fullmatch(r"[0-9a-f]+", hit[0]):
                    secret = Key(hit[0], "an AWS secret access key", confidence="certain", signs=(hit[0],))
                    yield Found(secret, *hit.span())


def compile_rules() -> None:
    """Fills the scanner's cache on the disk, if it is empty."""
    _scanner()


@cache
def _scanner() -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    # Base64 is left alone: a value that is found only in decoded text cannot be looked for in a chat.
    return Scanner(Rules([os.path.join(os.path.dirname(__file__), "extra_rules.yml")]), base64=False)


def _findings_in(text: str) -> Iterator[tuple["Finding", int, int]]:
    """The scanner's findings, with their positions. Of two in one place, the first has the better name."""
    data = text.encode("utf-8", "replace")
    # The scanner is given no file name, because it would skip lock files, SVG and others by their name.
    findings = [finding for finding in _scanner().scan(data) if finding.visible]
    findings.sort(key=lambda finding: (finding.location["start_offset"], finding.rule_id))
    offset, position = 0, 0
    for finding in findings:
        first, last = finding.location["start_offset"], finding.location["end_offset"]
        position += len(data[offset:first].decode(errors="ignore"))
        offset = first
        yield finding, position, position + len(data[first:last].decode(errors="ignore"))


def _is_chance(text: str, start: int, end: int) -> bool:
    """Whether a hit is inside a long run of Base64, such as a picture, where any prefix can turn up."""
    # The answer must not depend on whether the rules happened to be loaded.
    if not may_hold_a_token(text[start:end]):
        return True
    return start > 100 and re.fullmatch(r"[\w+/-]+", text[start - 100 : start], re.ASCII) is not None


def _key_of(finding: "Finding") -> Key | None:
    rule, value = finding.rule_id.partition(".")[2], finding.secret
    if re.fullmatch(_LEFT_OUT, rule):
        return None
    if "PRIVATE KEY" in value:
        lines = _body_of(value)
        # The first line is much the same in all keys.
        signs = [line for line in lines[1:] if len(line) > 40] or lines
        return Key("".join(lines), PRIVATE_KEY, confidence="certain", signs=tuple(signs)) if lines else None
    # Many rules take any random text near a provider's name, such as the id of a request to it.
    alone = (other.rule_id for other in _scanner().scan(f"{value}\n".encode()))
    if not finding.rule_id.startswith("seeit.") and finding.rule_id not in alone:
        return None
    kind = _kind(finding.rule_name.split() if "/" in rule else rule.partition(".")[0].split("-"))
    return Key(value, kind, confidence="certain", signs=(value,))


def _body_of(private_key: str) -> list[str]:
    """A private key's lines, without indents, escapes and numbers. Empty if it is cut or mostly text."""
    lines = list(filter(is_random, re.findall(_BODY_LINE, re.sub(r"\\+[rn]", " ", private_key))))
    length = sum(map(len, lines))
    return lines if length >= _SHORTEST_BODY and 3 * length > len(private_key) - 100 else []


def _kind(words: list[str]) -> str:
    """Names a kind of key from its rule, such as `a GitHub token` from `github-pat`."""
    first, *rest = map(str.lower, words)
    spelled = [_SPELLINGS.get(first, first.capitalize()), *(_SPELLINGS.get(word, word) for word in rest)]
    article = "an" if re.match("[AEIO]|npm|xAI", spelled[0]) else "a"
    return " ".join([article, *spelled])
