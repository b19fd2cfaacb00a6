"""Gemini CLI's policy files. No rule in them opens a file that is blocked.

A deny rule is a regex for the arguments that the model happens to write, and it stops no search or mention
of the file. So it never counts as a block, and its file is named in a notice.
"""

from collections.abc import Iterable

from seeit.assistants.gemini_cli import user_folder
from seeit.assistants.gemini_cli.settings import extension_folders, system_folder
from seeit.assistants.instructions import existing, files_below
from seeit.assistants.settings import Place, Settings, all_listed, labels_of, reads_own_settings
from seeit.core.files import UnreadableError
from seeit.core.records import items, load_toml, text
from seeit.core.text import decode_utf8
from seeit.core.tree import is_outside
from seeit.core.workspace import Workspace

_PLACES = (Place("policies/", system_folder), Place("policies/", user_folder))


def read_policy(workspace: Workspace, path: str) -> Settings:
    content = decode_utf8(workspace.read(path, "settings") or b"")
    try:
        return Settings(path, content, load_toml(path, content))
    except UnreadableError as error:
        workspace.record_unreadable(path, "settings", f"it is not valid TOML ({error})")
        return Settings(path, content, {})


def note_policies(workspace: Workspace, files: list[Settings]) -> None:
    written = [*all_listed(files, "policyPaths"), *all_listed(files, "adminPolicyPaths")]
    named = map(workspace.written_folder, written)
    places = [place for place in named if reads_own_settings(workspace) or not is_outside(place)]
    places += labels_of(workspace, *_PLACES)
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
        paths += list(files_below(workspace, place)) or existing(workspace, [place.rstrip("/")])
    policies = [read_policy(workspace, path) for path in paths if path.endswith(".toml")]
    return [
        policy.file
        for policy in policies
        if any(text(rule, "decision") == "deny" for rule in items(policy.values, "rule"))
    ]
