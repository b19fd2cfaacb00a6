"""What Codex's configuration and rule files let it do without asking."""

import ast
import math
import shlex
import warnings
from collections.abc import Iterator
from itertools import product

from seeit.assistants import loosening
from seeit.assistants.allow_rules import ANY_COMMAND, Action, running
from seeit.assistants.codex.settings import PROJECT, active_profiles, read_one
from seeit.assistants.loosening import Grant, Permissions, SettingsKind, allowed, withheld
from seeit.assistants.settings import Settings, read_text
from seeit.core.records import mapping

_MODES = {
    "on-request": Action("mode", "run commands in its sandbox without asking"),
    "never": Action("mode", "work without ever asking", is_wide=True),
}
_RULE = "prefix_rule"
# A rule with more alternatives counts as one that seeit cannot read.
_MOST_COMMANDS = 1000


def _profile_folders(file: Settings, name: str) -> Iterator[Grant]:
    roots = mapping(file.values, "permissions", name, "workspace_roots")
    added = [root for root, is_on in roots.items() if is_on is True]
    yield from loosening.folders(file, f"permissions.{name}.workspace_roots", "change", added)
    writable = []
    for key, access in mapping(file.values, "permissions", name, "filesystem").items():
        # The other keys with a colon, such as `:workspace_roots`, pass for folders in the project.
        path = "/" if key == ":root" else key
        if access == "write":
            writable.append(path)
        writable += (f"{path}/{below}" for below, nested in mapping(access).items() if nested == "write")
    yield from loosening.folders(file, f"permissions.{name}.filesystem", "change", writable)


def _config(file: Settings) -> Iterator[Grant]:
    policy = file.value("approval_policy")
    # Every other policy runs commands in the sandbox without asking, as the default does.
    if policy != "untrusted":
        yield from loosening.mode("approval_policy", "never" if policy == "never" else "on-request", _MODES)
    yield from loosening.folders(file, "sandbox_workspace_write.writable_roots", "change")
    # If this file chooses no profile, another file may choose any of them.
    for name in active_profiles([file]) or mapping(file.values, "permissions"):
        yield from _profile_folders(file, name)
    yield from loosening.servers(file, "mcp_servers")
    yield from loosening.trusted_servers(file, "mcp_servers", "default_tools_approval_mode", value="approve")
    # In the root's file, this is reported as a lost protection.
    if file.file != PROJECT:
        news = "now switches the sandbox off"
        yield from loosening.switch(file, "sandbox_mode", news, value="danger-full-access")
        yield from loosening.switch(file, "default_permissions", news, value=":danger-full-access")


def _rules(file: Settings) -> Iterator[Grant]:
    """The rules are in Starlark, whose syntax is part of Python's. They are parsed, and never run."""
    news = "is used in a way that seeit cannot read, so it may let the assistant run any command"
    unknown = Grant(_RULE, reach=f"unknown {file.text} ", news=news, line=1)
    try:
        # A warning would quote the file.
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(file.text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        yield unknown
        return
    calls = {node.func: node for node in nodes if isinstance(node, ast.Call)}
    for node in nodes:
        if isinstance(node, ast.Name) and node.id == _RULE:
            try:
                yield from _one_rule(calls[node])
            except (KeyError, ValueError, TypeError):
                yield unknown._replace(line=node.lineno)


def _one_rule(call: ast.Call) -> Iterator[Grant]:
    arguments: dict[str | None, ast.expr] = dict(zip(("pattern", "decision"), call.args, strict=False))
    arguments |= {keyword.arg: keyword.value for keyword in call.keywords}
    decision = ast.literal_eval(arguments["decision"]) if "decision" in arguments else "allow"
    # A limit that cannot be read allows nothing.
    if decision != "allow" and not isinstance(arguments["pattern"], ast.List):
        return
    choices = [[word] if isinstance(word, str) else word for word in ast.literal_eval(arguments["pattern"])]
    if math.prod(map(len, choices)) > _MOST_COMMANDS:
        raise ValueError
    for words in product(*choices):
        action = running(f"{shlex.join(words)} *")
        if decision == "allow":
            yield allowed(_RULE, action, "outside its sandbox, without asking")._replace(line=call.lineno)
        else:
            yield withheld(_RULE, action)


_KINDS = (
    SettingsKind(r"\.codex/config\.toml", read_one, _config),
    SettingsKind(r"\.codex/rules/[^/]+\.rules", read_text, _rules),
)
# Codex reads with `cat`, and no policy makes it ask before that. Only a profile's denies stop it.
PERMISSIONS = Permissions(_KINDS, lambda workspace: [allowed("approval_policy", ANY_COMMAND)])
