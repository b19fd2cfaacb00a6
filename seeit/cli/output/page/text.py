"""Text for the page. A browser can show more of a name as it is than a terminal can."""

import re
from collections.abc import Iterable

from seeit.cli.output.terminal import printable
from seeit.secrets.masking import without_keys

# The joiners that Persian and emoji need, and the other kinds of space. None can disguise a name's order.
_HARMLESS = "\u200c\u200d\u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_BY_ESCAPE = {character.encode("unicode_escape").decode(): character for character in _HARMLESS}
_ESCAPES = re.compile("|".join(map(re.escape, _BY_ESCAPE)))
_OTHERS = re.compile(f"[^{_HARMLESS}]+")


def shown(text: str) -> str:
    """Takes keys out, and escapes what could disguise a name, such as a direction mark."""
    if text.isprintable():
        return printable(text)
    return _OTHERS.sub(lambda run: printable(run[0]), without_keys(text))


def shown_again(cell: str) -> str:
    """The same, for the cell of a terminal's table, which has been escaped already."""
    return _ESCAPES.sub(lambda escape: _BY_ESCAPE[escape[0]], shown(cell))


class CodeFinder:
    """Finds the code in a message. Backticks mark it, unless they are part of a file's name."""

    def __init__(self, paths: Iterable[str]) -> None:
        names = {shown(name) for path in paths if "`" in path for name in path.split("/") if "`" in name}
        # A name of backticks alone cannot be told from a mark, so with one of those nothing is code.
        skipped = map(re.escape, sorted(names, key=len, reverse=True))
        self._pattern = re.compile("|".join([*skipped, "`([^`]+)`"]))

    def pieces(self, message: str) -> list[tuple[str, bool]]:
        """The parts of a message, each with whether it is code."""
        message, start = shown(message), 0
        pieces = []
        for match in self._pattern.finditer(message):
            if match[1]:
                pieces += [(message[start : match.start()], False), (match[1], True)]
                start = match.end()
        return [*pieces, (message[start:], False)]
