"""An ignore file that its assistant never reads, because of its name or place."""

from collections.abc import Iterator
from functools import partial, reduce

from seeit.assistants import ALL, assistants_named
from seeit.assistants.base import Assistant, Misspellings
from seeit.changes.edits import EditableFile, open_for_editing
from seeit.commands.check.project import Project
from seeit.commands.check.repairs import Repair, Rewrite
from seeit.commands.check.rule import Hit, Rule
from seeit.core.text import append_line
from seeit.core.tree import split
from seeit.core.writing import Proposal


def find(project: Project) -> Iterator[Hit]:
    # A misnamed file is no sign that its assistant is in use, so every assistant's names are tried.
    owners = {
        each.misnamed.word: (each, each.misnamed) for each in reversed(assistants_named(ALL)) if each.misnamed
    }
    for assistant, misspellings in owners.values():
        yield from _find_for(project, assistant, misspellings)


def _find_for(project: Project, assistant: Assistant, misspellings: Misspellings) -> Iterator[Hit]:
    for path in project.files.named(*misspellings.fragments):
        meant = misspellings.meant_as(path)
        if not meant or not project.workspace.tree.kind(path):
            continue
        file = open_for_editing(project.workspace, path)
        # A script may have any name.
        if file and file.text.startswith("#!"):
            continue
        # Without its dot, one below the root may be a template.
        is_plain = split(path)[1].startswith(".") or not split(meant)[0]
        repair = partial(_repair, project, assistant, file, meant) if file and is_plain else None
        yield Hit(path, 1, path, f"{path} should be {meant}", repair=repair)


def _repair(project: Project, assistant: Assistant, file: EditableFile, meant: str) -> Repair | None:
    target = open_for_editing(project.workspace, meant)
    # On a disk that ignores letter case, both names are one file.
    if target is None or (file.path.lower() == meant.lower() and target.data == file.data):
        return None
    lines = tuple(file.text.splitlines())
    if target.data is None:
        action, data = "is renamed to", file.data
    else:
        action, data = "is merged into", target.with_text(reduce(append_line, lines, target.text)).after
    proposals = (Proposal(meant, target.data, data), Proposal(file.path, file.data, None))
    edit = Rewrite(f"{file.path} {action} {meant}", proposals)
    return Repair(edit, assistant, split(meant)[0], lines, may_unblock=False)


RULE = Rule(
    "misnamed-file",
    "error",
    "The assistant never reads this file, so nothing in it is excluded",
    "An ignore file is read only if its name is spelt exactly right.",
    "Rename it, or move its lines into the right file.",
    find=find,
)
