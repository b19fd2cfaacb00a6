"""Credentials that need no telling name, because their place says what they are.

The places are a URL, a header, a well-known command or function, a Kubernetes Secret and a password file.
"""

import re
from collections.abc import Iterator

from seeit.secrets.pairs import Pair, Text
from seeit.secrets.pairs.literals import literal_argument, value_at
from seeit.secrets.pairs.named import every_setting

# Such as `app:hunter2@db`, after a `://`. A password may hold an `@` or a `/` that was not escaped.
_USER_AND_PASSWORD = r"""(?P<user> [^/:@\s"'`]{0,200}+ )
    (?: : (?P<password> [^\s"'`/,]{1,200} | [^\s"'`/@]++ | [^\s"'`@]{1,200}+ ) )?
    @ (?P<host> [\w.${-]*+ )"""
# `https://host:8080/@scope` and `https://host:8080?to=a@b.c` have a port, and no password.
_NO_PASSWORD = r"(?:\d+|\$\{?\w+\}?)[/?]|.*://"
# Go's driver for MySQL has no scheme.
_BEFORE_TCP = r"""([\w.-]+):([^\s"'`]+)$"""
_NOWHERE = r"localhost|127\.0\.0\.1|0\.0\.0\.0|host(?:name)?|(?:.*\.)?(?:example(?:\.\w+)?|test|invalid)"

# Such as the `-p` of `mysql -p`, after its `-`.
_AN_OPTION = r"""(?<= [\s"']- ) (?: [pawub] | -user\b )"""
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

# For each place among the arguments, the endings of the names of functions that take a password there.
_TAKE_A_PASSWORD = {
    0: "secretkeyspec fernet",
    1: "login auth auth= authenticate authentication credential credentials createhmac "
    "jwt.sign jwt.verify jwt.encode jwt.decode",
    2: "plainauth create_superuser getconnection connect mysqli pdo sequelize",
}
_FUNCTIONS = {ending: place for place, endings in _TAKE_A_PASSWORD.items() for ending in endings.split()}
_ENDINGS = tuple(sorted(_FUNCTIONS, key=len, reverse=True))
# This finds the `(` of all those calls in one pass. A look-behind has a fixed width, hence the three letters.
_AFTER_AN_ENDING = rf"(?<= (?: {'|'.join(sorted({ending[-3:] for ending in _ENDINGS}))} ) \( )"
_A_LITERAL_ARGUMENT = r"""[^;]{0,200}? ["'] [^\s"']{6}"""

KUBERNETES = "a Kubernetes Secret"
_BETWEEN_DOCUMENTS = "\n---"
# The look-behind comes second, because a regex is quick only if it starts with plain text.
_KIND_SECRET = r"""kind(?<![^\n"]kind)"?: *["']?Secret\b"""
# The entries under `data:`, in a block of YAML or in braces.
_DATA = r"""(?mx)
      ^ ([ \t]*+) (?:data|stringData): [ \t\r]*+ \n (?P<block> (?: \1[ \t].*+\n? | [ \t\r]*+\n )++ )
    | \b (?:data|stringData) "?: [ ]*+ \{ (?P<braces> [^{}]*+ ) \}"""
_WITHOUT_A_NAME = r"""(?mx)
      (?: ^[ \t]* | \b(?:login|machine)[ ]\S+[ ] ) password [ \t]+ (?![=:]) (\S+)   # .netrc
    | ^ [^:\s]++ : (?:\d++|\*) : (?:[^:\s]++:){2} (\S+)                             # .pgpass
    | \A \s*+ ([^\s=:]++ =*+) \s*+ \Z                                               # one value"""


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
        if part == "user":
            # The address for Sentry's reports is public.
            if hit.string.endswith(("http", "https"), 0, hit.start()) and "sentry" not in hit["host"]:
                yield Pair("token", value, start, is_loose=True, place="a URL")
        elif not re.match(_NO_PASSWORD, value) and hit["password"].rstrip("0123456789") != hit["user"]:
            is_loose = re.fullmatch(_NOWHERE, hit["host"]) is not None
            yield Pair("password", value, start, f":{value}@", is_loose=is_loose, place="a URL")


def command_pairs(text: Text) -> Iterator[Pair]:
    # Where each word or option for a password starts, and where its password does.
    places = [hit.span() for word, then in _WORDS.items() for hit in text.find(word, then)]
    for hit in text.find("-", _AN_OPTION):
        command = re.split(r"(?<![\\\r])\r?\n|[|;]|&&", text.before(hit.start()))[-1]
        for option, program, to_the_password in _OPTIONS:
            takes_it = text.text.startswith(option, hit.start()) and re.search(program, command)
            if takes_it and (gap := re.compile(to_the_password, re.VERBOSE).match(text.text, hit.end())):
                places.append((hit.start(), gap.end()))
    for start, end in places:
        if pair := value_at(text, end, "password", end):
            yield pair._replace(context=text.text[start : pair.end], place="a command")


def call_pairs(text: Text) -> Iterator[Pair]:
    """The passwords that the `_FUNCTIONS` take by their position."""
    for bracket in text.find("(", _AFTER_AN_ENDING):
        name_end, position = bracket.span()
        if text.lowered.endswith(_ENDINGS, 0, name_end) and text.matches(_A_LITERAL_ARGUMENT, position):
            ending = next(ending for ending in _ENDINGS if text.lowered.endswith(ending, 0, name_end))
            if pair := literal_argument(text, position, _FUNCTIONS[ending]):
                yield pair._replace(context=text.text[name_end - len(ending) : pair.end], place="a call")


def is_kubernetes_secret(text: str) -> bool:
    return re.search(_KIND_SECRET, text) is not None


def kubernetes_pairs(text: Text) -> Iterator[Pair]:
    """The entries of each Secret. It may be in a template or in Markdown, and so need not be valid YAML."""
    start = 0
    for document in text.text.split(_BETWEEN_DOCUMENTS):
        if is_kubernetes_secret(document):
            for data in re.finditer(_DATA, document):
                entries = data.lastgroup or 0
                for pair in every_setting(data[entries]):
                    yield pair._replace(start=start + data.start(entries) + pair.start, place=KUBERNETES)
        start += len(document) + len(_BETWEEN_DOCUMENTS)


def password_file_pairs(text: Text) -> Iterator[Pair]:
    for hit in re.finditer(_WITHOUT_A_NAME, text.text):
        group = hit.lastindex or 0
        yield Pair("password", hit[group], hit.start(group), hit[0].strip(), place="a file")
