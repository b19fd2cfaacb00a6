"""How sure it is that a key is real and private, by the key, the text around it, and the path."""

import base64
import re
import time

from seeit.core.records import mapping, parse_record
from seeit.secrets.key import Confidence, Found, Key
from seeit.secrets.origins import Origin
from seeit.secrets.providers import GOOGLES_MODELS
from seeit.secrets.tokens import PRIVATE_KEY
from seeit.secrets.values import is_placeholder, kind_of_value

_AWS_KEY_ID = r"A[KS]IA[A-Z0-9]{16}"
_GOOGLE_KEY = r"AIza[\w-]{35}"
_JWT = r"eyJ[\w-]+\.(eyJ[\w-]+)\.[\w-]*"
# Apps ship their key for Firebase or Google Maps on purpose.
_FOR_AN_APP = r"(?i)firebase|authDomain|current_key|GCM_SENDER_ID|(?:google|(?<![a-z]))maps|geo\.API_KEY"
_FOR_A_BROWSER = r"_PUBLIC_|\bVITE_|\bREACT_APP_"
# Such as `fake_token = "`, or `# a revoked key` on the line above.
_CALLED_A_SAMPLE = r"""(?ix)
      (?: fake | dummy | mock | sample | example | invalid | bogus ) [\w: &']* [=:]+ \W* $
    | (?://|\#) [ ] (?:an?[ ])? (?: fake | dummy | revoked | expired | invalid ) \b .* \n .* $"""
# This is the grey text in an empty field of a form, such as `placeholder="`.
_IN_A_FORM = r"(?i)(?:place|data)_?holder\w*\s*[=:][\s{\"'`]*$"
_ABOUT_HIDING_KEYS = r"(?i)redact|sanitiz|scrub|secret.?(?:scan|detect)"
_FOR_TESTS = r"(?i)(?<![a-z])test"
_NEAR = 300
_LONGEST_NAME = 60


def confidence_in(found: Found, text: str, origin: Origin) -> Confidence | None:
    """The confidence in a key, or None if it is public."""
    key, start, end = found
    before, after = text[max(start - _NEAR, 0) : start], text[end : end + _NEAR]
    confidence = _by_its_shape(key, before.rpartition("\n")[2], f"{before} {after}")
    is_among_samples = origin.has_samples or start > origin.tests_start
    if confidence == "certain":
        confidence = _in_a_token(key, before, origin.file_name, is_among_samples=is_among_samples)
    elif confidence == "guess":
        confidence = _in_a_guess(key, origin, is_among_samples=is_among_samples)
    return "guess" if confidence == "sample" and origin.is_in_use else confidence


def _in_a_guess(key: Key, origin: Origin, *, is_among_samples: bool) -> Confidence:
    if origin.is_secret_file:
        if is_among_samples and key.is_weak:
            return "sample"
        return "doubtful" if origin.purpose == "show" else "guess"
    is_chosen = kind_of_value(key.value) != "random"
    if is_among_samples or origin.is_manual or (origin.is_template and is_chosen):
        return "sample"
    # Templates often have a random default. A key with a provider's shape is there by mistake.
    if origin.is_template and not re.match(f"{_GOOGLE_KEY}|{_JWT}|[sr]k[_-]", key.value):
        return "doubtful"
    is_doubtful = origin.purpose == "show" or (is_chosen and origin.purpose == "illustration")
    return "doubtful" if is_doubtful else "guess"


def _in_a_token(key: Key, before: str, file_name: str, *, is_among_samples: bool) -> Confidence:
    """A key of a known shape stays certain in any file, unless its name or its file calls it a sample."""
    if re.search(_IN_A_FORM, before):
        return "sample"
    is_called_one = re.search(_CALLED_A_SAMPLE, before.rstrip()[-2 * _LONGEST_NAME :])
    if key.kind == PRIVATE_KEY:
        # Tests make their own private keys. Nobody but a provider can make a token.
        if is_among_samples:
            return "sample"
        is_called_one = is_called_one or re.search(_FOR_TESTS, f"{file_name} {before[-_LONGEST_NAME:]}")
    if is_among_samples and (is_called_one or re.search(_ABOUT_HIDING_KEYS, file_name)):
        return "sample"
    return "guess" if is_called_one else "certain"


def _by_its_shape(key: Key, on_its_line: str, around: str) -> Confidence | None:
    if re.fullmatch(_AWS_KEY_ID, key.value):
        return None
    if key.kind != PRIVATE_KEY and key.is_certain and is_placeholder(key.value):
        return None
    if re.fullmatch(_GOOGLE_KEY, key.value):
        return _in_a_google_key(on_its_line, around)
    if jwt := re.fullmatch(_JWT, key.value):
        return _by_its_claims(jwt[1])
    # Algolia's key for searching is public. The shape of a Square token is that of any Base64.
    if re.fullmatch("[0-9a-f]{32}", key.value) and re.search(r"(?i)algolia|indexName", around):
        return "doubtful"
    if key.is_certain and key.value.startswith("EAAA"):
        return "guess" if on_its_line.strip() else "doubtful"
    # Stripe's test mode moves no money.
    return "guess" if re.match(r"[sr]k_test_", key.value) else key.confidence


def _in_a_google_key(on_its_line: str, around: str) -> Confidence | None:
    """One shape serves both public apps and paid services, so only its use can tell."""
    if re.search(GOOGLES_MODELS, on_its_line):
        return "certain"
    if re.search(r"(?i)server|secret|private_?key", on_its_line):
        return "guess"
    is_a_variable = re.fullmatch(r"(?:export )?\w+=.?", on_its_line)
    is_for_an_app = re.search(_FOR_AN_APP, on_its_line if is_a_variable else around)
    return None if is_for_an_app or re.search(_FOR_A_BROWSER, on_its_line) else "guess"


def _by_its_claims(payload: str) -> Confidence | None:
    try:
        claims = mapping(parse_record(base64.urlsafe_b64decode(f"{payload}==")))
    except ValueError:
        return "guess"
    expiry = claims.get("exp")
    if claims.get("role") == "anon":
        return None
    has_expired = isinstance(expiry, int | float) and expiry < time.time()
    if has_expired or claims.get("iss") == "supabase-demo" or claims.get("sub") == "1234567890":
        return "sample"
    return "certain" if claims.get("role") == "service_role" else "guess"
