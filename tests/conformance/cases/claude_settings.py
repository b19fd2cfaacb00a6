"""Which mistakes make Claude Code drop a whole settings file, deny rules and all."""

import json
import re

from tests.conformance.case import TEXT, Case
from tests.conformance.cases.claude_code import LOCAL, MANAGED, PROJECT, USER, deny

_COMMAND = {"type": "command", "command": "true"}

# One value beside a deny rule. The recording says which of them void the file.
_VALUES = [
    ("permissions.allow", "Bash"),
    ("permissions.allow", None),
    ("permissions.allow", [7, "Bash("]),
    ("permissions.ask", "Bash"),
    ("permissions.deny", ["Read(pin)", 7, "Read("]),
    ("permissions.deny", "Read(pin)"),
    ("permissions.defaultMode", "careful"),
    ("permissions.defaultMode", "delegate"),
    ("permissions.defaultMode", "manual"),
    ("permissions.additionalDirectories", [7]),
    ("permissions.disableBypassPermissionsMode", True),
    ("permissions.invented", 7),
    ("invented", 7),
    ("$schema", 7),
    ("model", 7),
    ("model", None),
    ("includeCoAuthoredBy", "false"),
    ("cleanupPeriodDays", "30"),
    ("cleanupPeriodDays", 0),
    ("cleanupPeriodDays", 1.5),
    ("autoUpdatesChannel", "nightly"),
    ("attribution", 7),
    ("attribution", False),
    ("attribution.commit", False),
    ("claudeMdExcludes", "*.md"),
    ("enabledPlugins", []),
    ("enabledPlugins", {"a@b": "yes"}),
    ("enabledMcpjsonServers", [7]),
    ("env", []),
    ("env", {"PORT": 80, "NOTHING": None}),
    ("sandbox", True),
    ("sandbox.enabled", "true"),
    ("sandbox.filesystem.denyRead", "pin"),
    ("sandbox.network.allowedDomains", [7]),
    ("sandbox.invented", 7),
    ("statusLine", "date"),
    ("statusLine", {"command": "true"}),
    ("hooks", 7),
    ("hooks", [{"event": "PreToolUse", "matcher": "Edit", "command": "true"}]),
    ("hooks.Invented", []),
    ("hooks.Stop", "true"),
    ("hooks.PostToolUse", [_COMMAND]),
    ("hooks.PermissionRequest", "true"),
    ("hooks.PreToolUse", None),
    ("hooks.PreToolUse", [_COMMAND]),
    ("hooks.PreToolUse", [{"matcher": "Edit"}]),
    ("hooks.PreToolUse", [{"matcher": "Edit", "hooks": [_COMMAND]}]),
    ("hooks.PreToolUse", [{"matcher": "Edit", "hooks": [_COMMAND | {"timeout": "5"}]}]),
    ("PreToolUse", [{"matcher": "Edit", "hooks": [_COMMAND]}]),
    ("theme", 7),
    ("effortLevel", "utmost"),
    ("editorMode", "emacs"),
    ("forceLoginMethod", 7),
    ("allowedMcpServers", 7),
    ("extraKnownMarketplaces", 7),
    ("mcpServers", 7),
]


def _with_value(key, value):
    settings = table = json.loads(deny("pin"))
    *above, last = key.split(".")
    for name in above:
        table = table.setdefault(name, {})
    table[last] = value
    return json.dumps(settings)


def _case(name, text, file=PROJECT, **options):
    return Case(f"void-{name}", {file: text, "pin": TEXT}, ("read",), **options)


def _name(key, value):
    return key + "=" + re.sub(r'[" ]', "", json.dumps(value))


_COMMA = '{"permissions": {"deny": ["Read(pin)",]}}'
CASES = [
    _case("comment", "// Keep it out.\n" + deny("pin")),
    _case("trailing-comma", _COMMA),
    _case("byte-order-mark", "\ufeff" + deny("pin")),
    _case("repeated-key", deny("pin")[:-1] + ', "permissions": {}}'),
    _case("local", deny("pin", model=7), LOCAL),
    _case("user", deny("pin", model=7), USER),
    _case("managed", deny("pin", model=7), MANAGED),
    _case("managed-permissions", _with_value("permissions.allow", "Bash"), MANAGED),
    _case("managed-trailing-comma", _COMMA, MANAGED, fails_with="managed-settings.json"),
    *(_case(_name(key, value), _with_value(key, value)) for key, value in _VALUES),
]
