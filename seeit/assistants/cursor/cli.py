"""The Cursor CLI: as the editor, but with parents' files always on, no global list, and deny rules."""

from collections.abc import Iterator

from seeit.assistants.base import imported_late
from seeit.assistants.cursor import CLI, TRANSCRIPTS, cli_folder, editor
from seeit.assistants.cursor.ignore_sources import PARENT, cursor_rules
from seeit.assistants.cursor.settings import (
    SANDBOX_KEYS,
    added_folders,
    note_cursor_hooks,
    outside_root,
    sandbox_safeguards,
    sandbox_settings,
)
from seeit.assistants.pitfalls import Pitfalls
from seeit.assistants.settings import (
    KnownKeys,
    Place,
    SettingsFault,
    audit_syntax,
    first_set,
    meant_permission,
    read_layers,
    read_permission,
    read_settings,
    reads_own_settings,
    unknown_settings,
)
from seeit.core.records import grouped
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT
from seeit.ignore.rules import AccessRules, Alternative, IgnoreList, IgnoreSource, Safeguard

_PROJECT_SETTINGS = ".cursor/cli.json"
_KNOWN_KEYS = (KnownKeys("permissions", "allow deny", ("read",)), KnownKeys("sandbox", "mode networkAccess"))
_SETTINGS = (Place(_PROJECT_SETTINGS), Place("cli-config.json", cli_folder, "user"))


def _as_documented(entry: str) -> list[str]:
    glob = read_permission(entry) or ""
    return ["/" + glob.removeprefix("./").removeprefix("~/").lstrip("/")]


def _against_absolute_path(entry: str) -> list[str]:
    return _as_documented(entry) if (read_permission(entry) or "").startswith(("/", "**")) else []


def _at_any_depth(entry: str) -> list[str]:
    glob = read_permission(entry) or ""
    return _as_documented(entry) if "/" in glob else [f"**/{glob}"]


_DENY = IgnoreSource(
    "permissions",
    "deny",
    "blocks",
    "documented",
    GIT._replace(to_git_syntax=_as_documented),
    independent=True,
    variants=(
        ("absolute", GIT._replace(to_git_syntax=_against_absolute_path)),
        ("any depth", GIT._replace(to_git_syntax=_at_any_depth)),
    ),
)
_ALTERNATIVES = (
    Alternative(
        "a deny rule is reportedly compared with the absolute path, so start it with **/", "absolute"
    ),
    Alternative(
        "a deny rule with a bare name may match at any depth; start it with **/", "any depth", only="blocked"
    ),
)


def _anchor(glob: str, workspace: Workspace) -> str:
    if glob.startswith("~/"):
        return workspace.home_folder()
    is_absolute = glob.startswith("/") or (glob.startswith("**/") and reads_own_settings(workspace))
    return workspace.top_folder() if is_absolute else ""


def access_rules(workspace: Workspace) -> AccessRules:
    note_cursor_hooks(workspace)
    sandbox, own = sandbox_settings(workspace), read_layers(workspace, _SETTINGS)
    unknown = unknown_settings(workspace, own, _KNOWN_KEYS)
    unknown += unknown_settings(workspace, sandbox, [SANDBOX_KEYS])
    lists = []
    for settings in own:
        globs = ((read_permission(line[1]), line) for line in settings.strings("permissions", "deny"))
        by_folder = grouped((_anchor(glob, workspace), line) for glob, line in globs if glob)
        lists += [
            IgnoreList(_DENY, settings.file, folder, tuple(lines)) for folder, lines in by_folder.items()
        ]
    rules = cursor_rules(
        workspace,
        PARENT._replace(evidence="reported"),
        lists,
        _ALTERNATIVES,
        outside_root(sandbox, is_searched=True),
    )
    mode, file = first_set(own, "sandbox", "mode")
    switched_on = [Safeguard("the Cursor CLI's sandbox", file, "sandbox.mode")] if mode == "enabled" else []
    return rules._replace(
        added_folders=added_folders(workspace, sandbox),
        unknown_settings=unknown,
        safeguards=(*sandbox_safeguards(sandbox), *switched_on),
    )


def _audit(workspace: Workspace, paths: list[str]) -> Iterator[SettingsFault]:
    for path in paths:
        if f"/{path}".endswith(f"/{_PROJECT_SETTINGS}"):
            # That the CLI rejects such a file is likely, but no report says so.
            faults = audit_syntax(workspace, path, "warning", "so its deny rules cannot be relied on")
            yield from faults or _misspelt_rules(workspace, path)


def _misspelt_rules(workspace: Workspace, path: str) -> Iterator[SettingsFault]:
    for line, entry in read_settings(workspace, path).strings("permissions", "deny"):
        if meant := meant_permission(entry):
            message = f"is not spelt as in Cursor's docs; write {meant}"
            yield SettingsFault("warning", path, line, entry, message)


_EDITOR = editor.ASSISTANT
ASSISTANT = _EDITOR._replace(
    name="cursor-cli",
    title="the Cursor CLI",
    reading=_EDITOR.reading._replace(
        rules=access_rules,
        permissions=imported_late(f"{__package__}.loosening", "IN_THE_CLI"),
        caveat="Its sandbox can stop the terminal, but not MCP or a command outside it.",
    ),
    chatting=_EDITOR.chatting._replace(stores=(CLI, TRANSCRIPTS)),
    pitfalls=Pitfalls(misnamed=_EDITOR.pitfalls.misnamed, audit=_audit),
    probing=_EDITOR.probing._replace(
        settings=lambda workspace: [*sandbox_settings(workspace), *read_layers(workspace, _SETTINGS)]
    ),
)
