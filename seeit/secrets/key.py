"""The record of a key that was found."""

from typing import Literal, NamedTuple

Confidence = Literal[
    "certain",  # It has the shape of a private key or a provider's token.
    "guess",  # It is known by its name or its place.
    "doubtful",  # It is a guess of a kind that is mostly made up, such as a password in a CI job.
    "sample",  # It is evidently made up, or it is a guess among tests and examples.
]


class Key(NamedTuple):
    """A key that was found. Its `value` is never printed or stored, and a traceback cannot show it."""

    value: str
    # These words follow "holds", as `a GitHub token` does.
    kind: str
    line: int = 0
    last_line: int = 0
    # The variable or setting. It is empty if there is none.
    name: str = ""
    confidence: Confidence = "guess"
    # Text that shows another text to hold this key. A short password is no proof without its name.
    signs: tuple[str, ...] = ()
    # It is a plain word, such as `postgres`, that counts only because a secret file holds it.
    is_weak: bool = False

    def __repr__(self) -> str:
        return f"Key({self.kind}, line {self.line})"

    @property
    def is_certain(self) -> bool:
        return self.confidence == "certain"

    @property
    def is_a_sample(self) -> bool:
        return self.confidence == "sample"


class Found(NamedTuple):
    """A key, and where it starts and ends in a text."""

    key: Key
    start: int
    end: int
