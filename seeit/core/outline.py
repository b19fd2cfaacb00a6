"""The headings and paragraphs of a Markdown text. A whole parser takes longer to import than this to run."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from seeit.core.front_matter import parse_front_matter
from seeit.core.text import as_bytes

_LINE = r"[^\n]*\n|[^\n]+"
_ATX = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*))?$")
_UNDERLINE = re.compile(r" {0,3}(?:=+|-+)$")
_RULE = re.compile(r" {0,3}([-*_])(?:[ \t]*\1){2,}$")
_ITEM = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])(?:\s+|$)")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
# Blocks of HTML that run on past a blank line, and what ends each.
_RAW_HTML = {"<!--": "-->", "<pre": "</pre>", "<script": "</script>", "<style": "</style>"}


class Span(NamedTuple):
    """Some lines, from `first` to `last`, and their bytes, from `start` up to `end`."""

    first: int
    last: int
    start: int
    end: int

    @property
    def bytes(self) -> int:
        return self.end - self.start


class Heading(NamedTuple):
    line: int
    level: int
    text: str


class Outline:
    """A Markdown text without its front matter. Lines count from 1, and from the top of the file."""

    def __init__(self, text: str) -> None:
        self._lines: list[str] = re.findall(_LINE, text)
        self._offsets = [0, *accumulate(len(as_bytes(line)) for line in self._lines)]
        front = parse_front_matter(text)
        self._first = min(front.body_line, len(self._lines) + 1) if front else 1
        self.bytes = self._offsets[-1]

    def _span(self, first: int, last: int) -> Span:
        return Span(first, last, start=self._offsets[first - 1], end=self._offsets[last])

    def sections(self) -> list[tuple[str, Span]]:
        """Sections that do not overlap, with their headings. One that holds over half the text is divided."""
        return list(self._divided("", self._span(self._first, len(self._lines)), list(self.headings())))

    def _divided(self, title: str, span: Span, inner: list[Heading]) -> Iterator[tuple[str, Span]]:
        children: list[tuple[Heading, list[Heading]]] = []
        for heading in inner:
            if children and heading.level > children[-1][0].level:
                children[-1][1].append(heading)
            else:
                children.append((heading, []))
        ends = [*(heading.line - 1 for heading, _ in children), span.last]
        if ends[0] >= span.first:
            yield title, self._span(span.first, ends[0])
        for (heading, below), last in zip(children, ends[1:], strict=True):
            part = self._span(heading.line, last)
            yield from self._divided(heading.text, part, below if part.bytes * 2 > self.bytes else [])

    def headings(self) -> Iterator[Heading]:
        """The headings outside code, comments and quotes. Of an underlined one, only its first line."""
        paragraph: tuple[int, str] | None = None
        # An underline below a list, a quote, a table or a tag makes no heading.
        is_plain = True
        for number, line in self._prose():
            if atx := _ATX.match(line):
                title = atx[2] or ""
                bare = title.rstrip("#")
                yield Heading(number, len(atx[1]), (bare if bare[-1:] in " \t" else title).strip())
                paragraph, is_plain = None, True
            elif paragraph and _UNDERLINE.match(line):
                yield Heading(paragraph[0], 1 if "=" in line else 2, paragraph[1])
                paragraph = None
            elif not line or _RULE.match(line):
                paragraph, is_plain = None, True
            elif _ITEM.match(line) or line.lstrip().startswith((">", "|", "<")):
                paragraph, is_plain = None, False
            elif is_plain and not paragraph and not line.startswith(("    ", "\t")):
                paragraph = number, line.strip()

    def _prose(self) -> Iterator[tuple[int, str]]:
        """Each line with its number. The lines of fenced code and of comments are blank."""
        for number, line, is_inside in self._marked():
            yield number, "" if is_inside or _closing_for(line) else line

    def _marked(self) -> Iterator[tuple[int, str, bool]]:
        """Each line with its number, and whether an earlier line began some code or HTML that it is in."""
        closing = ""
        for number, whole in enumerate(self._lines[self._first - 1 :], self._first):
            line = whole.rstrip()
            yield number, line, bool(closing)
            if not closing:
                closing = _closing_for(line)
                # A comment may end on the line that starts it, and a fence may not.
                if closing in _RAW_HTML.values() and closing in line:
                    closing = ""
            elif re.search(closing, line):
                closing = ""

    def paragraphs(self) -> Iterator[tuple[str, Span]]:
        """Each paragraph, heading and list item, on one line. Its span takes in the blank lines after it.

        Fenced code and comments are not divided, as a piece of one means something else outside it.
        """
        words: list[str] = []
        first, has_ended = self._first, False
        for number, line, is_inside in self._marked():
            is_a_heading = not is_inside and line.startswith("#")
            bullet = None if is_inside else _ITEM.match(line)
            if words and line and (has_ended or is_a_heading or bullet):
                yield " ".join(words), self._span(first, number - 1)
                words, first = [], number
            words += line[bullet.end() if bullet else 0 :].split()
            has_ended = is_a_heading or not (line or is_inside)
        if words:
            yield " ".join(words), self._span(first, len(self._lines))


def _closing_for(line: str) -> str:
    """A pattern for the line that ends the code or HTML that this line starts. Empty if it starts none."""
    bullet = _ITEM.match(line)
    content = line[bullet.end() :] if bullet else line.lstrip()
    if fence := _FENCE.match(content):
        # A fence that is indented much further is a part of the code.
        return rf"^\s{{0,{len(line) - len(content) + 3}}}{fence[0]}+$"
    if content.startswith("<"):
        return _RAW_HTML.get(re.split(r"(?<=<!--)|[\s>]", content, maxsplit=1)[0].lower(), "")
    return ""
