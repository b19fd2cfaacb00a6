"""An instruction file that is a dead link, or a link that was checked out as text."""

import posixpath
from collections.abc import Iterator

from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Rule
from seeit.core.tree import is_outside, split
from seeit.core.workspace import Workspace, size_of, text_of

_LONGEST_LINK = 200


def find(project: Project) -> Iterator[Hit]:
    paths = filter(project.is_linted, project.files.named(".md", "rules"))
    faults = {path: fault for path in paths if (fault := _fault(project.workspace, path))}
    # A rule that cannot be read is not loaded, so it is told by its folder.
    loaded = {path for path in faults if "/rules/" in path and path.startswith(".")}
    loaded.update(path for _, path, _ in project.instructions if path in faults)
    yield from (Hit(path, 1, path, f"{path} {faults[path]}") for path in sorted(loaded))
    imports = ((path, target) for _, path, each in project.instructions for target in each.missing)
    for path, target in dict.fromkeys(imports):
        # A git-ignored file is each user's own, and may well be absent.
        if not project.state.is_git_ignored(target) and project.workspace.tree.kind(path) == "file":
            yield Hit(path, 1, f"{path} {target}", f"{path} imports {target}, which does not exist")


def _fault(workspace: Workspace, path: str) -> str:
    tree = workspace.tree
    if tree.kind(path) == "link":
        target = tree.resolve(path)
        is_dead = target is None or not (is_outside(target) or tree.kind(target))
        return "is a symlink to nothing" if is_dead else ""
    if not 0 < size_of(workspace, path) <= _LONGEST_LINK:
        return ""
    target = posixpath.normpath(split(path)[0] + text_of(workspace, path).strip())
    if target.isprintable() and not target.startswith(("/", "../")) and tree.kind(target) in ("file", "link"):
        return f"holds only the path of {target}: it is a symlink that was checked out as text"
    return ""


RULE = Rule(
    "broken-link",
    "warning",
    "These links and imports send no instructions",
    "A symlink leads nowhere, or was checked out as a file that holds its target's path, as git does on "
    "Windows. The model then gets that path alone. An `@import` of a missing file sends nothing.",
    "Mend the link or the import, or make it a file that imports or repeats its target.",
    find=find,
    once_per_repository=True,
)
