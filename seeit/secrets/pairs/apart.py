"""Names and values that stand apart, as they do in Kubernetes, ECS, Terraform, CloudFormation and XML."""

import re
from collections.abc import Iterator

from seeit.secrets.pairs.expressions import VALUE_FIELD
from seeit.secrets.pairs.literals import value_at
from seeit.secrets.pairs.record import Pair
from seeit.secrets.starts import Text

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


def value_before_a_header(text: Text, name: str, start: int) -> Pair | None:
    """The value in Swift's `setValue("...", forHTTPHeaderField: "X-API-Key")`."""
    before = text.line_before(start)
    call = re.search(r'Value\(\s*(?=")', before) if "forHTTPHeaderField" in before else None
    return value_at(text, start - len(before) + call.end(), name, start) if call else None


def value_in_record(text: Text, name: str, start: int, end: int) -> Pair | None:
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


def value_in_block(text: Text, name: str, start: int, position: int) -> Iterator[Pair]:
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
