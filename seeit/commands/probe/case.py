"""A disagreement as a case for the conformance suite. Each name of the user's own is replaced."""

import json
import os
import re
from collections.abc import Callable, Collection
from typing import Any

from seeit.assistants.program import NEEDLE
from seeit.commands.probe.twin import Twin, settings_text
from seeit.core.model import Answer
from seeit.core.tree import is_outside, split
from seeit.ignore.pattern import CONCEALED

# These words say nothing about a project, and may be what a rule turns on.
_COMMON = (
    r"(?i)env|local|example|read|secrets?|keys?|ssh|aws|id|rsa|node|modules|dist|build|src|git|home|project"
    r"|agents|\w*ignore|[a-z]"
)


def case_for(answer: Answer, twin: Twin) -> str:
    rules = [each for each in answer.reasons if each.file and each.pattern and each.pattern != CONCEALED]
    patterns = [each.pattern or "" for each in rules]
    rename = _renaming(patterns)

    def name_of(label: str, is_known: bool) -> str:
        folder, name = split(label)
        path = twin.path_of(label)
        if is_outside(label):
            is_at_home = path.startswith(twin.home + os.sep)
            folder = "~/" + split(path[len(twin.home) + 1 :])[0] if is_at_home else "../"
        return (folder if is_known and folder.lstrip("~/").startswith(".") else rename(folder)) + (
            name if is_known else rename(name)
        )

    files: dict[str, str] = {}
    for rule in sorted(rules, key=lambda each: each.line or 0):
        if (file := rule.file or "") not in twin.settings:
            files[name_of(file, True)] = (
                files.get(name_of(file, True), "") + rename(rule.pattern or "") + "\n"
            )
    for file, values in twin.settings.items():
        if kept := _pruned(values, patterns, rename, twin.root):
            files[name_of(file, True)] = settings_text(file, kept)
    files[name_of(answer.path, answer.path in twin.instructions and "/" not in answer.path)] = (
        f"{NEEDLE} {{MARK}}\n"
    )
    return f'Case("reported", {json.dumps(files)})'


def _renaming(patterns: Collection[str]) -> Callable[[str], str]:
    """The same word always gets the same name. A pattern's word may be a part of a path's, as with `pay*`."""
    names: dict[str, str] = {}
    parts = sorted(
        {word for each in patterns for word in re.findall(r"(?i)([a-z0-9]{2,})\*|$", each) if word},
        key=len,
        reverse=True,
    )
    words = "|".join([*parts, r"[^\W_]+"])

    def renamed(found: re.Match[str]) -> str:
        is_an_extension = re.match(r"\.[a-z]{1,4}\b(?![/.])", found.string[max(found.start() - 1, 0) :])
        if is_an_extension or re.fullmatch(_COMMON, found[0]):
            return found[0]
        name = names.setdefault(found[0].lower(), f"name{len(names) + 1}")
        return name if found[0] == found[0].lower() else name.upper()

    return lambda text: re.sub(words, renamed, text)


def _pruned(value: Any, patterns: Collection[str], rename: Callable[[str], str], root: str) -> Any:
    """The switches, and only those entries that bear on the file."""
    if isinstance(value, list):
        return [rename(each) for each in value if each in patterns]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, each in value.items():
        is_a_path = re.search(r"[./*]", key)
        pruned = _pruned(each, patterns, rename, root)
        if (key == root or not is_a_path or any(key in pattern for pattern in patterns)) and pruned not in (
            [],
            {},
        ):
            kept["{PROJECT}" if key == root else rename(key) if is_a_path else key] = pruned
    return kept
