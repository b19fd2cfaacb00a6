"""Credentials that have no name, because their place in a URL or a header says what they are."""

import re
from collections.abc import Iterator

from seeit.secrets.pairs.record import Pair
from seeit.secrets.starts import Text

# Such as `app:hunter2@db`, after a `://`. A password may hold an `@` or a `/` that was not escaped.
_USER_AND_PASSWORD = r"""(?P<user> [^/:@\s"'`]{0,200}+ )
    (?: : (?P<password> [^\s"'`/,]{1,200} | [^\s"'`/@]++ | [^\s"'`@]{1,200}+ ) )?
    @ (?P<host> [\w.${-]*+ )"""
# Go's driver for MySQL has no scheme.
_BEFORE_TCP = r"""([\w.-]+):([^\s"'`]+)$"""
_NOWHERE = r"localhost|127\.0\.0\.1|0\.0\.0\.0|host(?:name)?|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid)"


def address_pairs(text: Text) -> Iterator[Pair]:
    if "@" in text.text:
        yield from _in_urls(text)
        for hit in text.find("@tcp("):
            if login := re.search(_BEFORE_TCP, text.line_before(hit.start())):
                password = login[2]
                yield Pair("password", password, hit.start() - len(password), f":{password}@", place="a URL")
    for hit in text.find("bearer ", r"([\w.~+/|=-]{16,4000})"):
        yield Pair("token", text.text[hit.start(1) : hit.end(1)], hit.start(1), place="a header")


def _in_urls(text: Text) -> Iterator[Pair]:
    for hit in text.find("://", _USER_AND_PASSWORD):
        part = "password" if hit["password"] else "user"
        start, end = hit.span(part)
        value = text.text[start:end]
        # `https://host:8080/@scope` and `https://host:8080?to=a@b.c` have a port, and no password.
        if part == "password" and (re.match(r"(?:\d+|\$\{?\w+\}?)[/?]", value) or "://" in value):
            continue
        if part == "user":
            # The address for Sentry's reports is public.
            if hit.string.endswith(("http", "https"), 0, hit.start()) and "sentry" not in hit["host"]:
                yield Pair("token", value, start, is_loose=True, place="a URL")
        elif hit["password"].rstrip("0123456789") != hit["user"]:
            is_loose = re.fullmatch(_NOWHERE, hit["host"]) is not None
            yield Pair("password", value, start, f":{value}@", is_loose=is_loose, place="a URL")
