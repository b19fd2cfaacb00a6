"""Stage 3, search: does the prompt give the agent a reason to look for the file? Offline, with no model."""

import re
from functools import cached_property

from seeit.ignore.walk import SearchableFiles
from seeit.model import Access, Evidence, Reason, Search, counted, listed
from seeit.search.grep import search_files, words_in
from seeit.search.terms import terms_in
from seeit.workspace.text import as_bytes
from seeit.workspace.tree import split
from seeit.workspace.workspace import Workspace


class PromptSearch:
    """The names, symbols and words of one prompt, to look for in files."""

    def __init__(self, text: str, workspace: Workspace, searchable: SearchableFiles) -> None:
        self._text = text
        self._terms = terms_in(text)
        self._workspace = workspace
        self._searchable = searchable

    @cached_property
    def _hits(self) -> dict[str, set[bytes]]:
        return search_files(
            self._workspace.root, self._searchable.paths, list(map(as_bytes, self._terms.exact))
        )

    def pull(self, path: str, access: Access) -> tuple[Search, tuple[Reason, ...]]:
        name = split(path.rstrip("/"))[1]
        if name and self._names(name):
            namesakes = tuple(other for other in self._searchable.named(name) if other != path)
            message = "the prompt gives its name"
            if "/" in path and self._names(path):
                return _result(
                    Search("named", (path,), 0, namesakes), "observed", "the prompt gives its path"
                )
            if namesakes:
                message += f", which it shares with {listed(namesakes)}"
            return _result(Search("named", (name,), len(namesakes), namesakes), "observed", message)
        if access != "findable":
            return _result(Search("none"), "documented", "search skips it, and the prompt does not name it")
        return self._by_text(path)

    def _names(self, name: str) -> bool:
        return re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", self._text) is not None

    def _by_text(self, path: str) -> tuple[Search, tuple[Reason, ...]]:
        file = self._workspace.absolute(path)
        held = words_in(file, list(map(as_bytes, self._terms.exact)))
        if exact := tuple(term for term in self._terms.exact if as_bytes(term) in held):
            rivals = sum(other != path and not held.isdisjoint(words) for other, words in self._hits.items())
            others = f"and in {counted(rivals, 'other file')}" if rivals else "and nowhere else"
            return _result(
                Search("exact", exact, rivals), "observed", f"grep finds {listed(exact)} in it {others}"
            )
        held = words_in(file, list(map(as_bytes, self._terms.plain)), any_case=True)
        in_path = {word.lower() for word in re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+", path)}
        if plain := tuple(word for word in self._terms.plain if word in in_path or as_bytes(word) in held):
            message = f"only plain words match ({listed(plain)}); an estimate, as ranking is the agent's"
            return _result(Search("topical", plain), "estimated", message)
        return _result(Search("none"), "estimated", "no word of the prompt is in its path or text")


def _result(search: Search, evidence: Evidence, message: str) -> tuple[Search, tuple[Reason, ...]]:
    return search, (Reason("search", search.pull, evidence, message),)
