"""The one decision on which files are secrets: by name, by contents, or because the user says so."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from seeit.core import limits
from seeit.core.config import config_if_readable
from seeit.core.files import UnreadableError
from seeit.core.model import Secret
from seeit.core.names import is_code, is_guide, is_settings, is_source, is_template, names_holding
from seeit.core.processes import map_on_all_cores
from seeit.core.text import BINARY_PROBE_BYTES, decode
from seeit.core.tree import folders_above, is_outside, split
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver, AccessResult
from seeit.ignore.matcher import Matcher
from seeit.ignore.tools import GITIGNORE
from seeit.secrets.keys import keys_in, secret_for
from seeit.secrets.names import SECRET_FRAGMENTS, SECRETS_FOLDER, is_in_a_secrets_folder, looks_secret
from seeit.secrets.values import Key

if TYPE_CHECKING:
    from seeit.core.file_list import FileList


_BATCH_SIZE = 100_000
_FILES_FOR_A_CORE = 500
_GIT_CONFIG = (".git/", "config")
# Most large files are binary, which their start shows.
_FIRST_BYTES = 1 << 20
_UNREAD = "these files cannot be read, so they were not searched for keys"
_CUT = f"only the first {limits.SEARCHED_FOR_KEYS_BYTES >> 20} MB of these files were searched for keys"
_BY_NAME, _BY_FOLDER = Secret("name"), Secret("folder")
_ADDED, _REPORTED, _EXPECTED = Secret("configuration"), Secret("scanner"), Secret("policy")


def secrets_of(workspace: Workspace) -> "Secrets":
    return workspace.cached(("secrets", workspace.tree), lambda: Secrets(workspace))


class Coverage(NamedTuple):
    """How far the search for secrets went. Every clean result states it."""

    # Which files were searched for keys, in words. It is empty if only their names were looked at.
    contents: str = ""
    # The files and folders that could not be searched to their end.
    gaps: tuple[str, ...] = ()


def coverage_of(workspace: Workspace, contents: str = "every file") -> Coverage:
    closed = (each.path for each in workspace.unreadable("folder"))
    gaps = tuple(sorted({*secrets_of(workspace).not_searched, *closed}))
    return Coverage("" if workspace.names_only else contents, gaps)


def stays_readable(path: str, secret: Secret, resolver: AccessResolver) -> bool:
    """Whether a block would get in the way of work, so that the key has to move out of the file instead."""
    is_for_work = (is_source(path) and not is_settings(path)) or is_template(path) or is_guide(path)
    is_shared = is_for_work and GITIGNORE not in resolver.chain(path).excluded_by
    return secret.by in ("contents", "scanner") and (is_shared or split(path) == _GIT_CONFIG)


class Secrets:
    """The secrets of one tree. No file is opened under `--names-only`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.config = config = config_if_readable(workspace)
        self._added, self._cleared, self._expected, self._excluded = (
            Matcher(lines) if lines else None
            for lines in (config.add, config.clear, config.blocked, config.exclude)
        )
        self._keys: dict[str, Secret | None] = {}
        # The files that could not be searched to their end.
        self.not_searched: set[str] = set()

    def is_cleared(self, path: str) -> bool:
        return _covers(self._cleared, path)

    def is_excluded(self, path: str) -> bool:
        """Whether `[check] exclude` covers a path."""
        return _covers(self._excluded, path)

    def of(self, path: str, target: str | None = None) -> Secret | None:
        """Why a file, or the `target` that it links to, counts as a secret. Every command decides by this."""
        return self.by_name(path, target) or self.key_in(target or path)

    def by_name(self, path: str, target: str | None = None) -> Secret | None:
        """The part of that decision which needs no file to be opened."""
        if not self.is_cleared(path):
            if looks_secret(path) and not self._leads_to_a_template(path):
                return _BY_NAME
            if _covers(self._added, path):
                return _ADDED
            if is_in_a_secrets_folder(path):
                return _BY_FOLDER
            reported = self._workspace.reported_secrets
            if reported and not reported.isdisjoint([path, *folders_above(path)]):
                return _REPORTED
        if _covers(self._expected, path):
            return _EXPECTED
        return self.by_name(target) if target else None

    def _leads_to_a_template(self, path: str) -> bool:
        tree = self._workspace.tree
        return bool(tree.links(split(path)[0], [split(path)[1]])) and is_template(tree.resolve(path) or "")

    def is_guarded(self, path: str, access: AccessResult) -> bool:
        """Whether it is known, without opening the file, that its text would be a leak."""
        return access.access == "blocked" or self.by_name(path, access.target) is not None

    def may_open(self, path: str, access: AccessResult) -> bool:
        return not (self._workspace.names_only and self.is_guarded(path, access))

    def key_in(self, path: str) -> Secret | None:
        return self._keys[path] if path in self._keys else self.keys_among([path]).get(path)

    def keys_among(self, paths: Iterable[str]) -> dict[str, Secret]:
        """The files that hold a key. They are searched in batches, to limit the memory for a huge tree."""
        found, remaining = dict[str, Secret](), iter(paths)
        while batch := list(islice(remaining, _BATCH_SIZE)):
            if len(self._keys) > _BATCH_SIZE:
                self._keys = {path: secret for path, secret in self._keys.items() if secret}
            found |= self._keys_in_batch(batch)
        return found

    def _keys_in_batch(self, wanted: list[str]) -> dict[str, Secret]:
        paths = [path for path in dict.fromkeys(wanted) if path not in self._keys]

        def search(path: str) -> tuple[Secret | None, str] | None:
            text, gap = self.text_of(path)
            secret = secret_for(keys_in(path, text)) if text else None
            return (secret, gap) if secret or gap else None

        # A snapshot is read through one pipe, which processes cannot share.
        least = _FILES_FOR_A_CORE if self._workspace.tree is self._workspace.disk else len(paths) + 1
        gaps: dict[str, list[str]] = {}
        for path, result in zip(paths, map_on_all_cores(search, paths, least_for_a_core=least), strict=True):
            self._keys[path] = result and result[0]
            if result and result[1]:
                gaps.setdefault(result[1], []).append(path)
                self.not_searched.add(path)
        for gap, files in gaps.items():
            self._workspace.add_notice(f"{gap}: {listed(files)}")
        return {path: secret for path in wanted if (secret := self._keys[path])}

    def values_in(self, path: str) -> list[Key]:
        """A file's keys with their values. In a file that is known to be a secret, more counts as a key."""
        secret = self.by_name(path)
        is_secret_file = secret is not None and secret.by != "policy" and not is_code(path)
        return keys_in(path, self.text_of(path)[0], is_secret_file=is_secret_file)

    def text_of(self, path: str) -> tuple[str, str]:
        """The text that is searched for keys; and why that is not all of it, if it is not."""
        tree = self._workspace.tree
        if self._workspace.names_only or self.is_cleared(path) or not split(path)[1]:
            return "", ""
        try:
            data = tree.read(path, _FIRST_BYTES)
            text = decode(data) if data else ""
            if "\0" in text[:BINARY_PROBE_BYTES]:
                return "", ""
            if data and len(data) == _FIRST_BYTES:
                data = tree.read(path, limits.SEARCHED_FOR_KEYS_BYTES + 1) or b""
                text = decode(data)
        except UnreadableError:
            return "", _UNREAD if tree.kind(path) == "file" else ""
        return text, _CUT if data and len(data) > limits.SEARCHED_FOR_KEYS_BYTES else ""

    def in_folders(
        self, listings: Sequence[tuple[str, list[str]]], may_open: Callable[[str], bool] = bool
    ) -> dict[str, Secret]:
        """The secrets in some folders. Only files that `may_open` allows are read, and no symlink is."""
        found = self.named_among(listings)
        if self._workspace.names_only:
            return found
        tree = self._workspace.tree
        paths = (folder + name for folder, names in listings for name in names)
        keys = self.keys_among([path for path in paths if path not in found and may_open(path)])
        return found | {path: secret for path, secret in keys.items() if tree.kind(path) != "link"}

    def number_searched(self, files: "FileList") -> int:
        """How many of some files were searched to their end, once they have all been tried."""
        return sum(path not in self.not_searched for path in files.below(""))

    def in_git_config(self) -> dict[str, Secret]:
        """`.git/config`, if the URL of a remote holds a token. No walk enters `.git` to find it."""
        return self.keys_among(["".join(_GIT_CONFIG)])

    def named_among(self, listings: Sequence[tuple[str, list[str]]]) -> dict[str, Secret]:
        """The same as `named_in`, for the names in some folders."""
        if not (self._added or self._expected or self._workspace.reported_secrets):
            telling = names_holding((names for _, names in listings), SECRET_FRAGMENTS)
            listings = [
                (folder, names if SECRETS_FOLDER in folder.lower() else list(telling.intersection(names)))
                for folder, names in listings
                if SECRETS_FOLDER in folder.lower() or not telling.isdisjoint(names)
            ]
        paths = (folder + name for folder, names in listings for name in names)
        return {path: secret for path in paths if (secret := self.by_name(path))}

    def named_in(self, files: "FileList") -> dict[str, Secret]:
        """The secrets among some files that can be detected without opening any."""
        paths = {
            *files.named(*SECRET_FRAGMENTS),
            *files.holding([SECRETS_FOLDER]),
            *filter(files.__contains__, self._workspace.reported_secrets),
        }
        for folder in (label for label in self._workspace.reported_secrets if label.endswith("/")):
            paths.update(files.below(folder))
        for matcher in filter(None, (self._added, self._expected)):
            paths.update(matcher.covered_in(files))
        return {path: secret for path in sorted(paths) if (secret := self.by_name(path))}


def _covers(matcher: Matcher | None, path: str) -> bool:
    return matcher is not None and not is_outside(path) and matcher.covering(path) is not None
