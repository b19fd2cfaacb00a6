"""A proposed edit to one file: its diff, and the proof that it changes one path alone."""

from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.ignore.access import AccessResolver
from seeit.ignore.walk import batch_of, is_findable, walk
from seeit.model import STRICTNESS, Access, Edit
from seeit.workspace.files import UnreadableError
from seeit.workspace.secret_names import looks_secret
from seeit.workspace.text import as_text, decode_utf8, encode_like, split_lines
from seeit.workspace.tree import EditedTree, folders_above
from seeit.workspace.workspace import Workspace

# They stand for the files that may be added later.
_INVENTED_NAMES = ("seeit-probe", "seeit-probe/")


class EditableFile(NamedTuple):
    """A text file that an edit may change. `data` is None if it does not exist yet."""

    path: str
    data: bytes | None

    @property
    def text(self) -> str:
        return decode_utf8(self.data or b"")

    def with_text(self, text: str) -> "Proposal":
        return Proposal(self.path, self.data, encode_like(self.data, text))


class Proposal(NamedTuple):
    """An edit that has not been made. `before` is None for a new file."""

    file: str
    before: bytes | None
    after: bytes

    def edit(self) -> Edit:
        from difflib import unified_diff

        name = self.file.lstrip("/")
        if " " in name:
            name += "\t"
        old, new = (split_lines(as_text(data or b"")) for data in (self.before, self.after))
        lines = unified_diff(old, new, "/dev/null" if self.before is None else f"a/{name}", f"b/{name}")
        ended = (line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
        return Edit(self.file, "".join(ended))


def open_for_editing(workspace: Workspace, path: str) -> EditableFile | None:
    """None for a file that a diff cannot change: a symlink, UTF-16, or one that cannot be read."""
    try:
        data = workspace.tree.read(path)
    except UnreadableError:
        return None
    if workspace.tree.kind(path) == "link" or b"\0" in (data or b""):
        return None
    return EditableFile(path, data)


def resolver_after(proposal: Proposal, resolver: AccessResolver, assistant: Assistant) -> AccessResolver:
    workspace = resolver.workspace
    return assistant.resolver(
        workspace.with_tree(EditedTree(workspace.tree, {proposal.file: proposal.after}))
    )


def access_after(
    proposal: Proposal, path: str, resolver: AccessResolver, assistant: Assistant
) -> Access | None:
    """The path's access once the edit is made, or None if any other path's would change too.

    Proposals hold only lines that spell out the way to the path, so a change can show only in the folders
    along it (in any letter case), and a subfolder whose access holds keeps that of all its files.
    """
    edited = resolver_after(proposal, resolver, assistant)
    folded = path.casefold()
    others = [folder + name for folder in folders_above(path) for name in _INVENTED_NAMES]
    for batch in walk(edited.evaluator, "", lambda folder: folded.startswith(folder.path.casefold())):
        old = batch_of(resolver.evaluator.folder(batch.folder.path), batch.files)
        differ = (name for name in batch.files if old.chain(name).access != batch.chain(name).access)
        others += (batch.folder.path + name for name in differ)
        children = () if batch.folder.path == path else batch.not_entered
        if any(resolver.chain(child.path).access != child.chain.access for child in children):
            return None
    beside = (
        other for other in others if other != path and not (path.endswith("/") and other.startswith(path))
    )
    if any(resolver.chain(other).access != edited.chain(other).access for other in beside):
        return None
    if not path.endswith("/"):
        return edited.chain(path).access
    # A folder is let through only if what it holds is, and no secret may come with it.
    for batch in walk(edited.evaluator, path, is_findable):
        for file in filter(looks_secret, (batch.folder.path + name for name in batch.files)):
            if STRICTNESS[edited.chain(file).access] < STRICTNESS[resolver.chain(file).access]:
                return None
    return edited.chain(path + _INVENTED_NAMES[0]).access
