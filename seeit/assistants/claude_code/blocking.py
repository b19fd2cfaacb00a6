"""Edits of Claude Code's settings: the deny rules that block a file, and what closes the ways round them."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from functools import partial

from seeit.assistants.claude_code import sandbox, user_folder
from seeit.assistants.claude_code.settings import ALLOW_READ, DENY, LOCAL, PROJECT, edited, in_force
from seeit.assistants.remedies import Blocker, Remedy, TextEdit, appending, from_home, ignoring_in_git
from seeit.assistants.settings import Settings, all_listed, first_set, in_scope, read_permission
from seeit.core.model import Way
from seeit.core.records import texts
from seeit.core.tree import folders_above, is_outside, split
from seeit.core.workspace import Workspace
from seeit.ignore.access import AccessResolver
from seeit.ignore.tools import GITIGNORE
from seeit.secrets.names import looks_secret

_AUTO_ALLOW = "autoAllowBashIfSandboxed"
_SANDBOX_COST = (
    "In Claude Code's sandbox, a command can write only inside the project, and reaches only the network "
    "hosts that you allow. On Linux, the sandbox needs bubblewrap and socat."
)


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
    rules = list(map(json.loads, entries))
    # The order matters where a `!` is among them, so a rule that is there already is added again.
    return edited(text, {DENY: rules}, repeats=True)


def _sparing(text: str, patterns: Sequence[str]) -> str | None:
    globs = (_as_glob(_at_any_depth(pattern).rstrip("/")) for pattern in patterns)
    plain = (re.sub(r"\\(.)", lambda escaped: _literal(escaped[1]), glob) for glob in globs)
    return edited(text, {ALLOW_READ: [f".{glob}" if glob.startswith("/") else glob for glob in plain]})


BLOCKER = Blocker(PROJECT, _deny_entry, _denying, DENY, spare=_sparing)


def remedies(resolver: AccessResolver, way: Way, paths: Sequence[str]) -> Iterator[Remedy]:
    workspace = resolver.workspace
    if way == "read":
        yield from _at_home(workspace, paths)
    if way == "search":
        yield from ignoring_in_git(workspace, paths)
    if way in ("search", "terminal"):
        yield from _in_the_sandbox(resolver, paths)
    if way == "subfolder":
        yield from _from_any_folder(resolver, paths)


def _literal(path: str) -> str:
    return re.sub(r"[\[*?]", r"[\g<0>]", path)


def _setting(changes: dict[str, list[str] | bool]) -> TextEdit:
    return partial(edited, changes=changes)


def _user_file(workspace: Workspace) -> str:
    return workspace.label(os.path.join(user_folder(workspace.environment), "settings.json"))


def _at_home(workspace: Workspace, paths: Sequence[str]) -> Iterator[Remedy]:
    if rules := [f"Read({_literal(path)})" for path in from_home(workspace, paths)]:
        yield Remedy("Deny it in your own settings.", {_user_file(workspace): _setting({DENY: rules})})


def _in_the_sandbox(resolver: AccessResolver, paths: Sequence[str]) -> Iterator[Remedy]:
    workspace = resolver.workspace
    if workspace.environment.platform == "win32":
        yield Remedy("Its sandbox does not work on Windows, so run it in WSL, or check each command.")
        return
    files = in_force(workspace)
    blocked = [path for path in paths if resolver.blocks(path) and not is_outside(path)]
    rules = [_sandbox_rule(resolver, path) for path in blocked if not sandbox.holds(workspace, files, path)]
    changes = _switches(workspace, files) | {DENY: list(dict.fromkeys(rules))}
    edits = {PROJECT: _setting(changes)}
    if not sandbox.is_on(workspace, files):
        is_unasked, file = first_set(in_scope(files, "managed", "project"), "sandbox", _AUTO_ALLOW)
        unasked = (
            f" Its commands then run without asking, as {file} sets {_AUTO_ALLOW}." if is_unasked else ""
        )
        yield Remedy(
            "To stop grep -r and scripts, turn its sandbox on.", edits, _SANDBOX_COST + unasked, True
        )
    elif not sandbox.retry_ban(files):
        cost = "Claude Code can then no longer run a command outside its sandbox, even if you agree."
        yield Remedy("A command that the sandbox stops may be retried outside it.", edits, cost, True)
    if sandbox.is_on(workspace, files):
        message = "The sandbox matches a deny rule only from the start folder, and is case-sensitive."
        yield Remedy(message, {PROJECT: _setting({DENY: changes[DENY]})})
        yield from _no_longer_spared(workspace, files, blocked)
    yield Remedy(_what_keeps_it_open(workspace, files))


def _switches(workspace: Workspace, files: list[Settings]) -> dict[str, list[str] | bool]:
    """The settings that `files` lack for a sandbox that no command can leave."""
    switches: dict[str, list[str] | bool] = {}
    if not sandbox.is_on(workspace, files):
        switches["sandbox.enabled"] = True
        # By its docs, a sandboxed command otherwise needs no approval.
        if first_set(in_scope(files, "project"), "sandbox", _AUTO_ALLOW)[0] is None:
            switches[f"sandbox.{_AUTO_ALLOW}"] = False
    if not sandbox.retry_ban(files):
        switches[f"sandbox.{sandbox.RETRY}"] = False
    return switches


def _sandbox_rule(resolver: AccessResolver, path: str) -> str:
    """A rule that the sandbox understands: the deciding rule after `**/`, or else the file's path."""
    decider = resolver.chain(path).decider
    if decider and decider.pattern.floats and not decider.layer.folder:
        glob = (read_permission(decider.pattern.text) or "").removeprefix("./").removeprefix("**/")
        if sandbox.matches(f"**/{glob}", path):
            return f"Read(**/{glob})"
    return f"Read(/{_literal(path)})"


