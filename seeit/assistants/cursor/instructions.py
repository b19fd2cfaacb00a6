"""The files that Cursor sends unasked."""

from collections.abc import Callable

from seeit.assistants.base import Instruction
from seeit.assistants.instructions import always_below, existing, files_below, read_front_matter, trigger_of
from seeit.ignore.access import AccessResolver
from seeit.ignore.matcher import Matcher
from seeit.ignore.ripgrep import RIPGREP
from seeit.parsers.front_matter import globs_in, is_true
from seeit.workspace.tree import split
from seeit.workspace.workspace import Workspace

RULES_FOLDER = ".cursor/rules/"
_AGENT_FILES = {"AGENTS.md": "", "CLAUDE.md": ", if the setting for third-party files is on"}


def load(resolver: AccessResolver, folder: str) -> dict[str, Instruction]:
    workspace = resolver.workspace
    found = {}
    if not folder and workspace.tree.kind(".cursorrules"):
        found[".cursorrules"] = always_below("", "documented")._replace(if_blocked="sent")
    places = [folder] if folder else [*workspace.ancestors(), ""]
    for place in places:
        for path in existing(workspace, (place + name for name in _AGENT_FILES)):
            condition = _AGENT_FILES[split(path)[1]]
            found[path] = always_below(folder, "reported" if condition else "documented", condition)
        for path in files_below(workspace, place + RULES_FOLDER):
            if rule := _rule(workspace, path, folder):
                found[path] = rule._replace(folder=folder)
    return found


def _glob_trigger(globs: list[str], folder: str) -> Callable[[str], bool]:
    """These are plain globs, not gitignore syntax: `*.ts` is at the top only, and `**/*.ts` anywhere."""
    anchored = ["/" + glob.removeprefix("./").lstrip("/") for glob in globs]
    return trigger_of(Matcher(anchored, RIPGREP).names, folder)


def _rule(workspace: Workspace, path: str, folder: str) -> Instruction | None:
    if path.endswith(".md"):
        return Instruction("never", "documented", "is never sent: only .mdc files are rules, so rename it")
    if not path.endswith(".mdc"):
        return None
    front = read_front_matter(workspace, path)
    if workspace.is_unreadable(path):
        return None
    if front is None:
        return Instruction("never", "reported", "is never sent: a rule needs front matter between --- lines")
    if is_true(front.get("alwaysApply", "")):
        rule = always_below(folder, "documented")
    elif globs := globs_in(front.get("globs", "")):
        message = "is sent once a file that matches its globs is in context"
        rule = Instruction("with a matching file", "documented", message, _glob_trigger(globs, folder))
    elif front.get("description", "").strip("\"' "):
        rule = Instruction("on request", "documented", "has its description sent, and its body on demand")
    else:
        name = split(path)[1].removesuffix(".mdc")
        rule = Instruction("on request", "documented", f"is sent only when mentioned as @{name}")
    return rule._replace(if_blocked="probably sent")
