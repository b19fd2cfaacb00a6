"""Picking a few names out of very many."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import chain, groupby
from operator import itemgetter


def names_holding(listings: Iterable[Iterable[str]], fragments: tuple[str, ...]) -> set[str]:
    """The names that hold one of some lower-case fragments, found by searching them all as one text."""
    names = list(chain.from_iterable(listings))
    text = "/".join(names).lower()
    starts = [hit.start() for search in _searches(fragments) for hit in search.finditer(text)]
    found, index, previous = set(), 0, 0
    for at in sorted(starts):
        index += text.count("/", previous, at)
        found.add(names[index])
        previous = at
    return found


@cache
def _searches(fragments: tuple[str, ...]) -> list[re.Pattern[str]]:
    """A regex is quick only while its alternatives start alike."""
    groups = groupby(sorted(fragments), key=itemgetter(0))
    return [re.compile("|".join(map(re.escape, group))) for _, group in groups]
