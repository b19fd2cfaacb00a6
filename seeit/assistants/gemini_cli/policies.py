"""Gemini CLI's policy files. No rule in them opens a file that is blocked.

A deny rule is a regex for the arguments that the model happens to write, and it stops no search or mention
of the file. So it never counts as a block, and its file is named in a notice.
"""

from collections.abc import Iterable

from seeit.assistants.gemini_cli import user_folder
from seeit.assistants.gemini_cli.settings import extension_folders, system_folder
from seeit.assistants.instructions import existing, files_below
from seeit.assistants.settings import Layers, Place, labels_of, may_follow, read_toml
from seeit.core.records import items, text
from seeit.core.workspace import Workspace

USER_POLICIES = Place("policies/", user_folder)


def note_policies(workspace: Workspace, files: Layers) -> None:
    named = map(workspace.written_folder, files.listed("policyPaths") + files.listed("adminPolicyPaths"))
    places = [place for place in named if may_follow(workspace, place)]
    places += labels_of(workspace, Place("policies/", system_folder), USER_POLICIES)
    places += [f"{folder}policies/" for folder in extension_folders(workspace)]
    loaded = _denying(workspace, places)
    for path in loaded:
        workspace.add_notice(f"the deny rules in {path} may stop more reads; seeit does not apply them")
    for path in _denying(workspace, [".gemini/policies/"]):
        if path not in loaded:
            workspace.add_notice(
                f"the deny rules in {path} do nothing: Gemini CLI does not load a project's policy files"
            )


def _denying(workspace: Workspace, places: Iterable[str]) -> list[str]:
    """The policy files that have a deny rule. A place is a folder or a single file."""
    paths: list[str] = []
    for place in places:
        paths += files_below(workspace, [place], "") or existing(workspace, [place.rstrip("/")])
    return [path for path in paths if path.endswith(".toml") and _has_a_deny_rule(workspace, path)]


def _has_a_deny_rule(workspace: Workspace, path: str) -> bool:
    return any(text(rule, "decision") == "deny" for rule in items(read_toml(workspace, path).values, "rule"))
