"""The record that every reader of pairs gives."""

from typing import NamedTuple


class Pair(NamedTuple):
    """A name and the value that the text gives it. Nothing is known yet about whether it is a secret."""

    name: str
    value: str
    # Where the value starts in the text.
    start: int
    # The value with what stands before it. A short value can be recognized only by this.
    context: str = ""
    # The value has no quotes, so in source code it may be an expression.
    is_bare: bool = False
    # The value only stands near the name, and may belong to something else.
    is_loose: bool = False
    # What gives the value its name, if the text has none: `a URL` or `a command`.
    place: str = ""

    def __repr__(self) -> str:
        return f"Pair(at {self.start})"

    @property
    def end(self) -> int:
        return self.start + len(self.value)
