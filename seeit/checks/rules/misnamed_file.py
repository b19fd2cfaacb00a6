"""An ignore file that Cursor never reads, because of its name or place."""

from collections.abc import Iterator
from functools import partial

from seeit.advice.edits import editable_text
from seeit.assistants.base import append_line
from seeit.checks.project import Project
from seeit.checks.rule import Hit, Repair, Rule
from seeit.workspace.files import as_bytes
from seeit.workspace.tree import split


def find(project: Project) -> Iterator[Hit]:
    misnamed = project.assistant.misnamed
    for path in project.paths_named(*misnamed.fragments) if misnamed else ():
        meant = misnamed.meant_as(path) if misnamed and project.workspace.tree.kind(path) else None
        # A script may have any name.
        if meant and not (editable_text(project.workspace, path)[1] or "").startswith("#!"):
            # Without its dot, one below the root may be a template.
            is_plain = split(path)[1].startswith(".") or not split(meant)[0]
            repair = partial(_repair, project, path, meant) if is_plain else None
            yield Hit(path, 1, path, f"{path} should be {meant}", repair=repair)


def _repair(project: Project, path: str, meant: str) -> Repair | None:
    can_move, text = editable_text(project.workspace, path)
    can_extend, existing = editable_text(project.workspace, meant)
    # On a disk that ignores letter case, both names are one file.
    if not (can_move and can_extend) or text is None or (path.lower() == meant.lower() and existing == text):
        return None
    merged = text
    if existing is not None:
        merged = existing
        for line in text.removeprefix("\ufeff").splitlines():
            merged = append_line(merged, line)
    action = "is renamed to" if existing is None else "is merged into"
    contents = {meant: as_bytes(merged), path: None}
    lines = tuple(text.removeprefix("\ufeff").splitlines())
    return Repair(f"{path} {action} {meant}", contents, split(meant)[0], lines, may_unblock=False)


RULE = Rule(
    "misnamed-file",
    "error",
    "Cursor never reads this file, so nothing in it is excluded",
    "Only `.cursorignore` and `.cursorindexingignore` are read, in exactly that spelling, and not from "
    "inside `.cursor/`.",
    "Rename it, or move its lines into the right file.",
    before={".cursor/.cursorignore": "keys/\n"},
    after={".cursorignore": "keys/\n"},
    find=find,
)
