"""Fingerprints of keys, and the user's own list of those that have been rotated."""

import hmac
import os
import re
from collections.abc import Sequence
from functools import cached_property

from seeit.core.editing import toml_with
from seeit.core.errors import SeeitError
from seeit.core.files import UnreadableError, cause_of, read_file
from seeit.core.records import field, load_toml
from seeit.core.text import decode
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal, write_files

_KEYS = ("leaks", "handled")
_LENGTH = 10


def is_a_fingerprint(typed: str) -> bool:
    return re.fullmatch(f"[0-9a-f]{{{_LENGTH}}}", typed.strip().lower()) is not None


class Fingerprints:
    """Makes fingerprints with the user's own random salt, so that nobody else can test a guess."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder = os.path.realpath(os.path.join(workspace.environment.config_home, "seeit"))
        self.settings_file = os.path.join(self._folder, "config.toml")

    def of(self, value: str) -> str:
        return hmac.digest(self._salt, value.encode(errors="replace"), "sha256").hex()[:_LENGTH]

    @cached_property
    def _salt(self) -> bytes:
        path = os.path.join(self._folder, "fingerprint-salt")
        new = os.urandom(32)
        try:
            if salt := read_file(path):
                return salt
            os.makedirs(self._folder, exist_ok=True)
            with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(new)
        except (OSError, UnreadableError) as error:
            cause = cause_of(error) if isinstance(error, OSError) else error
            notice = f"cannot keep {path}, so fingerprints will differ in the next run: {cause}"
            self._workspace.add_notice(notice)
        return new

    def _settings(self) -> tuple[bytes | None, list[str]]:
        try:
            data = read_file(self.settings_file)
            handled = field(load_toml(self.settings_file, decode(data or b"")), *_KEYS) or []
        except UnreadableError as error:
            raise SeeitError(f"cannot read {self.settings_file}: {error}") from None
        if not isinstance(handled, list) or not all(isinstance(entry, str) for entry in handled):
            raise SeeitError(f"{self.settings_file}: leaks.handled must be a list of strings")
        return data, [entry.strip().lower() for entry in handled]

    @cached_property
    def handled(self) -> set[str]:
        return set() if self._workspace.isolated else set(self._settings()[1])

    def mark_as_handled(self, fingerprints: Sequence[str]) -> None:
        wanted = dict.fromkeys(typed.strip().lower() for typed in fingerprints)
        if not wanted:
            return
        before, handled = self._settings()
        self.handled.update(wanted)
        if new := [fingerprint for fingerprint in wanted if fingerprint not in handled]:
            text = toml_with(decode(before or b""), _KEYS, new)
            if text is None:
                raise SeeitError(f"{self.settings_file} has a form that seeit cannot add to")
            folder, name = os.path.split(os.path.realpath(self.settings_file))
            os.makedirs(folder, exist_ok=True)
            proposal = Proposal(name, before, text.encode())
            write_files(Workspace(folder, self._workspace.environment), [proposal])
