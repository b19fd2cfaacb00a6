"""What a name says about its value.

The last word decides: `HOST_PASSWORD` is a password, and `PASSWORD_HOST` is not.
"""

import re
from functools import lru_cache
from typing import Literal

from seeit.secrets.providers import PROVIDERS

Role = Literal[
    "password",  # A person may have chosen it.
    "secret",  # The same, but it is as often the name of a stored secret.
    "token",  # A machine made it.
    "key",  # The same.
    "vague",  # It may be a key, or an id: `STRIPE_KEY` and `ROW_KEY` look alike.
    "public",  # It is an id, a hash, an address or a public key, however random it looks.
    "setting",  # It is a name, a size or a position. In a secret file, a random one is still a key.
    "unknown",
]

# These may follow the telling word, as in `DB_PASSWORD_PROD` and `SECRET_KEY_BASE`.
QUALIFIERS = (
    "prod production live staging stage dev development local test qa uat sandbox old new default primary "
    f"secondary backup admin root base b value val str string plain plaintext raw hex bytes v {PROVIDERS}"
)
# The last word of each name for a secret has one of these in it.
TELLING = ("pass", "pw", "secret", "token", "key", "auth", "cred", "salt", "mnemonic", "_pat", "psk")

# Such as `pgpassword` or `dbpwd`, but not `bypass`.
_PASSWORD = r"""(?x) .* (?: password | passwd | passphrase | passcode ) s? | mnemonic | psk
    | (?: db | my | user | admin | root | store | key | require | ssh | smtp | mail )? (?: pass | pwd? )"""
_KINDS_OF_KEY = (
    "api access secret priv private account auth signing sign encryption encrypt crypto master licence "
    "license app application subscription service admin hmac aes jwt consumer shared deploy role server "
    f"webhook security {PROVIDERS}"
)
_PUBLIC = "public pub publishable anon amplitude mixpanel"
# Right before `token` or `key`, these make it a position, a name or an id.
_NO_SECRET = (
    "cache sort row partition foreign unique idempotency page next previous prev continuation sync "
    "pagination cancel cancellation csrf xsrf map item index lookup translation message label field column "
    "query issue flag feature dedupe dedup lock correlation trace request req design color theme host gpg "
    "pgp by of is has existing max min instrumentation version amz from to input output quote pad eos bos "
    "unk object file hash"
)
# With these before it, `pass` is a step or a server, and `secret` is the name of a stored one.
_NO_PASSWORD = "first second render multi single by low high fastcgi uwsgi"
_NAMES_A_STORED_SECRET = "existing pull tls"
_IDS = (
    "id ids sid uid uuid arn hash sha checksum digest fingerprint etag version tag image commit pubkey "
    "sitekey host hostname domain endpoint bucket name user username"
)
_SETTINGS = (
    "names email from server port url uri origin origins address addr path dir directory folder file region "
    "zone location project env environment mode level type driver provider model format algorithm alg "
    "locale language lang timezone tz prefix suffix scope scopes schema database db table queue topic "
    "channel namespace title description label timeout ttl expiry expires in interval limit size length "
    "count enabled debug issuer audience header connection mailer encryption disk store engine opts "
    "options args flags"
)


def words_of_name(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


@lru_cache(maxsize=2**12)
def role_of(name: str) -> Role:
    words = words_of_name(name)
    if "for" in words[1:]:
        words = words[: words.index("for", 1)]
    while len(words) > 1 and words[-1] in QUALIFIERS.split():
        words.pop()
    before, last = ["", "", *words][-2:]
    if re.fullmatch(_PASSWORD, last) or before + last in ("password", "passphrase"):
        # The shell keeps the working folder in these.
        is_folder = name in ("PWD", "OLDPWD")
        is_a_step = last == "pass" and before in _NO_PASSWORD.split()
        return "setting" if is_folder or is_a_step else "password"
    if re.fullmatch(r".*secrets?", last) or re.search(r"secret ?key$", " ".join(words)):
        return "setting" if before in _NAMES_A_STORED_SECRET.split() else "secret"
    if last in _IDS.split() or before + last == "sitekey" or not set(words).isdisjoint(_PUBLIC.split()):
        return "public"
    return "setting" if last in _SETTINGS.split() else _role_of_a_key(before, last)


def _role_of_a_key(before: str, last: str) -> Role:
    # Most plurals count something, as `total_tokens` does.
    if last in ("keys", "tokens") and before in _KINDS_OF_KEY.split():
        last = last[:-1]
    if not re.fullmatch(r".*(?:token|key)|auth(?:orization)?|cred(?:ential)?s?|salt|pat", last):
        return "unknown"
    if before in _NO_SECRET.split():
        return "setting"
    if last.endswith("token") or last in ("authorization", "pat"):
        return "token"
    return "key" if last.endswith("key") and is_a_kind_of_key(last[:-3] or before) else "vague"


def is_a_kind_of_key(word: str) -> bool:
    """Whether a word before `key`, such as `api`, makes it a key that opens something."""
    return word.removeprefix("x") in _KINDS_OF_KEY.split()


def may_name_a_secret(name: str) -> bool:
    return role_of(name) not in ("public", "setting", "unknown")
