"""One edit, move or link: how it is worded, and what it does to a tree."""

import os
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from shlex import quote
from typing import NamedTuple

from seeit.assistants.base import Resolver
from seeit.changes.proposals import EditableFile, edit_of, open_for_editing
from seeit.core.model import Edit
from seeit.core.rearranged import RearrangedTree
from seeit.core.text import newline_of, split_lines
from seeit.core.tree import is_outside, split
from seeit.core.workspace import Workspace
from seeit.core.writing import Proposal


class Step(NamedTuple):
    """`action` can follow "To load it,", and `lines` are to be copied."""

    action: str
    lines: tuple[str, ...] = ()
    proposal: Proposal | None = None
    moves: Mapping[str, str] = {}
    links: Mapping[str, str] = {}
    # A file and its copy. The copy's text is in `proposal`.
    copies: Mapping[str, str] = {}
    # Only a settings file or a new file has one, as any other diff would quote the file's text.
    edit: Edit | None = None

    def applied_to(self, workspace: Workspace) -> Workspace:
        edits = {self.proposal.file: self.proposal.after or b""} if self.proposal else {}
        return workspace.with_tree(RearrangedTree(workspace.tree, edits, self.moves, self.links))


def replacing(file: EditableFile, first: int, count: int, lines: Sequence[str], workspace: Workspace) -> Step:
    """Puts some lines in place of `count` lines, which start at line `first`."""
    old, name = split_lines(file.text), shown(file.path, workspace)
    these = "this line" if len(lines) == 1 else "these lines"
    where = f"line {first}" if count == 1 else f"lines {first}-{first + count - 1}"
    if count:
        action = f"replace {where} of {name} with {these}" if lines else f"delete {where} of {name}"
    else:
        action = (
            f"add {these} at the top of {name}"
            if first == 1
            else f"add {these} after line {first - 1} of {name}"
        )
    old[first - 1 : first - 1 + count] = [line + newline_of(file.text) for line in lines]
    return Step(action, tuple(lines), file.with_text("".join(old)))


def appending(file: EditableFile, line: str, workspace: Workspace) -> Step:
    return Step(
        f"add this line at the end of {shown(file.path, workspace)}", (line,), file.with_lines([line])
    )


def creating(file: EditableFile, lines: Sequence[str], workspace: Workspace) -> Step:
    proposal = file.with_lines(lines)
    action = f"create {shown(file.path, workspace)} with {'this line' if len(lines) == 1 else 'these lines'}"
    return Step(action, tuple(lines), proposal, edit=edit_of(proposal, workspace))


def moving(old: str, new: str, resolver: Resolver) -> Iterator[Step]:
    workspace, new = resolver.workspace, _real_place(new, resolver)
    # A relative symlink would lead elsewhere after a move.
    if _is_free(new, workspace) and workspace.tree.kind(old) != "link" and not new.startswith(f"{old}/"):
        verb = "rename" if split(old)[0] == split(new)[0] else "move"
        command = f"mv {shell_word(old, workspace)} {shell_word(new, workspace)}"
        what = "its folder" if workspace.tree.kind(old) == "folder" else "it"
        yield Step(f"{verb} {what}", (*_making_room(new, workspace), command), moves={old: new})


def linking(target: str, link: str, resolver: Resolver) -> Iterator[Step]:
    workspace, link = resolver.workspace, _real_place(link, resolver)
    if _is_free(link, workspace) and not link.startswith(f"{target}/"):
        start = posixpath.dirname(workspace.from_top(link))
        relative = posixpath.relpath(f"/{workspace.from_top(target)}", f"/{start}")
        command = f"ln -s {_quoted(relative)} {shell_word(link, workspace)}"
        what = "its folder" if workspace.tree.kind(target) == "folder" else "it"
        yield Step(f"link {what}", (*_making_room(link, workspace), command), links={link: target})


def copying(old: str, new: str, resolver: Resolver) -> Iterator[Step]:
    workspace, new = resolver.workspace, _real_place(new, resolver)
    if _is_free(new, workspace) and (file := open_for_editing(workspace, old)):
        lines = (
            *_making_room(new, workspace),
            f"cp {shell_word(old, workspace)} {shell_word(new, workspace)}",
        )
        yield Step("copy it", lines, Proposal(new, None, file.data), copies={old: new})


def _real_place(path: str, resolver: Resolver) -> str:
    folder, name = split(path)
    return (resolver.real_folder(folder) or folder) + name


def _is_free(path: str, workspace: Workspace) -> bool:
    """Whether nothing is at a path, and no file or dead link stands where it needs a folder."""
    if workspace.tree.kind(path):
        return False
    while path := split(path)[0][:-1]:
        if kind := workspace.tree.kind(path):
            return kind == "folder"
    return True


def _making_room(path: str, workspace: Workspace) -> list[str]:
    folder = split(path)[0][:-1]
    return [f"mkdir -p {shell_word(folder, workspace)}"] if folder and not workspace.tree.kind(folder) else []


def shown(path: str, workspace: Workspace) -> str:
    return workspace.for_people(workspace.shown(path))


def shell_word(path: str, workspace: Workspace) -> str:
    """A path as a word of a shell command that is run in the current folder."""
    cwd = os.path.realpath(workspace.environment.cwd)
    if is_outside(path) or is_outside(workspace.label(cwd)):
        return _quoted(workspace.absolute(path).replace(os.sep, "/"))
    return _quoted(os.path.relpath(workspace.absolute(path), cwd).replace(os.sep, "/"))


def _quoted(path: str) -> str:
    return quote(f"./{path}" if path.startswith("-") else path)
