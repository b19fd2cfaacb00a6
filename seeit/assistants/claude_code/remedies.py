"""Edits of Claude Code's settings: the deny rules that block a file, and what closes the ways round them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from seeit.assistants.claude_code import sandbox
from seeit.assistants.claude_code.sandbox import AUTO_ALLOW, RETRY
from seeit.assistants.claude_code.settings import LOCAL, PROJECT, USER, in_force, with_type_fault
from seeit.assistants.remedies import Blocker, Remedy, TextEdit, appending, from_home, ignoring_in_git
from seeit.assistants.settings import Layers, Settings, read_permission
from seeit.core.committed import tracked_files
from seeit.core.editing import json_with, json_without, parse_json
from seeit.core.model import Way
from seeit.core.records import items
from seeit.core.tree import folders_above, is_outside, split
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver
from seeit.ignore.tools import GITIGNORE
from seeit.secrets.names import looks_secret

# By dotted key: the value of a switch, or the items to add to a list.
_Changes = dict[str, list[str] | bool]
_DENY = "permissions.deny"
_ALLOW_READ = "sandbox.filesystem.allowRead"
_SANDBOX_COST = (
    "In Claude Code's sandbox, a command can write only inside the project, and reaches only the network "
    "hosts that you allow. On Linux, the sandbox needs bubblewrap and socat."
)


def blocker(workspace: Workspace) -> Blocker:
    return Blocker(PROJECT, entry=_deny_entry, add=_denying, key=_DENY, spare=_sparing)


def _as_glob(pattern: str) -> str:
    """A gitignore pattern as a glob that the read tool and the sandbox both understand."""
    # The sandbox knows no escapes, but a bracket can hold a bracket.
    glob = re.sub(r"\\([\[\]])", lambda escaped: "]" if escaped[1] == "]" else "[[]", pattern)
    return f"{glob}**" if glob.endswith("/") else glob


def _at_any_depth(pattern: str) -> str:
    # The sandbox reads a bare name as one in the start folder.
    return pattern if "/" in pattern.rstrip("/") else f"**/{pattern}"


def _deny_entry(pattern: str) -> str:
    glob = _as_glob(pattern if pattern.startswith("!") else _at_any_depth(pattern))
    return json.dumps(f"Read({glob})", ensure_ascii=False)


def _denying(text: str, entries: Sequence[str]) -> str | None:
    # The order matters where a `!` is among them, so a rule that is there already is added again.
    return _edited(text, {_DENY: list(map(json.loads, entries))}, repeats=True)


def _sparing(text: str, patterns: Sequence[str]) -> str | None:
    globs = (_as_glob(_at_any_depth(pattern).rstrip("/")) for pattern in patterns)
    plain = (re.sub(r"\\(.)", lambda escaped: _literal(escaped[1]), glob) for glob in globs)
    return _edited(text, {_ALLOW_READ: [f".{glob}" if glob.startswith("/") else glob for glob in plain]})


def _edited(text: str, changes: _Changes, *, repeats: bool = False) -> str | None:
    """A settings file's new text, or None. An item that a list already has is added only with `repeats`."""
    values = parse_json(text)
    if values is None or with_type_fault(Settings(PROJECT, text, values)).fault:
        return None
    result: str | None = text
    for name, value in changes.items():
        keys = name.split(".")
        if isinstance(value, list) and not repeats:
            value = [item for item in value if item not in items(values, *keys)]
        if result is not None and value != []:
            result = json_with(result, keys, value)
    return result


def _adding(rules: Iterable[str], changes: _Changes | None = None) -> TextEdit:
    """The edit that adds some deny rules, together with any other changes."""
    return partial(_edited, changes={**(changes or {}), _DENY: list(dict.fromkeys(rules))})


def remedies(resolver: AccessResolver, way: Way, paths: Sequence[str]) -> Iterator[Remedy]:
    workspace = resolver.workspace
    if way == "read" and (rules := [f"Read({_literal(path)})" for path in from_home(workspace, paths)]):
        yield Remedy("Deny it in your own settings.", {USER.label(workspace): _adding(rules)})
    if way == "search":
        yield from ignoring_in_git(workspace, paths)
    if way in ("search", "terminal"):
        yield from _in_the_sandbox(resolver, paths)
    if way == "subfolder":
        yield from _from_any_folder(resolver, paths)


def _literal(path: str) -> str:
    return re.sub(r"[\[*?]", r"[\g<0>]", path)


def _in_the_sandbox(resolver: AccessResolver, paths: Sequence[str]) -> Iterator[Remedy]:
    workspace = resolver.workspace
    if workspace.environment.platform == "win32":
        yield Remedy("Its sandbox does not work on Windows, so run it in WSL, or check each command.")
        return
    files = in_force(workspace)
    blocked = [path for path in paths if resolver.blocks(path) and not is_outside(path)]
    rules = [_sandbox_rule(resolver, path) for path in blocked if not sandbox.holds(workspace, files, path)]
    edits = {PROJECT: _adding(rules, _switches(workspace, files))}
    if sandbox.is_on(workspace, files):
        if not sandbox.retry_ban(files):
            message = "A command that the sandbox stops may be retried outside it."
            cost = "Claude Code can then no longer run a command outside its sandbox, even if you agree."
            yield Remedy(message, edits, cost, is_a_sandbox=True)
        message = "The sandbox matches a deny rule only from the start folder, and is case-sensitive."
        yield Remedy(message, {PROJECT: _adding(rules)})
        yield from _no_longer_spared(workspace, files, blocked)
    else:
        cost = _SANDBOX_COST
        outranking = files.in_scope("managed", "project")
        if outranking.value("sandbox", AUTO_ALLOW):
            file = outranking.origin("sandbox", AUTO_ALLOW)
            cost += f" Its commands then run without asking, as {file} sets {AUTO_ALLOW}."
        yield Remedy("To stop grep -r and scripts, turn its sandbox on.", edits, cost, is_a_sandbox=True)
    yield Remedy(_what_keeps_it_open(workspace, files))


