"""A value that is to be masked, and the mask that takes its place."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

# The regex for any mask.
MASK = r"\[seeit:[\w.-]+\]"
NOTE = (
    "seeit's guard put a [seeit:...] mask in the place of each secret value in this output. The real values "
    "are unchanged, so you can still use the variable or the file by its name. Never write a mask into a "
    "file or a command."
)


class Hidden(NamedTuple):
    """A value to mask. It is never printed or stored, and a traceback cannot show it."""

    value: str
    # As in a `Key`.
    name: str
    kind: str
    # The file that holds it. It is empty for a variable, and for a key that is known only by its shape.
    file: str = ""
    # A plain value is a key only with these around it, as `elephant` is after `DB_PASSWORD=`.
    before: str = ""
    after: str = ""

    def __repr__(self) -> str:
        return f"Hidden({self.kind})"

    @property
    def sign(self) -> str:
        """The text to look for."""
        return self.before + self.value + self.after

    @property
    def mask(self) -> str:
        # A kind starts with its article.
        name = self.name or self.kind.partition(" ")[2].lower()
        return "[seeit:{}]".format(re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII))

    @property
    def title(self) -> str:
        """Says which key it is, for a person."""
        # A name such as `password` says no more than the kind does.
        title = self.kind if self.name.lower() in ("", *self.kind.split()) else self.name
        return f"{title} from {self.file}" if self.file else title


class Span(NamedTuple):
    start: int
    end: int
    mask: str


def spans_in(text: str, keys: Iterable[Hidden]) -> list[Span]:
    """Where some keys stand in a text, in order. Keys that overlap get one mask between them."""
    spans: list[Span] = []
    places = (Span(start, start + len(key.value), key.mask) for key in keys for start in _starts(text, key))
    for span in sorted(places, key=lambda span: (span.start, -span.end)):
        if spans and span.start < spans[-1].end:
            spans[-1] = spans[-1]._replace(end=max(span.end, spans[-1].end))
        else:
            spans.append(span)
    return spans


def _starts(text: str, key: Hidden) -> Iterator[int]:
    start = text.find(key.sign)
    while start >= 0:
        yield start + len(key.before)
        start = text.find(key.sign, start + len(key.before) + len(key.value))


def with_masks(text: str, spans: Iterable[Span], start: int = 0) -> str:
    """A text from `start` on, with each span's mask in its place."""
    pieces = []
    for span in spans:
        if span.end > start:
            pieces += [text[start : span.start], span.mask]
            start = span.end
    return "".join([*pieces, text[start:]])


def masked(text: str, keys: Collection[Hidden]) -> str:
    return with_masks(text, spans_in(text, keys))
