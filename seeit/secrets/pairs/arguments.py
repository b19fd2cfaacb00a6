"""Passwords that a well-known command or function takes by a short option, or by their position."""

import re
from collections.abc import Iterator

from seeit.secrets.pairs.expressions import literal_arguments
from seeit.secrets.pairs.literals import value_at
from seeit.secrets.pairs.record import Pair
from seeit.secrets.starts import AN_OPTION, FUNCTIONS, Text, calls_with_a_literal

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
    # Such as `echo root:... | chpasswd`, or `echo ... | docker login --password-stdin`.
    "echo ": r"""(?: ["']? \w+ : (?= \S{1,200} [ ]*\|[ ]* (?:sudo[ ])? chpasswd )
        | (?= \S{1,200} [ ]*\|[ ]* (?: sudo[ ]-s | [^\n|]{0,100} --password-stdin ) ) )""",
}


def command_pairs(text: Text) -> Iterator[Pair]:
    places = [hit.span() for word, then in _WORDS.items() for hit in text.find(word, then)]
    for start, end in (*places, *_after_options(text)):
        if pair := value_at(text, end, "password", end):
            yield pair._replace(context=text.text[start : pair.end], place="a command")


def _after_options(text: Text) -> Iterator[tuple[int, int]]:
    """Where each option for a password starts, and where its password does."""
    for hit in text.find("-", AN_OPTION):
        command = re.split(r"(?<![\\\r])\r?\n|[|;]|&&", text.before(hit.start()))[-1]
        for option, program, to_the_password in _OPTIONS:
            if not (text.text.startswith(option, hit.start()) and re.search(program, command)):
                continue
            if gap := re.compile(to_the_password, re.VERBOSE).match(text.text, hit.end()):
                yield hit.start(), gap.end()


def call_pairs(text: Text) -> Iterator[Pair]:
    for function, position in calls_with_a_literal(text):
        if pair := literal_arguments(text, position, "password").get(FUNCTIONS[function]):
            start = position - len(f"{function}(")
            yield pair._replace(context=text.text[start : pair.end], place="a call")
