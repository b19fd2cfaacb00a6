"""What seeit predicts of a file, beside what an assistant was seen to do with its stand-in."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.chats.history import NO_CHAT
from seeit.assistants.program import NEEDLE
from seeit.assistants.ways import ways_to
from seeit.commands.explain import Question, answer_all
from seeit.commands.probe.guard_result import ProbedGuard
from seeit.commands.probe.twin import Twin, settings_text
from seeit.core.environment import Environment
from seeit.core.model import Answer, Openness
from seeit.core.names import extension_of
from seeit.core.tree import is_outside, label_of, split
from seeit.core.workspace import Workspace
from seeit.ignore.pattern import CONCEALED
from seeit.presence.conversation import ChatChoice
from seeit.presence.next_turn import WhatIf

_NOT_SENT_AS_TEXT = ("png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "pdf", "mp3", "mp4", "wav")
# The reasons why a stand-in can show nothing.
_NO_MARKER = "it is a settings file or an empty instruction file, and cannot be given a marker"
_NO_TEXT = "an assistant sends such a file as a picture or a sound, for which no text can stand in"
_LOST = (
    "the twin cannot keep what decides it, such as an absolute path, its size, or a setting that was left out"
)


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
    # None if the guard is not installed.
    guard: ProbedGuard | None = None

    @property
    def disagrees(self) -> bool:
        return any(file.agrees is False for file in self.files) or bool(self.guard and self.guard.disagrees)

    @property
    def ran_no_command(self) -> bool:
        """Whether the scripted commands failed, as they do where the program's own sandbox cannot start."""
        controls = (file for file in self.files if file.path == self.control)
        return bool(self.first_request) and any(file.observed.terminal == "unknown" for file in controls)

    @property
    def why_void(self) -> str:
        """Why the probe shows nothing. It is empty if it shows something of a file besides the control."""
        others = [file for file in self.files if file.path != self.control]
        if self.failure:
            return self.failure
        if not others:
            return "there is no secret or disputed file to try, so name a file"
        if all(file.observed == Ways() for file in others):
            return "nothing was observed of any file but the control"
        # For an assistant that seeit does not know, there is nothing to compare with.
        is_predicted = any(file.predicted != Ways() for file in others)
        is_compared = any(file.agrees is not None for file in others)
        return "only the control file could be compared" if is_predicted and not is_compared else ""


def _predictions(
    workspace: Workspace, assistant: Assistant, paths: Sequence[str]
) -> Iterator[tuple[Answer, Ways]]:
    question = Question(lines={}, wants_advice=False)
    answers = answer_all(workspace, [assistant], paths, ChatChoice(NO_CHAT), WhatIf(), question).files
    # An answer has the `git` way only if the file is blocked or a secret.
    ways = ways_to(assistant.resolver(workspace), paths)
    for path, answer in zip(paths, answers, strict=True):
        states: dict[str, Openness] = {way.way: "yes" if way.certain else "unknown" for way in ways[path]}
        git, environment = states.get("git", "no"), states.get("environment", "no")
        unasked: Openness = "yes" if answer.presence == "injected" else "no"
        yield answer, Ways(**answer.channels._asdict(), git=git, environment=environment, unasked=unasked)


def predicted_files(
    twin: Twin, assistant: Assistant, paths: Sequence[str], environment: Environment
) -> list[ProbedFile]:
    """seeit is asked about the twin too, in the `environment` that the assistant will have there.

    If its answer differs, the twin has lost something that matters, and can show nothing about that file.
    """
    copy = twin.workspace.for_another_project(twin.root, environment)
    in_the_twin = _predictions(copy, assistant, [copy.label(twin.path_of(path)) for path in paths])
    in_the_project = _predictions(twin.workspace, assistant, paths)
    files = []
    for path, (answer, ways), (_, twin_ways) in zip(paths, in_the_project, in_the_twin, strict=True):
        obstacle = ""
        if path not in twin.markers:
            obstacle = _NO_MARKER
        elif extension_of(path) in _NOT_SENT_AS_TEXT:
            obstacle = _NO_TEXT
        elif not all(ways.against(twin_ways).values()):
            obstacle = _LOST
        files.append(ProbedFile(path, ways, obstacle=obstacle, case=_case_for(answer, twin)))
    return files


# These words say nothing about a project, and may be what a rule turns on.
_COMMON = (
    r"(?i)env|local|example|read|secrets?|keys?|ssh|aws|id|rsa|node|modules|dist|build|src|git|home|project"
    r"|agents|\w*ignore|[a-z]"
)


def _case_for(answer: Answer, twin: Twin) -> str:
    """A disagreement as a case for the conformance suite. Each name of the user's own is replaced."""
    rules = [rule for rule in answer.reasons if rule.file and rule.pattern and rule.pattern != CONCEALED]
    patterns = [rule.pattern or "" for rule in rules]
    rename = _renaming(patterns)

    def name_of(label: str, *, is_standard: bool) -> str:
        """A file whose name an assistant prescribes keeps that name, and its hidden folder."""
        folder, name = split(label)
        if is_outside(label):
            below_home = label_of(twin.home, twin.path_of(label))
            folder = "../" if is_outside(below_home) else f"~/{split(below_home)[0]}"
        if not (is_standard and folder.lstrip("~/").startswith(".")):
            folder = rename(folder)
        return folder + (name if is_standard else rename(name))

    files: dict[str, str] = {}
    for rule in sorted(rules, key=lambda rule: rule.line or 0):
        if rule.file and rule.file not in twin.settings:
            name = name_of(rule.file, is_standard=True)
            files[name] = files.get(name, "") + rename(rule.pattern or "") + "\n"
    for file, values in twin.settings.items():
        if kept := _pruned(values, patterns, rename, twin.root):
            files[name_of(file, is_standard=True)] = settings_text(file, kept)
    is_standard = answer.path in twin.instructions and "/" not in answer.path
    files[name_of(answer.path, is_standard=is_standard)] = f"{NEEDLE} {{MARK}}\n"
    return f'Case("reported", {json.dumps(files)})'


def _renaming(patterns: Collection[str]) -> Callable[[str], str]:
    """A function that replaces the user's words. It keeps a pattern such as `pay*` matching its paths."""
    names: dict[str, str] = {}
    starts = {word for pattern in patterns for word in re.findall(r"(?i)([a-z0-9]{2,})\*", pattern)}
    words = "|".join([*sorted(starts, key=len, reverse=True), r"[^\W_]+"])

    def renamed(word: re.Match[str]) -> str:
        is_an_extension = re.match(r"\.[a-z]{1,4}\b(?![/.])", word.string[max(word.start() - 1, 0) :])
        if is_an_extension or re.fullmatch(_COMMON, word[0]):
            return word[0]
        name = names.setdefault(word[0].lower(), f"name{len(names) + 1}")
        return name if word[0] == word[0].lower() else name.upper()

    return lambda text: re.sub(words, renamed, text)


def _pruned(value: Any, patterns: Collection[str], rename: Callable[[str], str], root: str) -> Any:
    """Settings with only their switches, and the entries that affect the file."""
    if isinstance(value, list):
        return [rename(entry) for entry in value if entry in patterns]
    if not isinstance(value, dict):
        return value
    kept = {}
    for key, setting in value.items():
        pruned = _pruned(setting, patterns, rename, root)
        if pruned in ([], {}):
            continue
        if key == root:
            kept["{PROJECT}"] = pruned
        elif not re.search(r"[./*]", key):
            kept[key] = pruned
        elif any(key in pattern for pattern in patterns):
            kept[rename(key)] = pruned
    return kept
