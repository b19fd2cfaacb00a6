"""One key or password that was found in some text."""

from typing import NamedTuple


class Key(NamedTuple):
    """Its `value` stays in memory. It is never printed or stored, and a traceback cannot show it."""

    value: str
    # As it follows "holds": `a GitHub token`.
    kind: str
    line: int
    last_line: int
    # The variable or setting. It is empty if there is none.
    name: str = ""
    # It has the shape of a private key or a provider's token, and is not known by its name alone.
    is_certain: bool = False
    # Text that shows another text to hold this key. A short password is no proof without its name.
    signs: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Key({self.kind}, line {self.line})"

    def overlaps(self, other: "Key") -> bool:
        """Whether they are one key, of which one search saw more than the other."""
        return self.value in other.value or any(sign in self.value for sign in (other.value, *other.signs))
