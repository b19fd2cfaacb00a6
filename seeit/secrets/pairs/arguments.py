"""Passwords that a well-known command or function takes by a short option, or by their position."""

import re
from collections.abc import Iterator

from seeit.secrets.pairs.expressions import arguments_at
from seeit.secrets.pairs.literals import value_at
from seeit.secrets.pairs.record import Pair, Text

_OPTIONS = r"(?:[^\n|;&]|\\\r?\n){0,300}? [\s\"']"
_THEN = r"""(?: ["'],[ ]* | [ ]+ )"""
_USER = r"""[ =]* ["']? [\w.@$%{}\\-]* [:%]"""
# For each word of a command, what stands between it and the password.
_COMMANDS = {
    "sshpass": r"[ ]+ -p [ ]*",
    "mysql": rf"(?:dump|admin)? (?=[ ]) {_OPTIONS} -p (?=\S)",
    "mariadb": rf"(?:-dump)? (?=[ ]) {_OPTIONS} -p (?=\S)",
    "mongo": rf"(?:sh|dump|restore|import|export)? (?=[ ]) {_OPTIONS} -p {_THEN}",
    "redis-cli": rf"{_OPTIONS} -a {_THEN}",
    "sqlcmd": rf"{_OPTIONS} -P [ ]*",
    "ldap": rf"[a-z]+ (?=[ ]) {_OPTIONS} -w {_THEN}",
    "mosquitto_": rf"{_OPTIONS} -P {_THEN}",
    "smbclient": rf"{_OPTIONS} -U {_USER}",
    "curl ": rf"(?:{_OPTIONS})?? (?:-u|--user) {_USER}",
    " login ": rf"(?:{_OPTIONS})?? -p {_THEN}",
    "htpasswd": r"[ ]+ -\w*b\w* [ ]+ \S+ [ ]+ \S+ [ ]+",
    "identified ": r"(?i: with [ ] \w+ [ ] )? (?i:by) [ ]+",
    "-securestring": r"[ ]+ (?: -String [ ]+ )?",
    "echo ": r"""(?: ["']? \w+ : (?= \S+ [ ]*\|[ ]* (?:sudo[ ])? chpasswd )
        | (?= \S+ [ ]*\|[ ]* (?: sudo[ ]-S | [^\n|]{0,100} --password-stdin ) ) )""",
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
_IN_A_FUNCTION = (
    "login",
    "auth",
    "credential",
    "connect",
    "mysqli",
    "pdo",
    "sequelize",
    "jwt.",
    "hmac",
    "keyspec",
    "fernet",
)


def command_pairs(text: Text) -> Iterator[Pair]:
    for word, to_the_password in _COMMANDS.items():
        for hit in text.find(word):
            gap = re.compile(to_the_password, re.VERBOSE).match(text.text, hit.end())
            if gap and (pair := value_at(text, gap.end(), "password", gap.end())):
                context = text.text[hit.start() : pair.end]
                yield pair._replace(context=context, place="a command")


def call_pairs(text: Text) -> Iterator[Pair]:
    for word in _IN_A_FUNCTION:
        for hit in text.find(word, r"""[a-z]{0,10}+ =? \( (?= [^;]{0,200}? ["'] [^\s"']{6} )"""):
            function = text.lowered[max(hit.start() - 20, 0) : hit.end() - 1]
            ending = max(filter(function.endswith, _FUNCTIONS), key=len, default=None)
            if ending is None:
                continue
            place = _FUNCTIONS[ending]
            arguments = arguments_at(text, hit.end(), "password")
            if len(arguments) > place and (pair := arguments[place]):
                yield pair._replace(context=text.text[hit.start() : pair.end], place="a call")
