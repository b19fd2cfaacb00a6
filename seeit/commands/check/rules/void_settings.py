"""Settings that their tool rejects, and entries that do nothing."""

from collections.abc import Iterator

from seeit.assistants import ALL, assistants_named
from seeit.commands.check.project import Project
from seeit.commands.check.rule import Hit, Rule


def find(project: Project) -> Iterator[Hit]:
    paths = project.files.named(".json")
    faulted = set()
    for assistant in assistants_named(ALL):
        if assistant.audit is None:
            continue
        for fault in assistant.audit(project.workspace, paths):
            faulted.add(fault.file)
            detail = fault.message if fault.entry == "syntax" else f"`{fault.entry}` {fault.message}"
            yield Hit(fault.file, fault.line, fault.entry, detail, fault.severity)
    for source in project.workspace.unreadable():
        if source.role == "settings" and source.path not in faulted:
            yield Hit(source.path, 1, "unreadable", f"cannot be read: {source.detail}")


RULE = Rule(
    "void-settings",
    "error",
    "These settings do not block what they seem to",
    "A settings file that the assistant rejects is an error. An entry that does nothing is a warning.",
    "Make the file strict JSON with values of the right types, and deny with Read(path).",
    find=find,
)
