"""The keys in a text: the tokens of a known shape, and the guesses, each once and with its confidence."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from seeit.core import limits
from seeit.core.model import Secret
from seeit.core.text import decode_in_pieces
from seeit.core.words import listed
from seeit.secrets.confidence import confidence_in
from seeit.secrets.contents import Contents
from seeit.secrets.guesses import guesses_in
from seeit.secrets.key import Found, Key
from seeit.secrets.origins import Origin, origin_of
from seeit.secrets.pairs.tables import LONGEST_ROW, follow_tables
from seeit.secrets.randomness import is_random
from seeit.secrets.roles import TELLING
from seeit.secrets.tokens import tokens_in

Search = Callable[[str, Origin], Iterable[Found]]

# The tool's name comes second, because a regex is quick only if it starts with plain text.
_ALLOWED = r"""(?x) allow \b (?: (?<=seeit:allow) | (?<=gitleaks:allow) | (?<=betterleaks:allow)
    | (?<=seeit:[ ]allow) | (?<=gitleaks:[ ]allow) | (?<=betterleaks:[ ]allow) )"""
# Such as `export API_KEY=`, or `src/app.js:12: const token =` in the output of a search.
_START_OF_A_SETTING = r"""(?x)
    \s* (?: \S{0,200}? \d [:\t\u2192] )?                       # a line's number
    [\s#/]* (?: (?: export | const | let | - ) [ ] )?
    ["'$]? (?P<name> [A-Za-z_][\w.-]*+ ) ["']? [ \t]*+ [=:]"""
_A_NAME = rf"^[A-Z][A-Z0-9]*_[A-Z0-9_]+$|(?i:{'|'.join(TELLING)}|url|uri|conn)"
_TOO_MANY = f"only the first {limits.KEYS_IN_A_FILE:,} keys of each of these files were taken"
# A file is searched in pieces if it is over 1 MB. There, a row may be cut from `_OVERLAP` characters on.
_CUT_ROW = "these files have a very long row, past which passwords may be missed"
# A key may reach this far past the piece in which it starts, and its name may stand as far before it.
_OVERLAP = 32 * 1024


def keys_in(text: str, origin: Origin, searches: Sequence[Search] = (tokens_in, guesses_in)) -> list[Key]:
    """The keys in a text, in their order, without the samples."""
    return [key for key, _, _ in _found_in(text, origin, searches, lines_before=0) if not key.is_a_sample]


def keys_in_file(
    path: str, contents: Contents, *, is_secret_file: bool, is_in_use: bool
) -> tuple[list[Key], str]:
    """A file's keys and samples; and why there may be more, if there may. `Origin` explains the options."""
    pieces = decode_in_pieces(contents.data)
    first = next(pieces)
    origin = origin_of(path, first, is_secret_file=is_secret_file, is_in_use=is_in_use)
    keys, is_whole = keys_in_pieces(chain([first], pieces), origin)
    if contents.gap or is_whole:
        return keys, contents.gap
    return keys, _TOO_MANY if len(keys) >= limits.KEYS_IN_A_FILE else _CUT_ROW


def keys_in_pieces(pieces: Iterable[str], origin: Origin) -> tuple[list[Key], bool]:
    """The keys and samples in a text that may be huge, and whether no limit cut the search short."""
    keys = []
    is_whole = True
    # Guesses have their own room, so that they cannot crowd out a certain key.
    counts = {"certain": 0, "other": 0}
    for text, first, last, lines_before in windows_of(pieces):
        searches = (tokens_in, guesses_in) if counts["other"] < limits.KEYS_IN_A_FILE else (tokens_in,)
        for key, start, _ in _found_in(text, origin, searches, lines_before):
            if first <= start < last:
                group = "certain" if key.is_certain else "other"
                counts[group] += 1
                if counts[group] <= limits.KEYS_IN_A_FILE:
                    keys.append(key)
        if len(text) >= LONGEST_ROW:
            open_tables, has_a_cut_row = follow_tables(text, origin, next_start=last - _OVERLAP, edge=last)
            origin = origin._replace(open_tables=open_tables)
            is_whole = is_whole and not has_a_cut_row
    return keys, is_whole and max(counts.values()) < limits.KEYS_IN_A_FILE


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


def _found_in(text: str, origin: Origin, searches: Sequence[Search], lines_before: int) -> Iterator[Found]:
    """The keys and samples in a text. A key with an allow-comment on its line is left out."""
    finds = _without_overlaps(found for search in searches for found in search(text, origin))
    if not finds:
        return
    allowed = set(_lines_at(text, (comment.start() for comment in re.finditer(_ALLOWED, text)), lines_before))
    lines = _lines_at(text, (found.start for found in finds), lines_before)
    for found, line in zip(finds, lines, strict=True):
        last_line = line + text.count("\n", found.start, found.end - 1)
        confidence = confidence_in(found, text, origin)
        if confidence and allowed.isdisjoint([line, last_line]):
            name = _printable_name(found, text)
            key = found.key._replace(line=line, last_line=last_line, name=name, confidence=confidence)
            yield found._replace(key=key)


def is_allowed(line: str) -> bool:
    return "allow" in line and re.search(_ALLOWED, line) is not None


def _without_overlaps(finds: Iterable[Found]) -> list[Found]:
    """Sorts the finds. Of two that overlap the earlier is kept, and takes the other's name if it has none."""
    kept: list[Found] = []
    for new in finds:
        index = bisect_right(kept, new.end - 1, key=lambda found: found.start)
        if index == 0 or kept[index - 1].end <= new.start:
            kept.insert(index, new)
        elif not (old := kept[index - 1]).key.name:
            kept[index - 1] = old._replace(key=old.key._replace(name=new.key.name))
    return kept


def _lines_at(text: str, positions: Iterable[int], lines_before: int) -> Iterator[int]:
    line, counted_to = lines_before + 1, 0
    for position in positions:
        line += text.count("\n", counted_to, position)
        counted_to = position
        yield line


def _printable_name(found: Found, text: str) -> str:
    """A key's name, or that of the setting which its line starts with. Other words may be private."""
    name = found.key.name
    before = text[max(found.start - 400, 0) : found.start].rpartition("\n")[2]
    if not name and (setting := re.match(_START_OF_A_SETTING, before)):
        name = setting["name"] if re.search(_A_NAME, setting["name"]) else ""
    # A name is printed, so one that may itself be a password is left out.
    has_a_digit_inside = re.search(r"\d[A-Za-z]{2}", name) and "_" not in name
    return "" if has_a_digit_inside or is_random(name) else name


def secret_for(keys: list[Key]) -> Secret | None:
    """Describes a file's keys without showing them. Samples and weak keys make no file a secret."""
    keys = [key for key in keys if not (key.is_a_sample or key.is_weak)]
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
