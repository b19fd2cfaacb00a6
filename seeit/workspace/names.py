"""Picking a few names out of very many."""

import re
from collections.abc import Iterable
from itertools import chain, groupby
from operator import itemgetter


def names_holding(listings: Iterable[Iterable[str]], fragments: Iterable[str]) -> set[str]:
    """The names that hold one of some lower-case fragments, found by searching them all as one text."""
    names = list(chain.from_iterable(listings))
    text = "/".join(names).lower()
    # A regex is quick only while its alternatives start alike.
    groups = ("|".join(map(re.escape, group)) for _, group in groupby(sorted(fragments), key=itemgetter(0)))
    starts = [hit.start() for group in groups for hit in re.finditer(group, text)]
    found, index, previous = set(), 0, 0
    for at in sorted(starts):
        index += text.count("/", previous, at)
        found.add(names[index])
        previous = at
    return found
