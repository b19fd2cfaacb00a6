"""What the kinds of check share.

A kind is a module with `record(installed, subject)`, which runs the real program and returns JSON, and
`compare(assistant, subject, recording)`, which yields a Difference wherever seeit says otherwise.
"""

from typing import NamedTuple


class Difference(NamedTuple):
    name: str
    about: str
    seen: str
    said: str
    # seeit did not know. That is listed, but contradicts nothing.
    is_unknown: bool = False

    def __str__(self):
        return f"{self.name}: {self.about}: saw {self.seen}, seeit says {self.said}"
