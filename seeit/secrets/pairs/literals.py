"""Reading values: a string literal of any common language, a bare word, or the literals in an expression."""

import re
from collections.abc import Iterator

from seeit.secrets.pairs import Pair, Text

# A value is known by this much of its start.
_LONGEST = 4001
# The quotes may be escaped, as they are in a notebook or in a command that JSON holds.
_QUOTED = rf"""(?x: (?: [bBrRuUfLN@$] | [bB][rR] | r\#+ | ~[sSc] | u8 )? (?:     # a prefix, as in b"..."
      (?P<fence> \"\"\" | ''' | \\{{1,3}}" ) (?P<fenced> [^\n]{{1,{_LONGEST}}}? ) (?P=fence)
    | " (?P<double> (?:[^"\\\n]|\\.){{0,{_LONGEST}}}+ ) "
    | ' (?P<single> (?: [^'\n] | (?<!')''(?=\w) ){{0,{_LONGEST}}}+ ) '    # YAML and SQL double a quote
    | ` (?P<ticked> [^`\n]{{0,{_LONGEST}}}+ ) `
    | [\u201c\u2018] (?P<curled> [^\u201d\u2019\n]{{1,{_LONGEST}}}+ ) [\u201d\u2019] ))"""
_BARE = rf"""["']?+(?P<bare>[^\s"']\S{{0,{_LONGEST - 1}}})"""
_SCHEME = r"(?i:bearer|basic|token|bot|api-?key) +"
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LONGEST_EXPRESSION = 500
# The names under which a record or a call holds a value.
VALUE_FIELD = r"(?i:(?:default|parameter|string|secret|current)?_?value|(?:env-?)?default|fallback|val)"
# An expression goes on in a line that starts with one of these.
_GOES_ON = r"\s* (?: \|\| | \?[?:] | \.\w | or[ ] )"
# A token is a field's name, as in `default=` or `"value":`; a string; a word; or a mark that parts them.
_TOKEN = rf"""(?x)
      (?P<field> (?: "[\w-]++" | '[\w-]++' | \w++ ) [ ]*+ (?: =>? | :(?![:/]) ) (?!=) )
    | {_QUOTED} | \w++
    | (?P<mark> [()\[\]{{}},;] | \n (?!{_GOES_ON}) | //[ ] | \#[ ] )"""


def value_at(text: Text, position: int, name: str, name_start: int) -> Pair | None:
    """The value that starts at a position. What stands before the name shows where a bare value ends."""
    if quoted := re.compile(_QUOTED).match(text.text, position):
        return _pair_of(text, quoted, name, name_start)
    scheme = re.compile(_SCHEME).match(text.text, position)
    bare = re.compile(_BARE).match(text.text, scheme.end() if scheme else position)
    if bare is None:
        return None
    start = bare.start("bare")
    value = _without_what_follows(bare["bare"], text.line_before(name_start))
    return Pair(name, value, start, _context(text, name_start, start + len(value)), is_bare=True)


def _pair_of(text: Text, quoted: re.Match[str], name: str, name_start: int) -> Pair:
    """The pair for a match of `_QUOTED`. A header's scheme, such as `Bearer`, is not part of the value."""
    start, end = quoted.span(quoted.lastgroup or 0)
    if scheme := re.compile(_SCHEME).match(text.text, start, end):
        start = scheme.end()
    value = text.text[start:end]
    return Pair(name, value.strip(), end - len(value.lstrip()), _context(text, name_start, end))


def _context(text: Text, name_start: int, end: int) -> str:
    return text.text[name_start:end].rpartition("\n")[2].lstrip()


def _without_what_follows(value: str, before: str) -> str:
    """Cuts a run of characters where the string, URL, connection string or list around it goes on."""
    if before.endswith("${"):
        return value.partition("}")[0]
    if before.endswith(("?", "&", "&amp;")):
        return re.split(r"""[&"'`<>#)\]\\]""", value)[0]
    for quote in "\"'`":
        escaped = before.count(f"\\{quote}")
        if escaped % 2 or (before.count(quote) - escaped) % 2:
            value = re.split(rf"\\*{quote}|\\n", value)[0]
    if before.rstrip(" ").endswith(";") or re.search(r";[A-Za-z]{3,}(?:=|$)", value):
        value = value.partition(";")[0]
    value = re.split(r"</\w+>|<br|\]\]>", value)[0]
    is_in_brackets = any(before.count(opener) > before.count(closer) for opener, closer in _CLOSERS.items())
    return value.rstrip(",;)]}") if is_in_brackets else value.removesuffix(",").removesuffix(";")


def literals_in_expression(
    text: Text, position: int, name: str, name_start: int, *, is_in_brackets: bool = False
) -> Iterator[Pair]:
    """The literals in `getenv("DB") or SecretStr("...")`, without those that have a name of their own."""
    depth = 1 if is_in_brackets else 0
    field, is_first = "", True
    for token in re.compile(_TOKEN).finditer(text.text, position, position + _LONGEST_EXPRESSION):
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
                yield _pair_of(text, token, name, name_start)._replace(is_loose=not is_tied)
        is_first = is_first and mark == "\n"


def literal_argument(text: Text, position: int, wanted: int) -> Pair | None:
    """The literal that starts the argument at the `wanted` place in the call that starts at a position."""
    place, depth, is_first = 0, 0, True
    for token in re.compile(_TOKEN).finditer(text.text, position, position + _LONGEST_EXPRESSION):
        mark = token["mark"]
        if mark == "," and depth == 0:
            place += 1
        elif mark and mark in "([{":
            depth += 1
        elif mark and mark in ")]}":
            depth -= 1
        elif is_first and place == wanted and token.lastgroup not in (None, "field", "mark"):
            return _pair_of(text, token, "password", token.start())
        if depth < 0:
            break
        is_first = (mark == "," and depth == 0) or (is_first and mark == "\n")
    return None
