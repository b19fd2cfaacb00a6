"""What seeit predicts of a file, beside what an assistant was seen to do with its stand-in."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from seeit.assistants.base import Assistant
from seeit.assistants.chats.history import NO_CHAT
from seeit.commands.explain import Question, answer_all
from seeit.commands.probe.case import case_for
from seeit.commands.probe.twin import Twin
from seeit.core.environment import Environment
from seeit.core.model import Answer, Openness
from seeit.core.names import extension_of
from seeit.core.workspace import Workspace
from seeit.presence.conversation import ChatChoice
from seeit.presence.next_turn import WhatIf

_NOT_SENT_AS_TEXT = ("png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "pdf", "mp3", "mp4", "wav")


class Ways(NamedTuple):
    """Whether a file's text reaches the model by each of its channels, and without being asked for."""

    read: Openness = "unknown"
    search: Openness = "unknown"
    mention: Openness = "unknown"
    terminal: Openness = "unknown"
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
        """None if there is nothing to compare."""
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
    def why_void(self) -> str:
        """Why the probe shows nothing at all. It is empty if some file was observed."""
        is_blank = all(each.observed == Ways() for each in self.files)
        return self.failure or ("nothing was observed of any file" if is_blank else "")


def predictions(
    workspace: Workspace, assistant: Assistant, paths: Sequence[str]
) -> list[tuple[Answer, Ways]]:
    report = answer_all(workspace, [assistant], paths, ChatChoice(NO_CHAT), WhatIf(), Question({}, False))
    return [
        (each, Ways(*each.channels, "yes" if each.presence == "injected" else "no")) for each in report.files
    ]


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
