"""The Cursor CLI: as the editor, but with parents' files always on, no global list, and deny rules."""

from collections.abc import Iterator

from seeit.assistants import settings
from seeit.assistants.cursor import editor
from seeit.assistants.cursor.access import PARENT, shared_rules
from seeit.assistants.cursor.settings import CLI_PROJECT, CLI_SETTINGS, SANDBOX_KEYS, note_hooks, read_sandbox
from seeit.assistants.cursor.traces import CLI, TRANSCRIPTS
from seeit.assistants.late import imported_late
from seeit.assistants.pitfalls import Pitfalls, SettingsFault, meant_permission
from seeit.assistants.settings import KnownKeys, Settings, read_layers, read_permission, reads_own_settings
from seeit.core.records import MalformedJsonError, grouped, parse_object
from seeit.core.workspace import Workspace
from seeit.ignore.dialects import GIT
from seeit.ignore.rules import AccessRules, Alternative, IgnoreList, IgnoreSource

_KNOWN_KEYS = (
    KnownKeys("permissions", "allow deny", may_open=("read",)),
    KnownKeys("sandbox", "mode networkAccess", may_open=()),
)


def _as_documented(entry: str) -> list[str]:
    glob = read_permission(entry) or ""
    return ["/" + glob.removeprefix("./").removeprefix("~/").lstrip("/")]


def _against_absolute_path(entry: str) -> list[str]:
    return _as_documented(entry) if (read_permission(entry) or "").startswith(("/", "**")) else []


def _at_any_depth(entry: str) -> list[str]:
    glob = read_permission(entry) or ""
    return _as_documented(entry) if "/" in glob else [f"**/{glob}"]


_DENY = IgnoreSource(
    name="permissions",
    kind="deny",
    effect="blocks",
    evidence="documented",
    dialect=GIT._replace(to_git_syntax=_as_documented),
    independent=True,
    variants=(
        ("absolute", GIT._replace(to_git_syntax=_against_absolute_path)),
        ("any depth", GIT._replace(to_git_syntax=_at_any_depth)),
    ),
)
_ALTERNATIVES = (
    Alternative(
        "a deny rule is reportedly compared with the absolute path, so start it with **/", variant="absolute"
    ),
    Alternative(
        "a deny rule with a bare name may match at any depth; start it with **/",
        variant="any depth",
        only="blocked",
    ),
)


def _anchor(glob: str, workspace: Workspace) -> str:
    if glob.startswith("~/"):
        return workspace.home_folder()
    is_absolute = glob.startswith("/") or (glob.startswith("**/") and reads_own_settings(workspace))
    return workspace.top_folder() if is_absolute else ""


def _deny_lists(workspace: Workspace, file: Settings) -> list[IgnoreList]:
    by_folder = grouped(
        (_anchor(glob, workspace), (line, entry))
        for line, entry in file.strings("permissions", "deny")
        if (glob := read_permission(entry))
    )
    return [IgnoreList(_DENY, file.file, folder, tuple(lines)) for folder, lines in by_folder.items()]


def _access_rules(workspace: Workspace) -> AccessRules:
    note_hooks(workspace)
    sandbox_files = read_sandbox(workspace)
    files = read_layers(workspace, CLI_SETTINGS)
    unknown = files.unknown_keys(workspace, *_KNOWN_KEYS)
    unknown += sandbox_files.unknown_keys(workspace, SANDBOX_KEYS)
    denied = tuple(rules for file in files for rules in _deny_lists(workspace, file))
    parent = PARENT._replace(evidence="reported")
    shared = shared_rules(workspace, parent, sandbox_files, searches_outside=True)
    safeguards = shared.safeguards
    if files.value("sandbox", "mode") == "enabled":
        safeguards += (files.safeguard("the Cursor CLI's sandbox", "sandbox.mode"),)
    return shared._replace(
        lists=denied + shared.lists,
        alternatives=shared.alternatives + _ALTERNATIVES,
        unknown_settings=unknown,
        safeguards=safeguards,
    )


def _audit(workspace: Workspace, paths: list[str]) -> Iterator[SettingsFault]:
    for path in paths:
        if not f"/{path}".endswith(f"/{CLI_PROJECT}"):
            continue
        file = settings.read_text(workspace, path)
        try:
            file = file._replace(values=parse_object(file.text))
        except MalformedJsonError as error:
            # That the CLI rejects such a file is likely, but no report says so.
            cause = f"{error.cause} (it must be UTF-8, without comments or trailing commas)"
            message = f"{cause}, so its deny rules cannot be relied on"
            yield SettingsFault("warning", path, error.line, entry="syntax", message=message)
        for line, entry in file.strings("permissions", "deny"):
            if meant := meant_permission(entry):
                message = f"is not spelt as in Cursor's docs; write {meant}"
                yield SettingsFault("warning", path, line, entry, message)


_EDITOR = editor.ASSISTANT
ASSISTANT = _EDITOR._replace(
    name="cursor-cli",
    title="the Cursor CLI",
    reading=_EDITOR.reading._replace(
        rules=_access_rules,
        permissions=imported_late(f"{__package__}.loosening", "IN_THE_CLI"),
        caveat="Its sandbox can stop the terminal, but not MCP or a command outside it.",
    ),
    chatting=_EDITOR.chatting._replace(stores=(CLI, TRANSCRIPTS)),
    pitfalls=Pitfalls(misnamed=_EDITOR.pitfalls.misnamed, audit=_audit),
    probing=_EDITOR.probing._replace(
        settings=lambda workspace: read_sandbox(workspace) + read_layers(workspace, CLI_SETTINGS)
    ),
)
