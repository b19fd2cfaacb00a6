"""Finding the few names that some glob may match, without trying each glob on each name.

Every glob has a *needle*: text that `/name/` must hold, so that one kind of key serves for whole names,
prefixes, extensions and middles. A needle is filed under a *word* of it that lies between dots or slashes,
and is looked for only where that word occurs. Needles with no such word go under the empty one, which always
does. Everything here is case-folded, so it may pass too many names, but never too few.
"""

from collections.abc import Iterable, Iterator, Mapping


def needle_of(pieces: list[str]) -> tuple[str, str]:
    """The word and the needle for a glob's literal pieces."""
    framed = list(pieces)
    framed[0] = f"/{framed[0]}"
    framed[-1] += "/"
    word, needle = "", max(framed, key=len)
    for piece in framed:
        for whole in _words(piece)[1:-1]:
            if len(whole) > len(word):
                word, needle = whole, piece
    return word.casefold(), needle.casefold()


def _words(text: str) -> list[str]:
    return text.replace("/", ".").split(".")


class Prefilter:
    """The needles of many globs, by word."""

    __slots__ = ("_needles",)

    def __init__(
        self, tables: Iterable[Mapping[str, tuple[str, ...]]], base: "Prefilter | None" = None
    ) -> None:
        """Each table has needles by word."""
        self._needles: dict[str, tuple[str, ...]] = dict(base._needles) if base else {}
        for table in tables:
            shared = {
                word: tuple({*table[word], *self._needles[word]})
                for word in table.keys() & self._needles.keys()
            }
            self._needles.update(table)
            self._needles.update(shared)

    def needles_in(self, framed: str) -> list[str]:
        """`framed` is one case-folded name or several, each between slashes."""
        needles = self._needles
        return [each for word in needles.keys() & _words(framed) for each in needles[word] if each in framed]

    def candidates(self, names: list[str]) -> set[str]:
        if not names:
            return set()
        framed = f"/{'/'.join(names).casefold()}/"
        caught: set[str] = set()
        for needle in self.needles_in(framed):
            caught.update(_holding(needle, framed, names))
        return caught


def _holding(needle: str, framed: str, names: list[str]) -> Iterator[str]:
    """Counting slashes tells which name each hit is in."""
    index, counted_to = -1, 0
    at = framed.find(needle)
    while 0 <= at < len(framed) - 1:
        index += framed.count("/", counted_to, at + 1)
        counted_to = at + 1
        yield names[index]
        at = framed.find(needle, framed.index("/", counted_to))
