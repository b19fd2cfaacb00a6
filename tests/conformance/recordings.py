"""The recorded results: a file for each program and group, with a line for each file or chat record."""

import functools
import json
from pathlib import Path

from tests.conformance.suite import recorded_checks

FOLDER = Path(__file__).parent / "recorded"
# Anything deeper goes on one line.
_DEPTH = 6


def recording_of(check):
    """None if there is none, or if the case has changed since."""
    entry = _load(check.assistant, check.group)["checks"].get(check.name)
    return entry["seen"] if entry and entry["case"] == check.fingerprint else None


def save(assistant, group, version, fresh):
    """Adds `fresh`, by check name, to the rest. False if that would put two versions in one file."""
    old = _load(assistant, group)
    checks = [check for check in recorded_checks(assistant) if check.group == group]
    if old["version"] not in (None, version) and any(check.name not in fresh for check in checks):
        return False
    entries = {}
    for check in checks:
        seen, new = recording_of(check), fresh.get(check.name)
        can_stay = group.endswith("chats") and old["version"] == version and _is_the_same_chat(seen, new)
        if new is not None and not can_stay:
            seen = new
        if seen is not None:
            entries[check.name] = {"case": check.fingerprint, "seen": seen}
    path = _path(assistant, group)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_dump({"version": version, "checks": entries}) + "\n", "utf-8")
    _load.cache_clear()
    return True


def _is_the_same_chat(old, new):
    """Ids, times and the order of bookkeeping differ in every run, which is no reason to rewrite a chat."""
    return old is not None and new is not None and old["sent"] == new["sent"]


def _path(assistant, group):
    return FOLDER / assistant / f"{group}.json"


@functools.cache
def _load(assistant, group):
    path = _path(assistant, group)
    return json.loads(path.read_bytes()) if path.exists() else {"version": None, "checks": {}}


def _dump(value, depth=0):
    if depth == _DEPTH or not value or not isinstance(value, dict | list):
        return json.dumps(value, separators=(",", ":"))
    if isinstance(value, dict):
        brackets, rows = "{}", [f"{json.dumps(key)}: {_dump(item, depth + 1)}" for key, item in value.items()]
    else:
        brackets, rows = "[]", [_dump(item, depth + 1) for item in value]
    indent = "\n" + " " * depth
    return brackets[0] + ",".join(f"{indent} {row}" for row in rows) + indent + brackets[1]
