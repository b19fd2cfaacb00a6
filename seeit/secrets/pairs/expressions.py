"""The string literals in an expression, such as `os.environ.get("DB") or SecretStr("...")`."""

import re
from collections.abc import Iterator

from seeit.secrets.pairs.literals import QUOTED, pair_of
from seeit.secrets.pairs.record import Pair
from seeit.secrets.starts import Text

_LONGEST = 500
# The names under which a record or a call holds a value.
VALUE_FIELD = r"(?i:(?:default|parameter|string|secret|current)?_?value|(?:env-?)?default|fallback|val)"
# An expression goes on in a line that starts with one of these.
_GOES_ON = r"\s* (?: \|\| | \?[?:] | \.\w | or[ ] )"
# A token is a field's name, as in `default=` or `"value":`; a string; a word; or a mark that parts them.
_TOKEN = rf"""(?x)
      (?P<field> (?: "[\w-]++" | '[\w-]++' | \w++ ) [ ]*+ (?: =>? | :(?![:/]) ) (?!=) )
    | {QUOTED} | \w++
    | (?P<mark> [()\[\]{{}},;] | \n (?!{_GOES_ON}) | //[ ] | \#[ ] )"""


def literals_in_expression(
    text: Text, position: int, name: str, name_start: int, *, is_in_brackets: bool = False
) -> Iterator[Pair]:
    """The literals up to the end of an expression, without those that have a name of their own."""
    depth = 1 if is_in_brackets else 0
    field, is_first = "", True
    for token in re.compile(_TOKEN).finditer(text.text, position, position + _LONGEST):
        mark = token["mark"]
        if token["field"]:
            field = token["field"].strip("\"' =>:")
        elif mark in ("(", "[", "{"):
            depth += 1
        elif mark:
            if depth == 0 or mark == ";":
                return
            if mark in ")]}":
                depth -= 1
            if depth == 0 and is_in_brackets:
                return
            field = "" if mark in ",\n" else field
        elif token.lastgroup and (not field or re.fullmatch(VALUE_FIELD, field)):
            is_tied = bool(field) or (is_first and is_in_brackets)
            # In `settings["Api:Token2"]`, the literal is what is looked up.
            if not re.fullmatch(r"\w\[", text.before(token.start(), 2)):
                yield pair_of(text, token, name, name_start)._replace(is_loose=not is_tied)
        is_first = is_first and mark == "\n"


def literal_arguments(text: Text, position: int, name: str) -> dict[int, Pair]:
    """The arguments that start with a literal, by their place in the call that starts at a position."""
    arguments = {}
    place, depth, is_first = 0, 0, True
    for token in re.compile(_TOKEN).finditer(text.text, position, position + _LONGEST):
        mark = token["mark"]
        if mark == "," and depth == 0:
            place += 1
        elif mark and mark in "([{":
            depth += 1
        elif mark and mark in ")]}":
            depth -= 1
        elif is_first and token.lastgroup not in (None, "field", "mark"):
            arguments[place] = pair_of(text, token, name, token.start())
        if depth < 0:
            break
        is_first = (mark == "," and depth == 0) or (is_first and mark == "\n")
    return arguments
