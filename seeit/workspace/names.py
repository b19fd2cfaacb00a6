"""Picking a few names out of very many, by searching them all as one text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, groupby


def names_holding(listings: Iterable[Iterable[str]], fragments: tuple[str, ...]) -> set[str]:
    """The names that hold one of some fragments, in any letter case."""
    names = list(chain.from_iterable(listings))
    return {names[index] for index in indexes_holding("/".join(names).lower(), fragments)}


def indexes_holding(names: str, fragments: tuple[str, ...]) -> Iterator[int]:
    """The same as indexes, given the names in lower case with slashes between them. One may repeat."""
    index, previous = 0, 0
    for at in sorted(hit.start() for search in _searches(fragments) for hit in search.finditer(names)):
        index += names.count("/", previous, at)
        yield index
        previous = at


@cache
def _searches(fragments: tuple[str, ...]) -> list[re.Pattern[str]]:
    return list(map(re.compile, regexes_for(map(str.lower, fragments))))


def regexes_for(fragments: Iterable[str]) -> list[str]:
    """One for each first letter, since a regex is quick only while its alternatives start alike."""
    groups = groupby(sorted(fragments), key=lambda fragment: fragment[:1])
    return ["|".join(map(re.escape, group)) for _, group in groups]
