"""Names and values that stand apart, as they do in Kubernetes, ECS, Terraform, CloudFormation and XML."""

import re
from collections.abc import Iterator

from seeit.secrets.pairs.expressions import VALUE_FIELD
from seeit.secrets.pairs.literals import value_at
from seeit.secrets.pairs.record import Pair, Text

_LONGEST_RECORD = 400
_NAME_FIELD = (
    r"""(?i)\b(?:parameter_?)?(?:name|key|variable|header)\\?["']?\s*(?:=>|[=:])\s*\\?["']?[\w/]*$"""
)
_VALUE_FIELD = rf"""\b{VALUE_FIELD}\\?["']?[ \t]*(?:=>|[=:])[ \t]*"""
# What ends one record, or starts the next: a brace, a tag, an item of a list, or an empty line.
_EDGE = r"(?<![$\w])\{\s|\{(?=\\?[\"']|\w+[:=])|(?<=[\s\"'])[})]|/>|<\w+ |\n[ \t]*- |\n[ \t\r]*\n"


def value_in_record(text: Text, name: str, start: int, end: int) -> Pair | None:
    """The value of a record such as `{name: DB_PASSWORD, value: ...}`. The fields may be in any order."""
    before = text.line_before(start)
    if "forHTTPHeaderField" in before and (call := re.search(r'Value\(\s*"', before)):
        return value_at(text, start - len(before) + call.end() - 1, name, start)
    is_a_value = before.rstrip("\"'\\ ").endswith((":", "=", "=>", "/"))
    if not (is_a_value and re.search(_NAME_FIELD, before[-60:])):
        return None
    edges, field = re.compile(_EDGE), re.compile(_VALUE_FIELD)
    earliest, latest = max(start - _LONGEST_RECORD, 0), end + _LONGEST_RECORD
    first = max((edge.end() for edge in edges.finditer(text.text, earliest, start)), default=earliest)
    last = next((edge.start() for edge in edges.finditer(text.text, end, latest)), latest)
    found = field.search(text.text, end, last) or field.search(text.text, first, start)
    return value_at(text, found.end(), name, found.start()) if found else None


def value_in_block(text: Text, name: str, start: int, position: int) -> Iterator[Pair]:
    """The values in the block of YAML below a name: its `value` or `default`, or the items of its list."""
    if not re.compile(r"[ \t\r]*\n").match(text.text, position):
        return
    before = text.line_before(start)
    indent = len(before) - len(before.lstrip(" -"))
    lines = re.compile(r"\n( *+)(?=\S)").finditer(text.text, position, position + _LONGEST_RECORD)
    own_indent = None
    for line in lines:
        own_indent = own_indent or len(line[1])
        if len(line[1]) <= indent:
            return
        field = re.compile(rf"{_VALUE_FIELD}|- (?![\w-]+:\s)").match(text.text, line.end())
        if field and len(line[1]) == own_indent and (pair := value_at(text, field.end(), name, line.end())):
            yield pair._replace(is_loose=field[0] == "- ")
