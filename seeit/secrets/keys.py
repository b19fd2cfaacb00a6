"""The keys in a text: the tokens of a known shape, and the guesses, each once and with its confidence."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from seeit.core import limits
from seeit.core.model import Secret
from seeit.core.words import listed
from seeit.secrets.confidence import confidence_in
from seeit.secrets.guesses import guesses_in
from seeit.secrets.key import Found, Key
from seeit.secrets.origins import Origin
from seeit.secrets.randomness import is_random
from seeit.secrets.roles import TELLING
from seeit.secrets.tokens import tokens_in

Search = Callable[[str, Origin], Iterable[Found]]

_ALLOWED = r"(?:seeit|gitleaks|betterleaks): ?allow\b"
_START_OF_A_SETTING = r"""(?x) \s* (?: \S{0,200}? \d [:\t\u2192] )?     # a line's number
    [\s#/]* (?: (?: export | const | let | - ) [ ] )? ["'$]? ([A-Za-z_][\w.-]*+) ["']? [ \t]*+ [=:]"""
# A key may reach this far past the piece in which it starts, and its name may stand as far before it.
_OVERLAP = 32 * 1024


def keys_in(text: str, origin: Origin, searches: Sequence[Search] = (tokens_in, guesses_in)) -> list[Key]:
    """The keys in a text, in their order, without the samples."""
    return [found.key for found in found_in(text, origin, searches) if found.key.confidence != "sample"]


def keys_in_pieces(pieces: Iterable[str], origin: Origin) -> tuple[list[Key], bool]:
    """The keys and samples in a text that may be huge, and whether there was room for them all."""
    keys, counts = list[Key](), Counter[bool]()
    for text, first, last, lines_before in windows_of(pieces):
        has_room = counts[False] < limits.KEYS_IN_A_FILE
        for key, start, _ in found_in(text, origin, (tokens_in, guesses_in) if has_room else (tokens_in,)):
            if first <= start < last:
                counts[key.is_certain] += 1
                if counts[key.is_certain] <= limits.KEYS_IN_A_FILE:
                    keys.append(
                        key._replace(line=key.line + lines_before, last_line=key.last_line + lines_before)
                    )
    return keys, all(count < limits.KEYS_IN_A_FILE for count in counts.values())


def windows_of(pieces: Iterable[str]) -> Iterator[tuple[str, int, int, int]]:
    """Each piece with some of the text around it, where it starts and ends, and the lines before it all."""
    text, first, lines_before = "", 0, 0
    for piece in pieces:
        if len(text) > 4 * _OVERLAP:
            yield text, first, len(text) - _OVERLAP, lines_before
            lines_before += text.count("\n", 0, -2 * _OVERLAP)
            text, first = text[-2 * _OVERLAP :], _OVERLAP
        text += piece
    yield text, first, len(text), lines_before


def found_in(text: str, origin: Origin, searches: Sequence[Search]) -> Iterator[Found]:
    """The keys and samples in a text. A key with an allow-comment on its line is left out."""
    found = _each_once(each for search in searches for each in search(text, origin))
    allowed = set(_lines_at(text, (hit.start() for hit in re.finditer(_ALLOWED, text)))) if found else set()
    for each, line in zip(found, _lines_at(text, (each.start for each in found)), strict=True):
        last_line = line + text.count("\n", each.start, each.end - 1)
        confidence = confidence_in(each, text, origin)
        if confidence and allowed.isdisjoint([line, last_line]):
            name = _printable(each.key.name or _name_before(text, each.start))
            key = each.key._replace(line=line, last_line=last_line, name=name, confidence=confidence)
            yield each._replace(key=key)


def is_allowed(line: str) -> bool:
    return "allow" in line and re.search(_ALLOWED, line) is not None


def _each_once(found: Iterable[Found]) -> list[Found]:
    """Sorts the finds. Of two that overlap the earlier is kept, and takes the other's name if it has none."""
    kept: list[Found] = []
    for new in found:
        index = bisect_right(kept, new.end - 1, key=lambda each: each.start)
        if index == 0 or kept[index - 1].end <= new.start:
            kept.insert(index, new)
        elif not (old := kept[index - 1]).key.name:
            kept[index - 1] = old._replace(key=old.key._replace(name=new.key.name))
    return kept


def _lines_at(text: str, positions: Iterable[int]) -> Iterator[int]:
    line, counted_to = 1, 0
    for position in positions:
        line += text.count("\n", counted_to, position)
        counted_to = position
        yield line


def _name_before(text: str, position: int) -> str:
    """The name of the setting that a key's line starts with. Other words may be private."""
    setting = re.match(_START_OF_A_SETTING, text[max(position - 400, 0) : position].rpartition("\n")[2])
    name = setting[1] if setting else ""
    is_a_name = re.search(rf"^[A-Z][A-Z0-9]*_[A-Z0-9_]+$|(?i:{'|'.join(TELLING)}|url|uri|conn)", name)
    return name if is_a_name else ""


def _printable(name: str) -> str:
    """A name is printed, so one that may itself be a password is left out."""
    has_a_digit_inside = re.search(r"\d[A-Za-z]{2}", name) and "_" not in name
    return "" if has_a_digit_inside or is_random(name) else name


def secret_for(keys: list[Key]) -> Secret | None:
    """Describes a file's keys without showing them."""
    if not keys:
        return None
    kinds = dict.fromkeys(key.kind for key in sorted(keys, key=lambda key: not key.is_certain))
    return Secret(
        by="contents",
        what=listed(list(kinds), 2),
        lines=tuple(dict.fromkeys((key.line, key.last_line) for key in keys)),
        keys=frozenset(hash(key.value) for key in keys),
        is_certain=any(key.is_certain for key in keys),
        is_doubtful=all(key.confidence == "doubtful" for key in keys),
    )
