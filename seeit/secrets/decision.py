"""The one decision on which files are secrets: by name, by contents, or because the user says so."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from seeit.core.config import config_if_readable
from seeit.core.model import Secret
from seeit.core.names import is_template, names_holding
from seeit.core.processes import map_on_all_cores
from seeit.core.text import decode, decode_in_pieces
from seeit.core.tree import folders_above, is_outside, split
from seeit.core.words import listed
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResult
from seeit.ignore.matcher import Matcher
from seeit.secrets.contents import Contents, contents_of
from seeit.secrets.key import Key
from seeit.secrets.names import SECRET_FRAGMENTS, SECRETS_FOLDER, is_in_a_secrets_folder, looks_secret

if TYPE_CHECKING:
    from seeit.core.file_list import FileList

# Some folders, each with the names in it.
_Listings = Sequence[tuple[str, list[str]]]
_BATCH_SIZE = 100_000
_FILES_FOR_A_CORE = 500


def secrets_of(workspace: Workspace) -> "Secrets":
    return workspace.cached(("secrets", workspace.tree), lambda: Secrets(workspace))


class Coverage(NamedTuple):
    """How far the search for secrets went. Every clean result states it."""

    # Which files were searched for keys, in words. It is empty if only their names were looked at.
    contents: str = ""
    # The files and folders that could not be searched to their end.
    gaps: tuple[str, ...] = ()
    # The files with keys that are evidently samples. Those are counted, and are not called secrets.
    samples: tuple[str, ...] = ()


def coverage_of(workspace: Workspace, contents: str = "every file") -> Coverage:
    secrets = secrets_of(workspace)
    closed = (folder.path for folder in workspace.unreadable("folder"))
    gaps = tuple(sorted({*secrets.not_searched, *closed}))
    return Coverage("" if workspace.names_only else contents, gaps, tuple(sorted(secrets.with_samples)))


class _Result(NamedTuple):
    """What the search of one file gave, without any value."""

    secret: Secret | None = None
    has_samples: bool = False
    is_binary: bool = False
    gap: str = ""


class Secrets:
    """The secrets of one tree. No file is opened under `--names-only`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.config = config_if_readable(workspace)
        self._added, self._cleared = _matcher(self.config.add), _matcher(self.config.clear)
        self._expected, self._excluded = _matcher(self.config.blocked), _matcher(self.config.exclude)
        self._keys: dict[str, Secret | None] = {}
        # The files that could not be searched to their end.
        self.not_searched: set[str] = set()
        self.with_samples: set[str] = set()
        self._binary: set[str] = set()
        self._is_only_so_named = cache(self._turns_out_harmless)

    def is_cleared(self, path: str) -> bool:
        return _covers(self._cleared, path)

    def is_excluded(self, path: str) -> bool:
        """Whether `[check] exclude` covers a path."""
        return _covers(self._excluded, path)

    def of(self, path: str, target: str | None = None) -> Secret | None:
        """Why a file, or the `target` that it links to, counts as a secret. Every command decides by this."""
        return self.by_name(path, target) or self.key_in(target or path)

    def by_name(self, path: str, target: str | None = None) -> Secret | None:
        """The part of that decision which searches no file but those that are named like a secret."""
        if not self.is_cleared(path):
            if looks_secret(path) and not (self._leads_to_a_template(path) or self._is_only_so_named(path)):
                return Secret("name")
            if _covers(self._added, path):
                return Secret("configuration")
            if is_in_a_secrets_folder(path) and not self._is_only_so_named(path):
                return Secret("folder")
            reported = self._workspace.reported_secrets
            if reported and not reported.isdisjoint([path, *folders_above(path)]):
                return Secret("scanner")
        if _covers(self._expected, path):
            return Secret("policy")
        return self.by_name(target) if target else None

    def _leads_to_a_template(self, path: str) -> bool:
        tree = self._workspace.tree
        folder, name = split(path)
        return bool(tree.links(folder, [name])) and is_template(tree.resolve(path) or "")

    def _turns_out_harmless(self, path: str) -> bool:
        """Whether a file with a secret's name is a sample, or holds no secret and is not meant to."""
        if self._workspace.names_only or is_outside(path):
            return False
        from seeit.secrets.harmless import holds_no_secret, is_a_sample, is_git_ignored

        if holds_no_secret(self._workspace, path):
            # What git ignores is the user's own, and may get a key at any time.
            return not is_git_ignored(self._workspace, path)
        if is_a_sample(self._workspace, path):
            self.with_samples.add(path)
        return path in self.with_samples

    def is_guarded(self, path: str, access: AccessResult) -> bool:
        """Whether it is known, without a search for keys, that its text would be a leak."""
        return access.access == "blocked" or self.by_name(path, access.target) is not None

    def may_open(self, path: str, access: AccessResult) -> bool:
        return not (self._workspace.names_only and self.is_guarded(path, access))

    def key_in(self, path: str) -> Secret | None:
        return self._keys[path] if path in self._keys else self.keys_among([path]).get(path)

    def keys_among(self, paths: Iterable[str]) -> dict[str, Secret]:
        """The files that hold a key. They are searched in batches, to limit the memory for a huge tree."""
        secrets: dict[str, Secret] = {}
        remaining = iter(paths)
        while batch := list(islice(remaining, _BATCH_SIZE)):
            if len(self._keys) > _BATCH_SIZE:
                self._keys = {path: secret for path, secret in self._keys.items() if secret}
            self._search_all([path for path in dict.fromkeys(batch) if path not in self._keys])
            secrets |= {path: secret for path in batch if (secret := self._keys[path])}
        return secrets

    def _search_all(self, paths: list[str]) -> None:
        # A snapshot is read through one pipe, which processes cannot share.
        least = _FILES_FOR_A_CORE if self._workspace.tree is self._workspace.disk else len(paths) + 1
        activity = "Searching files for keys"
        results = map_on_all_cores(self._result_for, paths, least_for_a_core=least, activity=activity)
        gaps: dict[str, list[str]] = {}
        for path, result in zip(paths, results, strict=True):
            self._keys[path] = result.secret if result else None
            if result is None:
                continue
            if result.gap:
                gaps.setdefault(result.gap, []).append(path)
                self.not_searched.add(path)
            if result.has_samples:
                self.with_samples.add(path)
            if result.is_binary:
                self._binary.add(path)
        for gap, files in gaps.items():
            self._workspace.add_notice(f"{gap}: {listed(files)}")

    def _result_for(self, path: str) -> _Result | None:
        """Returns None for a text with nothing in it, as most are, to keep the processes' answers small."""
        contents = self._contents_of(path)
        keys, gap = self._search(path, contents)
        if not keys:
            return _Result(is_binary=contents.is_binary, gap=gap) if gap or contents.is_binary else None
        from seeit.secrets.keys import secret_for

        return _Result(secret_for(keys), has_samples=any(key.is_a_sample for key in keys), gap=gap)

    def _search(self, path: str, contents: Contents) -> tuple[list[Key], str]:
        """A file's keys and samples; and why there may be more, if there may."""
        if not contents.data:
            return [], contents.gap
        secret = self.by_name(path)
        is_secret_file = secret is not None and secret.by != "policy"
        from seeit.secrets.keys import keys_in_file

        return keys_in_file(path, contents, is_secret_file=is_secret_file, is_in_use=is_secret_file)

    def values_in(self, path: str) -> list[Key]:
        """A file's keys with their values. In a file that is known to be a secret, more counts as a key."""
        return [key for key in self.keys_and_samples_in(path) if not key.is_a_sample]

    def keys_and_samples_in(self, path: str) -> list[Key]:
        keys, _ = self._search(path, self._contents_of(path))
        return keys

    def text_of(self, path: str) -> str:
        """The text that may be searched for keys."""
        return decode(self._contents_of(path).data)

    def pieces_of(self, path: str) -> Iterator[str]:
        """The same text in pieces, for a file that may be huge."""
        return decode_in_pieces(self._contents_of(path).data)

    def _contents_of(self, path: str) -> Contents:
        if self._workspace.names_only or self.is_cleared(path) or not split(path)[1]:
            return Contents()
        return contents_of(self._workspace.tree, path)

    def in_folders(self, listings: _Listings, may_open: Callable[[str], bool] = bool) -> dict[str, Secret]:
        """The secrets in some folders. Only files that `may_open` allows are read, and no symlink is."""
        named = self.named_among(listings)
        if self._workspace.names_only:
            return named
        tree = self._workspace.tree
        paths = (folder + name for folder, names in listings for name in names)
        keys = self.keys_among([path for path in paths if path not in named and may_open(path)])
        return named | {path: secret for path, secret in keys.items() if tree.kind(path) != "link"}

    def number_searched(self, files: "FileList") -> int:
        """How many of some files were searched to their end, once they have all been tried."""
        skipped = self.not_searched | self._binary
        return sum(path not in skipped and not self.is_cleared(path) for path in files.below(""))

    def in_git_config(self) -> dict[str, Secret]:
        """Git's `config`, if it holds a token. All worktrees share it, and no walk finds it."""
        workspace = self._workspace
        folder = workspace.repository.common_dir if workspace.repository else workspace.absolute(".git")
        return self.keys_among([workspace.label(os.path.realpath(os.path.join(folder, "config")))])

    def named_among(self, listings: _Listings) -> dict[str, Secret]:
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
        """The secrets among some files that their names and the configuration show."""
        paths = {*files.named(*SECRET_FRAGMENTS), *files.holding([SECRETS_FOLDER])}
        for label in self._workspace.reported_secrets:
            if label.endswith("/"):
                paths.update(files.below(label))
            if label in files:
                paths.add(label)
        for matcher in filter(None, (self._added, self._expected)):
            paths.update(matcher.covered_in(files))
        return {path: secret for path in sorted(paths) if (secret := self.by_name(path))}


def _matcher(lines: Sequence[str]) -> Matcher | None:
    return Matcher(lines) if lines else None


def _covers(matcher: Matcher | None, path: str) -> bool:
    return matcher is not None and not is_outside(path) and matcher.covering(path) is not None
