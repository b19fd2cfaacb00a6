"""Values that have a name: settings, assignments, defaults, records, headers, options and parameters.

A file's own parser cannot do this. The text is often a fragment, a template or a diff, and one format is
often inside another, as a command is inside JSON.
"""

import re
from collections.abc import Iterator

from seeit.secrets.pairs import Pair, Text
from seeit.secrets.pairs.literals import VALUE_FIELD, literals_in_expression, value_at
from seeit.secrets.roles import QUALIFIERS, TELLING, is_a_kind_of_key, may_name_a_secret, words_of_name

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
# Such as `host` in `host = ...` or in `"host": ...`.
_ANY_NAME = r"""(?<![\w.-]) [a-z_][\w.-]*+ (?= \\?["']? [ \t]*+ [=:] )"""
# What may close a name, as in `env["PASSWORD"]` or `**Password**`.
_END_OF_THE_NAME = r"""(?: \\{0,3}["'`] | \*\* )?+ (?: [ ]?[\])] )?+"""
_TYPE = r"""(?: [?!]? [ ]?:[ ]? [&\w][\w\[\]<>|?.,'& ]{0,40}?     # name: str
    | [ ]+ (?:[Aa][Ss][ ])? [\w\[\]*()]{1,20}                        # name string
    | \[\w*\] (?:[ ][A-Z]+)? | [ ]* \{ [ ]?get;[\w; ]* \}            # name[], Name { get; }
)"""
# Each way to tie a value to a name. The first that matches is taken.
_LINKS = rf"""(?x)
      (?P<element> (?: ["'] [^<>\n]{{0,80}} | [ ]\w+=[^<>\n]{{1,80}} )? (?<![/=-]) >
        (?: \s* <(?:value|string)> )? \s* (?: <!\[CDATA\[ )?
        (?= [^\s<]+ \s* (?: </ | \]\]> ) ) )                                      # <name>value</name>
    | (?P<next_element> </\w+> \s* <(?:value|string)> )                           # name</key><string>value
    | {_END_OF_THE_NAME} (?:
          (?P<assignment> (?: (?<!["']) {_TYPE} (?= [ \t] | =["'] ) )??
            [ \t]*+ (?: [:?]?= | \|\|= | \?\?= | <- ) (?![=>~]) )                 # name: str = value
        | (?P<colon> [ \t]*+ (?: => | : (?![:/]) | \uff1a ) (?:\*\*)? )           # name: value
        | (?P<operator> [ \t]*+ (?: \|\| | \?\? | \?: | [=!]==? | or\b | to\b ) ) # name || "value"
        | (?P<tag> [ ] (?: env-?)? [dD]efault : )                                 # env:"NAME" default:"value"
        | (?P<getter> \(\) [\w :>-]{{0,30}}
            (?: \{{ \s* return | \n \s* return | => | = ) )                       # name() => "value"
        | (?P<call> \( | \.(?:unwrap_or\w* | [oO]r[A-Z]\w+ | getOr\w+ | default | equals ) \( )
        | (?P<comma> [ ]?, )                                                      # "name", "value"
        | (?P<block> [ ]* \{{ )                                                   # variable "name" {{
        | (?P<space> [ \t]++ (?: is:?[ ] | \|[ ]* | -[ ] )? ) )                   # name is value
"""
# The value may be on the next line, if it is in quotes or in a block of YAML.
_TO_THE_VALUE = r"""(?x) [ \t]*+ (?:
      [|>][-+]? \r?\n [ \t]++
    | \\? \r?\n [ \t]*+ (?= ["'`] ) (?! .[^"'\n]*["'] [ ]* [:=] )
    | [&!]!?[a-z_]+ [ ]+                                             # an anchor or a tag of YAML
)?+"""
# After a value that is a part of a sentence, there is a space and a word.
_END_OF_A_LINE = r"""\S|[|\\ \t]*(?:$|[\r\n#])"""
_FURTHER_WORDS = r"(?m)(?: [A-Za-z]+){1,24}(?=[ \t\r]*$)"
_A_LONG_VALUE = r"""[ \tb]*["'`]?[^\s"'`]{16}"""
_BEFORE_A_VARIABLE = r"\s*(?:\d+[\t\u2192])?(?:export |- )?"
_TO_THE_END_OF_THE_LINE = r"""=([^\s"'`]{1,4001}+)(?=[ \t]*(?:[\r\n]|\Z)| +#)"""
_SETS_A_VARIABLE = r"(?i)\s*(?:ENV|ARG|setx?|setenv|set -\w+|SetEnv)?\s*"
# A function whose name starts with one of these takes the name of a secret, and not its value.
_LOOKS_UP = {"get", "find", "load", "read", "fetch", "delete", "remove", "revoke", "has", "is", "use"}

