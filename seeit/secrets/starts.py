"""The words at which the readers in `pairs/` start, and the text that they search."""

import re
from collections.abc import Iterator
from functools import cache

from seeit.core.names import extension_of, is_source
from seeit.secrets.roles import QUALIFIERS, TELLING, may_name_a_secret

TABLE_EXTENSIONS = ("csv", "tsv")
# Such as the `-p` of `mysql -p`, after its `-`.
AN_OPTION = r"""(?<= [\s"']- ) (?: [pawub] | -user\b )"""

_IN_A_NAME = "abcdefghijklmnopqrstuvwxyz0123456789_.-"
_LONGEST_NAME = 100
_QUALIFIER = "|".join(sorted(QUALIFIERS.split(), key=len, reverse=True))
# What may follow a telling word in a name that has a value, as `word_prod` does in `db_password_prod:`.
_REST_OF_A_NAME = rf"""
    (?: _?word | _?phrase | code | wd | d | orization | ential )?+ s?+
    (?: [_.-]?+ (?: {_QUALIFIER} | \d++ | for_\w++ ) )*+
    (?= [^\w,;.)-] ) (?! \(\) [;,.)] | \( [a-z_]+ [ ,.)] )    # not a call without a literal
    (?! [ ] [a-z]{{3,14}} (?: [ ][a-z] | [,.]\s ) )           # and not a word in a sentence
"""
# In source code a value is in quotes, or it is a word with a digit or a symbol in a string or a comment.
_A_LITERAL_FOLLOWS = r"""(?= ["'] [ ,{)\r]* \n                # `"password",` with its value in the next line
    | [^\n]{0,200}? (?: ["'`] [^\s"'`]{6} | \d | \w[!@\#]
                      | [=({\[|?:] \s* \n \s* (?: ["'`] | return ) ) )"""

# For each place among the arguments, the endings of the names of functions that take a password there.
_TAKE_A_PASSWORD = {
    0: "secretkeyspec fernet",
    1: "login auth auth= authenticate authentication credential credentials createhmac "
    "jwt.sign jwt.verify jwt.encode jwt.decode",
    2: "plainauth create_superuser getconnection connect mysqli pdo sequelize",
}
FUNCTIONS = {ending: place for place, endings in _TAKE_A_PASSWORD.items() for ending in endings.split()}
_ENDINGS = tuple(sorted(FUNCTIONS, key=len, reverse=True))
# This finds the `(` of all those calls in one pass. A look-behind has a fixed width, hence the three letters.
_AFTER_AN_ENDING = rf"(?<= (?: {'|'.join(sorted({ending[-3:] for ending in _ENDINGS}))} ) \( )"
_A_LITERAL_ARGUMENT = r"""[^;]{0,200}? ["'] [^\s"']{6}"""


class Text:
    """Some text that is searched. A reader starts at a telling word, and looks only a short way around it."""

    def __init__(self, text: str) -> None:
        self.text = text
        # It has the same positions. ASCII is several times quicker to search.
        self.lowered = text.encode("ascii", "replace").lower().decode()

    def find(self, word: str, then: str = "") -> Iterator[re.Match[str]]:
        """Where a word stands, in any letter case, with the regex `then` after it."""
        first = self.lowered.find(word)
        return _regex(word, then).finditer(self.lowered, first) if first >= 0 else iter(())

    def matches(self, regex: str, position: int) -> re.Match[str] | None:
        return _regex("", regex).match(self.lowered, position)

    def before(self, position: int, length: int = 300) -> str:
        return self.text[max(position - length, 0) : position]

    def line_before(self, position: int) -> str:
        """The start of a position's line, or the nearest part of it if the line is long."""
        return self.before(position).rpartition("\n")[2]


@cache
def _regex(word: str, then: str) -> re.Pattern[str]:
    """Each word has its own regex, because a regex is quick only if it starts with plain text."""
    return re.compile(re.escape(word) + then, re.VERBOSE)


def quotes_its_values(path: str) -> bool:
    """Whether a word without quotes is code. In a shell script it is a literal, as it is in settings."""
    return is_source(path) and extension_of(path) not in ("sh", "bash", "zsh")


def secret_names(text: Text, *, is_code: bool) -> Iterator[tuple[int, int]]:
    """Where each name starts and ends that may be that of a secret, and may have a value."""
    rest_of_a_name = _REST_OF_A_NAME + _A_LITERAL_FOLLOWS if is_code else _REST_OF_A_NAME
    for word in TELLING:
        # The regex is slow to compile, so all the words share it.
        position = text.lowered.find(word)
        while position >= 0:
            if rest := text.matches(rest_of_a_name, position + len(word)):
                start = _start_of_the_name(text, position)
                if may_name_a_secret(text.text[start : rest.end()]):
                    yield start, rest.end()
            position = text.lowered.find(word, rest.end() if rest else position + 1)


def _start_of_the_name(text: Text, position: int) -> int:
    earliest = max(position - _LONGEST_NAME, 0)
    start = earliest + len(text.lowered[earliest:position].rstrip(_IN_A_NAME))
    # After a backslash, the first letter belongs to an escape such as `\n`.
    return start + 1 if text.text.endswith("\\", 0, start) and start < position else start


def calls_with_a_literal(text: Text) -> Iterator[tuple[str, int]]:
    """Each call of one of the `FUNCTIONS` with a string near it, and where its arguments start."""
    for bracket in text.find("(", _AFTER_AN_ENDING):
        start, end = bracket.span()
        if text.lowered.endswith(_ENDINGS, 0, start) and text.matches(_A_LITERAL_ARGUMENT, end):
            yield next(ending for ending in _ENDINGS if text.lowered.endswith(ending, 0, start)), end
