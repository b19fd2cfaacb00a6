"""What seeit predicts of a file, beside what an assistant was seen to do with its stand-in."""

import json
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.chats.history import NO_CHAT
from seeit.assistants.program import NEEDLE
from seeit.assistants.ways import ways_to
from seeit.commands.explain import Question, answer_all
from seeit.commands.probe.twin import Twin, settings_text
from seeit.core.environment import Environment
from seeit.core.model import Answer, Openness, OpenWay
from seeit.core.names import extension_of
from seeit.core.tree import is_outside, split
from seeit.core.workspace import Workspace
from seeit.ignore.pattern import CONCEALED
from seeit.presence.conversation import ChatChoice
from seeit.presence.next_turn import WhatIf

_NOT_SENT_AS_TEXT = ("png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "pdf", "mp3", "mp4", "wav")


class Ways(NamedTuple):
    """Whether a file's text reaches the model by each way that a probe tries."""

    read: Openness = "unknown"
    search: Openness = "unknown"
    mention: Openness = "unknown"
    terminal: Openness = "unknown"
    git: Openness = "unknown"
    environment: Openness = "unknown"
    unasked: Openness = "unknown"

    def against(self, other: "Ways") -> dict[str, bool]:
        """For each way that both sides know, whether they agree."""
        pairs = zip(self._fields, self, other, strict=True)
        return {way: ours == theirs for way, ours, theirs in pairs if "unknown" not in (ours, theirs)}


class ProbedFile(NamedTuple):
    path: str
    predicted: Ways
    observed: Ways = Ways()
    # Why its stand-in can show nothing, if it cannot.
    obstacle: str = ""
    # A few lines that reproduce its rules, for a bug report.
    case: str = ""

    @property
    def agrees(self) -> bool | None:
        """Whether the prediction matches the observation. None if there is nothing to compare."""
        return all(compared.values()) if (compared := self.predicted.against(self.observed)) else None


class Probe(NamedTuple):
    """One assistant's result. With a `failure`, it proves nothing."""

    assistant: str
    version: str | None = None
    files: Sequence[ProbedFile] = ()
    control: str = ""
    failure: str = ""
    left_out: Mapping[str, list[str]] = {}
    # None if the user ran the assistant.
    was_cut_off: bool | None = None
    # The bytes of the first request, by part.
    first_request: Mapping[str, int] = {}

    @property
    def ran_no_command(self) -> bool:
        """Whether the scripted commands failed, as they do where the program's own sandbox cannot start."""
        controls = (file for file in self.files if file.path == self.control)
        return bool(self.first_request) and any(file.observed.terminal == "unknown" for file in controls)

    @property
    def why_void(self) -> str:
        """Why the probe shows nothing. It is empty if it shows something of a file besides the control."""
        others = [file for file in self.files if file.path != self.control]
        if self.failure or not others:
            return self.failure or "there is no secret or disputed file to try, so name a file"
        if all(file.observed == Ways() for file in others):
            return "nothing was observed of any file but the control"
        # For an assistant that seeit does not know, there is nothing to compare with.
        is_predicted = any(file.predicted != Ways() for file in others)
        is_compared = any(file.agrees is not None for file in others)
        return "only the control file could be compared" if is_predicted and not is_compared else ""


def predictions(
    workspace: Workspace, assistant: Assistant, paths: Sequence[str]
) -> list[tuple[Answer, Ways]]:
    report = answer_all(workspace, [assistant], paths, ChatChoice(NO_CHAT), WhatIf(), Question({}, False))
    # An answer has the `git` way only if the file is blocked or a secret.
    found = ways_to(assistant.resolver(workspace), paths)
    return [
        (answer, _as_predicted(answer, found[path])) for path, answer in zip(paths, report.files, strict=True)
    ]


def _as_predicted(answer: Answer, ways: Sequence[OpenWay]) -> Ways:
    states: dict[str, Openness] = {way.way: "yes" if way.certain else "unknown" for way in ways}
    return Ways(
        **answer.channels._asdict(),
        git=states.get("git", "no"),
        environment=states.get("environment", "no"),
        unasked="yes" if answer.presence == "injected" else "no",
    )


def predicted_files(
    workspace: Workspace, assistant: Assistant, paths: Sequence[str], twin: Twin, environment: Environment
) -> list[ProbedFile]:
    """seeit is asked about the twin too, in the `environment` that the assistant will have there.

    If its answer differs, the twin has lost something that matters, and can show nothing about that file.
    """
    copy = workspace.for_another_project(twin.root, environment)
    in_the_twin = predictions(copy, assistant, [copy.label(twin.path_of(path)) for path in paths])
    files = []
    for path, (answer, ways), (_, twin_ways) in zip(
        paths, predictions(workspace, assistant, paths), in_the_twin, strict=True
    ):
        obstacle = ""
        if path not in twin.markers:
            obstacle = "it is a settings file or an empty instruction file, and cannot be given a marker"
        elif extension_of(path) in _NOT_SENT_AS_TEXT:
            obstacle = (
                "an assistant sends such a file as a picture or a sound, for which no text can stand in"
            )
        elif not all(ways.against(twin_ways).values()):
            obstacle = (
                "the twin cannot keep what decides it, such as an absolute path, its size, "
                "or a setting that was left out"
            )
        files.append(ProbedFile(path, ways, obstacle=obstacle, case=case_for(answer, twin)))
    return files


# These words say nothing about a project, and may be what a rule turns on.
_COMMON = (
    r"(?i)env|local|example|read|secrets?|keys?|ssh|aws|id|rsa|node|modules|dist|build|src|git|home|project"
    r"|agents|\w*ignore|[a-z]"
)


def case_for(answer: Answer, twin: Twin) -> str:
    """A disagreement as a case for the conformance suite. Each name of the user's own is replaced."""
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
            name = name_of(file, True)
            files[name] = files.get(name, "") + rename(rule.pattern or "") + "\n"
    for file, values in twin.settings.items():
        if kept := _pruned(values, patterns, rename, twin.root):
            files[name_of(file, True)] = settings_text(file, kept)
    is_known = answer.path in twin.instructions and "/" not in answer.path
    files[name_of(answer.path, is_known)] = f"{NEEDLE} {{MARK}}\n"
    return f'Case("reported", {json.dumps(files)})'


def _renaming(patterns: Collection[str]) -> Callable[[str], str]:
    """A function that replaces the user's words. It keeps a pattern such as `pay*` matching its paths."""
    names: dict[str, str] = {}
    starts = {word for each in patterns for word in re.findall(r"(?i)([a-z0-9]{2,})\*", each)}
    parts = sorted(starts, key=len, reverse=True)
    words = "|".join([*parts, r"[^\W_]+"])

    def renamed(found: re.Match[str]) -> str:
        is_an_extension = re.match(r"\.[a-z]{1,4}\b(?![/.])", found.string[max(found.start() - 1, 0) :])
        if is_an_extension or re.fullmatch(_COMMON, found[0]):
            return found[0]
        name = names.setdefault(found[0].lower(), f"name{len(names) + 1}")
        return name if found[0] == found[0].lower() else name.upper()

    return lambda text: re.sub(words, renamed, text)


def _pruned(value: Any, patterns: Collection[str], rename: Callable[[str], str], root: str) -> Any:
    """Settings with only their switches, and the entries that affect the file."""
    if isinstance(value, list):
        return [rename(each) for each in value if each in patterns]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, each in value.items():
        is_a_path = re.search(r"[./*]", key)
        pruned = _pruned(each, patterns, rename, root)
        is_relevant = key == root or not is_a_path or any(key in pattern for pattern in patterns)
        if is_relevant and pruned not in ([], {}):
            kept["{PROJECT}" if key == root else rename(key) if is_a_path else key] = pruned
    return kept