# A name and its value may stand apart, as they do in Kubernetes, ECS, Terraform, CloudFormation and XML.
_LONGEST_RECORD = 400
# Such as `name: "` or `ParameterKey=`, at the end of the text before a name.
_NAME_FIELD = r"""(?ix) \b (?:parameter_?)? (?: name | key | variable | header )
    \\?["']? \s* (?: => | [=:] ) \s* \\?["']? [\w/]* $"""
_VALUE_FIELD = rf"""\b{VALUE_FIELD}\\?["']?[ \t]*(?:=>|[=:])[ \t]*"""
# What ends one record, or starts the next.
_EDGE = r"""(?x)
      (?<![$\w]) \{ \s | \{ (?= \\?["'] | \w+[:=] ) | (?<=[\s"']) [})]    # a brace, but not that of `${NAME}`
    | /> | <\w+[ ]                                                        # a tag
    | \n [ \t]* -[ ] | \n [ \t\r]* \n                                     # a list's item, or an empty line
"""


def named_pairs(text: Text, *, is_code: bool) -> Iterator[Pair]:
    """The pairs whose name may be that of a secret."""
    rest_of_a_name = _REST_OF_A_NAME + _A_LITERAL_FOLLOWS if is_code else _REST_OF_A_NAME
    for word in TELLING:
        # The regex is slow to compile, so all the words share it.
        position = text.lowered.find(word)
        while position >= 0:
            if rest := text.matches(rest_of_a_name, position + len(word)):
                start = _start_of_the_name(text, position)
                if may_name_a_secret(text.text[start : rest.end()]):
                    yield from _pairs_at(text, start, rest.end())
            position = text.lowered.find(word, rest.end() if rest else position + 1)


def _start_of_the_name(text: Text, position: int) -> int:
    earliest = max(position - _LONGEST_NAME, 0)
    start = earliest + len(text.lowered[earliest:position].rstrip(_IN_A_NAME))
    # After a backslash, the first letter belongs to an escape such as `\n`.
    return start + 1 if text.text.endswith("\\", 0, start) and start < position else start


def every_setting(string: str) -> Iterator[Pair]:
    """The pairs under any name, for a file in which each value may be a secret."""
    text = Text(string)
    done = 0
    for hit in text.find("", _ANY_NAME):
        start, end = hit.span()
        if start >= done and (pair := _variable_at(text, start, end) or _setting_at(text, start, end)):
            done = pair.end
            yield pair


def _setting_at(text: Text, start: int, end: int) -> Pair | None:
    link = re.compile(_LINKS).match(text.text, end)
    if link is None or link.lastgroup not in ("assignment", "colon"):
        return None
    pair = _value_after(text, link, text.text[start:end], start)
    is_a_structure = pair and pair.is_bare and re.match(r"""[{\[](?:["'{\[\]}]|$)""", pair.value)
    return None if is_a_structure else pair


def _variable_at(text: Text, start: int, end: int) -> Pair | None:
    """A line such as `NAME=value`, whose value is taken as it stands, whatever symbols it has."""
    name = text.text[start:end]
    value = re.compile(_TO_THE_END_OF_THE_LINE).match(text.text, end) if name.isupper() else None
    if not (value and re.fullmatch(_BEFORE_A_VARIABLE, text.line_before(start))):
        return None
    return Pair(name, value[1], value.start(1), name + value[0], is_bare=True)


def _pairs_at(text: Text, start: int, end: int) -> Iterator[Pair]:
    name = text.text[start:end]
    link = re.compile(_LINKS).match(text.text, end)
    if name in ("key", "Key"):
        name = _name_of_a_lone_key(text, start, link) if link else ""
    # In a sentence, `pass` is a verb.
    if not name or (name.lower() == "pass" and link and link.lastgroup in ("space", "operator")):
        return
    pair = _variable_at(text, start, end) or _value_before_a_header(text, name, start)
    if pair := pair or _value_in_record(text, name, start, end):
        yield pair
    elif link and link.lastgroup in ("call", "comma", "block"):
        yield from _in_brackets(text, link, name, start)
    elif link:
        pair = _value_after(text, link, name, start)
        if pair and pair.value:
            yield pair
        if link.lastgroup in ("assignment", "colon", "operator", "getter") and (not pair or pair.is_bare):
            yield from _value_in_block(text, name, start, link.end())
            yield from literals_in_expression(text, link.end(), name, start)


def _value_after(text: Text, link: re.Match[str], name: str, name_start: int) -> Pair | None:
    gap = re.compile(_TO_THE_VALUE).match(text.text, link.end())
    position = gap.end() if gap else link.end()
    before = text.line_before(name_start)
    if before.endswith("${") and text.text.startswith("-", position):
        position += 1
    pair = value_at(text, position, name, name_start)
    if pair is None or not pair.is_bare:
        return pair
    # A value of several words, such as a passphrase, runs to the end of its line.
    if pair.value.isalpha() and (more := re.compile(_FURTHER_WORDS).match(text.text, pair.end)):
        pair = pair._replace(value=pair.value + more[0], context=pair.context + more[0])
    if link.lastgroup in ("element", "next_element") or before.endswith("${") or link[0] == "=":
        return pair
    if link.lastgroup in ("operator", "getter"):
        return None
    ends_its_line = re.compile(_END_OF_A_LINE).match(text.text, pair.end) is not None
    if link.lastgroup == "space":
        is_a_directive = ends_its_line and re.fullmatch(_SETS_A_VARIABLE, before)
        return pair._replace(is_loose=not (is_a_directive or name.startswith("-")))
    return pair._replace(is_loose=not ends_its_line)


