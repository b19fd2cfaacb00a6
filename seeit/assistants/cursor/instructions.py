"""The files that Cursor sends unasked."""

from collections.abc import Iterable, Iterator

from seeit.assistants.base import Instruction
from seeit.assistants.instructions import (
    below_trigger,
    files_below,
    folders_in_play,
    glob_trigger,
    read_front_matter,
)
from seeit.ignore.access import AccessResolver
from seeit.model import Evidence
from seeit.parsers.front_matter import globs_in, is_true
from seeit.workspace.tree import is_outside, split
from seeit.workspace.workspace import Workspace

RULES_FOLDER = ".cursor/rules/"
_AGENT_FILES = {"AGENTS.md": "", "CLAUDE.md": ", if the setting for third-party files is on"}


def classify(resolver: AccessResolver, path: str) -> Instruction | None:
    if not path.endswith((".md", ".mdc", ".cursorrules")):
        return None
    workspace = resolver.workspace
    folder, name = split(path)
    before, in_rules, _ = f"/{path}".partition(f"/{RULES_FOLDER}")
    if in_rules:
        folder = before and f"{before[1:]}/"
    elif name not in _AGENT_FILES and path != ".cursorrules":
        return None
    if workspace.tree.kind(path) is None or (is_outside(folder) and folder not in workspace.ancestors()):
        return None
    if path == ".cursorrules":
        return Instruction("always", "documented", "is sent with every request", if_blocked="sent")
    base = "" if is_outside(folder) else folder
    instruction = _rule(workspace, path, base) if in_rules else _always_below(base, _AGENT_FILES[name])
    return instruction and instruction._replace(folder=base)


def _always_below(folder: str, condition: str = "") -> Instruction:
    evidence: Evidence = "reported" if condition else "documented"
    if not folder:
        return Instruction("always", evidence, f"is sent with every request{condition}")
    message = f"is sent once the agent works below {folder}{condition}"
    return Instruction("with a matching file", evidence, message, below_trigger(folder))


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
        rule = _always_below(folder)
    elif globs := globs_in(front.get("globs", "")):
        message = "is sent once a file that matches its globs is in context"
        rule = Instruction("with a matching file", "documented", message, glob_trigger(globs, folder))
    elif front.get("description", "").strip("\"' "):
        rule = Instruction("on request", "documented", "has its description sent, and its body on demand")
    else:
        name = split(path)[1].removesuffix(".mdc")
        rule = Instruction("on request", "documented", f"is sent only when mentioned as @{name}")
    return rule._replace(if_blocked="probably sent")


def find(resolver: AccessResolver, in_context: Iterable[str]) -> Iterator[str]:
    yield ".cursorrules"
    for folder in folders_in_play(resolver.workspace, in_context):
        yield from (folder + name for name in _AGENT_FILES)
        yield from files_below(resolver.workspace, folder + RULES_FOLDER)
