"""The files that are compared with a chat, and which of their text other files hold too."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from seeit.assistants.chats.text.needles import FileText, Needle, NeedleIndex
from seeit.core import limits
from seeit.core.files import UnreadableError, read_file, read_if_possible
from seeit.core.names import is_code, is_template
from seeit.core.processes import map_on_all_cores
from seeit.core.records import grouped
from seeit.core.text import BINARY_PROBE_BYTES, as_text, decode, is_binary
from seeit.core.tree import is_outside
from seeit.ignore.access import AccessResolver
from seeit.ignore.walk import Batch, walk
from seeit.secrets.decision import secrets_of
from seeit.secrets.key import Key
from seeit.secrets.machine import credential_files
from seeit.secrets.values import may_be_a_default

_FILES_FOR_A_CORE = 2000


class ComparedFiles:
    """The blocked files, the secrets and the `asked` files of a workspace, all by their real paths."""

    def __init__(
        self, resolver: AccessResolver, asked: Sequence[str], *, with_guarded: bool, seeks_keys: bool = False
    ) -> None:
        self._resolver = resolver
        self._workspace = resolver.workspace
        self._secrets = secrets_of(resolver.workspace)
        self.guarded: set[str] = set()
        self.secrets: list[str] = []
        # Files that should have been compared, and were too many, too large or closed to us.
        self.skipped: set[str] = set()
        self.texts: dict[str, FileText] = {}
        self.keys_of = cache(self._secrets.values_in)
        self._spare_bytes = limits.COMPARED_BYTES
        if with_guarded and not self._workspace.names_only:
            for path in self._guarded_paths(seeks_keys=seeks_keys):
                self.guarded.add(path)
                self._add(path)
        # The asked files have their own allowance.
        self._spare_bytes = limits.COMPARED_BYTES
        for path in map(resolver.real_path, asked):
            if path not in self.texts:
                self._add(path)
        self._owners = grouped((needle, path) for path, text in self.texts.items() for needle in text.numbers)
        self._index = NeedleIndex(self._owners)

    @cached_property
    def _batches(self) -> list[Batch]:
        """Lists the files, without chat stores. Of the home folder, only the top level is listed."""
        workspace = self._workspace
        if workspace.is_home:
            workspace.add_notice(
                "the folders below the home folder were not searched for secrets and blocked files, "
                "so the text of such a file is recognized only if the chat names the file"
            )
            return list(walk(self._resolver.evaluator, "", lambda folder: False))
        batches = self._resolver.searchable.with_excluded
        paths = (source.path for source in workspace.sources.values() if source.role == "chat store")
        stores = tuple(f"{path}/" for path in paths if not is_outside(path))
        return [_without(stores, batch) for batch in batches] if stores else batches

    def all_paths(self) -> Iterator[str]:
        return (batch.folder.path + name for batch in self._batches for name in batch.files)

    def folders_left_out(self) -> Iterator[str]:
        """The folders whose files `all_paths` lacks, such as those of dependencies."""
        return (folder.path for batch in self._batches for folder in batch.not_entered)

    def _guarded_paths(self, *, seeks_keys: bool) -> list[str]:
        """The secrets and the blocked files. Secrets go first, in case there is no room for all."""
        listings = [(batch.folder.path, batch.files) for batch in self._batches]
        secrets = dict(sorted(self._secrets.in_folders(listings, lambda _: seeks_keys).items()))
        if seeks_keys:
            at_home = credential_files(self._workspace)
            secrets |= {path: secret for path in at_home if (secret := self._secrets.of(path))}
        self.secrets = list(secrets)
        blocked = [path for batch in self._batches for path in _blocked_in(batch)]
        links = {batch.folder.path + name for batch in self._batches for name in batch.links}
        paths = (*sorted(secrets, key=lambda path: secrets[path].by == "policy"), *sorted(blocked))
        real_paths = (self._resolver.real_path(path) if path in links else path for path in paths)
        return list(dict.fromkeys(real_paths))

    def _add(self, path: str) -> None:
        if self._spare_bytes <= 0:
            self.skipped.add(path)
        elif text := self.read(path):
            self.texts[path] = text
            self._spare_bytes -= sum(map(len, text.lines))
            self.skipped.discard(path)
            if not text.is_whole:
                self.skipped.add(path)

    def read(self, path: str) -> FileText | None:
        """A file's text for comparing. None if it has no text, or if it may not be opened."""
        access = self._resolver.resolve(path)
        file = self._workspace.absolute(path)
        if not os.path.isfile(file) or not self._secrets.may_open(path, access):
            return None
        secret = self._secrets.of(path, access.target)
        is_secret = secret is not None and secret.by != "policy" and not is_code(path)
        is_named_secret = is_secret and self._secrets.by_name(path)
        limit = limits.COMPARED_BYTES if is_named_secret else limits.COMPARED_FILE_BYTES
        try:
            data = read_file(file, first=limit + 1) or b""
        except UnreadableError:
            self.skipped.add(path)
            return None
        text = decode(data)
        if "\0" in text[:BINARY_PROBE_BYTES]:
            return None
        return FileText(
            text,
            is_secret=is_secret,
            has_values=path in self.guarded or access.access == "blocked" or secret is not None,
            is_code=is_code(path),
            is_whole=len(data) <= limit,
        )

    def found_in(self, text: str) -> dict[str, set[Needle]]:
        found: dict[str, set[Needle]] = {}
        for needle in self._index.found_in(text):
            for path in self._owners[needle]:
                found.setdefault(path, set()).add(needle)
        return found

    def distinctive(self, path: str, needles: Iterable[Needle]) -> set[Needle]:
        """The needles of a file that no findable file or template also holds. A key counts even so."""
        distinctive = set()
        for needle in needles:
            others = [holder for holder in self._holders.get(needle, ()) if holder != path]
            keys = self._keys_in(path, needle) if others else []
            if any(map(is_template, others)):
                keys = [key for key in keys if not may_be_a_default(key.value)]
            if keys or not others:
                distinctive.add(needle)
        return distinctive

    def _keys_in(self, path: str, needle: Needle) -> list[Key]:
        def overlaps(key: Key) -> bool:
            return key.value in needle.text or (not needle.is_line and needle.text in key.value)

        keys = self.keys_of(path) if path in self.secrets else []
        return [key for key in keys if not key.is_weak and overlaps(key)]

    @cached_property
    def _holders(self) -> dict[Needle, list[str]]:
        """Some harmless files that hold each needle. This reads the whole tree, so call it late."""
        paths = list(self._harmless_paths())

        def needles_in(path: str) -> set[Needle]:
            data = read_if_possible(self._workspace.disk.absolute(path), limits.COMPARED_FILE_BYTES)
            return set() if is_binary(data) else self._index.found_in(as_text(data))

        holders: dict[Needle, list[str]] = {}
        held = map_on_all_cores(needles_in, paths, least_for_a_core=_FILES_FOR_A_CORE)
        for path, needles in zip(paths, held, strict=True):
            for needle in needles:
                if len(holders.setdefault(needle, [])) < 2 or is_template(path):
                    holders[needle].append(path)
        return holders

    def _harmless_paths(self) -> Iterator[str]:
        for batch in self._batches:
            for name in batch.files:
                path = batch.folder.path + name
                access = batch.chain(name).access
                if name in batch.links or path in self.guarded or self._secrets.by_name(path):
                    continue
                may_open = access != "blocked" or not self._workspace.names_only
                if access == "findable" or (may_open and is_template(path)):
                    yield path


def _blocked_in(batch: Batch) -> list[str]:
    names = batch.files if batch.folder.chain.access == "blocked" else batch.matched
    return [batch.folder.path + name for name in names if batch.chain(name).access == "blocked"]


def _without(prefixes: tuple[str, ...], batch: Batch) -> Batch:
    files = [name for name in batch.files if not f"{batch.folder.path}{name}/".startswith(prefixes)]
    matched = {name: batch.matched[name] for name in batch.matched.keys() & files}
    return batch._replace(files=files, matched=matched)
