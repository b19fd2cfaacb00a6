"""Passwords that a well-known command or function takes by a short option, or by their position."""

import re
from collections.abc import Iterator

from seeit.secrets.pairs.expressions import arguments_at
from seeit.secrets.pairs.literals import value_at
from seeit.secrets.pairs.record import Pair, Text

_THEN = r"""(?: ["'],[ ]* | [ ]+ )"""
_USER = r"""[ =]* ["']? [\w.@$%{}\\-]* [:%]"""
# Each option, the programs that take a password by it, and what stands between it and the password.
_OPTIONS = (
    ("-p", r"sshpass\W*$", rf"{_THEN}?"),
    ("-p", r"(?:mysql|mariadb)(?:-?dump|admin)?\s", r"(?![\s,])"),
    ("-p", r"(?:mongo(?:sh|dump|restore|import|export)?|\w login)\s", _THEN),
    ("-P", r"(?:sqlcmd|mosquitto_\w+)\s", rf"{_THEN}?"),
    ("-a", r"redis-cli\s", _THEN),
    ("-w", r"ldap[a-z]+\s", _THEN),
    ("-U", r"smbclient\s", _USER),
    ("-u", r"curl\s", _USER),
    ("--user", r"curl\s", _USER),
    ("-b", r"htpasswd\s", r"\w* [ ]+ \S+ [ ]+ \S+ [ ]+"),
)
# Each word that a password follows, and what stands between them.
_WORDS = {
    "identified ": r"(?: with [ ] \w+ [ ] )? by [ ]+",
    "-securestring": r"[ ]+ (?: -string [ ]+ )?",
    "echo ": r"""(?: ["']? \w+ : (?= \S{1,200} [ ]*\|[ ]* (?:sudo[ ])? chpasswd )
        | (?= \S{1,200} [ ]*\|[ ]* (?: sudo[ ]-s | [^\n|]{0,100} --password-stdin ) ) )""",
}
# For each ending of a function's name, the place of the password among its arguments.
_FUNCTIONS = {
    "login": 1,
    "auth": 1,
    "auth=": 1,
    "authenticate": 1,
    "authentication": 1,
    "credential": 1,
    "credentials": 1,
    "plainauth": 2,
    "create_superuser": 2,
    "getconnection": 2,
    "connect": 2,
    "mysqli": 2,
    "pdo": 2,
    "sequelize": 2,
    "jwt.sign": 1,
    "jwt.verify": 1,
    "jwt.encode": 1,
    "jwt.decode": 1,
    "createhmac": 1,
    "secretkeyspec": 0,
    "fernet": 0,
}
# Every function above has one of these in its name.
_IN_A_FUNCTION = "login auth credential connect mysqli pdo sequelize jwt. createhmac keyspec fernet superuser"


def command_pairs(text: Text) -> Iterator[Pair]:
    places = [hit.span() for word, then in _WORDS.items() for hit in text.find(word, then)]
    for start, end in (*places, *_after_options(text)):
        if pair := value_at(text, end, "password", end):
            yield pair._replace(context=text.text[start : pair.end], place="a command")


def _after_options(text: Text) -> Iterator[tuple[int, int]]:
    """Where each option for a password starts, and where its password does."""
    for hit in text.find("-", r"""(?<= [\s"']- ) (?: [pawub] | -user\b )"""):
        before = text.text[max(hit.start() - 300, 0) : hit.start()]
        command = re.split(r"(?<![\\\r])\r?\n|[|;]|&&", before)[-1]
        for option, program, to_the_password in _OPTIONS:
            if not (text.text.startswith(option, hit.start()) and re.search(program, command)):
                continue
            if gap := re.compile(to_the_password, re.VERBOSE).match(text.text, hit.end()):
                yield hit.start(), gap.end()


def call_pairs(text: Text) -> Iterator[Pair]:
    for word in _IN_A_FUNCTION.split():
        for hit in text.find(word, r"""[a-z]{0,10}+ =? \( (?= [^;]{0,200}? ["'] [^\s"']{6} )"""):
            function = text.lowered[max(hit.start() - 20, 0) : hit.end() - 1]
            ending = max(filter(function.endswith, _FUNCTIONS), key=len, default=None)
            if ending is None:
                continue
            place = _FUNCTIONS[ending]
            arguments = arguments_at(text, hit.end(), "password")
            if len(arguments) > place and (pair := arguments[place]):
                yield pair._replace(context=text.text[hit.start() : pair.end], place="a call")