def _switches(workspace: Workspace, files: Layers) -> _Changes:
    """The settings that `files` lack for a sandbox that no command can leave."""
    switches: _Changes = {}
    if not sandbox.is_on(workspace, files):
        switches["sandbox.enabled"] = True
        # By its docs, a sandboxed command otherwise needs no approval.
        if files.in_scope("project").value("sandbox", AUTO_ALLOW) is None:
            switches[f"sandbox.{AUTO_ALLOW}"] = False
    if not sandbox.retry_ban(files):
        switches[f"sandbox.{RETRY}"] = False
    return switches


def _sandbox_rule(resolver: AccessResolver, path: str) -> str:
    """A rule that the sandbox understands: the deciding rule after `**/`, or else the file's path."""
    decider = resolver.chain(path).decider
    if decider and decider.pattern.floats and not decider.layer.folder:
        glob = (read_permission(decider.pattern.text) or "").removeprefix("./").removeprefix("**/")
        if sandbox.matches(f"**/{glob}", path):
            return f"Read(**/{glob})"
    return f"Read(/{_literal(path)})"


def _no_longer_spared(workspace: Workspace, files: Layers, paths: Sequence[str]) -> Iterator[Remedy]:
    """A file is spared while git tracks it. Once it has left git, the sandbox can deny it."""
    untracked = [path for path in paths if path not in tracked_files(workspace)]
    # If a whole folder is spared, its tracked files are spared again one by one.
    spared = (step.rstrip("/") for path in untracked for step in (path, *folders_above(path)[1:]))
    entries = [entry for path in spared for entry in (f"./{_literal(path)}", _absolute(workspace, path))]
    without_them = partial(json_without, keys=_ALLOW_READ.split("."), strings=dict.fromkeys(entries))
    if holders := [file.file for file in files.in_scope("project") if without_them(file.text) != file.text]:
        message = f"Git does not track it, so take it out of {_ALLOW_READ}."
        yield Remedy(message, dict.fromkeys(holders, without_them))


def _what_keeps_it_open(workspace: Workspace, files: Layers) -> str:
    if files.value("sandbox", "enabled") is False:
        return f"Turn its sandbox on, which {files.origin('sandbox', 'enabled')} switches off."
    if not sandbox.is_on(workspace, files):
        return "Turn its sandbox on."
    if sandbox.cannot_run(workspace):
        return "Install bubblewrap and socat, because its sandbox does not run without them."
    if not sandbox.retry_ban(files):
        return f"Set sandbox.{RETRY} to false in {files.origin('sandbox', RETRY) or PROJECT}."
    for name in ("sandbox.excludedCommands", _ALLOW_READ):
        if files.listed(*name.split(".")):
            return f"Narrow {name} in {files.origin(*name.split('.'))}, which gets past the sandbox."
    return "Deny it with a Read rule, which its sandbox then enforces."


def _absolute(workspace: Workspace, path: str) -> str:
    return f"/{_literal(workspace.from_top(path))}"


def _from_any_folder(resolver: AccessResolver, paths: Sequence[str]) -> Iterator[Remedy]:
    """Started lower down, it skips the project's settings, but loads the clone's and the user's."""
    workspace = resolver.workspace
    file = USER.label(workspace)
    others: dict[str, TextEdit] = {}
    changes: _Changes = {}
    if workspace.repository:
        file = workspace.folder_label(workspace.repository.top) + LOCAL
        if not is_outside(file) and GITIGNORE not in resolver.chain(file).excluded_by:
            others[".gitignore"] = appending([f"/{LOCAL}"])
        changes = _sandbox_from_any_folder(workspace)
    names = (split(path)[1] for path in paths if not is_outside(path))
    by_name = [f"Read(**/{_literal(name)})" for name in names if looks_secret(name)]
    by_path = [_absolute_rule(resolver, path) for path in paths]
    # The user's own file serves every project, in which the same name may be no secret.
    candidates = [by_name, by_path] if workspace.repository else [by_path]
    if file in tracked_files(workspace):
        # This machine's paths do not belong in a committed file.
        candidates.remove(by_path)
        changes.pop(_ALLOW_READ, None)
    message = f"Started lower down, it does not load {PROJECT}, but it does load {file}."
    for rules in candidates:
        yield Remedy(message, {file: _adding(rules, changes), **others})


def _sandbox_from_any_folder(workspace: Workspace) -> _Changes:
    """The settings that keep the project's sandbox as it is, where the project's file is not loaded."""
    files = in_force(workspace)
    if not sandbox.is_on(workspace, files):
        return {}
    changes = _switches(workspace, Layers(file for file in files if file.file != PROJECT))
    if not sandbox.retry_ban(files):
        del changes[f"sandbox.{RETRY}"]
    spared = Layers(file for file in files if file.file == PROJECT).listed(*_ALLOW_READ.split("."))
    root = _absolute(workspace, "")
    changes[_ALLOW_READ] = [
        entry if entry.startswith(("/", "~", "**/")) else f"{root}/{entry.removeprefix('./')}"
        for entry in spared
    ]
    return changes


def _absolute_rule(resolver: AccessResolver, path: str) -> str:
    """A rule for a path, or for its folder if all of that is blocked."""
    folders = [] if is_outside(path) else folders_above(path)[1:]
    for folder in folders:
        if resolver.chain(folder).access == "blocked":
            return f"Read(/{_absolute(resolver.workspace, folder)}/**)"
    return f"Read(/{_absolute(resolver.workspace, path)})"
