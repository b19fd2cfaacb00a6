"""What the key map knows about one file: where its keys stand, and never what they are."""

import binascii
from collections.abc import Sequence
from typing import NamedTuple

from seeit.secrets.guard.masks import Hidden


class Place(NamedTuple):
    """Where a key's sign, and the value inside it, start and end in the text of a file."""

    first: int
    start: int
    end: int
    last: int
    name: str
    kind: str
    # What is masked is the text that the value encodes in Base64, as in a Kubernetes Secret.
    is_encoded: bool

    def key_in(self, text: str, file: str) -> Hidden:
        value = text[self.start : self.end]
        if self.is_encoded:
            value = binascii.a2b_base64(value).decode("latin-1").removesuffix("\n")
        before, after = text[self.first : self.start], text[self.end : self.last]
        return Hidden(value, self.name, self.kind, file, before, after)


class Entry(NamedTuple):
    # The other fields hold only while the file has this stamp.
    stamp: int
    places: Sequence[Place] = ()
    is_secret: bool = False
    # It has keys that are made up, which are not masked.
    has_samples: bool = False
    # It is too large, or has too many keys, for all of them to be known.
    is_cut: bool = False

    @property
    def is_of_interest(self) -> bool:
        return bool(self.places) or self.is_secret or self.has_samples