def _in_brackets(text: Text, link: re.Match[str], name: str, start: int) -> Iterator[Pair]:
    """The values in `setPassword("...")`, `getenv("PASSWORD", "...")` and `variable "password" {...}`."""
    is_quoted = link[0].lstrip("\\").startswith(("'", '"'))
    if link[0] == "(" and _LOOKS_UP.intersection(words_of_name(name.rpartition(".")[2])[:1]):
        return
    if link.lastgroup != "call" and not is_quoted and link[0] != "{":
        return
    is_in_a_list = link.lastgroup == "comma" and not re.search(r"""\(\s*["'\\]+$""", text.line_before(start))
    if is_in_a_list and not name.startswith("-"):
        position = link.end() + 1 if text.text.startswith(" ", link.end()) else link.end()
        # Gradle puts one string inside another.
        if text.text.startswith(('"\\"', "'\""), position):
            position += 1
        pair = value_at(text, position, name, start)
        if pair and not pair.is_bare:
            yield pair._replace(is_loose=True)
    else:
        pairs = literals_in_expression(text, link.end(), name, start, is_in_brackets=True)
        # An option may be followed by another, and have no value.
        yield from (pair for pair in pairs if not re.match(r"--?[a-z]+[-=]", pair.value))


def _name_of_a_lone_key(text: Text, start: int, link: re.Match[str]) -> str:
    """`key` alone is mostly that of a map. It counts as a variable, or below a name such as `api`."""
    if not re.compile(_A_LONG_VALUE).match(text.text, link.end()):
        return ""
    before = text.line_before(start)
    if before.endswith(("?", "&")) or (link[0].strip() in ("=", ":=") and link[0] != "="):
        return "key"
    lines = text.before(start, 400).split("\n")
    indent = len(before) - len(before.lstrip())
    above = (line for line in reversed(lines[:-1]) if line.startswith("[") or line[:indent].strip())
    for parent in (before, next(above, "")):
        words = words_of_name(parent)
        if words and is_a_kind_of_key(words[-1]):
            return f"{words[-1]}.key"
    return ""


def _value_before_a_header(text: Text, name: str, start: int) -> Pair | None:
    """The value in Swift's `setValue("...", forHTTPHeaderField: "X-API-Key")`."""
    before = text.line_before(start)
    call = re.search(r'Value\(\s*(?=")', before) if "forHTTPHeaderField" in before else None
    return value_at(text, start - len(before) + call.end(), name, start) if call else None


def _value_in_record(text: Text, name: str, start: int, end: int) -> Pair | None:
    """The value of a record such as `{name: DB_PASSWORD, value: ...}`. The fields may be in any order."""
    before = text.line_before(start)
    is_a_value = before.rstrip("\"'\\ ").endswith((":", "=", "=>", "/"))
    if not (is_a_value and re.search(_NAME_FIELD, before[-60:])):
        return None
    edges, fields = re.compile(_EDGE), re.compile(_VALUE_FIELD)
    earliest, latest = max(start - _LONGEST_RECORD, 0), end + _LONGEST_RECORD
    first = max((edge.end() for edge in edges.finditer(text.text, earliest, start)), default=earliest)
    last = next((edge.start() for edge in edges.finditer(text.text, end, latest)), latest)
    field = fields.search(text.text, end, last) or fields.search(text.text, first, start)
    return value_at(text, field.end(), name, field.start()) if field else None


def _value_in_block(text: Text, name: str, start: int, position: int) -> Iterator[Pair]:
    """The values in the block of YAML below a name: its `value` or `default`, or the items of its list."""
    if not re.compile(r"[ \t\r]*\n").match(text.text, position):
        return
    before = text.line_before(start)
    indent = len(before) - len(before.lstrip(" -"))
    lines = re.compile(r"\n( *+)(?=\S)").finditer(text.text, position, position + _LONGEST_RECORD)
    block_indent = None
    for line in lines:
        block_indent = block_indent or len(line[1])
        if len(line[1]) <= indent:
            return
        field = re.compile(rf"{_VALUE_FIELD}|- (?![\w-]+:\s)").match(text.text, line.end())
        if field and len(line[1]) == block_indent and (pair := value_at(text, field.end(), name, line.end())):
            yield pair._replace(is_loose=field[0] == "- ")
