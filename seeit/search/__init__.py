"""Stage 3, search: does the prompt give the agent a reason to look for the file? Offline, with no model."""

import re
from functools import cached_property
from itertools import filterfalse
from unicodedata import normalize

from seeit.ignore.access import AccessResolver, AccessResult
from seeit.ignore.searchable import SearchableFiles
from seeit.model import Evidence, Reason, Search
from seeit.search.grep import search_files, words_in
from seeit.search.terms import spaced, terms_in
from seeit.secrets import secrets_of
from seeit.words import counted, listed
from seeit.workspace.text import as_bytes
from seeit.workspace.tree import folders_above, split

# Those of the scripts that put spaces between words.
_LETTERS = r"0-9A-Za-z_\u00c0-\u07ff"


class PromptSearch:
    """The names, symbols and words of one prompt, to look for in files."""

    def __init__(self, text: str, resolver: AccessResolver, searchable: SearchableFiles) -> None:
        self._text = _composed(text)
        self._terms = terms_in(self._text)
        self._workspace = resolver.workspace
        self._resolver = resolver
        self._searchable = searchable

    @cached_property
    def _hits(self) -> dict[str, set[bytes]]:
        paths = self._searchable.paths
        if self._workspace.names_only:
            paths = list(filterfalse(secrets_of(self._resolver.workspace).by_name, paths))
        return search_files(self._workspace.root, paths, list(map(as_bytes, self._terms.exact)))

    def pull(self, path: str, access: AccessResult) -> tuple[Search, tuple[Reason, ...]]:
        name = split(path.rstrip("/"))[1]
        if name and self._names(name):
            return self._by_name(path, name)
        if access.access != "findable":
            return _result(Search("none"), "documented", "search skips it, and the prompt does not name it")
        if not secrets_of(self._resolver.workspace).may_open(path, access):
            return _result(
                Search("none"), "estimated", "the prompt does not name it; --names-only kept it shut"
            )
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
        return list(
            dict.fromkeys([*named, *sorted(self._hits, key=lambda path: (-len(self._hits[path]), path))])
        )

    def _by_name(self, path: str, name: str) -> tuple[Search, tuple[Reason, ...]]:
        namesakes = tuple(other for other in self._searchable.named(name) if other != path)
        ending = self._ending(path)
        rivals = [other for other in namesakes if f"/{other}".endswith(f"/{ending}")]
        message = f"the prompt gives {'its name' if ending == name else 'the end of its path'}"
        if ending == path != name:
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
            message = f"only plain words match ({listed(plain)}); an estimate, as ranking is the agent's"
            return _result(Search("topical", plain), "estimated", message)
        return _result(Search("none"), "estimated", "no word of the prompt is in its path or text")


def _composed(text: str) -> str:
    return normalize("NFC", text)


def _result(search: Search, evidence: Evidence, message: str) -> tuple[Search, tuple[Reason, ...]]:
    return search, (Reason("search", search.pull, evidence, message),)
