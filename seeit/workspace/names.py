"""Picking a few names out of very many."""

from collections.abc import Iterable
from itertools import chain


def names_holding(listings: Iterable[Iterable[str]], fragments: Iterable[str]) -> set[str]:
    """The names that hold one of some lower-case fragments, found by searching them all as one text."""
    names = list(set(chain.from_iterable(listings)))
    text = "/".join(names).lower()
    starts = []
    for fragment in fragments:
        at = -1
        while (at := text.find(fragment, at + 1)) >= 0:
            starts.append(at)
    found, index, previous = set(), 0, 0
    for at in sorted(starts):
        index += text.count("/", previous, at)
        found.add(names[index])
        previous = at
    return found
