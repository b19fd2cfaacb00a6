"""The front matter of a rule file. It is often not valid YAML (`globs: *.ts`), so no YAML parser will do.

Where it is valid, strings and lists of them come out as YAML has them.
"""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from seeit.core.text import split_lines

_QUOTED = r"""(?<!\\)"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_COMMENT = r"(?:^|\s)#.*"


class Value(NamedTuple):
    """A value of the front matter. A string has one item. It `is_bare` if it is not quoted or a list."""

    items: tuple[str, ...]
    line: int
    is_bare: bool = False
    # The quote that it opens and never closes, which no YAML parser takes.
    open_quote: str = ""


class FrontMatter(NamedTuple):
    """The values between the `---` lines, and the text after them, which starts on `body_line`."""

    values: dict[str, Value]
    body: str
    body_line: int = 1

    def text(self, key: str) -> str:
        return ",".join(self.values[key].items) if key in self.values else ""

    @property
    def unclosed(self) -> Value | None:
        return next((value for value in self.values.values() if value.open_quote), None)

    def is_true(self, key: str) -> bool:
        return self.text(key).lower() == "true"

    def globs(self, key: str) -> list[str]:
        """The globs under a key. Commas separate them too, except inside braces."""
        parts = re.findall(r"(?:\{[^{}]*+\}|[^,])+", self.text(key))
        return list(filter(None, (part.strip().strip("\"'").strip() for part in parts)))


def parse_front_matter(text: str) -> FrontMatter | None:
    # Edits go by these line numbers, so a form feed or a lone carriage return must not count as a break.
    first, *lines = [line.rstrip("\r\n") for line in split_lines(text)] or [""]
    if first.strip() != "---":
        return None
    entries: dict[str, tuple[int, list[str]]] = {}
    value_lines: list[str] = []
    for number, line in enumerate(lines, start=2):
        if line.rstrip() == "---":
            values = {key: _value(*entry) for key, entry in entries.items()}
            return FrontMatter(values, body="\n".join(lines[number - 1 :]), body_line=number + 1)
        if entry := re.match(r"([A-Za-z][\w-]*)[ \t]*:(.*)", line):
            value_lines = [entry[2].strip()]
            entries[entry[1]] = number, value_lines
        elif not line.startswith("#"):
            value_lines.append(line)
    return None


def why_no_front_matter(text: str) -> str:
    """It is empty if the text has front matter."""
    if parse_front_matter(text):
        return ""
    if parse_front_matter(text.lstrip()):
        return "its front matter does not start on line 1"
    return "its front matter has no closing ---" if text.startswith("---") else "it has no front matter"


def _value(number: int, lines: list[str]) -> Value:
    if block := re.fullmatch(r"([|>])[-+\d]*(?:\s+#.*)?", lines[0]):
        from textwrap import dedent

        text = dedent("\n".join(lines[1:])).strip()
        return Value((text if block[1] == "|" else _folded(text),), number)
    text = "\n".join(line.strip() for line in lines)
    text = re.sub(r"\A(?:\s*#.*)*\s*", "", text).rstrip()
    if text.startswith("- ") and not re.sub(_COMMENT, "", lines[0]):
        items = re.findall(rf"(?m)^- +((?:{_QUOTED})?.*(?:\n(?!- ).*)*)", text)
        return Value(tuple(map(_string, items)), number)
    plain = re.sub(rf"({_QUOTED})|{_COMMENT}", r"\1", text).strip()
    # `[ab]*.[ch]` is a glob.
    if re.fullmatch(r"(?s)\[[^\]]*\]|\[\s*[\"'].*\]", plain):
        items = re.findall(rf"(?:{_QUOTED}|\{{[^{{}}]*+\}}|[^,])+", plain[1:-1])
        return Value(tuple(filter(None, map(_string, items))), number)
    is_bare = not text.startswith(("'", '"'))
    open_quote = "" if is_bare or re.match(_QUOTED, text) else text[0]
    return Value((_string(text),), number, is_bare, open_quote)


def _string(text: str) -> str:
    quoted = re.fullmatch(rf"(?s)\s*({_QUOTED})(?:\s+#.*)?\s*", text)
    if not quoted:
        text = _folded(re.sub(_COMMENT, "", text).strip())
        return "" if text in ("null", "~") else text
    text = _folded(quoted[1])
    if text.startswith("'"):
        return text[1:-1].replace("''", "'")
    with suppress(ValueError):
        return str(json.loads(text, strict=False))
    return text[1:-1]


def _folded(text: str) -> str:
    """Folds text as YAML does: a line break becomes a space, and a blank line becomes a line break."""
    return re.sub(r"\n(\n*)", lambda breaks: breaks[1] or " ", text)
