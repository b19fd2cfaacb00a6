"""The settings whose wrong type voids their whole file. Each was seen to; other keys may as well."""

from collections.abc import Callable
from typing import Any, NamedTuple

from seeit.parsers.records import field, mapping, text


class _Type(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


def _one_of(*choices: str) -> _Type:
    return _Type(f"one of {', '.join(choices)}", lambda value: isinstance(value, str) and value in choices)


def _are_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_command(hook: Any) -> bool:
    return bool(text(hook, "type")) and type(hook.get("timeout", 1)) in (int, float)


def _are_hook_groups(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(field(group, "hooks"), list) and all(map(_is_command, group["hooks"])) for group in value
    )


_STRING = _Type("a string", lambda value: isinstance(value, str))
_FLAG = _Type("true or false", lambda value: isinstance(value, bool))
_OBJECT = _Type("an object", lambda value: isinstance(value, dict))
_LIST = _Type("a list", lambda value: isinstance(value, list))
_STRINGS = _Type("a list of strings", _are_strings)
_GUARD_HOOKS = _Type(
    'a list of {"matcher", "hooks"} groups', lambda value: value is None or _are_hook_groups(value)
)

# A key comes after the object that holds it.
_TYPES = {
    "permissions sandbox sandbox.filesystem sandbox.network env enabledPlugins": _OBJECT,
    "permissions.allow permissions.ask permissions.deny": _LIST,
    """
    permissions.additionalDirectories claudeMdExcludes enabledMcpjsonServers disabledMcpjsonServers
    sandbox.excludedCommands sandbox.filesystem.denyRead sandbox.filesystem.allowRead sandbox.network.allowedDomains
    """: _STRINGS,
    "$schema model attribution.commit attribution.pr": _STRING,
    "includeCoAuthoredBy sandbox.enabled": _FLAG,
    "permissions.defaultMode": _one_of(
        "default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"
    ),
    "permissions.disableBypassPermissionsMode": _one_of("disable"),
    "autoUpdatesChannel": _one_of("latest", "stable", "rc"),
    "cleanupPeriodDays": _Type("a whole number from 1", lambda value: type(value) is int and value > 0),
    "attribution": _Type("an object", lambda value: isinstance(value, dict | bool)),
    "statusLine": _Type(
        '{"type": "command", "command": ...}',
        lambda value: bool(text(value, "type") and text(value, "command")),
    ),
    "enabledPlugins": _Type(
        "an object of true, false or lists",
        lambda value: all(isinstance(each, bool | list) for each in mapping(value).values()),
    ),
    # A broken hook is dropped, unless it is one that could have refused a call.
    "hooks.PreToolUse hooks.PermissionRequest": _GUARD_HOOKS,
    "hooks": _Type("an object", lambda value: not (isinstance(value, list) and "PreToolUse" in str(value))),
    "PreToolUse": _Type("under hooks", lambda value: not value),
}


def first_fault(values: dict[str, Any]) -> tuple[list[str], str] | None:
    """The keys that lead to a value of the wrong type, and what it must be."""
    for names, expected in _TYPES.items():
        for keys in (name.split(".") for name in names.split()):
            holder = mapping(values, *keys[:-1])
            if keys[-1] in holder and not expected.accepts(holder[keys[-1]]):
                return keys, expected.description
    return None
