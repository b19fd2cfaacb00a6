"""A proposed edit to one file: its diff, and the proof that it changes one path alone."""

from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.ignore.access import AccessResolver
from seeit.ignore.walk import batch_of, walk
from seeit.model import Access, Edit
from seeit.workspace.files import UnreadableError, as_bytes, as_text
from seeit.workspace.tree import EditedTree, folders_above
from seeit.workspace.workspace import Workspace

# They stand for the files that may be added later.
_INVENTED_NAMES = ("seeit-probe", "seeit-probe/")


class Proposal(NamedTuple):
    """`before` is None for a file that does not exist yet."""

    file: str
    before: str | None
    after: str

    def edit(self) -> Edit:
        return Edit(self.file, unified_diff(self.file, self.before, self.after))


def editable_text(workspace: Workspace, file: str) -> tuple[bool, str | None]:
    """Whether a file may be edited by a diff, and its text if it exists."""
    try:
        data = workspace.tree.read(file)
    except UnreadableError:
        return False, None
    if workspace.tree.kind(file) == "link" or b"\0" in (data or b""):
        return False, None
    return True, None if data is None else as_text(data)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only a line feed ends one."""
    *whole, rest = text.split("\n")
    return [f"{line}\n" for line in whole] + ([rest] if rest else [])


def unified_diff(file: str, before: str | None, after: str) -> str:
    from difflib import unified_diff as diff_lines

    name = f"{file}\t" if " " in file else file
    old = "/dev/null" if before is None else f"a/{name}"
    lines = diff_lines(split_lines(before or ""), split_lines(after), old, f"b/{name}")
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def access_after(
    proposal: Proposal, path: str, resolver: AccessResolver, assistant: Assistant
) -> Access | None:
    """The path's access once the edit is made, or None if any other path's would change too.

    Proposals hold only lines that spell out the way to the path, so a change can show only in the folders
    along it (in any letter case), and a subfolder whose access holds keeps that of all its files.
    """
    workspace = resolver.workspace
    tree = EditedTree(workspace.tree, {proposal.file: as_bytes(proposal.after)})
    edited = assistant.resolver(workspace.with_tree(tree), access_only=True)
    folded = path.casefold()
    others = [folder + name for folder in folders_above(path) for name in _INVENTED_NAMES]
    for batch in walk(edited.evaluator, "", lambda folder: folded.startswith(folder.path.casefold())):
        old = batch_of(resolver.evaluator.folder(batch.folder.path), batch.files)
        differ = (name for name in batch.files if old.chain(name).access != batch.chain(name).access)
        others += (batch.folder.path + name for name in differ)
        if any(resolver.chain(child.path).access != child.chain.access for child in batch.not_entered):
            return None
    if any(other != path and resolver.chain(other).access != edited.chain(other).access for other in others):
        return None
    return edited.chain(path).access
