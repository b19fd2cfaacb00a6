"""The instruction files that go with each request, and how much of each an assistant gets."""

from collections.abc import Sequence
from functools import cached_property

from seeit.assistants.base import Assistant, Resolver
from seeit.commands.cuts.long_lists import entry_of
from seeit.core.model import StartupItem
from seeit.core.names import extension_of
from seeit.core.outline import Outline
from seeit.core.tree import is_outside
from seeit.core.workspace import size_of, text_of

_MARKDOWN = ("md", "mdc", "mdx", "markdown")


class SentFile:
    """One file, under whichever names. `takers` has each assistant, with the number of bytes that it gets."""

    def __init__(self, path: str, resolver: Resolver, *, is_imported: bool) -> None:
        self.path = path
        self.bytes = size_of(resolver.workspace, path)
        self.takers: list[tuple[Assistant, int]] = []
        self.is_imported = is_imported
        # It goes with every request, and not only with some files.
        self.is_always_sent = False
        # A setting names it, so it was written to be read by itself too.
        self.is_listed = False
        self._resolver = resolver

    @cached_property
    def outline(self) -> Outline:
        may_open = self._resolver.secrets.may_open(self.path, self._resolver.resolve(self.path))
        return Outline(text_of(self._resolver.workspace, self.path) if may_open else "")

    @property
    def is_personal(self) -> bool:
        return is_outside(self.path) or ".local." in self.path

    @property
    def is_prose(self) -> bool:
        """An imported script or setting is not, and it has other uses than to instruct."""
        return extension_of(self.path) in _MARKDOWN or not self.is_imported

    @property
    def may_show_headings(self) -> bool:
        """In a secret, or in an imported script, a line that starts with `#` is not a heading."""
        return self.is_prose and not self._resolver.secrets.by_name(self.path)


def sent_files(
    loads: Sequence[tuple[Resolver, list[StartupItem]]], writer: Resolver, brought: list[str]
) -> list[SentFile]:
    """The whole files of some loads, largest first, and those that the `writer`'s chat has `brought`."""
    files: dict[str, SentFile] = {}

    def add(resolver: Resolver, path: str, size: int | None, *, is_imported: bool) -> None:
        real = resolver.real_path(path)
        if real not in files:
            files[real] = SentFile(real, resolver, is_imported=is_imported or real != path)
        file = files[real]
        file.is_always_sent |= size is not None
        file.is_listed |= entry_of(path, resolver) is not None
        if all(taker.name != resolver.assistant.name for taker, _ in file.takers):
            file.takers.append((resolver.assistant, size or file.bytes))

    for resolver, load in loads:
        for item in load:
            if item.part == "whole":
                add(resolver, item.path, item.bytes or 0, is_imported=item.kind == "import")
    for path in brought:
        add(writer, path, None, is_imported=True)
    return sorted(files.values(), key=lambda file: (-file.bytes, file.path))