def _no_longer_spared(workspace: Workspace, files: list[Settings], paths: Sequence[str]) -> Iterator[Remedy]:
    """A file is spared while git tracks it. Once it has left git, the sandbox can deny it."""
    from seeit.core.committed import tracked_files
    from seeit.core.editing import json_without

    untracked = [path for path in paths if path not in tracked_files(workspace)]
    # If a whole folder is spared, its tracked files are spared again one by one.
    spared = dict.fromkeys(
        each.rstrip("/") for path in untracked for each in (path, *folders_above(path)[1:])
    )
    entries = [entry for path in spared for entry in (f"./{_literal(path)}", _absolute(workspace, path))]

    def without_them(text: str) -> str | None:
        result: str | None = text
        for entry in entries:
            result = result and json_without(result, ALLOW_READ.split("."), entry)
        return result

    holders = [
        file.file for file in files if file.scope == "project" and without_them(file.text) != file.text
    ]
    if holders:
        yield Remedy(
            f"Git does not track it, so take it out of {ALLOW_READ}.", dict.fromkeys(holders, without_them)
        )


def _what_keeps_it_open(workspace: Workspace, files: list[Settings]) -> str:
    enabled, file = first_set(files, "sandbox", "enabled")
    if not sandbox.is_on(workspace, files):
        return (
            f"Turn its sandbox on, which {file} switches off." if enabled is False else "Turn its sandbox on."
        )
    if sandbox.cannot_run(workspace):
        return "Install bubblewrap and socat, because its sandbox does not run without them."
    if not sandbox.retry_ban(files):
        file = first_set(files, "sandbox", sandbox.RETRY)[1] or PROJECT
        return f"Set sandbox.{sandbox.RETRY} to false in {file}."
    for name in ("sandbox.excludedCommands", ALLOW_READ):
        if all_listed(files, *name.split(".")):
            return f"Narrow {name} in {first_set(files, *name.split('.'))[1]}, which gets past the sandbox."
    return "Deny it with a Read rule, which its sandbox then enforces."


def _absolute(workspace: Workspace, path: str) -> str:
    return f"/{_literal(workspace.from_top(path))}"


def _from_any_folder(resolver: AccessResolver, paths: Sequence[str]) -> Iterator[Remedy]:
    """Started lower down, it skips the project's settings, but loads the clone's and the user's."""
    from seeit.core.committed import tracked_files

    workspace, files = resolver.workspace, in_force(resolver.workspace)
    file = _user_file(workspace)
    others: dict[str, TextEdit] = {}
    if workspace.repository:
        file = workspace.folder_label(workspace.repository.top) + LOCAL
        if not is_outside(file) and GITIGNORE not in resolver.chain(file).excluded_by:
            others[".gitignore"] = appending([f"/{LOCAL}"])
    changes: dict[str, list[str] | bool] = {}
    if workspace.repository and sandbox.is_on(workspace, files):
        changes = _switches(workspace, [settings for settings in files if settings.file != PROJECT])
        changes[ALLOW_READ] = list(_spared_from_any_folder(workspace, files))
        if not sandbox.retry_ban(files):
            del changes[f"sandbox.{sandbox.RETRY}"]
    names = (split(path)[1] for path in paths if not is_outside(path))
    by_name = [f"Read(**/{_literal(name)})" for name in names if looks_secret(name)]
    by_path = [_absolute_rule(resolver, path) for path in paths]
    message = f"Started lower down, it does not load {PROJECT}, but it does load {file}."
    # The user's own file serves every project, in which the same name may be no secret.
    candidates = [by_name, by_path] if workspace.repository else [by_path]
    if file in tracked_files(workspace):
        # This machine's paths do not belong in a committed file.
        candidates.remove(by_path)
        changes.pop(ALLOW_READ, None)
    for rules in candidates:
        yield Remedy(message, {file: _setting(changes | {DENY: list(dict.fromkeys(rules))}), **others})


def _absolute_rule(resolver: AccessResolver, path: str) -> str:
    """A rule for a path, or for its folder if all of that is blocked."""
    folders = () if is_outside(path) else folders_above(path)[1:]
    whole = next((folder for folder in folders if resolver.chain(folder).access == "blocked"), None)
    return f"Read(/{_absolute(resolver.workspace, whole or path)}{'/**' if whole else ''})"


def _spared_from_any_folder(workspace: Workspace, files: list[Settings]) -> Iterator[str]:
    """The project's `allowRead` entries, spelt so that they do not depend on the start folder."""
    for file in files:
        for entry in texts(file.values, *ALLOW_READ.split(".")) if file.file == PROJECT else ():
            is_anchored = not entry.startswith(("/", "~", "**/"))
            yield f"{_absolute(workspace, '')}/{entry.removeprefix('./')}" if is_anchored else entry
