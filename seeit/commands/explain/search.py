"""How strongly a prompt draws the agent's search to a file."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple
from unicodedata import normalize

from seeit.assistants.base import Resolver
from seeit.assistants.chats.chat import without_mentions
from seeit.core.files import READ_FLAGS
from seeit.core.model import Evidence, Reason, Search
from seeit.core.processes import map_on_all_cores
from seeit.core.text import as_bytes, is_binary
from seeit.core.tree import folders_above, split
from seeit.core.words import counted, listed
from seeit.ignore.access import AccessResult

_QUOTED = r"""`([^`\n]+)`|["\u201c]([^"\u201d\n]+)["\u201d]|(?<!\w)'([^'\n]+)'(?!\w)"""
_UNSPACED = r"\u2e80-\ud7ff\uf900-\uffef"
_STOP_WORDS = """
    about add after again all also and any are because been before being bug but can change check code could
    did does doing done each explain file files find fix for from function get give had has have help her here
    him his how into its just let like look make may more most need new not now off one only other our out
    over please same see she should show some such tell than that the their them then there these they
    this those too update use using very want was way were what when where which while who why will
    with work works would you your
"""


class Terms(NamedTuple):
    """`exact` holds symbols and quoted strings; `plain` holds the other words, in lower case."""

    exact: tuple[str, ...]
    plain: tuple[str, ...]


def spaced(text: str) -> str:
    """Puts spaces around Chinese, Japanese and Korean text, so that a symbol beside it is a word."""
    return re.sub(f"[{_UNSPACED}]+", r" \g<0> ", text)


def terms_in(prompt: str) -> Terms:
    text = without_mentions(prompt)
    exact = ["".join(groups).strip().removesuffix("()") for groups in re.findall(_QUOTED, text)]
    plain = []
    for dotted, call in re.findall(r"(\w+(?:(?:\.|::)\w+)*)(\(?)", spaced(re.sub(_QUOTED, " ", text))):
        words = re.split(r"\.|::", dotted)
        if len(words) > 1 and min(map(len, words)) > 1 and not dotted[0].isdigit():
            exact.append(dotted)
        for word in words:
            if _is_symbol(word) or (call and word == words[-1]):
                exact.append(word)
            elif word.isalpha() and (len(word) > 2 or re.fullmatch(f"[{_UNSPACED}]{{2}}", word)):
                plain.append(word.lower())
    stop_words = _STOP_WORDS.split()
    return Terms(
        tuple(dict.fromkeys(filter(None, exact))),
        tuple(dict.fromkeys(word for word in plain if word not in stop_words)),
    )


def _is_symbol(word: str) -> bool:
    """Whether a word is code and not prose: snake_case, camelCase, CAPITALS, or letters with digits."""
    if word[0].isdigit() or len(word) < 3 or word.lower() in _STOP_WORDS.split():
        return False
    return not word.isalpha() or word[1:] != word[1:].lower()


_WORD_BYTES = frozenset(b"0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
# Small enough for the allocator to reuse its memory.
_BLOCK_BYTES = 120 * 1024
_FILES_FOR_A_WORKER = 4000


def words_in(file: str, words: Sequence[bytes], *, any_case: bool = False) -> set[bytes]:
    """The `words` that a text file holds. The file is read in blocks, so its size does not matter."""
    found: set[bytes] = set()
    if not words:
        return found
    try:
        descriptor = os.open(file, READ_FLAGS)
    except (OSError, ValueError):
        return found
    try:
        overlap = max(map(len, words)) + 1
        size, start = _BLOCK_BYTES + overlap, 0
        while True:
            block = os.read(descriptor, size)
            if not start and is_binary(block):
                return found
            text, is_last = block.lower() if any_case else block, len(block) < size
            # Unless the file ends here, the last byte is there only to show where a word ends.
            end = len(text) if is_last else len(text) - 1
            found.update(word for word in words if _holds(text, word, start, end))
            if is_last:
                return found
            # Read the end again, for a word that straddles the edge and the byte before it.
            os.lseek(descriptor, -overlap, os.SEEK_CUR)
            start = 1
    except OSError:
        return found
    finally:
        os.close(descriptor)


def _holds(text: bytes, word: bytes, start: int, end: int) -> bool:
    while (at := text.find(word, start, end)) >= 0:
        after = at + len(word)
        if _WORD_BYTES.isdisjoint(text[max(at - 1, 0) : at] + text[after : after + 1]):
            return True
        start = at + 1
    return False


def search_files(root: str, paths: Sequence[str], words: Sequence[bytes]) -> dict[str, set[bytes]]:
    """The files that hold any of the words, with those that each holds."""
    prefix = os.path.join(root, "")
    held = map_on_all_cores(
        lambda path: words_in(prefix + path, words) or None,
        paths,
        least_for_a_core=_FILES_FOR_A_WORKER,
        activity="Searching files",
    )
    return {path: found for path, found in zip(paths, held, strict=True) if found}


# Those of the scripts that put spaces between words.
_LETTERS = r"0-9A-Za-z_\u00c0-\u07ff"


class PromptSearch:
    """The names, symbols and words of one prompt, to look for in files."""

    def __init__(self, text: str, resolver: Resolver) -> None:
        self._text = _composed(text)
        self._terms = terms_in(self._text)
        self._workspace = resolver.workspace
        self._resolver = resolver
        self._searchable = resolver.searchable

    @cached_property
    def _hits(self) -> dict[str, set[bytes]]:
        paths = self._searchable.paths
        if self._workspace.names_only:
            paths = list(filterfalse(self._resolver.secrets.by_name, paths))
        return search_files(self._workspace.root, paths, list(map(as_bytes, self._terms.exact)))

    def pull(self, path: str, access: AccessResult) -> tuple[Search, tuple[Reason, ...]]:
        name = split(path.rstrip("/"))[1]
        if name and self._names(name):
            return self._by_name(path, name)
        if access.access != "findable":
            return _result(Search("none"), "documented", "search skips it, and the prompt does not name it")
        if not self._resolver.secrets.may_open(path, access):
            message = "the prompt does not name it; because of --names-only, seeit did not open it"
            return _result(Search("none"), "estimated", message)
        return self._by_text(path)

    def leads(self) -> list[str]:
        """The findable files that the prompt names, then those that hold most of its symbols."""
        words = set(re.findall(r"[\w.-]*\w", spaced(self._text))) | set(self._text.split())
        paths = [path for path in self._searchable.paths if "." in path and split(path)[1] in words]
        endings = {path: self._ending(path) for path in paths}
        longest = {
            split(path)[1]: endings[path] for path in sorted(paths, key=lambda path: len(endings[path]))
        }
        named = sorted(path for path in paths if endings[path] == longest[split(path)[1]])
        holders = sorted(self._hits, key=lambda path: (-len(self._hits[path]), path))
        return list(dict.fromkeys([*named, *holders]))

    def _by_name(self, path: str, name: str) -> tuple[Search, tuple[Reason, ...]]:
        namesakes = tuple(other for other in self._searchable.named(name) if other != path)
        ending = self._ending(path)
        rivals = [other for other in namesakes if f"/{other}".endswith(f"/{ending}")]
        message = f"the prompt gives {'its name' if ending == name else 'the end of its path'}"
        if ending == path and path != name:
            rivals, message = [], "the prompt gives its path"
        elif rivals:
            message += f", which it shares with {listed(rivals)}"
        return _result(Search("named", (ending,), len(rivals), namesakes), "observed", message)

    def _ending(self, path: str) -> str:
        """The longest end of a path that the prompt gives."""
        endings = [path.rstrip("/")[len(folder) :] for folder in folders_above(path.rstrip("/"))]
        return next(filter(self._names, endings), endings[-1])

    def _names(self, name: str) -> bool:
        pattern = rf"(?<![{_LETTERS}.-]){re.escape(_composed(name))}(?![{_LETTERS}-]|\.[{_LETTERS}])"
        return re.search(pattern, self._text) is not None

    def _by_text(self, path: str) -> tuple[Search, tuple[Reason, ...]]:
        file = self._workspace.absolute(path)
        held = words_in(file, list(map(as_bytes, self._terms.exact)))
        if exact := tuple(term for term in self._terms.exact if as_bytes(term) in held):
            rivals = sum(other != path and not held.isdisjoint(words) for other, words in self._hits.items())
            others = f"and in {counted(rivals, 'other file')}" if rivals else "and nowhere else"
            return _result(
                Search("exact", exact, rivals), "observed", f"grep finds {listed(exact)} in it {others}"
            )
        # Bytes have letter case only within ASCII, so the other forms of a word are spelt out.
        forms = {
            as_bytes(form).lower(): word
            for word in self._terms.plain
            for form in (word, word.title(), word.upper())
        }
        found = {forms[form] for form in words_in(file, list(forms), any_case=True)}
        found.update(word.lower() for word in re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+", _composed(path)))
        if plain := tuple(word for word in self._terms.plain if word in found):
            message = f"only ordinary words match ({listed(plain)}), so the agent may not rank it high"
            return _result(Search("topical", plain), "estimated", message)
        return _result(Search("none"), "estimated", "no word of the prompt is in its path or text")


def _composed(text: str) -> str:
    return normalize("NFC", text)


def _result(search: Search, evidence: Evidence, message: str) -> tuple[Search, tuple[Reason, ...]]:
    return search, (Reason("search", search.pull, evidence, message),)
