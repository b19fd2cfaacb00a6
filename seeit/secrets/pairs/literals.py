"""Reading one value at a position: a string literal of any common language, or a word without quotes."""

import re

from seeit.secrets.pairs.record import Pair
from seeit.secrets.starts import Text

# A value is known by this much of its start.
_LONGEST = 4001
# The quotes may be escaped, as they are in a notebook or in a command that JSON holds.
QUOTED = rf"""(?x: (?: [bBrRuUfLN@$] | [bB][rR] | r\#+ | ~[sSc] | u8 )? (?:     # a prefix, as in b"..."
      (?P<fence> \"\"\" | ''' | \\{{1,3}}" ) (?P<fenced> [^\n]{{1,{_LONGEST}}}? ) (?P=fence)
    | " (?P<double> (?:[^"\\\n]|\\.){{0,{_LONGEST}}}+ ) "
    | ' (?P<single> [^'\n]{{0,{_LONGEST}}}+ ) '
    | ` (?P<ticked> [^`\n]{{0,{_LONGEST}}}+ ) `
    | [\u201c\u2018] (?P<curled> [^\u201d\u2019\n]{{1,{_LONGEST}}}+ ) [\u201d\u2019] ))"""
_BARE = rf"""["']?+(?P<bare>[^\s"']\S{{0,{_LONGEST - 1}}})"""
_SCHEME = r"(?i:bearer|basic|token|bot|api-?key) +"
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def value_at(text: Text, position: int, name: str, name_start: int) -> Pair | None:
    """The value that starts at a position. What stands before the name shows where a bare value ends."""
    if quoted := re.compile(QUOTED).match(text.text, position):
        return pair_of(text, quoted, name, name_start)
    scheme = re.compile(_SCHEME).match(text.text, position)
    bare = re.compile(_BARE).match(text.text, scheme.end() if scheme else position)
    if bare is None:
        return None
    start = bare.start("bare")
    value = _without_what_follows(bare["bare"], text.line_before(name_start))
    return Pair(name, value, start, _context(text, name_start, start + len(value)), is_bare=True)


def pair_of(text: Text, quoted: re.Match[str], name: str, name_start: int) -> Pair:
    """The pair for a match of `QUOTED`. A header's scheme, such as `Bearer`, is not part of the value."""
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
