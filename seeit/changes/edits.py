"""A proposed edit to one file, and its diff."""

import re
from collections import Counter
from typing import NamedTuple

from seeit.core.config import OWN_FILE
from seeit.core.files import UnreadableError
from seeit.core.model import Edit
from seeit.core.text import as_text, decode_utf8, encode_like, split_lines
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal
from seeit.secrets.keys import without_keys

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_HARMLESS = (
    r'''"?(?:\$schema|model|defaultMode|default_permissions|sandbox_mode|extends)"?\s*[:=]\s*"[^"]*"'''
    r"""|"[^"]*"\s*(?:= "(?:deny|none|read|write)"|[:=])|"(?:Read|Edit|Write)\([^"]*\)"|^\[.*\]\s*$"""
    r"""|^(?:blocked|findable|assistants)\s*=.*"""
)


class EditableFile(NamedTuple):
    """A text file that an edit may change. `data` is None if it does not exist yet."""

    path: str
    data: bytes | None

    @property
    def text(self) -> str:
        return decode_utf8(self.data or b"")

    def with_text(self, text: str) -> Proposal:
        return Proposal(self.path, self.data, encode_like(self.data, text))


def edit_of(proposal: Proposal, workspace: Workspace | None = None, *, context: bool = True) -> Edit | None:
    """None if the diff would quote a key, or a setting's value, which may be one."""
    from difflib import unified_diff

    file = workspace.shown(proposal.file) if workspace else proposal.file
    name = file.lstrip("/")
    if " " in name:
        name += "\t"
    is_settings = is_settings_file(proposal.file)
    old, new = (split_lines(as_text(data or b"")) for data in (proposal.before, proposal.after))
    first = "/dev/null" if proposal.before is None else f"a/{name}"
    around = 1 if is_settings else 3
    lines = list(unified_diff(old, new, first, f"b/{name}", n=around if context else 0))
    quoted = [line[1:] for line in lines[2:] if line[0] in " -"]
    if any(without_keys(line) != line or (is_settings and may_hold_a_value(line)) for line in quoted):
        return None
    ended = (line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    return Edit(file, "".join(ended))


def additions_of(proposal: Proposal) -> str:
    """In place of a diff that cannot be shown: the lines that the edit adds, or at least the strings."""
    if bare := edit_of(proposal, context=False):
        return bare.diff
    old, new = (re.findall(_STRING, as_text(data or b"")) for data in (proposal.before, proposal.after))
    added = "".join(f"+{each}\n" for each in (Counter(new) - Counter(old)))
    return f"--- a/{proposal.file}\n+++ b/{proposal.file}\n@@ its other settings are not shown @@\n{added}"


def is_settings_file(file: str) -> bool:
    """Unlike an ignore file or seeit's own, it may hold tokens."""
    return file.endswith((".json", ".toml")) and file != OWN_FILE


def may_hold_a_value(line: str) -> bool:
    """Whether a line of settings has more than keys, switches, paths to guard and a few known values."""
    return re.search(r"""["'#\d]""", re.sub(_HARMLESS, "", line)) is not None


def open_for_editing(workspace: Workspace, path: str) -> EditableFile | None:
    """None for a file that a diff cannot change: a symlink, UTF-16, or one that cannot be read."""
    try:
        data = workspace.tree.read(path)
    except UnreadableError:
        return None
    if workspace.tree.kind(path) == "link" or b"\0" in (data or b""):
        return None
    return EditableFile(path, data)
